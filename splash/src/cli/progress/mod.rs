//! `splash progress`: a stand-in for `zenity --progress`, with its flags and its exit codes.

mod dialog;
mod lines;
pub mod screen;
mod stand_in;

use std::{ffi::OsString, io, sync::mpsc};

use dialog::Dialog;
pub use stand_in::run_as_zenity;

use super::{options::ScreenOptions, own_screen::with_screen};
use crate::{
    os::{self, Exit},
    threads,
};

/// zenity's exit code for it.
const BAD_USAGE: Exit = Exit::Code(255);
/// The smallest window that a theme still fits.
const SMALLEST: [u32; 2] = [480, 180];

#[derive(clap::Args)]
pub struct Args {
    /// The text until a `# text` line replaces it
    #[arg(long, default_value = "", allow_hyphen_values = true)]
    text: String,
    /// The progress until a number replaces it
    #[arg(long, value_name = "N", default_value_t = 0, allow_hyphen_values = true)]
    percentage: i32,
    /// Sweep, in place of showing progress
    #[arg(long)]
    pulsate: bool,
    /// Close at 100 or at the end of the input, without waiting for a key
    #[arg(long)]
    auto_close: bool,
    /// On cancelling, hang up on the parent process
    #[arg(long)]
    auto_kill: bool,
    /// Esc does nothing, and closing the window cancels nothing
    #[arg(long)]
    no_cancel: bool,
    /// Estimate the time left from the progress so far
    #[arg(long)]
    time_remaining: bool,
    /// The window's width
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    width: Option<i32>,
    /// The window's height
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    height: Option<i32>,
    /// Exit with 5 after this many seconds, if that is more than 0
    #[arg(long, value_name = "S", default_value_t = 0, allow_hyphen_values = true)]
    timeout: i32,
    /// Show tags and entities in the text as they are
    #[arg(long)]
    no_markup: bool,
    /// The X or Wayland display to use
    #[arg(long)]
    display: Option<String>,
    #[command(flatten)]
    options: ScreenOptions,
    // zenity's, so that a script needs no other change. They have no effect.
    #[arg(long, aliases = ["modal", "g-fatal-warnings"], hide = true, action = clap::ArgAction::Count)]
    progress: u8,
    #[arg(long, aliases = IGNORED, hide = true, allow_hyphen_values = true)]
    window_icon: Vec<OsString>,
    #[arg(hide = true)]
    stray: Vec<OsString>,
}

const IGNORED: [&str; 8] = [
    "icon-name",
    "ok-label",
    "cancel-label",
    "extra-button",
    "attach",
    "class",
    "name",
    "gtk-module",
];

/// Prints what clap has to say, and gives zenity's exit code for it.
pub fn refuse(error: &clap::Error) -> Exit {
    let _ = error.print();
    if error.use_stderr() { BAD_USAGE } else { Exit::Done }
}

pub fn run(args: Args) -> Exit {
    match args.display.as_deref() {
        Some(name) if name.contains(':') => {
            os::set_variables([("DISPLAY", name), ("WAYLAND_DISPLAY", "")])
        }
        Some(name) => os::set_variables([("WAYLAND_DISPLAY", name)]),
        None => {}
    }
    // Bounded, so that a script that writes faster than this can act is the one that waits.
    let (sender, input) = mpsc::sync_channel(256);
    let read = move || {
        let mut lines = lines::read(io::stdin().lock());
        lines.all(|line| sender.send(line).is_ok());
    };
    let drive = |splash: &_| {
        let exit = Dialog::open(&args, splash).run(&input);
        if exit == Exit::Cancelled && args.auto_kill {
            os::hang_up_on_parent();
        }
        exit
    };
    let exit = threads::spawn("input", read).and_then(|_| with_screen(screen_args(&args), drive));
    exit.unwrap_or_else(|error| BAD_USAGE.because(format_args!("cannot start: {error}")))
}

fn screen_args(args: &Args) -> impl Iterator<Item = OsString> {
    // zenity's windows are as small as their content, unless they are told otherwise.
    let side =
        |side: Option<i32>, axis: usize| side.unwrap_or(0).clamp(SMALLEST[axis] as i32, 8192);
    let size = format!("--size={}x{}", side(args.width, 0), side(args.height, 1));
    let size = args.width.or(args.height).map(|_| OsString::from(size));
    let flags =
        [(!args.auto_close).then_some("--prompt"), args.time_remaining.then_some("--extrapolate")];
    // Scripts end a dialog by killing it, which is no failure.
    let first =
        ["progress-screen", "--on-lost=close"].into_iter().chain(flags.into_iter().flatten());
    first.map(OsString::from).chain(args.options.0.screen_args().to_vec()).chain(size)
}
