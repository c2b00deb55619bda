//! The event loop: a window for as long as there is something to show.

use std::{sync::Arc, time::Duration};

use protocol::{GameWindow, TransitionId, log::Direction};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop},
    window::WindowId,
};

use super::{
    Settings, backend,
    input::{self, Press},
    open_window::{Context, OpenWindow},
    placement::{Plan, placement_of},
    window_system::WindowSystem,
};
use crate::{
    desktop::RenderLink,
    notes::{self, note},
    screen::{FrameOutcome, Snapshot},
    session::WindowReport,
    transition::Cue,
};

/// How long a window that the system asks for no frames may take to fade out.
const NO_FRAMES: Duration = Duration::from_secs(1);

/// Returns only if there can be no window.
pub fn run(link: &Arc<RenderLink>, settings: &Settings) -> anyhow::Result<()> {
    let mut builder = EventLoop::builder();
    backend::configure_event_loop(&mut builder);
    let event_loop = builder.build()?;
    // Otherwise every move of the mouse, anywhere, would wake the loop.
    event_loop.listen_device_events(DeviceEvents::Never);
    let proxy = event_loop.create_proxy();
    link.wake_with(move || proxy.send_event(()).unwrap_or(()));
    let system = backend::window_system(&event_loop, link);
    note(notes::DISPLAY, system.describe());
    let mut app = App {
        link,
        settings,
        system,
        snapshot: link.snapshot(),
        window: None,
        has_opened: false,
        finished: None,
        placed: None,
        error: None,
    };
    event_loop.run_app(&mut app)?;
    app.error.map_or(Ok(()), Err)
}

struct App<'a> {
    link: &'a RenderLink,
    settings: &'a Settings,
    system: Box<dyn WindowSystem>,
    snapshot: Snapshot,
    window: Option<OpenWindow>,
    has_opened: bool,
    /// The subject of the last window that has gone, though the gates may not have heard yet.
    finished: Option<(TransitionId, bool)>,
    /// The attached window as of the last placement that was reported, if any was.
    placed: Option<Option<GameWindow>>,
    error: Option<anyhow::Error>,
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> anyhow::Result<()> {
        let context =
            Context { link: self.link, settings: self.settings, snapshot: &self.snapshot };
        let first = !std::mem::replace(&mut self.has_opened, true);
        let (system, renderer) = (&mut *self.system, self.settings.options.renderer);
        self.window = Some(OpenWindow::open(event_loop, system, context, first, renderer)?);
        self.frame()
    }

    fn frame(&mut self) -> anyhow::Result<()> {
        let Some(window) = &mut self.window else { return Ok(()) };
        self.link.refresh(&mut self.snapshot);
        let context =
            Context { link: self.link, settings: self.settings, snapshot: &self.snapshot };
        let outcome = window.frame(&mut *self.system, context)?;
        self.report(outcome);
        Ok(())
    }

    /// After a fade-out the window goes first, so that `hidden` is true when it is sent.
    fn report(&mut self, outcome: FrameOutcome) {
        if outcome.faded == Some(Direction::Out) && !self.settings.keep_window {
            self.close();
        }
        if outcome != FrameOutcome::default() {
            self.link.report(WindowReport::Presented(self.snapshot.view.revision, outcome));
        }
    }

    fn close(&mut self) {
        if let Some(window) = self.window.take() {
            window.close(&mut *self.system);
            self.finished = Some(self.subject());
        }
    }

    /// What a window would be for: a transition, or its failure page.
    fn subject(&self) -> (TransitionId, bool) {
        (self.snapshot.view.transition, self.snapshot.is_failure())
    }

    fn give_up(&mut self, event_loop: &ActiveEventLoop, result: anyhow::Result<()>) {
        if let Err(error) = result {
            self.close();
            self.error = Some(error);
            event_loop.exit();
        }
    }

    /// Opens or closes the window, as the latest cue has it.
    fn follow_cue(&mut self, event_loop: &ActiveEventLoop) {
        let (view, now) = (&self.snapshot.view, self.link.now());
        let cue = self.snapshot.cue();
        let stuck =
            cue == Cue::FadeOut && !view.phase.is_up() && now > self.link.last_frame() + NO_FRAMES;
        let delayed = cue == Cue::Gone && view.phase.is_up();
        if (cue == Cue::Gone || stuck) && !self.settings.keep_window {
            self.close();
            // The window just closed was the previous transition's; this one's opens after its delay.
            self.finished.take_if(|_| delayed);
        } else if self.window.is_none() && self.finished != Some(self.subject()) {
            if cue == Cue::FadeOut {
                // The transition ended before there was a window, so there is nothing to fade.
                self.finished = Some(self.subject());
                self.report(FrameOutcome { holds: None, faded: Some(Direction::Out) });
            } else if self.error.is_none() {
                let result = self.open(event_loop);
                self.give_up(event_loop, result);
            }
        }
    }

    /// Tells the clients where the screen is or would be, once it is above the attached window.
    fn report_placement(&mut self, event_loop: &ActiveEventLoop) {
        let above = self.snapshot.above;
        let moved = self.window.as_mut().is_some_and(|window| std::mem::take(&mut window.moved));
        if self.placed.replace(above) != Some(above) || moved {
            let placement = match &mut self.window {
                Some(window) => {
                    window.follow(&mut *self.system, &self.snapshot);
                    placement_of(window.window(), &*self.system, above)
                }
                None => Plan::new(event_loop, &*self.system, self.settings, above)
                    .placement(&*self.system, above),
            };
            self.link.report(WindowReport::Placed(placement));
        }
    }

    fn press(&mut self, press: Press) {
        if self.snapshot.is_failure() {
            self.link.report(WindowReport::Pressed);
        } else if press == Press::Escape && self.snapshot.view.close_on_esc {
            self.closed_by_player();
        }
    }

    fn closed_by_player(&mut self) {
        self.close();
        self.link.report(WindowReport::Closed);
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.snapshot = self.link.snapshot();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(window) = self.window.as_mut().filter(|window| window.window().id() == id) else {
            return;
        };
        window.handle_event(&event, &*self.system, &self.snapshot);
        match event {
            WindowEvent::RedrawRequested => {
                let result = self.frame();
                self.give_up(event_loop, result);
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closed_by_player(),

            _ => input::press(&event).map_or((), |press| self.press(press)),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(old) = self.window.take_if(|window| window.needs_new_window()) {
            let context =
                Context { link: self.link, settings: self.settings, snapshot: &self.snapshot };
            let result = old.reopen(event_loop, &mut *self.system, context);
            let result = result.map(|window| self.window = Some(window));
            self.give_up(event_loop, result);
        }
        self.follow_cue(event_loop);
        self.report_placement(event_loop);
        let Some(window) = &mut self.window else {
            if self.link.is_ending() {
                self.link.clear();
            }
            if !event_loop.exiting() {
                backend::wait_for_message(None);
            }
            return event_loop.set_control_flow(ControlFlow::Wait);
        };
        let (now, due) = (self.link.now(), window.due());
        let wake = if now < due { due } else { now + NO_FRAMES / 4 };
        let is_frame_coming = now >= due && window.request_frame();
        if !is_frame_coming {
            backend::wait_for_message(Some(wake - now));
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.link.instant(wake)));
    }
}
