//! gamescope, which shows one window at a time: the screen covers nothing, and needs a successor.

use protocol::GameWindow;
use winit::window::Window;

use super::{WindowWatcher, x11::X11};
use crate::desktop::window_system::WindowSystem;

pub struct Gamescope {
    x11: X11,
    /// Until another program has shown a window.
    window_watcher: Option<WindowWatcher>,
}

impl Gamescope {
    pub fn new(x11: X11) -> Self {
        Self { x11, window_watcher: None }
    }
}

impl WindowSystem for Gamescope {
    fn describe(&self) -> String {
        "gamescope".into()
    }

    fn adopt(&mut self, _: &Window, _: Option<GameWindow>, _: bool) {
        self.window_watcher = Some(WindowWatcher::new());
    }

    /// Steam's own windows are on another display, so any window but the screen's is the game's.
    fn lacks_successor(&mut self, game: Option<GameWindow>) -> bool {
        self.window_watcher.take_if(|window_watcher| {
            window_watcher.has_new_window(|pid| pid != std::process::id())
        });
        game.map_or(self.window_watcher.is_some(), |game| self.x11.area_of(game).is_none())
    }
}
