//! What every part of a screen is, built-in or not: something that is given each frame.

use std::{cell::RefCell, rc::Rc, sync::Arc, time::Duration};

use protocol::{Gate, HoldCounts, Phase, limits, log::PartHold};

use super::{FrameInput, Workers, meters::Readings};
use crate::{
    render::{Layer, Scene},
    theme::Theme,
    transition::{Step, View},
};

/// A part of the screen. It sees progress and the cue, draws, and takes holds.
pub trait Component {
    /// Called for every frame, on the thread that draws, so it has to be quick: make a raster once,
    /// and animate the [`Layer`] that shows it.
    fn frame(&mut self, frame: &mut Frame<'_>);
}

/// A built-in component: its settings from the theme, and what it keeps from frame to frame.
pub(super) fn with_state<Settings: Clone + 'static, State: Default + 'static>(
    settings: &Settings,
    draw: fn(&Settings, &mut State, &mut Frame<'_>),
) -> Box<dyn Component> {
    struct BuiltIn<F>(F);
    impl<F: FnMut(&mut Frame<'_>)> Component for BuiltIn<F> {
        fn frame(&mut self, frame: &mut Frame<'_>) {
            self.0(frame);
        }
    }

    let (settings, mut state) = (settings.clone(), State::default());
    Box::new(BuiltIn(move |frame: &mut Frame<'_>| draw(&settings, &mut state, frame)))
}

/// One frame, as a component sees it.
pub struct Frame<'a> {
    pub(super) view: &'a View,
    pub(super) input: FrameInput,
    pub(super) theme: &'a Theme,
    pub(super) title: &'a str,
    pub(super) readings: Readings,
    pub(super) first: bool,
    pub(super) holds: &'a Holds,
    pub(super) workers: &'a Workers,
    pub(super) scene: &'a mut Scene,
    /// The component's own `opacity`, and what those before it have left of it.
    pub(super) opacity: f32,
    pub(super) veil: f32,
    /// What a component is asking of the player, for screen readers.
    pub(super) prompt: Option<Arc<str>>,
}

impl Frame<'_> {
    /// Whether this is the component's first frame of a transition: the time to reset, and to take
    /// holds. Those taken now cannot be late.
    pub fn is_first(&self) -> bool {
        self.first
    }

    /// Seconds on the screen's clock.
    pub fn time(&self) -> f64 {
        self.input.time.as_secs_f64()
    }

    /// The time since the last frame, but at most `max_frame_step`, so that one long frame cannot
    /// swallow an animation.
    pub fn step(&self) -> Duration {
        self.input.elapsed.min(self.view.timing.max_frame_step)
    }

    /// The window's width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.input.size
    }

    /// Pixels for each of a theme's units. A theme is laid out for 960×540 units.
    pub fn unit(&self) -> f32 {
        let [width, height] = self.size().map(|side| side as f32);
        // In a small window, text that can be read matters more than the layout.
        (width / 960.0).min(height / 540.0).max(self.input.scale * 2.0 / 3.0)
    }

    /// The eased progress from 0 to 1; `None` until the first report.
    pub fn progress(&self) -> Option<f32> {
        self.readings.progress
    }

    /// The time that is left, in whole seconds that count down steadily, once that has been learned.
    pub fn time_left(&self) -> Option<Duration> {
        self.readings.seconds_left.map(|seconds| Duration::from_secs(seconds.into()))
    }

    /// The current task, and its count.
    pub fn task(&self) -> &Step {
        &self.view.step
    }

    /// How many bytes a second the tasks are counting, once they have counted any.
    pub fn transfer_rate(&self) -> Option<f32> {
        self.readings.bytes_per_second
    }

    /// The latest status text.
    pub fn status(&self) -> &str {
        &self.view.status
    }

    /// The game's title.
    pub fn title(&self) -> &str {
        self.title
    }

    /// Where the transition stands. [`Phase::Leaving`] is the cue to play out.
    pub fn phase(&self) -> Phase {
        self.view.phase
    }

    /// Whether the game has finished: it has sent `complete`, and no client holds completion.
    pub fn is_ready(&self) -> bool {
        self.view.ready
    }

    /// Whether the player has pressed a key, clicked or touched since the last frame, or the game
    /// has dismissed the prompt.
    pub fn is_pressed(&self) -> bool {
        self.input.pressed || self.view.dismissed
    }

    /// Whether the player wants as little motion as possible.
    pub fn reduced_motion(&self) -> bool {
        self.input.reduced_motion
    }

    /// Adds a layer in front of those so far.
    pub fn draw(&mut self, layer: Layer) {
        let layer = layer.opacity(self.opacity * self.veil);
        if layer.opacity > 0.0 {
            self.scene.layers.push(layer);
        }
    }

    /// Keeps `gate` shut until the guard is dropped, from once this frame has been presented. If it
    /// is for too long, `stuck` names `owner`.
    pub fn hold(&mut self, gate: Gate, owner: &str) -> Hold {
        self.holds.take(gate, owner, true)
    }

    /// The same for built-in components, which `stuck` leaves out.
    pub(super) fn hold_quietly(&mut self, gate: Gate, owner: &str) -> Hold {
        self.holds.take(gate, owner, false)
    }

    /// An opacity that breathes slowly, in place of motion or to draw the eye.
    pub(super) fn pulse(&self) -> f32 {
        0.7 + 0.3 * (self.time() * std::f64::consts::PI).cos() as f32
    }
}

/// The components' holds in one transition, with the number of guards for each.
#[derive(Clone, Default)]
pub(super) struct Holds(Rc<RefCell<HoldCounts<PartHold>>>);

impl Holds {
    fn take(&self, gate: Gate, owner: &str, custom: bool) -> Hold {
        let hold = PartHold { gate, owner: limits::cut(owner, limits::NAME).into(), custom };
        self.0.borrow_mut().take(hold.clone());
        Hold { holds: self.clone(), hold }
    }

    /// Sorted.
    pub fn all(&self) -> Vec<PartHold> {
        let mut all = Vec::from_iter(self.0.borrow().held().cloned());
        all.sort();
        all
    }

    pub fn are(&self, sorted: &[PartHold]) -> bool {
        let counts = self.0.borrow();
        counts.held().count() == sorted.len()
            && counts.held().all(|hold| sorted.binary_search(hold).is_ok())
    }
}

/// Keeps a gate shut until it is dropped, by itself or with its component, or its transition ends.
#[must_use = "the hold is released when this guard is dropped"]
pub struct Hold {
    holds: Holds,
    hold: PartHold,
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.holds.0.borrow_mut().release(&self.hold);
    }
}
