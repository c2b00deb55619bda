//! Covers a Bevy game's start, and its changes of level, with the `splash` loading screen.
//!
//! Call [`SplashPlugin::start`] first in `main`, add the plugin, and give each asset that the
//! first frame needs to [`LoadingScreen::track`]. `examples/game.rs` is a whole game.

mod frames;
mod screen;
mod window;

use std::sync::Mutex;

use bevy::{prelude::*, window::RequestRedraw};
pub use loader;
use loader::{Begin, Splash};
pub use screen::{Covered, LoadingScreen, Work, screen_gone};

/// Keeps the screen up until the game has loaded and drawn, and then hands over to its primary
/// window. Make it before the [`App`], so that the screen covers Bevy's own start.
pub struct SplashPlugin(Mutex<Option<LoadingScreen>>);

impl SplashPlugin {
    /// Starts a screen with the default options. Never fails and never waits.
    #[must_use]
    pub fn start() -> Self {
        Self::new(Splash::start())
    }

    /// Begins the game's first transition on `splash`, which [`Splash::builder`] can set up.
    #[must_use]
    pub fn new(splash: Splash) -> Self {
        Self(Mutex::new(Some(LoadingScreen::new(splash, Begin::new()))))
    }
}

impl Plugin for SplashPlugin {
    fn build(&self, app: &mut App) {
        // Moved, since a handle that stayed here would keep the transition from being cancelled.
        let Some(screen) = self.0.lock().ok().and_then(|mut screen| screen.take()) else { return };
        app.insert_resource(screen)
            .init_resource::<screen::Reveal>()
            .add_message::<Covered>()
            .add_message::<RequestRedraw>()
            .add_systems(First, screen::cover)
            // After the game's systems, and before `Last`, where changes reach the real window.
            .add_systems(PostUpdate, (window::attach, window::reveal, screen::advance).chain());
    }

    // Not in `build`, so that the order of the plugins does not matter.
    fn finish(&self, app: &mut App) {
        window::hide_and_place(app.world_mut());
        frames::watch(app);
    }
}
