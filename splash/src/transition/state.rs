//! The state of one transition, which the next one starts afresh.

use std::{sync::Arc, time::Duration};

use protocol::{
    Abort, ClientId, Gate, Hold, Phase, TaskReport, Timing, TransitionId,
    log::{Direction, PartHold},
};

use super::{
    Cue, View,
    bar::Reported,
    gate_of,
    holds::{Holder, Holds},
    learning::Learner,
    tasks::Tasks,
};

const FADER: &str = "fader";
/// How long a wait lasts before its holders are named.
const STUCK_AFTER: Duration = Duration::from_secs(10);
/// How long a fade goes without a frame before it counts as finished.
const NO_FRAMES: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// Neither `begin` nor `complete` has come.
    Open,
    /// `complete` came without a `begin`.
    Nobody,
    Driver(ClientId),
    Launcher(ClientId),
}

#[derive(Clone, Copy, Debug)]
pub enum Timer {
    Delay,
    MinimumDisplay,
    NoFrames(Direction),
    /// Components hold this gate, and cannot let go because they are not being drawn.
    NoFramesForParts(Gate),
    Stuck(Gate),
}

/// The time during which the next gate is the only thing missing.
#[derive(Clone, Copy, Debug)]
struct Wait {
    since: Duration,
    warned: bool,
}

#[derive(Debug)]
pub struct Transition {
    pub id: TransitionId,
    pub revision: u64,
    pub phase: Phase,
    pub timing: Timing,
    pub claim: Claim,
    pub completed: bool,
    pub dismissed: bool,
    pub close_on_esc: bool,
    /// The picture is waiting out the delay before showing, so its parts have no holds yet.
    pub delayed: bool,
    pub name: Option<String>,
    /// Launchers that another client took over from.
    pub yielded: Vec<ClientId>,
    pub holds: Holds,
    pub progress: Reported,
    pub tasks: Tasks,
    pub learner: Learner,
    /// Seconds from its start until `complete`.
    pub took: Option<f64>,
    /// Unlike `appeared`, a delay does not move this.
    began: Duration,
    pub status: Arc<str>,
    pub last_frame: Duration,
    pub parts: Vec<PartHold>,
    appeared: Duration,
    wait: Option<Wait>,
}

impl Transition {
    pub fn new(id: TransitionId, revision: u64, timing: Timing, now: Duration) -> Self {
        Self {
            id,
            revision,
            dismissed: false,
            close_on_esc: false,
            delayed: false,
            name: None,
            parts: Vec::new(),
            phase: Phase::Appearing,
            timing,
            claim: Claim::Open,
            completed: false,
            yielded: Vec::new(),
            holds: Holds::default(),
            progress: Reported::default(),
            tasks: Tasks::default(),
            learner: Learner::default(),
            took: None,
            began: now,
            status: Arc::default(),
            last_frame: now,
            appeared: now,
            wait: None,
        }
    }

    /// Brings the picture up, at once or after its delay.
    pub fn start_picture(&mut self, now: Duration) {
        self.delayed = true;
        if self.timing.delay.is_zero() {
            self.reveal(now);
        }
    }

    /// Ends the delay, unless it is too late for a picture to be of use.
    pub fn reveal(&mut self, now: Duration) {
        if self.delayed && matches!(self.phase, Phase::Appearing | Phase::Shown) {
            (self.delayed, self.appeared, self.last_frame) = (false, now, now);
            self.take_part_holds(now);
        }
    }

    pub fn take_part_holds(&mut self, now: Duration) {
        for gate in [Gate::Show, Gate::Hide] {
            self.holds.take(Holder::Fader, Hold::new(gate, FADER), now);
        }
        self.hold_minimum_display(now);
    }

    /// Its timer lets go at once if the time has already passed.
    pub fn hold_minimum_display(&mut self, now: Duration) {
        let hold = Hold::new(Gate::Completion, "minimum display");
        self.holds.take(Holder::MinimumDisplay, hold, now);
    }

    /// For a screen that has no picture.
    pub fn drop_part_holds(&mut self, now: Duration) {
        self.delayed = false;
        self.holds.drop_all(Holder::Fader);
        self.holds.drop_all(Holder::MinimumDisplay);
        self.set_parts(Vec::new(), now);
    }

    /// Makes `parts` all that the theme's components hold.
    pub fn set_parts(&mut self, mut parts: Vec<PartHold>, now: Duration) {
        let holder = |part: &PartHold| if part.custom { Holder::Custom } else { Holder::BuiltIn };
        parts.sort();
        for gone in self.parts.iter().filter(|part| parts.binary_search(part).is_err()) {
            self.holds.release(holder(gone), Hold::new(gone.gate, &gone.owner));
        }
        for part in &parts {
            self.holds.take(holder(part), Hold::new(part.gate, &part.owner), now);
        }
        self.parts = parts;
    }

    /// Starts the picture afresh in another theme. The fader has to hold show again until that has
    /// been drawn, by when the new components have taken their own holds.
    pub fn restyle(&mut self, now: Duration) {
        self.revision += 1;
        self.last_frame = self.last_frame.max(now);
        self.set_parts(Vec::new(), now);
    }

    pub fn end_fade(&mut self, direction: Direction) {
        if self.fade() == Some(direction) {
            self.holds.release(Holder::Fader, Hold::new(gate_of(direction), FADER));
        }
    }

