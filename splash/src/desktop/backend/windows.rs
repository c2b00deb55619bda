//! Windows: its window system and its settings.

mod defaults;
mod win32;
mod wine;

use std::sync::Arc;

pub use defaults::*;
pub use win32::WindowWatcher;
pub use wine::wait_for_message;
use winit::event_loop::EventLoop;

use super::{RenderLink, window_system::WindowSystem};

/// Once a swap chain has presented to a window, what GDI draws there is never shown again.
pub const GPU_SPOILS_WINDOW: bool = true;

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

pub fn window_system(_: &EventLoop<()>, _: &Arc<RenderLink>) -> Box<dyn WindowSystem> {
    Box::new(win32::Win32::default())
}
