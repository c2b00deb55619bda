//! Gates, holds, fades and progress: the rules from a screen's appearing until it is gone.
//!
//! Pure. `now` is an argument, counted from the first screen's appearing, and there is no clock,
//! socket or window here, so a live run, a replay and a test all drive the same object.

mod bar;
mod fade;
mod history;
mod holds;
mod learning;
mod replay;
mod state;
mod tasks;
mod text;
mod view;

use std::{collections::VecDeque, time::Duration};

pub use bar::{Bar, percent};
pub use fade::Fade;
pub use history::{LoadHistory, Run};
use holds::Holder;
pub use learning::Forecast;
use protocol::{
    Abort, Begin, ClientId, Event, Gate, Hold, HoldStatus, Message, Phase, Rejection, Reply,
    Timing, TransitionId, limits,
    log::{Direction, Frames, Input},
};
pub use replay::Replay;
use state::{Claim, Timer, Transition};
pub use tasks::Step;
pub use text::plain_text;
pub use view::{Cue, View};

/// Something for the caller to pass on.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// For one client or, with `None`, for all.
    Reply(Option<ClientId>, Reply),
    /// An input that the core gave itself for lack of frames, which a recording has to keep.
    Assumed(Input),
}

impl Output {
    /// This as a log's `event` line has it, if it is one.
    pub fn event(&self) -> Option<Event> {
        match self {
            Self::Reply(_, Reply::Event(_, event)) => Some(event.clone()),
            Self::Reply(_, Reply::Refused(why)) => Some(Event::Rejected(*why)),
            _ => None,
        }
    }
}

/// What an input has done to the current transition, beyond its events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing of note.
    None,
    /// A `begin` was accepted.
    Began {
        /// Whether the picture starts afresh, as it does not when a game takes over from its launcher.
        afresh: bool,
    },
    /// It ended the transition.
    Aborted(Abort),
}

/// One screen's transitions, one after another.
#[derive(Debug)]
pub struct Transitions {
    timing: Timing,
    /// With `None` frames are reported as they come, and a fade that gets none is given up on.
    frames: Option<Frames>,
    /// Whether the components' holds are given up on for lack of frames. In a log they are not:
    /// its `parts` lines say when they ended.
    watch_parts: bool,
    current: Transition,
    now: Duration,
    outputs: VecDeque<(Duration, Output)>,
}

impl Transitions {
    /// A screen that has just appeared, with no client yet.
    pub fn new(timing: Timing) -> Self {
        let mut current = Transition::new(TransitionId(1), 1, timing, Duration::ZERO);
        current.start_picture(Duration::ZERO);
        Self {
            timing,
            frames: None,
            watch_parts: true,
            current,
            now: Duration::ZERO,
            outputs: VecDeque::new(),
        }
    }

    /// What the picture should show.
    pub fn view(&self) -> View {
        self.current.view()
    }

    /// The current transition.
    pub fn id(&self) -> TransitionId {
        self.current.id
    }

    /// Whether it is the screen's first.
    pub fn is_first(&self) -> bool {
        self.current.id == TransitionId(1)
    }

    /// Where it stands.
    pub fn phase(&self) -> Phase {
        self.current.phase
    }

    /// As in [`View::revision`].
    pub fn revision(&self) -> u64 {
        self.current.revision
    }

    /// The name that the current transition's `begin` gave.
    pub fn name(&self) -> Option<&str> {
        self.current.name.as_deref()
    }

    /// The task that is running, with those that it is part of.
    pub fn task(&self) -> String {
        self.current.tasks.path()
    }

    /// The transition's name, its task and its latest status, as far as there are any.
    pub fn last_step(&self) -> String {
        let (view, task) = (self.view(), self.task());
        let status = if view.status == view.step.name { "" } else { view.status.trim() };
        let parts = [self.name().unwrap_or(""), &task, status];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }

    /// Gives the current transition what its earlier runs took.
    pub fn set_history(&mut self, history: LoadHistory) {
        self.current.learner.set_history(history);
    }

    /// That history with the current transition added, once it has ended well.
    pub fn updated_history(&self) -> Option<LoadHistory> {
        let took = self.current.took.filter(|_| self.current.phase == Phase::Hidden)?;
        Some(self.current.learner.updated_history(took))
    }

    /// The client that drives the current transition, or drove it last.
    pub fn driver(&self) -> Option<ClientId> {
        if let Claim::Driver(client) | Claim::Launcher(client) = self.current.claim {
            Some(client)
        } else {
            None
        }
    }

