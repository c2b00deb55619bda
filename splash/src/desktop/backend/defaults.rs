//! What a window system does that needs nothing special. Its own file replaces any of these by name.

#![allow(dead_code, reason = "each system replaces others")]

use std::time::Duration;

use winit::{
    event_loop::EventLoopBuilder,
    window::{Window, WindowAttributes},
};

pub const GPU_SPOILS_WINDOW: bool = false;

/// winit's own wait is enough.
pub fn wait_for_message(_: Option<Duration>) {}

pub fn skip_input_methods() {}

pub fn prefault(_: &mut [u32]) {}

pub fn may_have_gpu() -> bool {
    true
}

pub fn configure_event_loop(_: &mut EventLoopBuilder<()>) {}

pub fn window_attributes(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}

pub fn missing(lacks_adapter: bool) -> Vec<String> {
    Vec::from_iter(lacks_adapter.then(|| "the graphics card's driver, for the GPU".into()))
}

pub fn is_x11(_: &Window) -> bool {
    false
}
