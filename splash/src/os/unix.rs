//! What Linux and macOS share: files, signals and processes.

use std::{
    env,
    fs::{self, File},
    io,
    mem::MaybeUninit,
    os::{
        fd::{AsFd, BorrowedFd},
        unix::{
            fs::{FileTypeExt, MetadataExt, PermissionsExt},
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::Path,
    process::{Command, ExitStatus},
    ptr,
    sync::Arc,
};

use interprocess::local_socket::{Stream, traits::StreamCommon};
use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, c_int};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use signal_hook::iterator::{SignalsInfo, exfiltrator::WithRawSiginfo};

use crate::os::{Exit, Termination};

/// The signals that end the screen.
pub const ENDING: [c_int; 3] = [SIGINT, SIGTERM, SIGHUP];

/// A file's device and inode.
pub type FileId = (u64, u64);

/// The file at `path`, if it is a socket.
pub fn socket_file(path: &Path) -> Option<FileId> {
    let file = fs::symlink_metadata(path).ok().filter(|file| file.file_type().is_socket())?;
    Some((file.dev(), file.ino()))
}

/// Whether standard output and standard error are the same pipe.
pub fn has_one_output_pipe() -> bool {
    let pipe = |fd: BorrowedFd<'_>| {
        let file = fs::File::from(fd.try_clone_to_owned().ok()?).metadata().ok()?;
        file.file_type().is_fifo().then(|| (file.dev(), file.ino()))
    };
    pipe(io::stdout().as_fd()).is_some_and(|out| Some(out) == pipe(io::stderr().as_fd()))
}

pub fn is_same_user(stream: &Stream) -> bool {
    stream.peer_creds().is_ok_and(|peer| peer.euid() == Some(process::geteuid().as_raw()))
}

/// What was written to a socket can be read after it is shut.
pub fn drain(_: &Stream) -> io::Result<()> {
    Ok(())
}

/// Skips the exit handlers of graphics drivers, which another thread may still be inside.
pub fn exit_now(code: i32) -> ! {
    // SAFETY: it ends the process, and touches no memory.
    unsafe { libc::_exit(code) }
}

/// Makes the signals that end the screen wait until [`release_signals`], so that none falls between
/// making the socket file and being ready to remove it.
pub fn hold_signals() {
    block_only(&[SIGINT, SIGTERM, SIGHUP, SIGUSR1]);
}

pub fn release_signals() {
    block_only(&[]);
}

fn block_only(signals: &[c_int]) {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `sigemptyset` initialises the set before the other two use it.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        for &signal in signals {
            libc::sigaddset(set.as_mut_ptr(), signal);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, set.as_ptr(), ptr::null_mut());
    }
}

/// The process that started this one, unless it has gone and another has adopted this.
pub fn parent() -> Option<u32> {
    let (parent, session) = (process::getppid()?, session_of(0));
    let id = parent.as_raw_pid();
    let adopted =
        if session == process::getpid().as_raw_pid() { id == 1 } else { session != session_of(id) };
    (!adopted).then_some(id as u32)
}

// Not rustix's `getsid` and `getpgid`, which cannot give the 0 of a leader in another pid namespace.
fn session_of(pid: i32) -> i32 {
    // SAFETY: it only reads a process id.
    unsafe { libc::getsid(pid) }
}

/// The process group of `pid`.
pub fn job_of(pid: u32) -> i64 {
    // SAFETY: it only reads a process id.
    unsafe { libc::getpgid(pid as i32) }.into()
}

