//! Windows: a higher priority class, consoles, and how processes end.

mod not_linux;
mod pipe;

use std::{
    fs::File,
    io::{self, IsTerminal},
    os::windows::{
        fs::OpenOptionsExt,
        io::{AsRawHandle, FromRawHandle, OwnedHandle},
    },
    path::Path,
    process::{Child, Command},
    ptr,
};

pub use not_linux::*;
pub use pipe::{FileId, drain, is_same_user, listen_privately, socket_file};
use windows_sys::Win32::{
    Foundation::{CloseHandle, ERROR_SHARING_VIOLATION, STILL_ACTIVE},
    Storage::FileSystem::FILE_SHARE_READ,
    System::{
        Console::{
            FreeConsole, GetStdHandle, STD_ERROR_HANDLE, STD_HANDLE, STD_INPUT_HANDLE,
            STD_OUTPUT_HANDLE, SetStdHandle,
        },
        Threading::{
            ABOVE_NORMAL_PRIORITY_CLASS, GetCurrentProcess, GetCurrentThread, GetExitCodeProcess,
            OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, SetPriorityClass,
            SetThreadPriority, THREAD_PRIORITY_HIGHEST, TerminateProcess, WaitForSingleObject,
        },
    },
};

use super::{Exit, ProcessState, Termination};
use crate::notes::note;

const STREAMS: [STD_HANDLE; 3] = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE];
/// How many milliseconds a process whose handles have closed may take to end.
const EXIT_TIMEOUT: u32 = 200;

/// Closes a console that was opened for this process alone, as by a double click or by Steam.
pub fn close_own_console() {
    if platform::console_users() == 1 {
        let on_console =
            [io::stdin().is_terminal(), io::stdout().is_terminal(), io::stderr().is_terminal()];
        // SAFETY: they touch no memory, and the standard library takes a null stream for none.
        unsafe {
            FreeConsole();
            for (stream, _) in STREAMS.into_iter().zip(on_console).filter(|(_, on)| *on) {
                SetStdHandle(stream, ptr::null_mut());
            }
        }
    }
}

/// Lets go of standard error, so that whoever reads it through a pipe sees its end.
pub fn release_output() {
    // Only while no write is using the handle.
    let _locked = io::stderr().lock();
    // SAFETY: the standard library looks the handle up for each write, and takes a null one for none.
    unsafe {
        let handle = GetStdHandle(STD_ERROR_HANDLE);
        SetStdHandle(STD_ERROR_HANDLE, ptr::null_mut());
        CloseHandle(handle);
    }
}

/// A screen inherits only its own streams here, and the overlay does not come by the environment.
pub fn restart_clean(_: bool) {}

/// Skips the exit handlers of graphics drivers, which another thread may still be inside.
pub fn exit_now(code: i32) -> ! {
    // SAFETY: it ends the process, and touches no memory.
    unsafe { TerminateProcess(GetCurrentProcess(), code as u32) };
    std::process::exit(code)
}

pub fn hold_signals() {}

pub fn release_signals() {}

pub fn parent() -> Option<u32> {
    super::calling_shell()
}

/// There are no subshells to see through, so every process is a job of its own.
pub fn job_of(pid: u32) -> i64 {
    pid.into()
}

/// A process cannot become another here, so this one waits for it.
pub fn become_program(command: &mut Command) -> io::Result<Exit> {
    Program::spawn(command)?.wait().map(end_like)
}

/// A command that this process stands in for. The console's Ctrl-C reaches it too.
pub struct Program(Child);

impl Program {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let _ = ctrlc::set_handler(|| {});
        command.spawn().map(Self)
    }

    pub fn wait(&mut self) -> io::Result<Termination> {
        self.0.wait().map(Termination::from)
    }

    /// No orphan is adopted here.
    pub fn ended_orphans(&mut self) -> &[Termination] {
        &[]
    }
}

pub fn end_like(termination: Termination) -> Exit {
    Exit::Code(termination.exit_code())
}

pub fn has_one_output_pipe() -> bool {
    false
}

/// There is no such signal here.
pub fn hang_up_on_parent() {}

pub fn raise_priority() {
    // SAFETY: both take the pseudo-handles of the caller, which are always valid.
    let raised = unsafe {
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_HIGHEST);
        SetPriorityClass(GetCurrentProcess(), ABOVE_NORMAL_PRIORITY_CLASS) != 0
    };
    note("Priority", if raised { "above normal" } else { "normal" });
}

/// Opens a file for writing as it is. While it is open, the same call fails with `WouldBlock`.
pub fn open_exclusively(path: &Path) -> io::Result<File> {
    // A lock would keep readers out too.
    let opened = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .share_mode(FILE_SHARE_READ)
        .open(path);
    let is_in_use =
        |error: &io::Error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32);
    opened.map_err(|error| if is_in_use(&error) { io::ErrorKind::WouldBlock.into() } else { error })
}

/// The folders of a user's profile inherit an access list that keeps other users out.
pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Made while the process lives: the handle keeps its exit code.
pub struct ExitWatch {
    pub pid: u32,
    process: Option<OwnedHandle>,
}

impl ExitWatch {
    pub fn new(pid: u32) -> Self {
        // SAFETY: it touches no memory, and a result that is not null is a new handle.
        let process = unsafe {
            let process =
                OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE, 0, pid);
            (!process.is_null()).then(|| OwnedHandle::from_raw_handle(process))
        };
        Self { pid, process }
    }

    /// For a process whose handles have just closed. There is no `exec` here, so it is ending.
    pub fn state(&self) -> ProcessState {
        // SAFETY: the handle is open.
        self.process
            .as_ref()
            .map(|process| unsafe { WaitForSingleObject(process.as_raw_handle(), EXIT_TIMEOUT) });
        ProcessState::Ended(self.termination())
    }

    pub fn termination(&self) -> Option<Termination> {
        let mut code = STILL_ACTIVE as u32;
        // SAFETY: the handle is open, and it writes one `u32`.
        unsafe { GetExitCodeProcess(self.process.as_ref()?.as_raw_handle(), &raw mut code) };
        (code != STILL_ACTIVE as u32).then_some(Termination::Code(code as i32))
    }
}
