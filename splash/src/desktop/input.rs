//! What the player does to a window: pressing something, and dragging it.

use winit::{
    dpi::PhysicalPosition,
    event::{KeyEvent, MouseButton, Touch, TouchPhase, WindowEvent},
    keyboard::{Key, NamedKey},
    window::Window,
};

use super::window_system::WindowSystem;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Press {
    Escape,
    Other,
}

pub fn press(event: &WindowEvent) -> Option<Press> {
    match event {
        WindowEvent::MouseInput { state, .. } if state.is_pressed() => Some(Press::Other),
        WindowEvent::Touch(Touch { phase: TouchPhase::Started, .. }) => Some(Press::Other),
        WindowEvent::KeyboardInput {
            event: KeyEvent { logical_key, state, repeat: false, .. },
            is_synthetic: false,
            ..
        } if state.is_pressed() => {
            match logical_key {
                // These start a switch to another window.
                Key::Named(NamedKey::Alt | NamedKey::Super) => None,
                Key::Named(NamedKey::Escape) => Some(Press::Escape),
                _ => Some(Press::Other),
            }
        }
        _ => None,
    }
}

/// A window with no title bar is dragged by any part of it.
#[derive(Default)]
pub struct Drag {
    cursor: [f64; 2],
    /// Where in the window it was grabbed, while there is no window manager to move it.
    grip: Option<[i32; 2]>,
}

impl Drag {
    pub fn handle_event(
        &mut self,
        event: &WindowEvent,
        window: &Window,
        system: &dyn WindowSystem,
    ) {
        match *event {
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. }
                if system.has_manager() && state.is_pressed() =>
            {
                // If the system cannot, the window stays where it is.
                let _ = window.drag_window();
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.grip = state.is_pressed().then(|| self.cursor.map(|side| side as i32));
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = position.into();
                if let Some([left, top]) = self.grip
                    && let Some([x, y]) = system.pointer()
                {
                    window.set_outer_position(PhysicalPosition::new(x - left, y - top));
                }
            }
            _ => {}
        }
    }
}
