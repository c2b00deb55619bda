//! The process that a shell started, which stays in front while a fork of it draws.

use std::{os::unix::process::ExitStatusExt, process::ExitStatus, sync::OnceLock};

use libc::{SIGALRM, SIGCHLD, SIGUSR1};
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, getppid, kill_process, set_parent_process_death_signal,
    waitpid,
};
use signal_hook::iterator::Signals;

use super::{is_single_threaded, unix};
use crate::os::Exit;

/// In the process that draws, the one in front of it.
static FRONT: OnceLock<Pid> = OnceLock::new();

/// Forks, so that the process that draws can leave the session while the one that a shell started
/// keeps the terminal, the signals and the exit code. That one gets a way to wait for the other.
///
/// If the embedding program has started a thread there is no fork, but there is still a screen.
pub fn fork_drawing_process() -> Option<impl FnOnce() -> Exit> {
    let front = getpid();
    // SAFETY: with one thread, the child is a complete copy.
    let child =
        is_single_threaded().then(|| unsafe { libc::fork() }).filter(|child| *child >= 0)?;
    if let Some(child) = Pid::from_raw(child) {
        return Some(move || supervise(child));
    }
    FRONT.get_or_init(|| front);
    if set_parent_process_death_signal(Some(Signal::TERM)).is_ok() && getppid() != Some(front) {
        let _ = kill_process(getpid(), Signal::TERM);
    }
    None
}

/// Lets go of standard output and error, here and in the process in front.
pub fn release_output() {
    unix::release_output();
    if let Some(front) = FRONT.get().filter(|front| getppid() == Some(**front)) {
        let _ = kill_process(*front, Signal::USR1);
    }
}

fn supervise(child: Pid) -> Exit {
    let mut signals =
        Signals::new(unix::ENDING.into_iter().chain([SIGCHLD, SIGALRM, SIGUSR1])).ok();
    unix::release_signals();
    let options = if signals.is_some() { WaitOptions::NOHANG } else { WaitOptions::empty() };
    let mut interrupted = false;
    let status = loop {
        match waitpid(Some(child), options) {
            Ok(None) => {}
            ended => {
                break ExitStatus::from_raw(
                    ended.ok().flatten().map_or(0, |(_, status)| status.as_raw()),
                );
            }
        }
        // The child has not been reaped, so its id is still its own.
        let send = |signal| _ = kill_process(child, signal);
        for received in signals.iter_mut().flat_map(Signals::wait) {
            match received {
                SIGUSR1 => unix::release_output(),
                SIGALRM => send(Signal::KILL),
                _ if received == SIGCHLD || interrupted => {}
                _ => {
                    interrupted = true;
                    [Signal::TERM, Signal::CONT].into_iter().for_each(send);
                    // SAFETY: it touches no memory.
                    unsafe { libc::alarm(2) };
                }
            }
        }
    };
    match status.code() {
        Some(code) => Exit::Code(code),
        None if interrupted => Exit::Interrupted,
        None => Exit::Failed.because(format_args!("the process that draws ended with {status}")),
    }
}
