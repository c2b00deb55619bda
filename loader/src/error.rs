//! Why there is no screen.

use std::path::PathBuf;

/// Why there is no screen. None of these needs handling: the game runs on without one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `SPLASH_DISABLE` or [`Builder::enabled`](crate::Builder::enabled) turned it off.
    #[error("the loading screen is turned off")]
    Disabled,
    /// There is nowhere to open a window.
    #[error("there is no display")]
    NoDisplay,
    /// The `splash` binary is not at this path.
    #[error(
        "the splash binary is not at {}; ship it beside the game, or set SPLASH_BIN",
        .0.display()
    )]
    NotFound(PathBuf),
    /// The screen's process, or a thread to talk to it, could not be started.
    #[error("the loading screen could not be started: {0}")]
    Start(String),
    /// Only connecting was asked for, and nothing says where to.
    #[error("there is no loading screen to tell: SPLASH_SOCKET is not set")]
    NoSocket,
    /// Nothing listens at the socket.
    #[error("no loading screen answers at {}: {cause}", socket.display())]
    Unreachable {
        /// The socket that was tried.
        socket: PathBuf,
        /// What the last attempt said.
        cause: String,
    },
    /// The screen stopped answering.
    #[error("the loading screen stopped answering")]
    Unresponsive,
    /// The connection ended, for this reason.
    #[error("the loading screen has gone: {0}")]
    Gone(String),
    /// The screen refused the latest `begin`.
    #[error(
        "the loading screen refused to begin: another process is driving it, or it belongs to the game that started this process"
    )]
    Refused,
    /// The latest `begin` came while the game had a monitor to itself.
    #[error("the loading screen cannot begin over a game in exclusive fullscreen")]
    ExclusiveFullscreen,
    /// This process is a fork of the one that made the handle.
    #[error(
        "this handle belongs to the process that this one was forked from; start another screen"
    )]
    Forked,
    /// An option that was given by name does not exist, or its value is wrong.
    #[error("the option `{name}`: {cause}")]
    Option {
        /// As it was given.
        name: String,
        /// What was expected.
        cause: String,
    },
}

impl Error {
    /// Tells the developer, even in a game that has no logger.
    pub fn warn(&self) {
        use std::io::Write;

        match log::max_level() {
            log::LevelFilter::Off => drop(writeln!(std::io::stderr(), "splash: {self}")),
            _ => log::warn!("{self}"),
        }
    }
}