    /// Every hold on a gate that has yet to open.
    pub fn holds(&self) -> impl Iterator<Item = HoldStatus> {
        let shut = Gate::ALL.into_iter().filter(|gate| !self.current.has_opened(*gate));
        shut.flat_map(|gate| self.current.holds.on(gate, self.now))
    }

    /// What the fades and the minimum display take, once the clients have finished; before that, zero.
    pub fn time_to_play_out(&self) -> Duration {
        let Timing { fade_in, fade_out, min_display, .. } = self.current.timing;
        if self.current.is_ready() { fade_in.max(min_display) + fade_out } else { Duration::ZERO }
    }

    /// Whether the screen is up and waiting for someone to begin.
    pub fn is_unclaimed(&self) -> bool {
        self.current.phase.is_up() && self.current.claim == Claim::Open
    }

    /// Whether `client` going away would leave the transition unfinished for good.
    pub fn is_lost_without(&self, client: ClientId) -> bool {
        self.current.is_lost_without(client)
    }

    /// The next thing to pass on, and when it happened.
    pub fn poll_output(&mut self) -> Option<(Duration, Output)> {
        self.outputs.pop_front()
    }

    /// When [`Transitions::advance`] next has something to do.
    pub fn poll_timeout(&self) -> Option<Duration> {
        self.next_timer().map(|(at, _)| at)
    }

    /// Notes that a frame was presented at `at`.
    pub fn handle_frame(&mut self, at: Duration) {
        self.current.last_frame = self.current.last_frame.max(at);
    }

    /// Lets time pass. Each timer fires at its own time, however late this is called.
    pub fn advance(&mut self, now: Duration) {
        while let Some((at, timer)) = self.next_timer().filter(|(at, _)| *at <= now) {
            self.now = at;
            match timer {
                Timer::Delay => self.current.reveal(at),
                Timer::MinimumDisplay => self.current.holds.drop_all(Holder::MinimumDisplay),
                Timer::NoFrames(direction) => {
                    self.outputs.push_back((at, Output::Assumed(Input::Faded(direction))));
                    self.current.end_fade(direction);
                }
                Timer::NoFramesForParts(gate) => {
                    let mut rest = self.current.parts.clone();
                    rest.retain(|part| part.gate != gate);
                    self.outputs.push_back((at, Output::Assumed(Input::Parts(rest.clone()))));
                    self.current.set_parts(rest, at);
                }
                Timer::Stuck(gate) => {
                    let owners = self.current.warn_stuck(gate);
                    self.announce(None, Event::Stuck { gate, owners });
                }
            }
            self.read_gates();
        }
        self.now = self.now.max(now);
    }

    /// Applies one input, and reads the gates again.
    pub fn handle(&mut self, now: Duration, input: Input) -> Effect {
        self.advance(now);
        let mut effect = Effect::None;
        match input {
            Input::Message { client, transition, message } => {
                effect = self.message(client, transition, message)
            }
            Input::Disconnect(client) if self.current.is_lost_without(client) => {
                effect = self.abort(Abort::Lost)
            }
            Input::Disconnect(client) => self.current.forget(client),
            Input::Abort(why) => effect = self.abort(why),
            Input::Faded(direction) => self.current.end_fade(direction),
            Input::Parts(parts) => self.current.set_parts(parts, self.now),
            Input::Frames(frames) => {
                self.frames = Some(frames);
                if frames == Frames::None {
                    self.current.drop_part_holds(self.now);
                }
            }
        }
        self.read_gates();
        // The input may have made a timer due, such as a hold on a gate long waited for.
        self.advance(now);
        effect
    }

    fn next_timer(&self) -> Option<(Duration, Timer)> {
        let watched = |timer: &Timer| match timer {
            Timer::NoFrames(_) => self.frames.is_none(),
            Timer::NoFramesForParts(_) => self.watch_parts,
            Timer::Delay | Timer::MinimumDisplay | Timer::Stuck(_) => true,
        };
        let timers = self.current.timers().filter(|(_, timer)| watched(timer));
        timers.map(|(at, timer)| (at.max(self.now), timer)).min_by_key(|(at, _)| *at)
    }

