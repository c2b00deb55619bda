//! How another process has ended.

use std::process::ExitStatus;

/// An exit code or a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// It exited with this code.
    Code(i32),
    /// This signal ended it.
    Signal(i32),
}

/// What has become of a process whose connection has closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcessState {
    /// It runs on: it has become another program by `exec`, or has forked itself into a daemon.
    Running,
    /// With how, if the system tells.
    Ended(Option<Termination>),
}

impl ProcessState {
    /// Whether nothing has gone wrong with it.
    pub fn is_normal(self) -> bool {
        matches!(self, Self::Running | Self::Ended(Some(Termination::Code(0))))
    }

    pub fn termination(self) -> Option<Termination> {
        if let Self::Ended(termination) = self { termination } else { None }
    }
}

impl From<ExitStatus> for Termination {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signal(signal);
        }
        Self::Code(status.code().unwrap_or(1))
    }
}

impl Termination {
    /// The code that a shell would give.
    pub fn exit_code(self) -> i32 {
        match self {
            Self::Code(code) => code,
            Self::Signal(signal) => 128 + signal,
        }
    }

    /// Whether the process was told to stop, as by Ctrl-C, and did not crash.
    pub fn is_interrupt(self) -> bool {
        #[cfg(unix)]
        let codes = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].map(|signal| 128 + signal);
        #[cfg(windows)]
        let codes = [windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT];
        codes.contains(&self.exit_code())
    }

    /// Whether it neither succeeded nor was interrupted.
    pub fn is_failure(self) -> bool {
        self != Self::Code(0) && !self.is_interrupt()
    }

    /// Whether a fault ended it, and not its own choice or another process.
    pub fn is_crash(self) -> bool {
        #[cfg(unix)]
        if let Self::Signal(signal) = self {
            return [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT]
                .contains(&signal);
        }
        matches!(self, Self::Code(..-0xFFFF)) && !self.is_interrupt()
    }

    /// The code or the signal, in the form by which it is looked up.
    pub fn number(self) -> String {
        match self {
            // Windows ends a process that crashes with such a code.
            Self::Code(code @ ..-0xFFFF) => format!("{code:#X}"),
            #[cfg(unix)]
            Self::Signal(signal)
                if let Some(name) = signal_hook::low_level::signal_name(signal) =>
            {
                format!("{signal} ({name})")
            }
            Self::Code(number) | Self::Signal(number) => number.to_string(),
        }
    }
}
