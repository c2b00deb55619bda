//! `splash send`: `loader`, from a shell.

use std::{
    ffi::{OsStr, OsString},
    io::{self, ErrorKind},
    process::Command,
    time::Duration,
};

use loader::{Begin, Event, Gate, Loading, Splash};

use super::options::{SocketOption, fraction};
use crate::os::{Exit, Program, Termination};

/// How long a missing or frozen screen can hold a script up.
const SCREEN_TIMEOUT: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    socket: SocketOption,
    /// Exit with 4 if there is no screen. A COMMAND runs all the same
    #[arg(long, global = true)]
    strict: bool,
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// Report how much is loaded
    Progress {
        /// From 0 to 1, or a percentage such as 40%
        #[arg(value_parser = fraction, allow_hyphen_values = true)]
        fraction: f32,
    },
    /// Report what is being loaded
    Status {
        #[arg(allow_hyphen_values = true)]
        text: OsString,
    },
    /// Loading has ended well
    Complete,
    /// Loading was called off
    Cancel,
    /// Loading has ended badly
    Fail {
        #[arg(allow_hyphen_values = true)]
        text: OsString,
    },
    /// Answer the theme's "press any key"
    Dismiss,
    /// Make Esc close the screen
    CloseOnEsc,
    /// Keep a gate shut while COMMAND runs
    Hold {
        /// show, completion or hide
        gate: Gate,
        /// What the gate is kept shut for
        name: String,
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// Drive the screen as a launcher, and complete or fail as COMMAND does
    Begin {
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
}

pub fn run(args: Args) -> Exit {
    let mut builder = Splash::builder().connect_only(SCREEN_TIMEOUT);
    if let Some(socket) = args.socket.get() {
        builder = builder.socket(socket);
    }
    let splash = builder.start();
    let loading = match args.what {
        What::Begin { .. } => splash.begin_with(Begin::new().launcher()),
        _ => splash.join(),
    };
    match args.what {
        What::Progress { fraction } => loading.progress(fraction),
        What::Status { text } => loading.status(text.to_string_lossy()),
        What::Complete => loading.complete(),
        What::Cancel => loading.cancel(),
        What::Dismiss => loading.dismiss(),
        What::CloseOnEsc => loading.close_on_esc(),
        What::Fail { text } => loading.fail(text.to_string_lossy()),
        What::Hold { gate, name, command } => {
            let hold = loading.hold(gate, name);
            let code = run_command(&splash, &loading, &command);
            drop(hold);
            splash.flush(SCREEN_TIMEOUT);
            return Exit::Code(code);
        }
        What::Begin { command } => {
            let code = run_command(&splash, &loading, &command);
            // If a game has taken over meanwhile, the screen ignores either.
            match code {
                0 => loading.complete(),
                _ => loading.fail(format_args!("{} exited with {code}", command[0].display())),
            }
            splash.flush(SCREEN_TIMEOUT);
            return Exit::Code(code);
        }
    }
    if deliver(&splash, &loading) || !args.strict { Exit::Done } else { Exit::CouldNotStart }
}

/// Waits until the screen has acted, and says on standard error if it has not.
fn deliver(splash: &Splash, loading: &Loading) -> bool {
    // An ending may end the screen before it can confirm; the event shows that it arrived.
    let delivered =
        splash.flush(2 * SCREEN_TIMEOUT) || loading.phase().is_some_and(|phase| !phase.is_up());
    if !delivered {
        log::warn!("{}", splash.error().unwrap_or(loader::Error::Unresponsive));
    }
    while let Some(event) = loading.next_event() {
        match event {
            Event::Late(hold) => {
                log::warn!("too late to hold the {} gate: it has opened", hold.gate)
            }
            Event::Rejected(_) => log::warn!("another client is driving the screen"),
            _ => {}
        }
    }
    delivered
}

/// Runs the command once what was said so far has arrived, and gives its exit code.
fn run_command(splash: &Splash, loading: &Loading, words: &[OsString]) -> i32 {
    let mut command = Command::new(&words[0]);
    if deliver(splash, loading) {
        splash.share_with(&mut command);
    }
    let ran = Program::spawn(command.args(&words[1..])).and_then(|mut program| program.wait());
    ran.map_or_else(|error| cannot_run(&words[0], &error, true), Termination::exit_code)
}

/// The code that a shell gives for a command that it cannot run.
pub fn cannot_run(command: &OsStr, error: &io::Error, say_why: bool) -> i32 {
    if say_why {
        log::error!("cannot run {}: {error}", command.display());
    }
    if error.kind() == ErrorKind::NotFound { 127 } else { 126 }
}
