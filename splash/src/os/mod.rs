//! Processes, signals, scheduling, sockets and files. What differs between systems is in one file
//! for each, behind the names that are exported from `system`.

mod descendants;
mod exit;
mod files;
mod listener;
mod processes;
#[allow(unsafe_code)]
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod termination;

pub use descendants::Descendants;
pub use exit::Exit;
pub use files::{is_same_file, replace_file};
pub use listener::{Listener, SocketFile, remove_stale_sockets};
pub use processes::{Activity, Sampler, ancestors, calling_shell};
pub use system::{
    ExitWatch, Program, adopt_orphans, become_program, close_own_console, detach_from_session,
    drain, end_like, fork_drawing_process, hang_up_on_parent, has_one_output_pipe, hold_signals,
    make_private, open_exclusively, parent, raise_priority, release_output, release_signals,
    request_higher_priority, restart_clean, set_variables,
};
pub use termination::{ProcessState, Termination};
