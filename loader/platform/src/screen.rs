//! The one way to start a screen's process.

use std::{
    ffi::OsStr,
    io::{self, PipeReader},
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    time::Duration,
};

use interprocess::local_socket::Stream;

#[cfg(unix)]
use crate::system::{Child, spawn};
#[cfg(windows)]
use crate::windows_child::{Child, spawn};
use crate::{environment::SCREEN_VARIABLE, socket, steam};

/// How long a screen may take to listen: as long as five pings.
const LISTEN_TIMEOUT: Duration = Duration::from_secs(5);

/// A screen's process. Dropping it kills and reaps the process, and removes its socket.
pub struct ScreenProcess {
    child: Child,
    socket: PathBuf,
}

impl ScreenProcess {
    /// Starts the `number`th screen of this process. It shares standard error, and has no output.
    pub fn spawn(
        binary: &Path,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
        socket: &Path,
        number: u32,
        stdin: Option<PipeReader>,
    ) -> io::Result<Self> {
        let mut command = Command::new(binary);
        command.args(args).arg("--socket").arg(socket).env(SCREEN_VARIABLE, number.to_string());
        // It names a connection that is the game's alone.
        command.env_remove("WAYLAND_SOCKET");
        steam::without_overlay(&mut command);
        Ok(Self { child: spawn(&mut command, stdin)?, socket: socket.to_owned() })
    }

    /// Connects as soon as it listens, and calls `meanwhile` until then. It gives up if the process ends.
    pub fn connect(&mut self, mut meanwhile: impl FnMut()) -> io::Result<Stream> {
        socket::connect_within(&self.socket.clone(), LISTEN_TIMEOUT, |_| {
            meanwhile();
            self.is_running()
        })
    }

    /// How it ended, if it has. It is an error if the game reaps all its children, or ignores them.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }

    fn is_running(&mut self) -> bool {
        matches!(self.try_wait(), Ok(None))
    }

    /// Gives the process up to `timeout` to end by itself.
    pub fn wait(&mut self, timeout: Duration) {
        socket::retry(timeout, |_| self.is_running());
    }

    /// Lets it outlive this process.
    pub fn detach(self) {
        std::mem::forget(self);
    }
}

impl Drop for ScreenProcess {
    fn drop(&mut self) {
        // Each fails only if the screen has got there first.
        if self.is_running() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
        if socket::is_stale(&self.socket) {
            let _ = std::fs::remove_file(&self.socket);
        }
    }
}
