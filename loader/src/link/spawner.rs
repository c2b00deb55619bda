//! Finding the `splash` binary, and starting it as this game's screen.

use std::{
    env,
    ffi::OsString,
    io::{self, PipeReader, PipeWriter, Write},
    path::{self, Path, PathBuf},
    process,
};

use platform::{environment::has_display, screen::ScreenProcess};
use protocol::{GameWindow, Request, wire};

use crate::Error;

/// How to start a screen.
pub struct Spawner {
    binary: PathBuf,
    args: Vec<OsString>,
}

impl Spawner {
    /// Takes the first of `named` that exists or, if none was named, the one beside the game.
    /// `PATH` and the working directory are never searched: either may hold another `splash`.
    pub fn find(mut named: Vec<PathBuf>, own_args: Vec<OsString>) -> Result<Self, Error> {
        if !has_display() {
            return Err(Error::NoDisplay);
        }
        let game = env::current_exe().map_err(|error| Error::Start(error.to_string()))?;
        let unnamed = named.is_empty();
        if unnamed {
            named.push(format!("splash{}", env::consts::EXE_SUFFIX).into());
        }
        let resolve = |path: &PathBuf| match path.components().count() {
            1 => game.with_file_name(path),
            _ => path::absolute(path).unwrap_or_else(|_| path.clone()),
        };
        // A game that happens to be called `splash` must not start itself without end.
        let usable = |path: &PathBuf| path.is_file() && !(unnamed && *path == game);
        // First, so that the game's own choice comes later and wins.
        let mut args = vec!["--app-id".into(), game.to_string_lossy().as_ref().into()];
        args.extend(own_args);
        match named.iter().map(resolve).find(usable) {
            Some(binary) => Ok(Self { binary, args }),
            None => Err(Error::NotFound(resolve(&named[0]))),
        }
    }

    pub fn spawn(
        &self,
        socket: &Path,
        number: u32,
        above: Option<GameWindow>,
        lifeline: Option<&Lifeline>,
    ) -> Result<ScreenProcess, Error> {
        let own = [
            Some("--stay".into()),
            Some(format!("--game={}", process::id())),
            above.map(|window| format!("--above={}", window.0)),
        ];
        let args = own.into_iter().flatten().map(OsString::from).chain(self.args.clone());
        let stdin = lifeline.and_then(|lifeline| lifeline.reader.try_clone().ok());
        ScreenProcess::spawn(&self.binary, args, socket, number, stdin)
            .map_err(|error| Error::Start(format!("{}: {error}", self.binary.display())))
    }
}

/// A pipe to the screen's standard input. A game that ends before its screen listens leaves its last
/// request there, and the pipe's closing tells the screen that the game and all its forks have gone.
pub struct Lifeline {
    /// Kept open, so that no write raises SIGPIPE.
    reader: PipeReader,
    writer: PipeWriter,
    is_used: bool,
}

impl Lifeline {
    pub fn new() -> io::Result<Self> {
        let (reader, mut writer) = io::pipe()?;
        writer.write_all(&wire::greeting())?;
        Ok(Self { reader, writer, is_used: false })
    }

    /// Takes only the first request, so that it never fills up and blocks.
    pub fn write_last_request(&mut self, request: &Request) {
        if !std::mem::replace(&mut self.is_used, true) {
            let mut frame = Vec::new();
            wire::encode(request, &mut frame);
            // The socket may still get it there.
            let _ = self.writer.write_all(&frame);
        }
    }
}
