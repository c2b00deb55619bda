//! Handing over between the screen and the game's own window, at start-up and between levels.

use std::{fmt::Display, time::Duration};

use protocol::{GameWindow, Gate, Placement};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use crate::{Begin, Hold, Loading, Splash};

const FIRST_FRAME: &str = "first frame";

/// Whether a screen that has not said yet is likely to be able to cover a window: on X11 and Windows.
fn likely_covers() -> bool {
    let is_wayland = platform::environment::variable("WAYLAND_DISPLAY").is_some();
    cfg!(windows) || !(cfg!(target_os = "macos") || is_wayland || platform::steam::is_gamescope())
}

/// Whether the screen can be kept above a game's window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// It stays above the window, follows it, and leaves it the keyboard.
    Possible,
    /// As on Wayland and macOS, over exclusive fullscreen, or with no screen. At start-up, present
    /// nothing until the first real frame; between levels, draw a loading screen of your own.
    Impossible,
}

impl Splash {
    /// Where the screen is, so that the game can open its window there. It waits up to `timeout`
    /// for a screen that is still starting, and gives `None` if there is no window.
    pub fn placement(&self, timeout: Duration) -> Option<Placement> {
        self.link().placement(timeout, |_| true)
    }

    /// Keeps the screen above `window` from now on, in this transition and in later ones.
    ///
    /// Create the window hidden, attach it, and show it once [`Splash::wait_attached`] returns.
    pub fn attach(&self, window: &impl HasWindowHandle) -> Cover {
        let id = match window.window_handle().map(|handle| handle.as_raw()) {
            #[allow(clippy::unnecessary_cast, reason = "an X11 id is narrower on some systems")]
            Ok(RawWindowHandle::Xlib(handle)) => Some(handle.window as u64),
            Ok(RawWindowHandle::Xcb(handle)) => Some(handle.window.get().into()),
            Ok(RawWindowHandle::Win32(handle)) => Some(handle.hwnd.get() as u64),
            _ => None,
        };
        self.attach_raw(id)
    }

    /// [`Splash::attach`] for an X11 window's id or an `HWND`. `None` detaches.
    pub fn attach_raw(&self, window: Option<u64>) -> Cover {
        self.link().change_window(|own| own.id = window.map(GameWindow));
        self.cover()
    }

    /// Waits until the screen has taken note of the attached window, and says whether it did so
    /// within `timeout`. With a timeout of zero this polls.
    pub fn wait_attached(&self, timeout: Duration) -> bool {
        let id = self.link().window().id;
        self.link().placement(timeout, |placement| placement.attached == id).is_some()
    }

    /// Says whether the game's window has a monitor to itself, which its handle does not tell. While
    /// it has, [`Splash::begin`] shows nothing, since any other window would throw the game out.
    pub fn set_exclusive_fullscreen(&self, exclusive: bool) {
        self.link().change_window(|own| own.exclusive = exclusive);
    }

    /// Whether the next transition can cover the attached window.
    pub fn cover(&self) -> Cover {
        let window = self.link().window();
        let can = self.link().can_cover().unwrap_or_else(likely_covers);
        if can && window.id.is_some() && !window.exclusive {
            Cover::Possible
        } else {
            Cover::Impossible
        }
    }

    /// A whole transition around `load`, which runs once the game is covered. An error becomes
    /// `fail`. Otherwise the screen stays until the [`FirstFrame`] is dropped.
    ///
    /// This blocks, so a game with an event loop calls it from another thread, or polls instead.
    pub fn transition<T, E: Display>(
        &self,
        begin: impl Into<Begin>,
        load: impl FnOnce(&Loading) -> Result<T, E>,
    ) -> Result<(T, FirstFrame), E> {
        let first_frame = FirstFrame::begin(self, begin.into());
        first_frame.loading.wait_shown();
        let loaded = load(&first_frame.loading);
        first_frame.finish(loaded)
    }

    /// [`Splash::transition`] around a future. Dropping it half-way cancels the transition.
    pub async fn transition_async<T, E: Display>(
        &self,
        begin: impl Into<Begin>,
        load: impl AsyncFnOnce(&Loading) -> Result<T, E>,
    ) -> Result<(T, FirstFrame), E> {
        let first_frame = FirstFrame::begin(self, begin.into());
        first_frame.loading.shown().await;
        let loaded = load(&first_frame.loading).await;
        first_frame.finish(loaded)
    }
}

/// Keeps the screen up until the game has presented the first frame of what it loaded.
#[derive(Debug)]
#[must_use = "the screen leaves when this guard is dropped"]
pub struct FirstFrame {
    // In this order, so that an unfinished transition is cancelled before the hold is released.
    loading: Loading,
    _hold: Hold,
}

impl FirstFrame {
    fn begin(splash: &Splash, begin: Begin) -> Self {
        let loading = splash.begin_with(begin);
        Self { _hold: loading.hold(Gate::Completion, FIRST_FRAME), loading }
    }

    fn finish<T, E: Display>(self, loaded: Result<T, E>) -> Result<(T, Self), E> {
        match &loaded {
            Ok(_) => self.loading.complete(),
            Err(error) => self.loading.fail(error),
        }
        Ok((loaded?, self))
    }

    /// Lets the screen leave, and gives the transition, to wait until it has.
    pub fn presented(self) -> Loading {
        self.loading
    }
}
