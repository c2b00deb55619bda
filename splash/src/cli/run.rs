//! `splash run`: a screen for a program that knows nothing of it.

use std::{
    ffi::OsString,
    fmt::Display,
    io::IsTerminal,
    path::Path,
    process::Command,
    sync::Arc,
    time::{Duration, Instant},
};

use loader::{Begin, Event, Loading, Outcome, SOCKET_VARIABLE, Splash};
use protocol::{
    limits,
    options::{Options, Until},
};

use super::{options::RunOptions, send::cannot_run};
use crate::{
    desktop::WindowWatcher,
    os::{self, Descendants, Exit, Program, Termination},
    screen::Cause,
    server::TimingStore,
    theme::{Library, Theme},
    threads::{self, Thread},
};

/// How long the screen waits where it would see the program's window, and where it might not.
const TIMEOUT: Duration = Duration::from_secs(300);
const BLIND_TIMEOUT: Duration = Duration::from_secs(10);
const WINDOW_INTERVAL: Duration = Duration::from_millis(15);
/// How often all processes are searched for what a launcher has left running.
const SEARCH_INTERVAL: Duration = Duration::from_millis(300);
const FLUSH_TIMEOUT: Duration = Duration::from_millis(250);
/// How long the screen has to take a failure, which it then says on standard error too.
const FAILURE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub options: RunOptions,
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
    /// The file and line that name the command, and a colon.
    #[arg(skip)]
    pub source: String,
}

pub fn run(Args { options, command: words, source }: Args, library: &Library) -> Exit {
    let mut options = options.0;
    os::close_own_console();
    if let Some(Err(why)) = options.directory.as_deref().map(check_directory) {
        return refuse(why);
    }
    if options.app_id.is_none() && !options.no_learning {
        let id = identify(&options, &words);
        options.set("app_id", id).expect("any text is an id");
    }
    let builder = Splash::builder().own_executable();
    let splash = options.screen_args().iter().fold(builder, loader::Builder::arg).start();
    let loading = splash.begin_with(Begin::new().launcher());

    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    options.directory.as_ref().map(|directory| command.current_dir(directory));
    // With no screen the environment stays as it is, so that a game can still start its own.
    let socket = splash.socket();
    if let Some(socket) = &socket {
        command.env(SOCKET_VARIABLE, socket);
        os::adopt_orphans();
    }
    let ended = Program::spawn(&mut command).and_then(|mut program| {
        let watched = socket
            .as_deref()
            .and_then(|socket| Some((watch_windows(&options, &loading, socket)?, socket)));
        let ended = program.wait()?;
        if let Some((watcher, socket)) =
            watched.filter(|(watcher, _)| !watcher.join_within(Duration::ZERO))
        {
            let ends = match ended {
                Termination::Code(0) => wait_for_descendants(&mut program, &watcher, socket),
                other => Some(vec![other]),
            };
            ends.inspect(|ends| end_without_window(&loading, ends, &options.theme, library));
        }
        Ok(ended)
    });
    match ended {
        Ok(ended) => {
            // Connections are accepted in order. So once a new one is answered, the screen has the
            // program's too, and stays for a `fail` that the program sent as it ended.
            let latest = socket.map(|socket| {
                Splash::builder().socket(socket).connect_only(Duration::ZERO).start()
            });
            latest.iter().chain([&splash]).for_each(|splash| _ = splash.flush(FLUSH_TIMEOUT));
            os::end_like(ended)
        }
        Err(error) => {
            loading.fail(format_args!("{source}cannot run {}: {error}", words[0].display()));
            // With no screen there is nobody else to say it.
            Exit::Code(cannot_run(&words[0], &error, !splash.flush(FAILURE_TIMEOUT)))
        }
    }
}

pub fn check_directory(folder: &Path) -> Result<(), String> {
    let missing = || format!("cannot run in {}: there is no such folder", folder.display());
    folder.is_dir().then_some(()).ok_or_else(missing)
}

