//! The command line, one file per subcommand.

mod demo;
mod demo_game;
mod doctor;
mod launcher;
mod options;
mod own_screen;
mod preview;
mod profile;
mod progress;
mod render;
mod replay;
mod run;
mod send;
mod serve;
mod start;
mod status;

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use platform::environment::{SCREEN_VARIABLE, variable};

use crate::{desktop, logger, notes, os::Exit, theme::Library};

/// A loading screen in a process of its own, which a busy game cannot stall.
#[derive(Parser)]
#[command(name = "splash", version, args_conflicts_with_subcommands = true, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

const EXIT_CODES: &str = "Exit codes: 0 hidden, 1 cancelled or closed, 2 bad usage, 3 failed or lost, \
                          4 could not start, 130 interrupted";

#[derive(Subcommand)]
enum Command {
    /// Start a screen for a script: eval "$(splash start)"
    Start(serve::Args),
    /// Show the screen while a real game process loads a folder on every core
    Demo(demo::Args),
    /// Show a screen until a program that knows nothing of it has opened its window
    Run(run::Args),
    /// Show progress from standard input, as `zenity --progress` does
    Progress(progress::Args),
    /// Tell a running screen something
    Send(send::Args),
    /// Print a running screen's phase, progress, clients and holds
    Status(status::Args),
    /// Say how the screen runs on this machine, and what to install
    Doctor,
    /// Print, check or show what a log leads to
    Replay(replay::Args),
    /// From a recording, show where the time went
    Profile(profile::Args),
    /// Show a theme with made-up progress, and again whenever its files are saved
    Preview(preview::Args),
    /// Draw a theme into a PNG or GIF, with no display
    Render(render::Args),
    #[command(hide = true)]
    DemoGame(demo_game::Args),
    #[command(hide = true)]
    ProgressScreen(progress::screen::Args),
    #[command(hide = true)]
    Probe,
}

/// The command line, for generating its manual.
#[doc(hidden)]
pub fn command() -> clap::Command {
    <Cli as clap::CommandFactory>::command()
}

/// Runs the `splash` command with this process's arguments, and exits.
///
/// It is best called before any thread is started. Otherwise the screen starts a little later and, if
/// a shell started it, gets no share of the scheduler of its own.
pub fn main(library: Library) -> ! {
    std::sync::LazyLock::force(&notes::STARTED);
    logger::install();
    // A screen is started from this same file, under whatever name that has.
    let under_other_name = || progress::run_as_zenity().or_else(|| launcher::run(&library));
    let exit = variable(SCREEN_VARIABLE).is_none().then(under_other_name).flatten();
    exit.unwrap_or_else(|| dispatch(std::env::args_os().collect(), library)).now()
}

fn dispatch(args: Vec<OsString>, library: Library) -> Exit {
    let cli = match Cli::try_parse_from(&args) {
        Ok(cli) => cli,
        Err(error) if args.get(1).is_some_and(|command| command == "progress") => {
            return progress::refuse(&error);
        }
        Err(error) => error.exit(),
    };
    match cli.command {
        None => serve::run(cli.serve, library, |_| {}),
        Some(Command::Start(args)) => start::run(&args),
        Some(Command::Demo(args)) => demo::run(args, library),
        Some(Command::Send(args)) => send::run(args),
        Some(Command::Replay(args)) => replay::run(args, &library),
        Some(Command::Preview(args)) => preview::run(args, library),
        Some(Command::Render(args)) => render::run(&args, &library),
        Some(Command::DemoGame(args)) => demo_game::run(&args),
        Some(Command::Status(args)) => status::run(&args),
        Some(Command::Doctor) => doctor::run(),
        Some(Command::Run(args)) => run::run(args, &library),
        Some(Command::Progress(args)) => progress::run(args),
        Some(Command::ProgressScreen(args)) => progress::screen::run(args, library),
        Some(Command::Profile(args)) => profile::run(&args),
        Some(Command::Probe) => desktop::probe(),
    }
}

/// For the first line of a game that starts its own executable as the screen: in that process this
/// runs the screen and exits, and in the game itself it does nothing.
pub fn run_if_asked(library: impl FnOnce() -> Library) {
    if variable(SCREEN_VARIABLE).is_some() {
        main(library())
    }
}
