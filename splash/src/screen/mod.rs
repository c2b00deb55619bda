//! A theme and a transition's state, turned into a scene.

mod backgrounds;
mod component;
mod components;
mod failure_page;
mod glyph_raster;
mod images;
mod label;
mod layout;
mod meters;
mod notice;
mod snapshot;
mod template;
mod typeset;
mod worker;

use std::{sync::Arc, time::Duration};

use component::Holds;
pub use component::{Component, Frame, Hold};
use failure_page::FailurePage;
pub use label::Label;
use meters::{Meters, Readings};
use notice::{Notice, Tone};
use protocol::{
    Gate, TransitionId,
    log::{Direction, Input, PartHold},
};
pub use snapshot::{Cause, Failure, Mode, Snapshot};
use typeset::Typesetter;
use worker::Worker;

use crate::{
    render::Scene,
    theme::{Curve, Theme},
    threads::catch_panic,
    transition::{Cue, Fade, View},
};

/// What the window knows of one frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameInput {
    /// The time on the screen's clock.
    pub time: Duration,
    /// The time since the frame before.
    pub elapsed: Duration,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Pixels for each logical pixel.
    pub scale: f32,
    /// Whether the player has pressed anything since the frame before.
    pub pressed: bool,
    /// Whether the player wants as little motion as possible.
    pub reduced_motion: bool,
}

impl FrameInput {
    /// A frame with no window, so with no player either.
    pub fn offscreen(time: Duration, elapsed: Duration, size: [u32; 2]) -> Self {
        Self { time, elapsed, size, scale: 0.0, pressed: false, reduced_motion: false }
    }
}

/// What the gates have to hear once a frame has been presented, in this order.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct FrameOutcome {
    /// All of the components' holds, if they have changed.
    pub holds: Option<Vec<PartHold>>,
    /// The fade that has ended. After the fade-out there is nothing more to draw.
    pub faded: Option<Direction>,
}

impl FrameOutcome {
    /// The same as inputs for the transition core.
    pub fn inputs(self) -> impl Iterator<Item = Input> {
        self.holds.map(Input::Parts).into_iter().chain(self.faded.map(Input::Faded))
    }
}

/// Three, so that text never waits for a shape, nor either for a large image.
struct Workers {
    text: Worker<Typesetter>,
    shapes: Worker<()>,
    files: Worker<()>,
}

/// The components of one theme.
struct Components {
    /// The theme that was asked for, and the one that is drawn, which may be `minimal` instead.
    asked: Arc<Theme>,
    theme: Arc<Theme>,
    /// The background and then the parts, each with its opacity. `None` once one has panicked.
    list: Vec<(Option<Box<dyn Component>>, f32)>,
}

impl Components {
    fn new(asked: &Arc<Theme>) -> Self {
        let theme = if asked.is_oversized() { Theme::minimal() } else { asked.clone() };
        let background = (Some(backgrounds::build(&theme.background)), 1.0);
        let build = |part| catch_panic(|| components::build(part)).flatten();
        let parts = theme.parts.iter().map(|(part, opacity)| (build(part), *opacity));
        let list = [background].into_iter().chain(parts).collect();
        Self { asked: asked.clone(), theme, list }
    }
}

/// The picture of one window, from frame to frame.
pub struct Screen {
    title: Option<String>,
    components: Option<Components>,
    transition: Option<TransitionId>,
    revision: u64,
    holds: Holds,
    reported: Vec<PartHold>,
    awaits_window: bool,
    window_hold: Option<Hold>,
    fade: Fade,
    curve: Curve,
    meters: Meters,
    readings: Readings,
    prompt: Option<Arc<str>>,
    notice: Notice,
    page: FailurePage,
    workers: Workers,
    scene: Scene,
}

impl Screen {
    /// With `live`, text, shapes and assets are made off this thread, and join the scene when ready.
    pub fn new(title: Option<String>, live: bool) -> Self {
        Self {
            title,
            components: None,
            transition: None,
            revision: 0,
            holds: Holds::default(),
            reported: Vec::new(),
            awaits_window: false,
            window_hold: None,
            fade: Fade::default(),
            curve: Curve::Smoothstep,
            meters: Meters::default(),
            readings: Readings::default(),
            prompt: None,
            notice: Notice::default(),
            page: FailurePage::default(),
            workers: Workers {
                text: Worker::new("text", live),
                shapes: Worker::new("shapes", live),
                files: Worker::new("files", live),
            },
            scene: Scene::new([1, 1]),
        }
    }

    /// The scene of the last [`Screen::advance`].
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Takes the fade out of that scene, for a window that can be translucent instead.
    pub fn take_opacity(&mut self) -> f32 {
        std::mem::replace(&mut self.scene.opacity, 1.0)
    }

