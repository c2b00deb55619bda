//! The handle to a screen.

use std::{fmt, path::PathBuf, process::Command, sync::Arc, time::Duration};

use crate::{
    Begin, Error, Loading, SOCKET_VARIABLE, Status,
    link::{Link, LinkHandle, Plan, shut_down},
};

/// A loading screen, or the lack of one. Cheap to clone.
///
/// A screen that this process started ends when the process does, or once the last `Splash`,
/// [`Loading`] and [`Hold`](crate::Hold) has been dropped. In a child that the game forks, every handle
/// from before the fork is inert.
#[derive(Clone)]
pub struct Splash(Arc<LinkHandle>);

impl Splash {
    pub(crate) fn new(plan: Result<Plan, Error>) -> Self {
        Self(Arc::new(Link::open(plan)))
    }

    pub(crate) fn link(&self) -> &LinkHandle {
        &self.0
    }

    /// Starts a transition that this process drives. If another client is driving one, the handle
    /// is inert and its one event is [`Event::Rejected`](crate::Event::Rejected).
    pub fn begin(&self) -> Loading {
        self.begin_with(Begin::new())
    }

    /// [`Splash::begin`] with options, or with just a theme: `splash.begin_with("panels")`.
    pub fn begin_with(&self, begin: impl Into<Begin>) -> Loading {
        Loading::new(self.0.clone(), Some(begin.into().0))
    }

    /// Takes part in the running transition as a helper. Dropping the handle cancels nothing.
    pub fn join(&self) -> Loading {
        Loading::new(self.0.clone(), None)
    }

    /// Lets the process that `command` starts reach this screen, and [`join`](Splash::join) it.
    /// If there is no screen, that process starts none of its own.
    pub fn share_with<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        match self.socket() {
            Some(socket) => command.env(SOCKET_VARIABLE, socket),
            None => command.env("SPLASH_DISABLE", "1"),
        }
    }

    /// The value of `SPLASH_SOCKET` by which another process reaches this screen, if there is one.
    pub fn socket(&self) -> Option<PathBuf> {
        self.0.socket()
    }

    /// Ends this process's use of the screen, as its exit would, whatever handles are left: holds are
    /// released and what is unfinished is cancelled. It waits at most 200 ms.
    pub fn shutdown(&self) {
        shut_down(&[&self.0]);
    }

    /// Waits until the screen has acted on all that was sent so far, and says whether it did so
    /// within `timeout`.
    pub fn flush(&self, timeout: Duration) -> bool {
        self.0.flush(timeout)
    }

    /// For tools: the screen's phase, progress, clients and holds, if it answers within `timeout`.
    pub fn status(&self, timeout: Duration) -> Result<Status, Error> {
        self.0.status(timeout).ok_or_else(|| self.error().unwrap_or(Error::Unresponsive))
    }

    /// Why there is no screen, if there is none, or why the latest `begin` was refused.
    pub fn error(&self) -> Option<Error> {
        self.0.error()
    }
}

impl fmt::Debug for Splash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Splash").field("error", &self.error()).finish_non_exhaustive()
    }
}
