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
    let runtime = env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
    let all = [runtime, Some(env::temp_dir()), Some("/tmp".into())];
    all.into_iter().flatten().filter(|folder| folder.is_absolute()).collect()
}

pub fn place_socket(name: &str) -> PathBuf {
    let file = format!("{name}.sock");
    let fits = |folder: &PathBuf| folder.join(&file).as_os_str().len() <= LONGEST_PATH;
    let folder = folders().into_iter().find(|folder| fits(folder) && has_room(folder));
    folder.unwrap_or_else(|| "/tmp".into()).join(file)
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
