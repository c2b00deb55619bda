//! macOS: the user-interactive quality of service, and no icon in the Dock.

mod unix;

use std::{fs, io, os::unix::fs::PermissionsExt, path::Path, sync::Arc};

use interprocess::local_socket::{Listener, ListenerOptions};
pub use unix::*;
use winit::{
    event_loop::{EventLoop, EventLoopBuilder},
    platform::macos::{ActivationPolicy, EventLoopBuilderExtMacOS},
    window::{Window, WindowAttributes},
};

use super::{
    Side,
    window_system::{Unsupported, WindowSystem},
};
use crate::{desktop::RenderLink, notes::note, screen::Cause};

pub fn raise_priority() {
    // SAFETY: it changes only how this thread is scheduled.
    let error = unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_USER_INTERACTIVE, 0)
    };
    note("Priority", if error == 0 { "user-interactive" } else { "normal" });
}

/// Sessions play no part in scheduling here.
pub fn become_drawer() {}

pub fn split() -> Side {
    Side::Drawer
}

pub fn ask_for_priority() {}

pub fn prefault(_: &mut [u32]) {}

pub fn shed_start_up() {}

/// A mode cannot be set before binding here. `is_same_user` covers the moment in between.
pub fn listen_privately(options: ListenerOptions<'_>, path: &Path) -> io::Result<Listener> {
    let listener = options.create_sync()?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
    Ok(listener)
}

pub fn prefers_reduced_motion() -> bool {
    // SAFETY: the shared workspace may be used from any thread, and this only reads a setting.
    unsafe {
        objc2_app_kit::NSWorkspace::sharedWorkspace().accessibilityDisplayShouldReduceMotion()
    }
}

pub fn may_have_gpu() -> bool {
    true
}

pub fn configure_event_loop(builder: &mut EventLoopBuilder<()>) {
    builder.with_activation_policy(ActivationPolicy::Accessory).with_default_menu(false);
}

pub fn window_attributes(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}

/// The exit status of a process that is not a child is not looked for here.
pub struct ExitWatch;

impl ExitWatch {
    pub fn new(_: u32) -> Self {
        Self
    }

    pub fn cause(&self) -> Option<Cause> {
        None
    }

    /// Every normal exit runs the hook in which `loader` says goodbye.
    pub fn implies_goodbye(&self) -> bool {
        false
    }
}

/// Other programs' windows are not looked for here.
pub struct WindowWatcher;

impl WindowWatcher {
    pub fn new() -> Self {
        Self
    }

    pub fn has_new_window(&mut self, _: impl FnMut(u32) -> bool) -> bool {
        false
    }

    pub fn may_miss(&self, _: impl FnMut(u32) -> bool) -> bool {
        true
    }
}

pub fn system(_: &EventLoop<()>, _: &Arc<RenderLink>) -> Box<dyn WindowSystem> {
    Box::new(Unsupported("macOS"))
}

pub fn missing(_: bool) -> Vec<String> {
    Vec::new()
}

pub fn is_x11(_: &Window) -> bool {
    false
}