/// Ends this process as another ended. A shell tells a signal from a code: after Ctrl-C, it stops
/// its script only if the command died of that.
pub fn end_like(termination: Termination) -> Exit {
    if let Termination::Signal(signal) = termination {
        let _ = process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        // SAFETY: they touch no memory.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    Exit::Code(termination.exit_code())
}

pub fn hang_up_on_parent() {
    parent().and(process::getppid()).map(|parent| process::kill_process(parent, Signal::HUP));
}

/// Replaces this process with `command`. It returns only if it cannot.
pub fn become_program(command: &mut Command) -> io::Result<Exit> {
    Err(command.exec())
}

/// A command that this process stands in for.
pub struct Program {
    pid: Pid,
    signals: SignalsInfo<WithRawSiginfo>,
    /// The children that this process had before, as a shell gives it for `> >(tee log)`. Only Linux tells.
    earlier_children: String,
    /// How the orphans that this process has adopted have ended, in order.
    orphans: Vec<Termination>,
}

impl Program {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        // A signal that the caller ignores, as `nohup` does, has to stay ignored in the command.
        let passed = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2]
            .into_iter()
            .filter(|signal| !is_ignored(*signal));
        let signals = SignalsInfo::new(passed.chain([SIGCHLD]))?;
        let earlier_children = fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
        let pid = Pid::from_child(&command.spawn()?);
        Ok(Self { pid, signals, earlier_children, orphans: Vec::new() })
    }

    /// Waits for its end, and passes on the signals that are sent to this process alone.
    pub fn wait(&mut self) -> io::Result<Termination> {
        loop {
            let (own, others): (Vec<_>, _) =
                std::iter::from_fn(|| self.reap()).partition(|(pid, _)| *pid == self.pid);
            // What has ended by now was not left running. It may have failed, as helpers do, but not crashed.
            let crash = others.into_iter().map(|(_, how)| how).find(|how| how.is_crash());
            self.orphans.extend(crash.filter(|_| self.orphans.is_empty()));
            if let [(_, termination)] = own[..] {
                // Whatever this process has left to do, a signal now ends it.
                for ending in ENDING.into_iter().filter(|signal| !is_ignored(*signal)) {
                    signal_hook::flag::register_conditional_default(ending, Arc::new(true.into()))?;
                }
                return Ok(termination);
            }
            for info in self.signals.wait().filter(|info| info.si_signo != SIGCHLD) {
                // SAFETY: the system fills in the sender of these signals, or leaves it zero.
                let from_terminal = unsafe { info.si_pid() } == 0 && info.si_signo != SIGHUP;
                // The terminal's Ctrl-C goes to the whole job, so the command has it already.
                if let Some(signal) =
                    Signal::from_named_raw(info.si_signo).filter(|_| !from_terminal)
                {
                    process::kill_process(self.pid, signal).unwrap_or(());
                }
            }
        }
    }

    pub fn ended_orphans(&mut self) -> &[Termination] {
        while let Some((_, termination)) = self.reap() {
            self.orphans.push(termination);
        }
        &self.orphans
    }

    fn reap(&self) -> Option<(Pid, Termination)> {
        let is_earlier = |pid: Pid| {
            self.earlier_children.split(' ').any(|child| child.parse() == Ok(pid.as_raw_pid()))
        };
        let mut ended = std::iter::from_fn(|| process::wait(WaitOptions::NOHANG).ok()?);
        let (pid, status) = ended.find(|(pid, _)| !is_earlier(*pid))?;
        Some((pid, ExitStatus::from_raw(status.as_raw()).into()))
    }
}

fn is_ignored(signal: c_int) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, this only writes the current one over a valid, zeroed value.
    unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Only Windows opens consoles.
pub fn close_own_console() {}

/// Lets go of standard output and error, so that whoever reads them through a pipe sees their end.
pub fn release_output() {
    if let Ok(null) = File::options().write(true).open("/dev/null") {
        let _ = rustix::stdio::dup2_stdout(&null).and(rustix::stdio::dup2_stderr(&null));
    }
}

/// Starts this process afresh if it has Steam's overlay loaded or, with `close_files`, has files that
/// the game passed on without meaning to, as C's `fopen` and `socket` do. The failure page would keep
/// their locks and ports after the game had gone. Only `exec` can close a file that other code may own.
pub fn restart_clean(close_files: bool) {
    const RESTARTED: &str = "SPLASH_RESTARTED";
    let Some(own) = env::current_exe().ok().filter(|_| env::var_os(RESTARTED).is_none()) else {
        return;
    };
    let listed =
        close_files.then(|| fs::read_dir("/dev/fd")).into_iter().flatten().flatten().flatten();
    let files =
        listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|fd| *fd > 2);
    // SAFETY: these change nothing but what happens to the descriptor at `exec`.
    let mark = |fd: &c_int| unsafe {
        libc::fcntl(*fd, libc::F_GETFD) == 0
            && libc::fcntl(*fd, libc::F_SETFD, libc::FD_CLOEXEC) == 0
    };
    let (has_files, mut again) = (files.filter(mark).count() > 0, Command::new(own));
    again.args(env::args_os().skip(1)).env(RESTARTED, "1");
    if platform::steam::without_overlay(&mut again) || has_files {
        log::debug!("cannot restart: {}", again.exec());
    }
}

/// Opens a file for writing as it is. While it is open, the same call fails with `WouldBlock`.
pub fn open_exclusively(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).append(true).create(true).open(path)?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        // Some network file systems have no locks.
        _ => Ok(file),
    }
}

/// Keeps other users out of a folder.
pub fn make_private(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
}
