//! The exit codes.

use std::io::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done,
    /// Cancelled or closed; for a check, a difference.
    Cancelled,
    Usage,
    /// Failed or lost.
    Failed,
    CouldNotStart,
    Interrupted,
    /// As another process ended.
    Code(i32),
}

impl Exit {
    /// Ends the process at once, whatever its other threads are stuck in.
    pub fn now(self) -> ! {
        log::logger().flush();
        // There is nobody left to tell if this fails.
        let _ = std::io::stdout().flush();
        super::system::exit_now(match self {
            Self::Done => 0,
            Self::Cancelled => 1,
            Self::Usage => 2,
            Self::Failed => 3,
            Self::CouldNotStart => 4,
            Self::Interrupted => 130,
            Self::Code(code) => code,
        })
    }

    /// Says why on standard error, and gives the code back.
    pub fn because(self, why: impl std::fmt::Display) -> Self {
        log::error!("{why:#}");
        self
    }
}
