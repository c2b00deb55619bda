//! A place for one test to run in: a folder, a display, and processes that end with it.

mod desktop;
mod process;
mod raw;
pub mod wine;

use std::{
    cell::Cell,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use bench::{Observer, Picture, Xvfb};
pub use desktop::*;
pub use process::{Process, is_alive, signal};
use protocol::{Event, log};
pub use raw::Raw;
use tempfile::TempDir;
use wine::Wine;

/// How long anything may take before a test gives up on it. It is no measure of speed.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// The size of the display.
pub const SIZE: [u32; 2] = [640, 360];

#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn until(what: &str, mut check: impl FnMut() -> bool) {
    eventually(what, || check().then_some(()));
}

/// Where the build for this machine is.
pub fn build_folder() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_game")).parent().unwrap()
}

/// A program of the build that is under test: this machine's, or the one for Windows.
pub fn built(name: &str) -> PathBuf {
    let windows = wine::build_folder().map(|folder| folder.join(name).with_extension("exe"));
    let path = windows.unwrap_or_else(|| build_folder().join(name));
    assert!(path.exists(), "{} is missing: scripts/test builds it", path.display());
    path
}

pub fn game_binary() -> PathBuf {
    built("game")
}

pub fn splash_binary() -> PathBuf {
    built("splash")
}

pub fn example(name: &str) -> PathBuf {
    built(&format!("examples/{name}"))
}

pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

pub struct Sandbox {
    wine: Option<Wine>,
    display: Option<Xvfb>,
    folder: TempDir,
    started: Cell<u32>,
}

impl Sandbox {
    fn new(display: Option<Xvfb>) -> Self {
        let folder = TempDir::new_in("/tmp").unwrap();
        fs::create_dir(folder.path().join("bin")).unwrap();
        std::os::unix::fs::symlink(splash_binary(), folder.path().join("bin/splash")).unwrap();
        let mut sandbox = Self { wine: None, display, folder, started: Cell::new(0) };
        sandbox.wine = wine::build_folder().map(|build| Wine::start(&sandbox, &build));
        sandbox
    }

    pub fn headless() -> Self {
        Self::new(None)
    }

    pub fn with_display() -> (Self, Observer) {
        let display = Xvfb::start(SIZE).unwrap();
        let observer = Observer::new(&display).unwrap();
        (Self::new(Some(display)), observer)
    }

    pub fn wine(&self) -> &Wine {
        self.wine.as_ref().expect("scripts/test-windows runs this test")
    }

