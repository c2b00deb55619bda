//! What Linux's `/proc` tells of other processes. Elsewhere it tells nothing.

use std::{fs, iter, path::Path, process, time::Duration};

/// Fields of `/proc/PID/stat`, by their numbers in proc_pid_stat(5).
#[derive(Clone, Copy)]
pub enum Field {
    /// The parent's id.
    Parent = 4,
    /// The kernel's `PF_` flags.
    Flags = 9,
    /// In hundredths of a second since the boot.
    StartTime = 22,
    /// Whether it is waiting in the kernel.
    Wchan = 35,
    /// As `waitpid` gives it.
    ExitCode = 52,
}

/// The flag of a fork that has not called `exec`.
const PF_FORKNOEXEC: u64 = 0x40;

fn read(pid: u64, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default()).into()
}

/// These fields, all as of one moment.
pub fn stat<const N: usize>(pid: u64, wanted: [Field; N]) -> Option<[u64; N]> {
    let stat = read(pid, "stat");
    // The second field is the name, in brackets, which may have spaces.
    let fields: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
    let number = |field: Field| fields.get(field as usize - 3)?.parse().ok();
    Some(wanted.map(|field| number(field).unwrap_or(0)))
}

/// Whether a process younger than `age` may be about to listen at `socket`: one that has its name
/// in its arguments, a `splash` that has it in its environment, or one that a shell above this
/// process has forked and not yet made into a program.
pub(crate) fn has_starting_screen(socket: &Path, age: Duration) -> Option<bool> {
    let uptime = cfg!(target_os = "linux").then(|| fs::read_to_string("/proc/uptime"))?.ok()?;
    // It always has two decimals. A parser for floats would add 17 KB to every game.
    let hundredths: u64 = uptime.split(' ').next()?.replace('.', "").parse().ok()?;
    let since = hundredths.saturating_sub(age.as_millis() as u64 / 10);
    let parent_of = |pid: &u64| Some(stat(*pid, [Field::Parent])?[0]);
    let lineage = Vec::from_iter(iter::successors(Some(process::id().into()), parent_of).take(64));
    let name = socket.file_name()?.to_str()?;
    let may_listen = |pid| {
        let [start, flags, parent] = stat(pid, [Field::StartTime, Field::Flags, Field::Parent])?;
        let is_shells_fork = flags & PF_FORKNOEXEC != 0 && lineage[1..].contains(&parent);
        let is_splash = || read(pid, "comm").starts_with("splash");
        let names_it = |file| read(pid, file).contains(name);
        let is_screen = || names_it("cmdline") || (is_splash() && names_it("environ"));
        Some(start >= since && !lineage.contains(&pid) && (is_shells_fork || is_screen()))
    };
    let entries = fs::read_dir("/proc").ok()?.flatten();
    let mut pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    Some(pids.any(|pid| may_listen(pid) == Some(true)))
}