    /// The fade that a gate is waiting on.
    fn fade(&self) -> Option<Direction> {
        let direction = match self.phase {
            // Show may have opened during the delay, and the picture still has to fade in.
            Phase::Appearing | Phase::Shown => Direction::In,
            Phase::Leaving => Direction::Out,
            _ => return None,
        };
        self.holds.is_held_by(gate_of(direction), Holder::Fader).then_some(direction)
    }

    fn age(&self, now: Duration) -> f64 {
        now.saturating_sub(self.began).as_secs_f64()
    }

    pub fn report_progress(&mut self, fraction: f32, now: Duration) {
        self.progress.report(fraction);
        if fraction.is_finite() {
            self.learner.pass_progress(fraction, self.age(now));
        }
    }

    pub fn report_task(&mut self, client: ClientId, report: TaskReport, now: Duration) {
        for milestone in self.tasks.report(client, report) {
            self.learner.pass(milestone, self.age(now));
        }
        self.tasks.filled().inspect(|filled| self.progress.report(*filled));
    }

    pub fn forget(&mut self, client: ClientId) {
        self.holds.drop_all(Holder::Client(client));
        self.tasks.finish_all(client);
        self.tasks.filled().inspect(|filled| self.progress.report(*filled));
    }

    pub fn complete(&mut self, now: Duration) {
        self.took = self.took.or(Some(self.age(now)));
        self.completed = true;
        if self.claim == Claim::Open {
            self.claim = Claim::Nobody;
        }
    }

    pub fn take_over_from(&mut self, launcher: ClientId, driver: ClientId) {
        self.yielded.retain(|client| *client != driver);
        self.yielded.push(launcher);
        self.progress.hand_over();
    }

    /// Whether `client` going away leaves the transition unfinished for good.
    pub fn is_lost_without(&self, client: ClientId) -> bool {
        matches!(self.claim, Claim::Driver(driver) | Claim::Launcher(driver) if driver == client)
            && (!self.completed || self.holds.is_held_by(Gate::Completion, Holder::Client(client)))
    }

    pub fn is_ready(&self) -> bool {
        self.completed && !self.holds.is_held_by_client(Gate::Completion)
    }

    pub fn has_opened(&self, gate: Gate) -> bool {
        self.phase.next_gate().is_none_or(|next| gate < next)
    }

    /// Opens the next gate if nothing is missing, or starts its wait if only holds are.
    pub fn open_next_gate(&mut self, now: Duration) -> Option<Gate> {
        let gate = self.phase.next_gate().filter(|gate| match gate {
            Gate::Show if self.delayed => self.completed,
            Gate::Show => self.claim != Claim::Open,
            Gate::Completion => self.completed,
            Gate::Hide => true,
        })?;
        if self.holds.is_held(gate) {
            self.wait.get_or_insert(Wait { since: now, warned: false });
            return None;
        }
        self.phase = Phase::past(gate).0;
        self.wait = None;
        // The fade-out has its full second from here, however old the last frame is.
        self.last_frame = self.last_frame.max(now);
        Some(gate)
    }

    pub fn warn_stuck(&mut self, gate: Gate) -> Vec<String> {
        if let Some(wait) = &mut self.wait {
            wait.warned = true;
        }
        self.holds.named_owners(gate)
    }

    pub fn timers(&self) -> impl Iterator<Item = (Duration, Timer)> {
        let gate = self.phase.next_gate();
        let delay = gate
            .filter(|gate| self.delayed && *gate != Gate::Hide)
            .map(|_| (self.appeared + self.timing.delay, Timer::Delay));
        let minimum = gate
            .filter(|_| self.holds.is_held_by(Gate::Completion, Holder::MinimumDisplay))
            .map(|_| (self.appeared + self.timing.min_display, Timer::MinimumDisplay));
        let frames = self.fade().map(|fade| (self.last_frame + NO_FRAMES, Timer::NoFrames(fade)));
        let parts = gate
            .zip(self.wait)
            .filter(|(gate, _)| self.parts.iter().any(|part| part.gate == *gate));
        let parts = parts.map(|(gate, wait)| {
            (self.last_frame.max(wait.since) + NO_FRAMES, Timer::NoFramesForParts(gate))
        });
        let stuck = gate
            .zip(self.wait)
            .filter(|(gate, wait)| !wait.warned && self.holds.has_named_owner(*gate))
            .map(|(gate, wait)| (wait.since + STUCK_AFTER, Timer::Stuck(gate)));
        [delay, minimum, frames, parts, stuck].into_iter().flatten()
    }

    pub fn view(&self) -> View {
        let cue = match (self.fade(), self.phase) {
            _ if self.delayed => Cue::Gone,
            (Some(Direction::In), _) => Cue::FadeIn,
            (None, Phase::Appearing | Phase::Shown) => Cue::Cover,
            (None, Phase::Leaving | Phase::Hidden | Phase::Aborted(Abort::Closed)) => Cue::Gone,
            (Some(Direction::Out), _) | (None, Phase::Aborted(_)) => Cue::FadeOut,
        };
        let step = self.tasks.step();
        View {
            forecast: self.learner.forecast(self.began.as_secs_f64()).filter(|_| !self.completed),
            bytes: self.tasks.bytes,
            transition: self.id,
            revision: self.revision,
            phase: self.phase,
            ready: self.is_ready(),
            dismissed: self.dismissed,
            close_on_esc: self.close_on_esc,
            cue,
            timing: self.timing,
            progress: if self.completed { Some(1.0) } else { self.progress.value() },
            status: if self.status.is_empty() { step.name.clone() } else { self.status.clone() },
            step,
        }
    }
}