    pub fn display(&self) -> &Xvfb {
        self.display.as_ref().unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn socket(&self) -> PathBuf {
        if self.wine.is_some() { "screen.sock".into() } else { self.path("screen.sock") }
    }

    /// Every socket file that a screen has here.
    pub fn sockets(&self) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "sock")).collect()
    }

    /// `program`, knowing of no display, bus or folder but this sandbox's.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let program = program.as_ref();
        let is_windows = program.extension().is_some_and(|ending| ending == "exe");
        let mut command = Command::new(if is_windows { Path::new(wine::LOADER) } else { program });
        command.args(is_windows.then_some(program)).current_dir(self.folder.path()).env_clear();
        command.envs(is_windows.then(|| wine::variables(self)).into_iter().flatten());
        command.env("PATH", format!("{}:/usr/bin:/bin", self.path("bin").display()));
        command.env("HOME", self.folder.path()).env("XDG_RUNTIME_DIR", self.folder.path());
        command
            .env("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={}", self.path("no-bus").display()));
        command.env("LANG", "C.UTF-8").env("SPLASH_LOG", "debug");
        command.envs(self.display.iter().map(|display| ("DISPLAY", display.name())));
        command
    }

    pub fn spawn(&self, command: &mut Command) -> Process {
        let number = self.started.replace(self.started.get() + 1);
        Process::spawn(command, self.path(&format!("stderr-{number}")))
    }

    /// `splash` with `args`.
    pub fn splash(&self, args: &[&str]) -> Process {
        self.spawn(self.command(splash_binary()).args(args))
    }

    /// `splash --socket`, filling the display and recording, once it listens.
    pub fn screen(&self, args: &[&str]) -> Process {
        let mut usual =
            vec!["--socket=screen.sock", "--size=640x360", "--record=log.jsonl", "--on-lost=close"];
        // With no display, Wine can hang for good in making a window.
        usual.extend((self.wine.is_some() && self.display.is_none()).then_some("--renderer=none"));
        let screen = self.splash(&[&usual[..], args].concat());
        until("the screen to listen", || match self.wine {
            Some(_) => self.splash(&["status", "--socket=screen.sock"]).code() == 0,
            None => platform::socket::connect(&self.socket()).is_ok(),
        });
        screen
    }

    /// A game that connects to [`Sandbox::screen`], and could start no other.
    pub fn client(&self) -> Process {
        let mut command = self.command(game_binary());
        self.spawn(
            command
                .env(loader::SOCKET_VARIABLE, self.socket())
                .env("SPLASH_BIN", "/nowhere/splash"),
        )
    }

    /// A game that starts a screen of its own, with `args`.
    pub fn game(&self, args: &[&str]) -> Process {
        self.spawn(
            self.command(game_binary())
                .args(["--size=640x360", "--record=log.jsonl", "--on-lost=close"])
                .args(args),
        )
    }

    /// Runs `command` to its end, which has to be a good one, and gives its output.
    #[track_caller]
    pub fn succeed(&self, command: &mut Command) -> String {
        let mut process = self.spawn(command);
        let (code, output) = process.output();
        assert_eq!(code, 0, "{command:?}\n{output}");
        output
    }

    pub fn shell(&self, script: &str) -> Process {
        self.spawn(self.command("bash").args(["-c", script]))
    }

    pub fn recording(&self) -> String {
        fs::read_to_string(self.path("log.jsonl")).unwrap_or_default()
    }

    /// The recording's events, once `splash replay --check` has agreed with them.
    #[track_caller]
    pub fn recorded_events(&self) -> Vec<Event> {
        let mut check = self.splash(&["replay", "--check", "log.jsonl"]);
        assert_eq!(check.output(), (0, "log.jsonl: ok\n".into()), "{}", self.recording());
        let lines = log::parse(self.recording().as_bytes()).unwrap().lines.into_iter();
        lines
            .filter_map(
                |line| if let log::Entry::Event(event) = line.entry { Some(event) } else { None },
            )
            .collect()
    }

    #[track_caller]
    pub fn expect_no_window(&self, observer: &Observer) {
        until("the window to go", || observer.windows().unwrap().is_empty());
    }

    /// Waits until neither a window, a socket file nor any of `processes` is left.
    #[track_caller]
    pub fn expect_clean(&self, observer: &Observer, processes: &[u32]) {
        until("the processes to end", || !processes.iter().any(|pid| is_alive(*pid)));
        self.expect_no_window(observer);
        until("the socket file to go", || self.sockets().is_empty());
    }
}

/// Waits for a run of new pictures in the top half of the display, where only the tunnel is.
#[track_caller]
pub fn expect_motion(observer: &mut Observer) {
    observer.watch_only_top(SIZE[1] / 2).unwrap();
    for _ in 0..20 {
        observer.next_change(bench::now() + PATIENCE).unwrap().expect("the tunnel has stopped");
    }
}

#[track_caller]
pub fn expect_picture(
    observer: &Observer,
    what: &str,
    check: impl Fn(&Picture) -> bool,
) -> Picture {
    eventually(what, || Some(observer.picture().unwrap()).filter(&check))
}

/// A pixel's red, green and blue.
pub fn channels(pixel: u32) -> [u8; 3] {
    let [_, red, green, blue] = pixel.to_be_bytes();
    [red, green, blue]
}
