//! The measures that only Linux has or needs.

use crate::os::Exit;

/// Sessions play no part in scheduling here.
pub fn detach_from_session() {}

pub fn fork_drawing_process() -> Option<fn() -> Exit> {
    None
}

pub fn request_higher_priority() {}

pub fn adopt_orphans() {}

/// Only X11 and Wayland go by variables.
pub fn set_variables<'a>(_: impl IntoIterator<Item = (&'a str, &'a str)>) {}
