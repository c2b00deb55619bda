//! The environment variables that games and screens go by.

use std::ffi::OsString;

/// The variable that names a running screen's socket.
pub const SOCKET_VARIABLE: &str = "SPLASH_SOCKET";

/// Set for a process that was started as a screen. It counts the screens that its game has had, from 1.
pub const SCREEN_VARIABLE: &str = "SPLASH_SCREEN";

/// An environment variable, unless it is empty.
pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Whether there is anywhere to open a window.
pub fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(|name| variable(name).is_some())
}
