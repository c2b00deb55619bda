//! macOS: no icon in the Dock, and the system's settings.

mod defaults;

use std::sync::Arc;

pub use defaults::*;
use winit::{
    event_loop::{EventLoop, EventLoopBuilder},
    platform::macos::{ActivationPolicy, EventLoopBuilderExtMacOS},
};

use super::{
    RenderLink,
    window_system::{Unsupported, WindowSystem},
};

pub fn prefers_reduced_motion() -> bool {
    // SAFETY: the shared workspace may be used from any thread, and this only reads a setting.
    unsafe {
        objc2_app_kit::NSWorkspace::sharedWorkspace().accessibilityDisplayShouldReduceMotion()
    }
}

pub fn configure_event_loop(builder: &mut EventLoopBuilder<()>) {
    builder.with_activation_policy(ActivationPolicy::Accessory).with_default_menu(false);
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

pub fn window_system(_: &EventLoop<()>, _: &Arc<RenderLink>) -> Box<dyn WindowSystem> {
    Box::new(Unsupported("macOS"))
}