/// Whose timing is learned. The command is the last resort, since an argument may differ each time,
/// and it is hashed, since one may be a secret.
fn identify(options: &Options, words: &[OsString]) -> String {
    // Wrappers are the same program for every game, so the arguments count too; and `./game` is
    // another program in every folder.
    let word = |word: &OsString| {
        std::fs::canonicalize(word).unwrap_or_else(|_| word.into()).display().to_string()
    };
    let command = words.iter().map(word).collect::<Vec<_>>().join(" ");
    let steam = platform::steam::app_id().map(|id| format!("steam {id}"));
    let title = options.title.as_ref().filter(|title| !title.is_empty());
    let title = title.map(|title| format!("title {}", limits::cut(title, limits::NAME)));
    let id =
        steam.or(title).unwrap_or_else(|| format!("command {}", blake3::hash(command.as_bytes())));
    // With learned timing of version 1, the command itself was the id.
    TimingStore::of(&id).inspect(|store| store.inherit(limits::cut(&command, 8 * limits::TEXT)));
    id
}

/// Bad usage, for a player who may have no terminal to read it in: on the failure page too.
pub fn refuse(why: impl Display) -> Exit {
    let needs_page = !std::io::stderr().is_terminal();
    let splash = Splash::builder().own_executable().theme("minimal").enabled(needs_page).start();
    let loading = splash.begin();
    loading.fail(&why);
    if splash.flush(FAILURE_TIMEOUT) { Exit::Usage } else { Exit::Usage.because(why) }
}

/// Starts the thread that ends the transition at the program's first window, or at the timeout. Once
/// the program has taken the screen over, it only waits for the transition's end.
fn watch_windows(options: &Options, loading: &Loading, socket: &Path) -> Option<Thread> {
    let (loading, mut descendants) = (loading.clone(), Descendants::new(socket));
    let (by_window, timeout) = (options.until == Until::Window, options.timeout);
    let watch = move || {
        let (start, mut windows) = (Instant::now(), WindowWatcher::new());
        while !std::iter::from_fn(|| loading.next_event()).any(|event| event == Event::Yielded) {
            if by_window && windows.has_new_window(|pid| descendants.contains(pid)) {
                return loading.complete();
            }
            let elapsed = start.elapsed();
            let mut is_blind = || by_window && windows.may_miss(|pid| descendants.contains(pid));
            if timeout.map_or_else(
                || elapsed > TIMEOUT || (elapsed > BLIND_TIMEOUT && is_blind()),
                |timeout| elapsed > timeout.0,
            ) {
                // Not `complete`, which would teach it a time that was only a guess.
                return loading.cancel();
            }
            if loading.wait_hidden_timeout(WINDOW_INTERVAL) != Outcome::TimedOut {
                return;
            }
        }
        loading.wait_hidden();
    };
    threads::spawn("windows", watch).ok()
}

/// Waits for `watcher` while the program has left anything running. If all of that ends first, it
/// gives how each process did, in order.
fn wait_for_descendants(
    program: &mut Program,
    watcher: &Thread,
    socket: &Path,
) -> Option<Vec<Termination>> {
    let (mut descendants, mut was_any_left) = (Descendants::new(socket), false);
    while descendants.any_is_alive() {
        was_any_left = true;
        program.ended_orphans();
        if watcher.join_within(SEARCH_INTERVAL) {
            return None;
        }
    }
    // As their parent, this process has heard even of those that no search has seen.
    let mut adopted = program.ended_orphans().to_vec();
    // A script may kill its helper on its way out.
    adopted.retain(|how| was_any_left || how.is_crash() || matches!(how, Termination::Code(_)));
    (!watcher.join_within(Duration::ZERO)).then_some(if adopted.is_empty() {
        descendants.ended
    } else {
        adopted
    })
}

/// With no failure among its processes' `ends`, the program just had nothing to show, as with `--version`.
fn end_without_window(loading: &Loading, ends: &[Termination], theme: &Path, library: &Library) {
    // Nothing tells the game from its helpers. So only a crash counts, or the failure of the last to end,
    // whose exit code is named only if there was no other.
    let crash = ends.iter().find(|how| how.is_crash());
    let Some(failure) = crash.or(ends.last().filter(|how| how.is_failure())) else {
        return loading.cancel();
    };
    let cause = (crash.is_some() || ends.len() == 1).then_some(failure);
    let theme = Theme::load(theme, library).map_or_else(|_| Theme::minimal(), Arc::new);
    loading.fail(cause.map(|how| Cause::Ended(*how).describe(&theme.strings)).unwrap_or_default());
}
