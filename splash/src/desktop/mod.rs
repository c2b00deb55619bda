//! Windows, covering the game, input and presenting: all that touches the player's desktop.

mod accessibility;
#[allow(unsafe_code)]
#[cfg_attr(target_os = "linux", path = "backend/linux.rs")]
#[cfg_attr(target_os = "macos", path = "backend/macos.rs")]
#[cfg_attr(windows, path = "backend/windows.rs")]
mod backend;
mod event_loop;
mod gpu_init;
mod input;
mod open_window;
mod output;
mod pacing;
mod placement;
mod render_link;
mod terminal;
mod window_system;

use std::{
    io::{self, IsTerminal},
    sync::Arc,
    thread,
    time::Duration,
};

pub use backend::{WindowWatcher, missing, skip_input_methods};
pub use gpu_init::probe;
use protocol::{
    Timing,
    options::{Options, Renderer},
};
pub use render_link::RenderLink;

use crate::{
    notes::{self, note},
    session::WindowReport,
    theme::Theme,
    threads::catch_panic,
};

/// A window with a shorter side, in pixels, is a toolkit's helper and not a program's first window.
#[cfg(not(target_os = "macos"))]
const SMALLEST_WINDOW: i32 = 48;

/// How the screen should look and behave on the desktop.
pub struct Settings {
    pub options: Options,
    /// Whether the window stays between transitions, as in a preview.
    pub keep_window: bool,
    /// Whether standard error is the screen's to draw on, and not a game's.
    pub owns_terminal: bool,
}

impl Settings {
    pub fn new(mut options: Options) -> Self {
        options.fullscreen |= platform::steam::is_gamescope();
        Self { options, keep_window: false, owns_terminal: true }
    }

    fn title<'a>(&'a self, theme: &'a Theme) -> &'a str {
        self.options.title.as_deref().unwrap_or(&theme.title)
    }

    pub fn wants_window(&self) -> bool {
        !matches!(self.options.renderer, Renderer::Terminal | Renderer::None)
            && platform::environment::has_display()
    }
}

/// gamescope shows one window at a time, so a fade would be to black and back: there it is a cut.
pub fn fit_timing(timing: Timing) -> Timing {
    let cuts = Timing { fade_in: Duration::ZERO, fade_out: Duration::ZERO, ..timing };
    if platform::steam::is_gamescope() { cuts } else { timing }
}

/// Shows the picture on the main thread, where windows have to be, until another ends the process.
pub fn present(link: &Arc<RenderLink>, settings: &Settings) -> ! {
    if settings.wants_window() {
        // winit panics if a system library is missing. The gates must work all the same.
        let ran = catch_panic(|| event_loop::run(link, settings));
        if let Err(error) = ran.unwrap_or_else(|| Err(anyhow::anyhow!("the window system failed")))
        {
            note(notes::DISPLAY, format_args!("no window: {error:#}"));
            if settings.owns_terminal {
                log::warn!("no window: {error:#}; `splash doctor` may say why");
            }
        }
        link.report(WindowReport::NoPicture);
    } else if matches!(settings.options.renderer, Renderer::Gpu | Renderer::Cpu) {
        log::warn!("no window: there is no display");
    }
    if settings.options.renderer != Renderer::None
        && settings.owns_terminal
        && io::stderr().is_terminal()
    {
        terminal::run(link, settings);
    }
    link.clear();
    loop {
        thread::park();
    }
}
