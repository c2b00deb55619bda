//! What winit cannot do for a window: stay above another program's, be translucent, and share the
//! keyboard. The defaults are for window systems that allow none of it.

use protocol::GameWindow;
use winit::window::Window;

use crate::render::Rect;

pub trait WindowSystem {
    /// For `splash doctor`.
    fn describe(&self) -> String;

    /// Whether it can stay above another program's window.
    fn can_cover(&self) -> bool {
        false
    }

    /// Where the pointer is, which tells the monitor in use.
    fn pointer(&self) -> Option<[i32; 2]> {
        None
    }

    /// Where the game's window is, if it is showing.
    fn area_of(&self, _game: GameWindow) -> Option<Rect> {
        None
    }

    /// Takes charge of a window that has not been shown yet. Only the first may take the keyboard.
    fn adopt(&mut self, _window: &Window, _above: Option<GameWindow>, _first: bool) {}

    fn set_visible(&mut self, window: &Window, visible: bool) {
        window.set_visible(visible);
    }

    /// Whether that window has really appeared by now.
    fn is_showing(&mut self) -> bool {
        true
    }

    /// Whether something will move it when the player drags it.
    fn has_manager(&self) -> bool {
        true
    }

    /// Whether what lies behind can show through it.
    fn is_translucent(&self) -> bool {
        false
    }

    fn set_opacity(&mut self, _opacity: f32) {}

    /// Keeps it above `game`, or above nothing. Gives the game's area whenever that has changed.
    fn follow(&mut self, _game: Option<GameWindow>) -> Option<Rect> {
        None
    }

    /// While it asks the player for a key, it borrows the keyboard from the game.
    fn want_keys(&mut self, _wanted: bool) {}

    /// Whether, if it went now, there would be nothing on the monitor: not the game, nor a desktop.
    fn lacks_successor(&mut self, _game: Option<GameWindow>) -> bool {
        false
    }

    /// It is about to go, so the game gets the keyboard if it had it.
    fn leave(&mut self) {}
}

/// A window system that allows none of it, by its name.
#[cfg_attr(windows, expect(dead_code, reason = "Windows allows all of it"))]
pub struct Unsupported(pub &'static str);

impl WindowSystem for Unsupported {
    fn describe(&self) -> String {
        self.0.into()
    }
}
