//! Windows: a higher priority class, consoles, and how processes end.

mod pipe;
mod win32;
mod wine;

use std::{
    io::{self, IsTerminal},
    os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle},
    process::{Command, ExitStatus},
    ptr,
    sync::Arc,
};

pub use pipe::{FileId, drain, is_same_user, listen_privately, socket_file};
use windows_sys::Win32::{
    Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation},
    System::{
        Console::{
            FreeConsole, GetStdHandle, STD_ERROR_HANDLE, STD_HANDLE, STD_INPUT_HANDLE,
            STD_OUTPUT_HANDLE, SetStdHandle,
        },
        Threading::{
            ABOVE_NORMAL_PRIORITY_CLASS, GetCurrentProcess, GetCurrentThread, GetExitCodeProcess,
            OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, SetPriorityClass, SetThreadPriority,
            THREAD_PRIORITY_HIGHEST, TerminateProcess,
        },
    },
};
use winit::{
    event_loop::{EventLoop, EventLoopBuilder},
    window::{Window, WindowAttributes},
};

use super::{Side, window_system::WindowSystem};
use crate::{Exit, desktop::RenderLink, notes::note, screen::Cause};
pub use win32::WindowWatcher;
pub use wine::rest;

/// Once a swap chain has presented to a window, what GDI draws there is never shown again.
pub const GPU_SPOILS_WINDOW: bool = true;

const STREAMS: [STD_HANDLE; 3] = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE];

/// A child inherits every handle that can be inherited, whatever streams it is given. A screen that
/// got the output of `splash start` that way would keep whoever reads it waiting.
pub fn keep_streams_private() {
    for stream in STREAMS {
        // SAFETY: they take handles, and fail harmlessly where there is no such stream.
        unsafe { SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0) };
    }
}

/// Closes a console that was opened for this process alone, as by a double click or by Steam.
pub fn close_own_console() {
    if loader::platform::console_users() == 1 {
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

/// `loader` has passed on nothing but standard error.
pub fn close_inherited() {}

/// A process cannot become another here, and the overlay does not come by the environment.
pub fn shed_overlay() {}

/// Skips the exit handlers of graphics drivers, which another thread may still be inside.
pub fn exit_now(code: i32) -> ! {
    // SAFETY: it ends the process, and touches no memory.
    unsafe { TerminateProcess(GetCurrentProcess(), code as u32) };
    std::process::exit(code)
}

pub fn hold_signals() {}

pub fn release_signals() {}

pub fn parent() -> Option<u32> {
    crate::server::calling_shell()
}

/// There are no subshells to see through, so every process is a job of its own.
pub fn job_of(pid: u32) -> i64 {
    pid.into()
}

/// Runs `command` to its end. The console's Ctrl-C reaches it too, so this process only waits.
pub fn run_command(command: &mut Command, once_started: impl FnOnce()) -> io::Result<ExitStatus> {
    let _ = ctrlc::set_handler(|| {});
    let mut child = command.spawn()?;
    once_started();
    child.wait()
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

pub fn cause_of(status: ExitStatus) -> Cause {
    Cause::Code(exit_code(status))
}

pub fn was_interrupted(status: ExitStatus) -> bool {
    exit_code(status) == windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT
}

pub fn end_like(status: ExitStatus) -> Exit {
    Exit::Code(exit_code(status))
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

pub fn become_drawer() {}

pub fn split() -> Side {
    Side::Drawer
}

pub fn ask_for_priority() {}

pub fn prefault(_: &mut [u32]) {}

pub fn shed_start_up() {}

pub fn prefers_reduced_motion() -> bool {
    use windows_sys::Win32::UI::WindowsAndMessaging::{
        SPI_GETCLIENTAREAANIMATION, SystemParametersInfoW,
    };

    let mut animations: i32 = 1;
    // SAFETY: this setting is one `BOOL`, which is an `i32`.
    unsafe {
        SystemParametersInfoW(SPI_GETCLIENTAREAANIMATION, 0, (&raw mut animations).cast(), 0)
    };
    animations == 0
}

pub fn may_have_gpu() -> bool {
    true
}

pub fn configure_event_loop(_: &mut EventLoopBuilder<()>) {}

pub fn window_attributes(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}

/// Made while the process lives: the handle keeps its exit code.
pub struct ExitWatch(Option<OwnedHandle>);

impl ExitWatch {
    pub fn new(pid: u32) -> Self {
        // SAFETY: it touches no memory, and a result that is not null is a new handle.
        Self(unsafe {
            let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
            (!process.is_null()).then(|| OwnedHandle::from_raw_handle(process))
        })
    }

    pub fn cause(&self) -> Option<Cause> {
        const STILL_ACTIVE: u32 = 259;
        let mut code = STILL_ACTIVE;
        // SAFETY: the handle is open, and it writes one `u32`.
        unsafe { GetExitCodeProcess(self.0.as_ref()?.as_raw_handle(), &raw mut code) };
        (code != STILL_ACTIVE).then_some(Cause::Code(code as i32))
    }

    /// `ExitProcess` runs no hook in which `loader` could say goodbye, so a code of 0 stands for one.
    pub fn implies_goodbye(&self) -> bool {
        self.cause() == Some(Cause::Code(0))
    }
}

pub fn system(_: &EventLoop<()>, _: &Arc<RenderLink>) -> Box<dyn WindowSystem> {
    Box::new(win32::Win32::default())
}

pub fn missing(lacks_adapter: bool) -> Vec<String> {
    Vec::from_iter(lacks_adapter.then(|| "the graphics card's driver, for the GPU".into()))
}

pub fn is_x11(_: &Window) -> bool {
    false
}
