//! What a picture needs to know of a transition.

use std::{sync::Arc, time::Duration};

use protocol::{Phase, Timing, TransitionId};

use super::{Forecast, Step};

/// What the picture as a whole should be doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Becoming opaque.
    FadeIn,
    /// Fully opaque.
    Cover,
    /// Leaving.
    FadeOut,
    /// Not there at all.
    Gone,
}

/// A snapshot of the current transition. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// Which transition it is.
    pub transition: TransitionId,
    /// Changes when the components have to start afresh: with the transition, or with its theme.
    pub revision: u64,
    /// Where the transition stands.
    pub phase: Phase,
    /// What the picture should be doing.
    pub cue: Cue,
    /// Whether the clients have finished: `complete` has come, and none of them holds completion.
    pub ready: bool,
    /// Whether a client has answered "press any key".
    pub dismissed: bool,
    /// Whether a client has asked for Esc to close the screen.
    pub close_on_esc: bool,
    /// The lengths of its fades.
    pub timing: Timing,
    /// The latest report, or 1 after `complete`; `None` before either.
    pub progress: Option<f32>,
    /// From earlier runs, until `complete`.
    pub forecast: Option<Forecast>,
    /// The latest status text or, without one, the current task's name.
    pub status: Arc<str>,
    /// The current task.
    pub step: Step,
    /// All the bytes that tasks have counted.
    pub bytes: u64,
}

impl View {
    /// What the bar should show at `now`: what was reported or, for a load that never calls
    /// `progress`, the share of the time if that has been learned.
    pub fn progress_at(&self, now: Duration) -> Option<f32> {
        self.forecast.and_then(|forecast| forecast.progress(now.as_secs_f64())).or(self.progress)
    }
}
