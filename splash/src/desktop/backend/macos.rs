//! macOS: no icon in the Dock, and the system's settings.

use std::sync::Arc;

use winit::{
    event_loop::{EventLoop, EventLoopBuilder},
    platform::macos::{ActivationPolicy, EventLoopBuilderExtMacOS},
    window::{Window, WindowAttributes},
};

use super::{
    RenderLink,
    window_system::{Unsupported, WindowSystem},
};

pub const GPU_SPOILS_WINDOW: bool = false;

/// winit's own wait is enough.
pub fn wait_for_message(_: Option<std::time::Duration>) {}

pub fn skip_input_methods() {}

pub fn prefault(_: &mut [u32]) {}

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

pub fn missing(_: bool) -> Vec<String> {
    Vec::new()
}

pub fn is_x11(_: &Window) -> bool {
    false
}
