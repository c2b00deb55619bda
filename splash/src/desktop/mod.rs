//! The window and the scheduler: all that touches the player's desktop.
//!
//! What differs between systems is in one file per platform, behind the names exported here.

mod accessibility;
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

#[allow(unsafe_code)]
#[cfg_attr(target_os = "linux", path = "platform/linux.rs")]
#[cfg_attr(target_os = "macos", path = "platform/macos.rs")]
#[cfg_attr(windows, path = "platform/windows.rs")]
mod platform;

use std::{
    io::{self, IsTerminal},
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    thread,
    time::Duration,
};

use clap::ValueEnum;
pub use gpu_init::probe;
pub use platform::{
    ExitWatch, FileId, WindowWatcher, become_drawer, cause_of, close_inherited, close_own_console,
    drain, end_like, exit_code, exit_now, hang_up_on_parent, has_one_output_pipe, hold_signals,
    is_same_user, job_of, keep_streams_private, listen_privately, missing, parent, raise_priority,
    release_signals, run_command, shed_overlay, shed_start_up, socket_file, split, was_interrupted,
};
use protocol::Timing;
pub use render_link::{RenderLink, WindowReport};

use crate::{
    Exit,
    notes::{self, note},
    theme::Theme,
};

/// A window with a shorter side, in pixels, is a toolkit's helper and not a program's first window.
#[cfg(not(target_os = "macos"))]
const SMALLEST_WINDOW: i32 = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Renderer {
    /// The CPU at first, then a hardware GPU if there is one; the terminal if there is no display
    Auto,
    /// The CPU at first, then wgpu, even on a software adapter
    Gpu,
    /// The CPU throughout
    Cpu,
    /// A bar on standard error
    Terminal,
    /// Nothing; the gates still work
    None,
}

/// How the screen should look and behave on the desktop.
pub struct Settings {
    /// In place of the theme's.
    pub title: Option<String>,
    /// In logical pixels.
    pub size: [u32; 2],
    pub icon: Option<std::path::PathBuf>,
    pub fullscreen: bool,
    pub renderer: Renderer,
    pub reduced_motion: bool,
    /// Whether the window stays between transitions, as in a preview.
    pub keep_window: bool,
    /// Whether standard error is the screen's to draw on, and not a game's.
    pub owns_terminal: bool,
}

impl Settings {
    fn title<'a>(&'a self, theme: &'a Theme) -> &'a str {
        self.title.as_deref().unwrap_or(&theme.title)
    }

    pub fn wants_window(&self) -> bool {
        !matches!(self.renderer, Renderer::Terminal | Renderer::None)
            && loader::platform::has_display()
    }
}

/// gamescope shows one window at a time, so a fade would be to black and back: there it is a cut.
pub fn fitted(timing: Timing) -> Timing {
    let cuts = Timing { fade_in: Duration::ZERO, fade_out: Duration::ZERO, ..timing };
    if loader::steam::is_gamescope() { cuts } else { timing }
}

/// Which of two processes [`split`] returned in.
pub enum Side {
    Drawer,
    /// The process that was started. It gives how the drawer ended, once it has.
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "only Linux has sessions to gain")
    )]
    Front(Box<dyn FnOnce() -> Exit>),
}

/// Shows the picture on the main thread, where windows have to be, until another ends the process.
pub fn present(link: &Arc<RenderLink>, settings: &Settings) -> ! {
    if settings.wants_window() {
        // winit panics if a system library is missing. The gates must work all the same.
        let ran = panic::catch_unwind(AssertUnwindSafe(|| event_loop::run(link, settings)));
        if let Err(error) = ran.unwrap_or_else(|_| Err(anyhow::anyhow!("the window system failed")))
        {
            note(notes::DISPLAY, format_args!("no window: {error:#}"));
            if settings.owns_terminal {
                log::warn!("no window: {error:#}; `splash doctor` may say why");
            }
        }
        link.report(WindowReport::NoPicture);
    } else if matches!(settings.renderer, Renderer::Gpu | Renderer::Cpu) {
        log::warn!("no window: there is no display");
    }
    if settings.renderer != Renderer::None && settings.owns_terminal && io::stderr().is_terminal() {
        terminal::run(link, settings);
    }
    link.clear();
    loop {
        thread::park();
    }
}
