//! Whether processes are alive, stopped or busy, and how they are related. Any of this can block for
//! as long as the other process likes, so the server's own thread calls none of it.

use std::{
    collections::{HashMap, VecDeque},
    ffi::OsString,
    sync::Arc,
    time::{Duration, Instant},
};

use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind,
};

use super::{ExitWatch, Termination, system};

const REMEMBERED: usize = 2 * protocol::limits::CLIENTS;
/// A process is busy if, over its last so many samples, it has used this share of a core, or the disk.
const SAMPLES: usize = 10;
const BUSY_SHARE: f64 = 0.03;

/// What a process has been doing lately.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Using the CPU or the disk.
    Busy,
    /// Waiting for something, perhaps the player.
    Idle,
    /// Suspended, as by a debugger.
    Stopped,
    Dead(Option<Termination>),
    /// Dead, with no word on how, and perhaps by daemonising: it was never seen alive, or another process
    /// of its name runs in another session.
    Detached,
}

#[derive(Default)]
pub struct Sampler {
    system: Option<System>,
    histories: HashMap<u32, History>,
}

#[derive(Default)]
struct History {
    /// Ids are reused, so a process is known by when it started.
    started: Option<u64>,
    /// Kept once it is dead, since its id may then become another's.
    end: Option<Activity>,
    name: OsString,
    session: Option<Pid>,
    samples: VecDeque<Sample>,
}

#[derive(Clone, Copy)]
struct Sample {
    at: Instant,
    cpu: Duration,
    disk: u64,
}

pub(super) fn is_alive(process: &Process) -> bool {
    !matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead)
}

impl History {
    /// `None` if it is dead.
    fn update(&mut self, process: &Process) -> Option<Activity> {
        if *self.started.get_or_insert(process.start_time()) != process.start_time()
            || !is_alive(process)
        {
            return None;
        }
        (self.name, self.session) = (process.name().into(), process.session_id());
        let (cpu, disk) =
            (Duration::from_millis(process.accumulated_cpu_time()), process.disk_usage());
        let disk = disk.total_read_bytes + disk.total_written_bytes;
        let last = Sample { at: Instant::now(), cpu, disk };
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(last);
        let first = self.samples[0];
        let is_busy = last.cpu.saturating_sub(first.cpu) > (last.at - first.at).mul_f64(BUSY_SHARE)
            || last.disk != first.disk;
        Some(match process.status() {
            ProcessStatus::Stop | ProcessStatus::Tracing => Activity::Stopped,
            _ if is_busy => Activity::Busy,
            _ => Activity::Idle,
        })
    }

    fn end(&mut self, watch: &ExitWatch) -> Activity {
        let end = self.end.unwrap_or_else(|| match watch.termination() {
            None if self.may_have_daemonised() => Activity::Detached,
            termination => Activity::Dead(termination),
        });
        *self.end.insert(end)
    }

    fn may_have_daemonised(&self) -> bool {
        let Ok(mut system) = System::new() else { return false };
        refresh(&mut system, ProcessesToUpdate::All, ProcessRefreshKind::nothing());
        let is_daemon = |other: &Process| {
            is_alive(other) && other.name() == self.name && other.session_id() != self.session
        };
        self.samples.is_empty() || system.processes().values().any(is_daemon)
    }
}

impl Sampler {
    /// Looks at these processes, and forgets all others. Where processes cannot be seen, it gives none.
    pub fn sample(&mut self, watches: &[Arc<ExitWatch>]) -> HashMap<u32, Activity> {
        let watches: HashMap<_, _> = watches.iter().map(|watch| (watch.pid, watch)).collect();
        // sysinfo remembers every process that it was ever asked about, and a new one may put
        // their starts a second off.
        if self.system.take_if(|system| system.processes().len() > REMEMBERED).is_some() {
            self.histories.values_mut().for_each(|history| history.started = None);
        }
        self.histories.retain(|pid, _| watches.contains_key(pid));
        self.system = self.system.take().or_else(|| System::new().ok());
        let Some(system) = &mut self.system else { return HashMap::new() };
        let pids: Vec<_> = watches.keys().copied().map(Pid::from_u32).collect();
        let kind = ProcessRefreshKind::nothing().with_cpu().with_disk_usage();
        refresh(system, ProcessesToUpdate::Some(&pids), kind);
        let activity = |(pid, watch): (u32, &Arc<ExitWatch>)| {
            let history = self.histories.entry(pid).or_default();
            let process = system.process(Pid::from_u32(pid)).filter(|_| history.end.is_none());
            let activity = process.and_then(|process| history.update(process));
            (pid, activity.unwrap_or_else(|| history.end(watch)))
        };
        watches.into_iter().map(activity).collect()
    }
}

pub(super) fn refresh(system: &mut System, which: ProcessesToUpdate<'_>, kind: ProcessRefreshKind) {
    system.refresh_processes_specifics(which, true, kind.without_tasks());
}

/// The parent of `pid`, its parent, and so on, each with its command line if `kind` asks for that.
fn lineage(pid: u32, kind: ProcessRefreshKind) -> impl Iterator<Item = (u32, Vec<OsString>)> {
    let (mut system, mut next) = (System::new().ok(), Some(Pid::from_u32(pid)));
    let line = std::iter::from_fn(move || {
        let (system, pid) = (system.as_mut()?, next?);
        refresh(system, ProcessesToUpdate::Some(&[pid]), kind);
        next = system.process(pid)?.parent();
        Some((pid.as_u32(), system.process(pid)?.cmd().to_vec()))
    });
    // On Windows a dead parent's id can be reused by a descendant, which makes a circle.
    line.skip(1).take(64)
}

pub fn ancestors(pid: u32) -> impl Iterator<Item = u32> {
    lineage(pid, ProcessRefreshKind::nothing()).map(|(pid, _)| pid)
}

/// The shell that ran this process. In `$(…)` the parent may be a subshell that ends at once; that
/// is a fork of the real one, with the same command line and in the same job.
pub fn calling_shell() -> Option<u32> {
    let mut line =
        lineage(std::process::id(), ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always))
            .map(|(pid, command)| (pid, (command, system::job_of(pid))));
    let (parent, identity) = line.next()?;
    Some(line.take_while(|(_, same)| *same == identity).last().map_or(parent, |(pid, _)| pid))
}
