//! The screen that `splash progress` starts: any theme, with zenity's OK button and time estimate.

use std::path::Path;

use crate::{
    cli::serve,
    os::Exit,
    theme::{Library, Theme, components::Part},
};

const PROMPT: &[u8] = b"components.p = { type = 'press_any_key', anchor = 'top', offset = [0, 20], size = 22, bold = true }";

#[derive(clap::Args)]
pub struct Args {
    /// Wait for a key at the end
    #[arg(long)]
    prompt: bool,
    /// Estimate the time left from the progress so far
    #[arg(long)]
    extrapolate: bool,
    #[command(flatten)]
    serve: serve::Args,
}

pub fn run(args: Args, library: Library) -> Exit {
    serve::run(args.serve, library, |theme| {
        theme.extrapolates = args.extrapolate;
        if args.prompt && !theme.parts.iter().any(|(part, _)| matches!(part, Part::Prompt(_))) {
            let prompt =
                Theme::load(Path::new("prompt"), &Library::default().file("prompt.toml", PROMPT));
            theme.parts.extend(prompt.expect("a test reads it").parts);
        }
    })
}
