//! What `loader` and the screen both need from the system: sockets, and starting a screen's process.
//!
//! A game has no use for this crate by itself.

pub mod environment;
#[allow(unsafe_code)]
pub mod fork;
pub mod procfs;
pub mod screen;
pub mod socket;
pub mod steam;
#[allow(unsafe_code)]
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(windows)]
#[allow(unsafe_code)]
mod windows_child;

pub use system::{at_exit, block_signals, without_new_console};
#[cfg(windows)]
pub use {system::console_users, windows_child::check};
