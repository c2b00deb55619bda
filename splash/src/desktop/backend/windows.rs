//! Windows: its window system and its settings.

mod win32;
mod wine;

use std::sync::Arc;

pub use win32::WindowWatcher;
pub use wine::wait_for_message;
use winit::{
    event_loop::{EventLoop, EventLoopBuilder},
    window::{Window, WindowAttributes},
};

use super::{RenderLink, window_system::WindowSystem};

/// Once a swap chain has presented to a window, what GDI draws there is never shown again.
pub const GPU_SPOILS_WINDOW: bool = true;

pub fn skip_input_methods() {}

pub fn prefault(_: &mut [u32]) {}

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

pub fn window_system(_: &EventLoop<()>, _: &Arc<RenderLink>) -> Box<dyn WindowSystem> {
    Box::new(win32::Win32::default())
}

pub fn missing(lacks_adapter: bool) -> Vec<String> {
    Vec::from_iter(lacks_adapter.then(|| "the graphics card's driver, for the GPU".into()))
}

pub fn is_x11(_: &Window) -> bool {
    false
}
