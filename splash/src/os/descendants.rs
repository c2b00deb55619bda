//! The processes that a command has started, even those whose parents have gone since.

use std::{
    collections::HashMap,
    ffi::{OsStr, OsString},
    path::Path,
};

use platform::environment::{SCREEN_VARIABLE, SOCKET_VARIABLE};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::{
    ExitWatch, Termination,
    processes::{ancestors, is_alive, refresh},
};

/// They are known by the screen's socket in their environment, or else by descending from this process.
pub struct Descendants {
    variable: OsString,
    known: HashMap<u32, bool>,
    /// Those that were seen to outlive their parents.
    orphans: HashMap<u32, ExitWatch>,
    /// How those have ended, in order, as far as the system tells.
    pub ended: Vec<Termination>,
}

impl Descendants {
    pub fn new(socket: &Path) -> Self {
        let variable = [SOCKET_VARIABLE.as_ref(), socket.as_os_str()].join(OsStr::new("="));
        Self { variable, known: HashMap::new(), orphans: HashMap::new(), ended: Vec::new() }
    }

    pub fn contains(&mut self, pid: u32) -> bool {
        *self.known.entry(pid).or_insert_with(|| {
            let system = with_environments(ProcessesToUpdate::Some(&[Pid::from_u32(pid)]));
            let process = system.as_ref().and_then(|system| system.process(Pid::from_u32(pid)));
            process.filter(|process| !is_ours(process)).is_some_and(|process| {
                process.environ().contains(&self.variable)
                    || ancestors(pid).any(|ancestor| ancestor == std::process::id())
            })
        })
    }

    /// Searches all processes for one that is still running.
    pub fn any_is_alive(&mut self) -> bool {
        let Some(system) = with_environments(ProcessesToUpdate::All) else { return false };
        // An environment reads as empty during `exec` and `exit`, so such a child of this process counts.
        let is_member = |process: &&Process| {
            let is_child =
                process.parent().is_some_and(|parent| parent.as_u32() == std::process::id());
            let is_marked = process.environ().contains(&self.variable)
                || (cfg!(unix) && is_child && process.environ().is_empty());
            is_marked && !is_ours(process) && is_alive(process)
        };
        let members: Vec<_> = system.processes().values().filter(is_member).collect();
        let pids: Vec<_> = members.iter().map(|process| Some(process.pid())).collect();
        for orphan in members.iter().filter(|process| !pids.contains(&process.parent())) {
            let pid = orphan.pid().as_u32();
            self.orphans.entry(pid).or_insert_with(|| ExitWatch::new(pid));
        }
        let ended = self
            .orphans
            .extract_if(|pid, _| members.iter().all(|alive| alive.pid().as_u32() != *pid));
        self.ended.extend(ended.filter_map(|(_, watch)| watch.termination()));
        !members.is_empty()
    }
}

/// Whether it is this process, or a screen.
fn is_ours(process: &Process) -> bool {
    let screen = format!("{SCREEN_VARIABLE}=");
    let is_screen = |pair: &OsString| pair.as_encoded_bytes().starts_with(screen.as_bytes());
    process.pid().as_u32() == std::process::id() || process.environ().iter().any(is_screen)
}

fn with_environments(which: ProcessesToUpdate<'_>) -> Option<System> {
    let mut system = System::new().ok()?;
    refresh(&mut system, which, ProcessRefreshKind::nothing().with_environ(UpdateKind::Always));
    Some(system)
}
