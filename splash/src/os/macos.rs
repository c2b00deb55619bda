//! macOS: the user-interactive quality of service.

mod not_linux;
mod unix;

use std::{fs, io, os::unix::fs::PermissionsExt, path::Path, sync::Arc, thread, time::Duration};

use interprocess::local_socket::{Listener, ListenerOptions};
pub use not_linux::*;
pub use unix::*;

use super::{Activity, ProcessState, Sampler, Termination};
use crate::notes::note;

/// How long a process whose files have closed may take to be seen to have ended.
const EXIT_TIME: Duration = Duration::from_millis(200);

pub fn raise_priority() {
    // SAFETY: it changes only how this thread is scheduled.
    let error = unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_USER_INTERACTIVE, 0)
    };
    note("Priority", if error == 0 { "user-interactive" } else { "normal" });
}

/// A mode cannot be set before binding here. `is_same_user` covers the moment in between.
pub fn listen_privately(options: ListenerOptions<'_>, path: &Path) -> io::Result<Listener> {
    let listener = options.create_sync()?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
    Ok(listener)
}

/// The exit status of a process that is not a child is not looked for here.
pub struct ExitWatch {
    pub pid: u32,
}

impl ExitWatch {
    pub fn new(pid: u32) -> Self {
        Self { pid }
    }

    pub fn state(&self) -> ProcessState {
        let is_alive = || {
            let activities = Sampler::default().sample(&[Arc::new(Self::new(self.pid))]);
            activities
                .values()
                .any(|activity| !matches!(activity, Activity::Dead(_) | Activity::Detached))
        };
        if is_alive() {
            thread::sleep(EXIT_TIME);
        }
        if is_alive() { ProcessState::Running } else { ProcessState::Ended(None) }
    }

    pub fn termination(&self) -> Option<Termination> {
        None
    }
}
