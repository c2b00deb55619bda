//! One window, from its opening to its closing.

use std::{
    sync::{
        Arc, Once,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use protocol::Phase;
use winit::{
    dpi::{PhysicalPosition, PhysicalSize},
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::{Icon, Window},
};

use super::{
    Renderer, Settings,
    accessibility::Accessible,
    backend,
    input::{self, Drag},
    output::Output,
    pacing::Pacer,
    placement::Plan,
    window_system::WindowSystem,
};
use crate::{
    desktop::RenderLink,
    notes::{self, note},
    screen::{FrameInput, FrameOutcome, Screen, Snapshot},
    session::WindowReport,
    theme::Asset,
};

/// How long it stays for a window to follow it, where it has to. A game may be waiting for it to go.
const SUCCESSOR_TIMEOUT: Duration = Duration::from_secs(5);

/// The system's setting, once it has answered.
static SYSTEM_REDUCES_MOTION: AtomicBool = AtomicBool::new(false);

pub struct OpenWindow {
    output: Output,
    accessible: Accessible,
    window: Arc<Window>,
    screen: Screen,
    pacer: Pacer,
    drag: Drag,
    size: PhysicalSize<u32>,
    scale: f32,
    occluded: bool,
    /// Whether the next frame is one that was asked for from here, and not by the window system.
    requested: bool,
    pressed: bool,
    /// Whether it has asked for the keyboard.
    wants_keys: bool,
    /// It may be elsewhere than was last reported.
    pub moved: bool,
    last_frame: Option<Duration>,
    leaving_since: Option<Duration>,
}

/// What a window is drawn from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub link: &'a RenderLink,
    pub settings: &'a Settings,
    pub snapshot: &'a Snapshot,
}

impl OpenWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        system: &mut dyn WindowSystem,
        context: Context<'_>,
        first: bool,
        renderer: Renderer,
    ) -> anyhow::Result<Self> {
        let Context { link, settings, snapshot } = context;
        let attributes = Plan::new(event_loop, system, settings, snapshot.above)
            .attributes(settings)
            .with_title(crate::logger::printable(settings.title(&snapshot.theme)))
            .with_active(first && snapshot.above.is_none())
            .with_visible(false);
        let window = Arc::new(event_loop.create_window(backend::window_attributes(attributes))?);
        let accessible = Accessible::new(event_loop, &window);
        system.adopt(&window, snapshot.above, first);
        system.set_visible(&window, true);
        let mut screen = Screen::new(settings.options.title.clone(), true);
        screen.hold_back_workers(true);
        Ok(Self {
            output: Output::new(window.clone(), event_loop.owned_display_handle(), renderer)?,
            accessible,
            screen,
            pacer: Pacer::new(link.now()),
            drag: Drag::default(),
            size: window.inner_size(),
            scale: window.scale_factor() as f32,
            occluded: false,
            requested: false,
            pressed: false,
            wants_keys: false,
            moved: true,
            last_frame: None,
            leaving_since: None,
            window,
        })
    }

    pub fn needs_new_window(&self) -> bool {
        self.output.needs_new_window
    }

    /// The same picture in a new window, drawn by the CPU.
    pub fn reopen(
        self,
        event_loop: &ActiveEventLoop,
        system: &mut dyn WindowSystem,
        context: Context<'_>,
    ) -> anyhow::Result<Self> {
        system.set_visible(&self.window, false);
        let new = Self::open(event_loop, system, context, false, Renderer::Cpu)?;
        Ok(Self { screen: self.screen, ..new })
    }

    pub fn window(&self) -> &Window {
        &self.window
    }

    /// When the next frame is.
    pub fn due(&self) -> Duration {
        self.pacer.due()
    }

    /// Wayland holds the frame back while the window cannot be seen.
    /// Tells whether this is the first time that the frame is asked for.
    pub fn request_frame(&mut self) -> bool {
        self.window.request_redraw();
        !std::mem::replace(&mut self.requested, true)
    }

    /// Stays over the game's window. The failure page stays over nothing, but lets go only once it
    /// has the keyboard: a manager keeps a focused window that fills its monitor above the rest.
    pub fn follow(&mut self, system: &mut dyn WindowSystem, snapshot: &Snapshot) {
        if let Some(area) =
            system.follow(snapshot.above.filter(|_| !(snapshot.is_failure() && self.wants_keys)))
            && self.window.fullscreen().is_none()
        {
            let size = self
                .window
                .request_inner_size(PhysicalSize::new(area.width.max(1), area.height.max(1)));
            self.size = size.unwrap_or(self.size);
            self.window.set_outer_position(PhysicalPosition::new(area.x, area.y));
            self.moved = true;
        }
    }

    pub fn frame(
        &mut self,
        system: &mut dyn WindowSystem,
        Context { link, settings, snapshot }: Context<'_>,
    ) -> anyhow::Result<FrameOutcome> {
        self.follow(system, snapshot);
        let (now, due, is_showing) = (link.now(), self.pacer.due(), system.is_showing());
        let (time, elapsed) = self.pacer.start_frame(now);
        let input = FrameInput {
            time,
            // Animations start only once the window manager has mapped the window.
            elapsed: if is_showing { elapsed } else { Duration::ZERO },
            size: [self.size.width, self.size.height].map(|side| side.max(1)),
            scale: self.scale,
            pressed: std::mem::take(&mut self.pressed),
            reduced_motion: settings.options.reduced_motion || SYSTEM_REDUCES_MOTION.load(Relaxed),
        };
        let leaving = snapshot.view.phase == Phase::Leaving;
        self.leaving_since = self.leaving_since.or(Some(now)).filter(|_| leaving);
        let is_waiting = self.leaving_since.is_none_or(|since| now < since + SUCCESSOR_TIMEOUT);
        self.screen.stay_for_window(is_waiting && system.lacks_successor(snapshot.above));
        let mut outcome = self.screen.advance(snapshot, input);
        outcome.faded.take_if(|_| !is_showing);
        let opacity = system.is_translucent().then(|| self.screen.take_opacity());

        let was_gpu = self.output.is_gpu();
        // Unseen, the fades still run their course, so that the game is not kept waiting.
        if !self.occluded && self.size.width > 0 && self.size.height > 0 {
            self.output.present(self.screen.scene(), link.instant(due), self.pacer.period())?;
        }
        if is_showing {
            opacity.inspect(|opacity| system.set_opacity(*opacity));
            self.wants_keys = snapshot.is_failure() || self.screen.prompt().is_some();
            system.want_keys(self.wants_keys);
            link.presented();
        }
        self.accessible.update(now, settings.title(&snapshot.theme), snapshot, &self.screen);
        match self.last_frame.replace(now) {
            None => self.after_first_frame(settings),
            Some(since) if now - since > snapshot.view.timing.max_frame_step => {
                link.report(WindowReport::Stalled { since, length: now - since });
            }
            Some(_) => {}
        }
        if was_gpu != self.output.is_gpu() {
            self.follow_display();
        }
        Ok(outcome)
    }

    /// All that can wait until the first frame is up.
    fn after_first_frame(&mut self, settings: &Settings) {
        static ONCE: Once = Once::new();
        self.screen.hold_back_workers(false);
        ONCE.call_once(|| {
            let milliseconds = 1e3 * notes::STARTED.elapsed().as_secs_f64();
            note(notes::FIRST_FRAME, format_args!("{milliseconds:.1} ms after the start"));
            crate::os::request_higher_priority();
            drop(crate::threads::spawn("settings", || {
                SYSTEM_REDUCES_MOTION.store(backend::prefers_reduced_motion(), Relaxed);
            }));
        });
        self.follow_display();
        if let Some(path) = settings.options.icon.clone() {
            let window = Arc::downgrade(&self.window);
            drop(crate::threads::spawn("icon", move || {
                let image = Asset::icon(path)
                    .or_report(Asset::image)
                    .map(|image| image::imageops::thumbnail(&image, 128, 128));
                let icon = image.and_then(|image| Icon::from_rgba(image.into_raw(), 128, 128).ok());
                window.upgrade().inspect(|window| window.set_window_icon(icon));
            }));
        }
    }

    fn follow_display(&mut self) {
        let rate =
            self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        self.pacer.follow(rate, !self.output.is_gpu());
    }

    pub fn handle_event(
        &mut self,
        event: &WindowEvent,
        system: &dyn WindowSystem,
        snapshot: &Snapshot,
    ) {
        self.accessible.handle_event(&self.window, event);
        self.pressed |= input::press(event).is_some();
        // The window cannot be dragged while it covers the game, or while a click answers a prompt.
        if snapshot.above.is_none()
            && self.screen.prompt().is_none()
            && self.window.fullscreen().is_none()
        {
            self.drag.handle_event(event, &self.window, system);
        }
        // With no window manager, nothing says that a drag has moved it but the button's release.
        self.moved |= matches!(
            event,
            WindowEvent::Moved(_)
                | WindowEvent::Resized(_)
                | WindowEvent::ScaleFactorChanged { .. }
                | WindowEvent::MouseInput { .. }
        );
        match *event {
            WindowEvent::RedrawRequested if !std::mem::take(&mut self.requested) => {
                self.output.expose()
            }
            WindowEvent::Resized(size) => self.size = size,
            WindowEvent::Moved(_) => self.follow_display(),
            WindowEvent::ScaleFactorChanged { scale_factor, ref inner_size_writer } => {
                self.scale = scale_factor as f32;
                // While covering the game, keep the game's size in pixels at any scale factor.
                if let Some(area) = snapshot.above.and_then(|game| system.area_of(game)) {
                    let size = PhysicalSize::new(area.width.max(1), area.height.max(1));
                    let _ = inner_size_writer.clone().request_inner_size(size);
                }
            }
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            _ => {}
        }
    }

    /// A worker may still hold the window, so it is hidden here and destroyed by the last to let go.
    pub fn close(self, system: &mut dyn WindowSystem) {
        system.leave();
        system.set_visible(&self.window, false);
    }
}
