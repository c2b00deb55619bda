//! Linux and macOS.

use std::{
    env,
    ffi::CString,
    fs,
    io::{self, PipeReader},
    mem::MaybeUninit,
    net::Shutdown,
    os::unix::{fs::FileTypeExt, net::UnixDatagram},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    ptr,
    time::Duration,
};

pub use std::process::Child;

use interprocess::local_socket::{GenericFilePath, Name, Stream, ToFsName};

/// The longest path that every Unix takes for a socket.
const LONGEST_PATH: usize = 103;

/// The name to bind or connect to for `--socket`'s value.
pub fn name(socket: &Path) -> io::Result<Name<'_>> {
    if socket.as_os_str().len() > LONGEST_PATH {
        let why = format!("a socket's path can be at most {LONGEST_PATH} bytes long");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, why));
    }
    socket.to_fs_name::<GenericFilePath>()
}

/// Where sockets go, the best place first.
pub fn folders() -> Vec<PathBuf> {
    let all = [
        env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from),
        Some(env::temp_dir()),
        Some("/tmp".into()),
    ];
    all.into_iter().flatten().filter(|folder| folder.is_absolute()).collect()
}

pub fn place_socket(name: &str) -> PathBuf {
    let file = format!("{name}.sock");
    let fits = |folder: &PathBuf| folder.join(&file).as_os_str().len() <= LONGEST_PATH;
    folders()
        .into_iter()
        .filter(fits)
        .find(|folder| has_room(folder))
        .unwrap_or_else(|| "/tmp".into())
        .join(file)
}

/// Whether a file can be made in `folder`.
fn has_room(folder: &Path) -> bool {
    let Ok(path) = CString::new(folder.as_os_str().as_encoded_bytes()) else { return false };
    let mut disk = MaybeUninit::<libc::statvfs>::zeroed();
    // SAFETY: `path` is a C string, and all zeroes are a valid `statvfs`.
    let (is_writable, disk) = unsafe {
        libc::statvfs(path.as_ptr(), disk.as_mut_ptr());
        (libc::access(path.as_ptr(), libc::W_OK | libc::X_OK) == 0, disk.assume_init())
    };
    // A file system with no such limit, or that does not tell, gives a total of 0.
    is_writable
        && (disk.f_files == 0 || disk.f_favail > 0)
        && (disk.f_blocks == 0 || disk.f_bavail > 0)
}

/// Whether this is the file of a socket whose process has gone. A live one refuses a datagram
/// socket for its type instead, and never hears of the attempt.
pub fn is_stale(socket: &Path) -> bool {
    let attempt = || UnixDatagram::unbound()?.connect(socket);
    fs::symlink_metadata(socket).is_ok_and(|file| file.file_type().is_socket())
        && attempt().is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused)
}

/// Whether a process younger than `age` may be about to listen at `socket`: one that has its name in
/// its arguments, a `splash` that has it in its environment, or one that a shell above this process has
/// forked and not yet made into a program. Only Linux tells.
pub fn has_starting_screen(socket: &Path, age: Duration) -> bool {
    /// `/proc` counts time in hundredths of a second.
    const TICKS: f64 = 100.0;
    /// Fields of `/proc/PID/stat`, by their numbers in proc_pid_stat(5), and a bit of the flags.
    const PARENT: usize = 4;
    const FLAGS: usize = 9;
    const START_TIME: usize = 22;
    const PF_FORKNOEXEC: u64 = 0x40;
    let read = |pid: u64, file| {
        String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default())
            .into_owned()
    };
    let stat = |pid, field: usize| {
        read(pid, "stat").rsplit_once(')')?.1.split_whitespace().nth(field - 3)?.parse::<u64>().ok()
    };
    let search = || {
        let uptime: f64 =
            fs::read_to_string("/proc/uptime").ok()?.split(' ').next()?.parse().ok()?;
        let since = Some((TICKS * (uptime - age.as_secs_f64())) as u64);
        let lineage =
            std::iter::successors(Some(std::process::id().into()), |pid| stat(*pid, PARENT));
        let (lineage, name): (Vec<_>, _) =
            (lineage.take(64).collect(), socket.file_name()?.to_str()?);
        let is_shells_fork = |pid| {
            stat(pid, FLAGS).is_some_and(|flags| flags & PF_FORKNOEXEC != 0)
                && stat(pid, PARENT).is_some_and(|parent| lineage[1..].contains(&parent))
        };
        let is_screen = |pid| {
            read(pid, "cmdline").contains(name)
                || (read(pid, "comm").starts_with("splash") && read(pid, "environ").contains(name))
        };
        let pids = fs::read_dir("/proc")
            .ok()?
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let mut new = pids.filter(|pid| !lineage.contains(pid) && stat(*pid, START_TIME) >= since);
        Some(new.any(|pid| is_shells_fork(pid) || is_screen(pid)))
    };
    search().unwrap_or(true)
}

/// Keeps a write to a dead screen from raising SIGPIPE in the game. Elsewhere the standard library
/// asks for that with each write.
pub fn suppress_sigpipe(_stream: &Stream) {
    #[cfg(target_vendor = "apple")]
    {
        use std::os::fd::AsRawFd;

        let Stream::UdSocket(stream) = _stream;
        let (fd, on): (_, libc::c_int) = (stream.inner().as_raw_fd(), 1);
        let size = size_of_val(&on) as libc::socklen_t;
        // SAFETY: `fd` is an open socket, and the option is an int of `size` bytes.
        unsafe {
            libc::setsockopt(
                fd,
                libc::SOL_SOCKET,
                libc::SO_NOSIGPIPE,
                (&raw const on).cast(),
                size,
            );
        }
    }
}

/// Ends the connection, and with it any read or write that another thread is blocked in.
pub fn hang_up(stream: &Stream) {
    let Stream::UdSocket(stream) = stream;
    // It fails only if the other side has hung up already.
    let _ = stream.inner().shutdown(Shutdown::Both);
}

/// Keeps the game's signals off this thread and those that it starts. Not those that report a fault:
/// the game's callbacks run here, and a blocked `SIGSEGV` kills the process without its handler.
pub fn block_signals() {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};

    let mut set = MaybeUninit::uninit();
    // SAFETY: `sigfillset` initialises the set before the other two use it.
    unsafe {
        libc::sigfillset(set.as_mut_ptr());
        for fault in [SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT] {
            libc::sigdelset(set.as_mut_ptr(), fault);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, set.as_ptr(), ptr::null_mut());
    }
}

pub fn spawn(command: &mut Command, stdin: Option<PipeReader>) -> io::Result<Child> {
    command.stdin(stdin.map_or(Stdio::null(), Stdio::from)).stdout(Stdio::null()).spawn()
}

/// Only Windows opens consoles.
pub fn without_new_console(_: &mut Command) {}

/// Has `hook` called at a normal exit. If this code is in a library that its host may close, it stays
/// loaded from now on, for its threads' sake.
pub fn at_exit(hook: extern "C" fn()) {
    let mut own = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` fills `own` if it succeeds, and `dlopen` loads nothing with these flags.
    unsafe {
        if libc::dladdr(at_exit as *const _, own.as_mut_ptr()) != 0 {
            let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
            if libc::dlopen(own.assume_init().dli_fname, flags).is_null() {
                // It is in the executable. The host must not find this error waiting.
                libc::dlerror();
            }
        }
        // If the table is full, an exit merely sends no goodbye.
        libc::atexit(hook);
    }
}
