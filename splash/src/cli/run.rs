//! `splash run`: a screen for a program that knows nothing of it.

use std::{
    ffi::OsString,
    fmt::Display,
    io::IsTerminal,
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use loader::{Begin, Event, Loading, SOCKET_VARIABLE, Splash};

use super::{
    options::{Options, seconds},
    send::cannot_run,
};
use crate::{
    Exit,
    desktop::{self, WindowWatcher},
    server::Family,
    theme::{Library, Theme},
};

/// How long the screen waits where it would see the program's window, and where it might not.
const TIMEOUTS: [Duration; 2] = [Duration::from_secs(300), Duration::from_secs(10)];
const LOOK_INTERVAL: Duration = Duration::from_millis(15);
/// How often all processes are searched for what a launcher has left running.
const SEARCH_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Until {
    /// The program's first window, unless it takes the screen over before that
    Window,
    /// The program's taking the screen over, whatever windows it opens first
    Client,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// What the screen waits for
    #[arg(long, value_enum, default_value = "window", ignore_case = true)]
    until: Until,
    /// Leave after this many seconds in any case [default: 300; where windows cannot be seen, 10]
    #[arg(long, value_name = "S", value_parser = |text: &str| seconds(text, 0.0, 86_400.0))]
    timeout: Option<Duration>,
    /// Where the command runs
    #[arg(long, value_name = "FOLDER")]
    directory: Option<PathBuf>,
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(mut args: Args, library: Library) -> Exit {
    desktop::close_own_console();
    if let Some(folder) = args.directory.as_ref().filter(|folder| !folder.is_dir()) {
        return refuse(format_args!("cannot run in {}: there is no such folder", folder.display()));
    }
    args.options.app_id.get_or_insert_with(|| app_id(&args.command));
    let splash = args
        .options
        .to_args()
        .into_iter()
        .fold(Splash::builder().own_executable(), loader::Builder::arg)
        .start();
    let loading = splash.begin_with(Begin::new().launcher());

    let mut command = Command::new(&args.command[0]);
    command.args(&args.command[1..]);
    args.directory.as_ref().map(|directory| command.current_dir(directory));
    // With no screen the environment stays as it is, so that a game can still start its own.
    if splash.error().is_none() {
        splash.share_with(&mut command);
    }
    let socket = command
        .get_envs()
        .find(|(name, _)| *name == SOCKET_VARIABLE)
        .and_then(|(_, socket)| socket);
    let family = socket.map(|socket| Family::new(SOCKET_VARIABLE, socket));

    let (ending, ended) = mpsc::channel();
    let (args, mut escort) = (Arc::new(args), None);
    let ran = desktop::run_command(&mut command, || {
        let (args, loading) = (args.clone(), loading.clone());
        let watch = |family| {
            crate::spawn("escort", move || {
                Escort { args: &args, library, loading, family, ended }.run()
            })
        };
        escort = family.and_then(|family| watch(family).ok());
    });
    match ran {
        Ok(status) => {
            let _ = ending.send(status);
            escort.map(std::thread::JoinHandle::join);
            splash.flush(Duration::from_millis(250));
            desktop::end_like(status)
        }
        Err(error) => {
            loading.fail(format_args!("cannot run {}: {error}", args.command[0].display()));
            // With no screen there is nobody else to say it.
            let said = splash.flush(Duration::from_secs(2));
            Exit::Code(cannot_run(&args.command[0], &error, !said))
        }
    }
}

/// Wrappers such as Steam's are the same program for every game, so the arguments count too; and
/// `./game` is another program in every folder.
fn app_id(command: &[OsString]) -> String {
    let word = |word: &OsString| {
        std::fs::canonicalize(word).unwrap_or_else(|_| word.into()).display().to_string()
    };
    command.iter().map(word).collect::<Vec<_>>().join(" ")
}

/// Bad usage, for a player who may have no terminal to read it in: on the failure page too.
pub fn refuse(why: impl Display) -> Exit {
    let splash = Splash::builder()
        .own_executable()
        .theme("minimal")
        .enabled(!std::io::stderr().is_terminal())
        .start();
    let loading = splash.begin();
    loading.fail(&why);
    // A screen says it on standard error as well.
    if splash.flush(Duration::from_secs(2)) { Exit::Usage } else { Exit::Usage.because(why) }
}

/// Stays with the screen until the program has appeared, taken it over, or gone.
struct Escort<'a> {
    args: &'a Args,
    library: Library,
    loading: Loading,
    family: Family,
    ended: Receiver<ExitStatus>,
}

impl Escort<'_> {
    fn run(mut self) {
        let (start, mut window_watcher) = (Instant::now(), WindowWatcher::new());
        // How the command ended and when, and when its family was last seen.
        let (mut exit, mut searched) = (None, None::<Instant>);
        let mut yielded = false;
        desktop::shed_start_up();
        while !self.loading.is_hidden() {
            yielded |= std::iter::from_fn(|| self.loading.next_event())
                .any(|event| event == Event::Yielded);
            let by_window = !yielded && self.args.until == Until::Window;
            if by_window && window_watcher.has_new_window(|pid| self.family.has(pid)) {
                return self.loading.complete();
            }
            let is_blind = |escort: &mut Self, window_watcher: &WindowWatcher| {
                by_window && window_watcher.may_miss(|pid| escort.family.has(pid))
            };
            let elapsed = start.elapsed();
            let timed_out = self.args.timeout.map_or_else(
                || {
                    elapsed > TIMEOUTS[0]
                        || (elapsed > TIMEOUTS[1] && is_blind(&mut self, &window_watcher))
                },
                |timeout| elapsed > timeout,
            );
            if timed_out && !yielded {
                // Not `complete`, which would teach it a time that was only a guess.
                return self.loading.cancel();
            }

            match self.ended.recv_timeout(LOOK_INTERVAL) {
                Ok(status) => exit = Some((status, Instant::now())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let Some((status, since)) = exit else { continue };
            if desktop::was_interrupted(status) {
                return self.loading.cancel();
            }
            if searched.is_none_or(|searched| searched.elapsed() > SEARCH_INTERVAL) {
                searched = Some(Instant::now());
                if !status.success() || !self.family.has_survivor() {
                    return self.part(status, since.elapsed());
                }
            }
        }
    }

    /// The program has gone with no window. It may have had nothing to show, as with `--version`.
    fn part(&self, status: ExitStatus, outlived_by: Duration) {
        if !status.success() {
            let theme = Theme::load(&self.args.options.look.picture.theme, &self.library)
                .map_or_else(|_| Theme::minimal(), Arc::new);
            self.loading.fail(desktop::cause_of(status).describe(&theme.strings));
        } else if outlived_by > 3 * SEARCH_INTERVAL {
            // What a launcher left running has gone, and nobody can tell how.
            self.loading.fail("");
        } else {
            self.loading.cancel();
        }
    }
}

/// Whether `command` would only start this same program again, without end.
pub fn is_self(command: &Path) -> bool {
    let own = std::env::current_exe().and_then(std::fs::canonicalize);
    own.is_ok_and(|own| std::fs::canonicalize(command).is_ok_and(|command| command == own))
}
