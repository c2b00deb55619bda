//! Linux: a session of its own for the process that draws, a short slice, and RealtimeKit.

mod exit_watch;
mod front;
mod unix;

use std::{env, fs, io, path::Path, time::Duration};

pub use exit_watch::ExitWatch;
pub use front::{fork_drawing_process, release_output};
use interprocess::{
    local_socket::{Listener, ListenerOptions},
    os::unix::local_socket::ListenerOptionsExt,
};
use libc::pid_t;
pub use unix::*;

use crate::notes::note;

/// A thread with a slice this short is run soon after it wakes, ahead of those that never sleep.
const SLICE: Duration = Duration::from_micros(500);
const SESSION: &str = "Own session";
const PRIORITY: &str = "Priority";
/// The nice level to ask RealtimeKit for. Its default limit is −15.
const NICE: i32 = -10;

/// Asks for a short slice for this thread and those that it starts.
pub fn raise_priority() {
    let has_slice = set_slice(0) == Some(SLICE.as_nanos() as u64);
    note("Short slice", if has_slice { "yes, 500 µs" } else { "no; it takes Linux 6.12" });
}

/// Gives the slice that the thread then has, in nanoseconds.
fn set_slice(thread: pid_t) -> Option<u64> {
    const SIZE: usize = size_of::<libc::sched_attr>();
    let read = || {
        // SAFETY: all zeroes are a valid `sched_attr`, and the call keeps to its `SIZE` bytes.
        unsafe {
            let mut attributes: libc::sched_attr = std::mem::zeroed();
            (libc::syscall(libc::SYS_sched_getattr, thread, &raw mut attributes, SIZE, 0) == 0)
                .then_some(attributes)
        }
    };
    // The policy and the nice level stay as they are.
    let attributes = libc::sched_attr { sched_runtime: SLICE.as_nanos() as u64, ..read()? };
    // SAFETY: it reads one `sched_attr`, which states its own size.
    unsafe { libc::syscall(libc::SYS_sched_setattr, thread, &raw const attributes, 0) };
    Some(read()?.sched_runtime)
}

/// If this is the only thread, no other can come to be until this one starts it.
fn is_single_threaded() -> bool {
    fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1)
}

/// Sets environment variables, unless the embedding program has started a thread, which may read them.
pub fn set_variables<'a>(variables: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let variables = Vec::from_iter(variables);
    if is_single_threaded() {
        // SAFETY: there is no other thread.
        variables.into_iter().for_each(|(name, value)| unsafe { env::set_var(name, value) });
    }
}

/// Sets up the process that draws.
pub fn detach_from_session() {
    // Left to itself glibc raises this limit, and then keeps the memory that decoding an image took.
    #[cfg(target_env = "gnu")]
    if is_single_threaded() {
        // SAFETY: it only changes a setting, and there is no other thread.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20) };
    }
    // A session is an autogroup, which gets as much of the CPU as all the game's threads together.
    match rustix::process::setsid() {
        Ok(_) => note(SESSION, "yes"),
        Err(error) => note(SESSION, format_args!("no: {error}")),
    }
}

/// Makes this process the parent of its descendants' orphans, so that it learns how they end.
pub fn adopt_orphans() {
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Why a session of its own gains this process nothing, if it does not.
fn session_is_moot() -> Option<&'static str> {
    if fs::read_to_string("/proc/sys/kernel/sched_autogroup_enabled")
        .map_or(true, |enabled| enabled.trim() != "1")
    {
        return Some("autogroups are off");
    }
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits_cpu = |line: &str| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, _, "/"] => false,
        // Under cgroup 2, the controller is in force if it is on anywhere above.
        [_, "", _] => fs::read_to_string("/sys/fs/cgroup/cgroup.subtree_control")
            .is_ok_and(|on| on.split_whitespace().any(|c| c == "cpu")),
        [_, controllers, _] => controllers.split(',').any(|controller| controller == "cpu"),
        _ => false,
    };
    groups.lines().any(limits_cpu).then_some("it is inside a cpu cgroup")
}

/// Has RealtimeKit raise this thread's priority, in the background. This is what helps inside a
/// cpu cgroup, as on most systemd desktops, where autogroups do nothing.
pub fn request_higher_priority() {
    let thread = rustix::thread::gettid().as_raw_pid();
    let ask = move || -> zbus::Result<()> {
        const NAME: &str = "org.freedesktop.RealtimeKit1";
        let (path, method) = ("/org/freedesktop/RealtimeKit1", "MakeThreadHighPriority");
        let bus = zbus::blocking::Connection::system()?;
        bus.call_method(Some(NAME), path, Some(NAME), method, &(thread as u64, NICE))?;
        set_slice(thread);
        Ok(())
    };
    let has_bus = env::var_os("DBUS_SYSTEM_BUS_ADDRESS").is_some()
        || Path::new("/run/dbus/system_bus_socket").exists();
    drop(crate::threads::spawn("priority", move || {
        match has_bus.then(ask) {
            Some(Ok(())) => note(PRIORITY, format_args!("nice {NICE}, from RealtimeKit")),
            Some(Err(error)) => {
                note(PRIORITY, format_args!("normal; RealtimeKit did not raise it: {error}"))
            }
            None => note(PRIORITY, "normal; there is no system bus to ask RealtimeKit on"),
        }
        if let Some(why) = session_is_moot() {
            note(SESSION, format_args!("of no effect, since {why}"));
        }
    }));
}

pub fn listen_privately(options: ListenerOptions<'_>, _: &Path) -> io::Result<Listener> {
    options.mode(0o600).create_sync()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beside_another_thread_nothing_forks_or_changes_the_environment() {
        let beside = std::thread::spawn(|| {
            set_variables([("SPLASH_TEST_VARIABLE", "1")]);
            fork_drawing_process().is_none()
        });
        assert!(beside.join().unwrap() && env::var_os("SPLASH_TEST_VARIABLE").is_none());
    }
}
