//! How a Linux process that is not this one's child has ended.

use std::{
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::process::ExitStatusExt,
    },
    process::ExitStatus,
};

use platform::procfs::{Field, stat};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{Pid, PidfdFlags, pidfd_open},
};

use crate::os::{ProcessState, Termination};

/// How long a process that is exiting may take over it, as in closing a GPU's files.
const EXIT_TIMEOUT: Timespec = Timespec { tv_sec: 2, tv_nsec: 0 };

/// The flag of a process that has begun to exit.
const PF_EXITING: u64 = 4;

/// `struct pidfd_info` as of Linux 6.15, and the bit that asks for its exit code.
#[derive(Default)]
#[repr(C)]
struct Info {
    mask: u64,
    others: [u32; 13],
    exit_code: i32,
}

const INFO_EXIT: u64 = 1 << 3;

/// Made while the process lives, since afterwards its id may be another's.
pub struct ExitWatch {
    pub pid: u32,
    pidfd: Option<OwnedFd>,
}

impl ExitWatch {
    pub fn new(pid: u32) -> Self {
        let open = |pid| pidfd_open(pid, PidfdFlags::empty()).ok();
        Self { pid, pidfd: Pid::from_raw(pid as i32).and_then(open) }
    }

    /// For a process whose files have just closed, which an exit does before it is over.
    pub fn state(&self) -> ProcessState {
        if stat(self.pid.into(), [Field::Flags]).is_some_and(|[flags]| flags & PF_EXITING == 0) {
            return ProcessState::Running;
        }
        ProcessState::Ended(self.termination().or_else(|| {
            poll(&mut [PollFd::new(self.pidfd.as_ref()?, PollFlags::IN)], Some(&EXIT_TIMEOUT))
                .ok()?;
            self.termination()
        }))
    }

    /// Before Linux 6.15, only for as long as its parent has not collected it.
    pub fn termination(&self) -> Option<Termination> {
        // Both read 0 to whoever may not see them, and a zombie's `wchan` is otherwise 1.
        let fields = stat(self.pid.into(), [Field::Flags, Field::Wchan, Field::ExitCode]);
        let uncollected = fields.and_then(|[flags, wchan, code]| {
            (flags & PF_EXITING != 0 && (code != 0 || wchan != 0)).then_some(code as i32)
        });
        Some(ExitStatus::from_raw(uncollected.or_else(|| self.once_collected())?).into())
    }

    fn once_collected(&self) -> Option<i32> {
        let mut info = Info { mask: INFO_EXIT, ..Info::default() };
        let (pidfd, request) = (self.pidfd.as_ref()?, libc::_IOWR::<Info>(0xFF, 11));
        // SAFETY: the request carries the size of `Info`, and the kernel writes no more than that.
        let result = unsafe { libc::ioctl(pidfd.as_raw_fd(), request, &raw mut info) };
        (result == 0 && info.mask & INFO_EXIT != 0).then_some(info.exit_code)
    }
}