    fn message(
        &mut self,
        client: ClientId,
        transition: Option<TransitionId>,
        message: Message,
    ) -> Effect {
        let meant = transition.unwrap_or(self.current.id);
        let running = meant == self.current.id && self.current.phase.is_up();
        // A launcher that has yielded no longer decides progress or the ending, but may not know yet.
        let yielded = self.current.yielded.contains(&client);
        match message {
            Message::Begin(begin) => return self.begin(client, begin),
            Message::Hold(hold) if running => self.hold(client, hold),
            Message::Hold(hold) => {
                let late = Event::Late(Hold::new(hold.gate, &hold.owner));
                self.reply(Some(client), Reply::Event(meant, late));
            }
            _ if !running => {}
            Message::Release(hold) => {
                self.current
                    .holds
                    .release(Holder::Client(client), Hold::new(hold.gate, &hold.owner));
            }
            Message::Status(text) => self.current.status = plain_text(&text, limits::TEXT).into(),
            Message::Dismiss => self.current.dismissed = true,
            Message::Reveal => self.current.reveal(self.now),
            Message::CloseOnEsc => self.current.close_on_esc = true,
            _ if yielded => {}
            Message::Progress(fraction) => self.current.report_progress(fraction, self.now),
            Message::Task(report) => self.current.report_task(client, report, self.now),
            Message::Complete => self.current.complete(self.now),
            Message::Cancel => return self.abort(Abort::Cancelled),
            Message::Fail(_) => return self.abort(Abort::Failed),
        }
        Effect::None
    }

    fn begin(&mut self, client: ClientId, begin: Begin) -> Effect {
        let revision = self.current.revision;
        let timing = begin.timing.map(Timing::clamped);
        match self.current.claim {
            _ if !self.current.phase.is_up() => self.appear(timing),
            Claim::Open => {
                self.current.timing = timing.unwrap_or(self.timing);
                if begin.theme.is_some() {
                    self.current.restyle(self.now);
                }
                match self.frames {
                    Some(Frames::None) => {}
                    _ if self.current.delayed => {}
                    _ if begin.theme.is_some() => self.current.take_part_holds(self.now),
                    _ => self.current.hold_minimum_display(self.now),
                }
            }
            Claim::Driver(driver) | Claim::Launcher(driver) if driver == client => {
                self.supersede(timing)
            }
            Claim::Launcher(_) if self.current.completed => self.supersede(timing),
            Claim::Launcher(launcher) => {
                self.current.take_over_from(launcher, client);
                self.announce(Some(launcher), Event::Yielded);
            }
            Claim::Driver(_) | Claim::Nobody => {
                self.reply(Some(client), Reply::Refused(Rejection::Busy));
                return Effect::None;
            }
        }
        self.current.claim =
            if begin.launcher { Claim::Launcher(client) } else { Claim::Driver(client) };
        self.current.name = begin.name.map(|name| plain_text(&name, limits::NAME));
        self.reply(Some(client), Reply::Attached(self.current.id, self.current.phase));
        for hold in begin.holds {
            self.hold(client, hold);
        }
        Effect::Began { afresh: self.current.revision != revision }
    }

    fn supersede(&mut self, timing: Option<Timing>) {
        let was_showing = self.current.view().cue != Cue::Gone;
        self.abort(Abort::Superseded);
        self.appear(timing);
        // A picture that is showing reverses its fade, and skips the delay.
        if was_showing {
            self.current.reveal(self.now);
        }
    }

    fn appear(&mut self, timing: Option<Timing>) {
        let id = TransitionId(self.current.id.0 + 1);
        self.current =
            Transition::new(id, self.current.revision + 1, timing.unwrap_or(self.timing), self.now);
        if self.frames != Some(Frames::None) {
            self.current.start_picture(self.now);
        }
    }

    fn hold(&mut self, client: ClientId, hold: Hold) {
        let hold = Hold::new(hold.gate, &hold.owner);
        if self.current.has_opened(hold.gate) {
            self.announce(Some(client), Event::Late(hold));
        } else if !self.current.holds.take(Holder::Client(client), hold, self.now) {
            self.announce(Some(client), Event::Rejected(Rejection::TooManyHolds));
        }
    }

    fn abort(&mut self, why: Abort) -> Effect {
        if !self.current.phase.is_up() {
            return Effect::None;
        }
        self.current.phase = Phase::Aborted(why);
        self.announce(None, Event::Aborted(why));
        Effect::Aborted(why)
    }

    fn read_gates(&mut self) {
        while let Some(gate) = self.current.open_next_gate(self.now) {
            self.announce(None, Phase::past(gate).1);
        }
    }

    fn announce(&mut self, to: Option<ClientId>, event: Event) {
        self.reply(to, Reply::Event(self.current.id, event));
    }

    fn reply(&mut self, to: Option<ClientId>, reply: Reply) {
        self.outputs.push_back((self.now, Output::Reply(to, reply)));
    }
}

/// The gate that a fade keeps shut.
fn gate_of(direction: Direction) -> Gate {
    match direction {
        Direction::In => Gate::Show,
        Direction::Out => Gate::Hide,
    }
}