    /// How full the bar is in that scene.
    pub fn progress(&self) -> Option<f32> {
        self.readings.progress
    }

    /// What that scene asks the player to do, if anything.
    pub fn prompt(&self) -> Option<&str> {
        self.prompt.as_deref()
    }

    /// Keeps the workers from starting, or lets them. They would take the first frame's cores.
    pub(crate) fn hold_back_workers(&mut self, hold: bool) {
        self.workers.text.hold_back(hold);
        self.workers.shapes.hold_back(hold);
        self.workers.files.hold_back(hold);
    }

    /// Keeps it from leaving, from the next frame, for as long as the game has no window.
    pub(crate) fn stay_for_window(&mut self, awaited: bool) {
        self.awaits_window = awaited;
    }

    /// Makes the next frame's scene.
    pub fn advance(&mut self, snapshot: &Snapshot, input: FrameInput) -> FrameOutcome {
        let view = &View { cue: snapshot.cue(), ..snapshot.view.clone() };
        if self.transition.replace(view.transition) != Some(view.transition) {
            self.meters = Meters { since: input.time, ..Meters::default() };
        }
        self.readings = self.meters.step(snapshot, input);
        let faded =
            self.step_fade(view, &snapshot.theme, input.elapsed).filter(|_| !snapshot.is_failure());
        self.draw(snapshot, input);

        let changed = !self.holds.are(&self.reported);
        if changed {
            self.reported = self.holds.all();
        }
        let playing_out =
            view.phase.is_up() && self.reported.iter().any(|hold| hold.gate == Gate::Hide);
        FrameOutcome {
            holds: changed.then(|| self.reported.clone()),
            faded: faded.filter(|direction| *direction == Direction::In || !playing_out),
        }
    }

    fn step_fade(&mut self, view: &View, theme: &Theme, elapsed: Duration) -> Option<Direction> {
        let leaving = view.cue == Cue::FadeOut;
        // A fade that turns round keeps its curve, or the opacity would jump.
        if self.fade.position() == if leaving { 1.0 } else { 0.0 } {
            self.curve = theme.curves[usize::from(leaving)];
        }
        let faded = self.fade.step(view, elapsed);
        // With no fade-out, the picture stays whole until the window goes.
        let cut = leaving && view.timing.fade_out.is_zero();
        self.scene.opacity = if cut { 1.0 } else { self.curve.at(self.fade.position()) };
        faded
    }

    fn draw(&mut self, snapshot: &Snapshot, input: FrameInput) {
        self.components.take_if(|components| {
            !Arc::ptr_eq(&components.asked, &snapshot.theme) || components.theme.is_oversized()
        });
        let fresh =
            std::mem::replace(&mut self.revision, snapshot.view.revision) != snapshot.view.revision;
        if fresh {
            (self.holds, self.reported) = Default::default();
        }
        let first = fresh || self.components.is_none();
        let components = self.components.get_or_insert_with(|| Components::new(&snapshot.theme));

        self.scene.start(input.size);
        self.page.follow(snapshot, fresh);
        if !input.reduced_motion && !self.page.is_visible() {
            self.scene.time = input.time.as_secs_f64();
        }
        let mut frame = Frame {
            view: &snapshot.view,
            input,
            theme: &components.theme,
            title: self.title.as_deref().unwrap_or(&components.asked.title),
            readings: self.readings,
            first,
            holds: &self.holds,
            workers: &self.workers,
            scene: &mut self.scene,
            opacity: 1.0,
            veil: 1.0,
            prompt: None,
        };
        if fresh || self.window_hold.is_some() != self.awaits_window {
            self.window_hold =
                self.awaits_window.then(|| frame.hold_quietly(Gate::Hide, "the game's window"));
        }
        let veil = 1.0 - self.page.presence();
        for (index, (component, opacity)) in components.list.iter_mut().enumerate() {
            // The background stays behind the failure page, and the rest makes way for it.
            frame.opacity = *opacity * if index == 0 { 1.0 } else { veil };
            // A component that panics is dropped, and its holds with it.
            component.take_if(|component| catch_panic(|| component.frame(&mut frame)).is_none());
        }
        (frame.opacity, frame.veil) = (1.0, 1.0);
        let strings = &components.asked.strings;
        self.page.draw(&mut frame, strings);
        match &snapshot.mode {
            Mode::StillWorking => self.notice.draw(&mut frame, &strings.still_working, Tone::Calm),
            Mode::Waiting => self.notice.draw(&mut frame, &strings.waiting, Tone::Calm),
            Mode::ThemeError(text) => self.notice.draw(&mut frame, text, Tone::Error),
            Mode::Loading | Mode::Failure(_) => {}
        }
        self.prompt = frame.prompt;
    }
}
