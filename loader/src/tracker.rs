//! What this process knows of one transition: its latest report, its phase, and who waits on it.

use std::{
    collections::{HashMap, VecDeque},
    mem,
    panic::{self, AssertUnwindSafe},
    pin::Pin,
    sync::{
        Arc, Condvar,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
    },
    task::{Context, Poll, Waker},
    time::Duration,
};

use platform::fork::ProcessMutex;
use protocol::{Abort, Event, Gate, Phase};

use crate::{clock::clock, task_table::TaskTable};

/// Events kept for a game that never asks for them.
const EVENTS: usize = 256;

/// How a wait ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// What was waited for has happened.
    Reached,
    /// There is no screen, or no longer one.
    NoScreen,
    /// The player closed the window.
    Closed,
    /// The transition ended early for another reason.
    Aborted(Abort),
    /// The time ran out first.
    TimedOut,
}

/// The latest progress and status.
#[derive(Clone, Default, PartialEq)]
pub struct Report {
    pub progress: Option<f32>,
    /// With the time at which it was set.
    pub status: Option<(Arc<str>, Duration)>,
}

/// On a cache line of its own, so that threads that report do not slow those that poll.
#[repr(align(128))]
struct Progress(AtomicU32);

impl Default for Progress {
    fn default() -> Self {
        Self(AtomicU32::new(f32::NAN.to_bits()))
    }
}

/// In a forked child none of its locks can be had, and it acts as if there were no screen.
#[derive(Default)]
pub struct Tracker {
    pub tasks: ProcessMutex<TaskTable>,
    progress: Progress,
    status: ProcessMutex<Option<(Arc<str>, Duration)>>,
    state: ProcessMutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The last gate that opened.
    opened: Option<Gate>,
    /// What a wait on any later gate gives, once none of them will open.
    stopped: Option<Outcome>,
    events: VecDeque<Event>,
    awaited: bool,
    has_failed: bool,
    wakers: HashMap<u64, Waker>,
    on_change: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl State {
    fn outcome(&self, gate: Gate) -> Option<Outcome> {
        if self.opened >= Some(gate) { Some(Outcome::Reached) } else { self.stopped }
    }

    fn is_over(&self) -> bool {
        self.outcome(Gate::Hide).is_some()
    }

    fn push(&mut self, event: Event) {
        if self.events.len() == EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }
}

impl Tracker {
    #[inline]
    pub fn set_progress(&self, fraction: f32) {
        if fraction.is_finite() {
            self.progress.0.store(fraction.to_bits(), Relaxed);
        }
    }

    pub fn set_status(&self, text: &str) {
        let text = (Arc::from(text), clock());
        let _freed_after_unlocking = self.status.lock().map(|mut status| status.replace(text));
    }

    pub fn report(&self) -> Report {
        let progress = f32::from_bits(self.progress.0.load(Relaxed));
        Report {
            progress: Some(progress).filter(|p| !p.is_nan()),
            status: self.status.lock().and_then(|status| status.clone()),
        }
    }

    pub fn phase(&self) -> Option<Phase> {
        let state = self.state.lock()?;
        match state.stopped {
            None => Some(state.opened.map_or(Phase::Appearing, |gate| Phase::past(gate).0)),
            Some(Outcome::Closed) => Some(Phase::Aborted(Abort::Closed)),
            Some(Outcome::Aborted(why)) => Some(Phase::Aborted(why)),
            Some(_) => None,
        }
    }

    /// Whether this is the first time that anyone has had to wait for `shown`.
    pub fn is_first_wait(&self) -> bool {
        let Some(mut state) = self.state.lock() else { return false };
        !mem::replace(&mut state.awaited, true) && state.outcome(Gate::Show).is_none()
    }

    /// Whether this is the first `fail`. A panic says it for every guard that it drops.
    pub fn is_first_failure(&self) -> bool {
        self.state.lock().is_some_and(|mut state| !mem::replace(&mut state.has_failed, true))
    }

    pub fn is_over(&self) -> bool {
        self.state.lock().is_none_or(|state| state.is_over())
    }

    pub fn next_event(&self) -> Option<Event> {
        self.state.lock()?.events.pop_front()
    }

    pub fn on_change(&self, wake: Arc<dyn Fn() + Send + Sync>) {
        let Some(mut state) = self.state.lock() else { return wake() };
        let replaced = state.on_change.replace(wake);
        drop(state);
        drop(replaced);
        self.notify();
    }

    /// Catches up with `phase`, with the event of each step on the way, once each.
    pub fn reach(&self, phase: Phase) {
        let Some(mut state) = self.state.lock() else { return };
        if state.is_over() {
            return;
        }
        if let Phase::Aborted(why) = phase {
            let outcome =
                if why == Abort::Closed { Outcome::Closed } else { Outcome::Aborted(why) };
            state.stopped = Some(outcome);
            return state.push(Event::Aborted(why));
        }
        for gate in Gate::ALL.into_iter().take_while(|gate| Some(*gate) != phase.next_gate()) {
            if state.opened < Some(gate) {
                state.opened = Some(gate);
                state.push(Phase::past(gate).1);
            }
        }
    }

    pub fn receive(&self, event: Event) {
        match event {
            Event::Shown => self.reach(Phase::Shown),
            Event::LoadingCompleted => self.reach(Phase::Leaving),
            Event::Hidden => self.reach(Phase::Hidden),
            Event::Aborted(why) => self.reach(Phase::Aborted(why)),
            other => self.state.lock().into_iter().for_each(|mut state| state.push(other.clone())),
        }
    }

    pub fn lose_screen(&self) {
        let Some(mut state) = self.state.lock() else { return };
        if !state.is_over() {
            state.stopped = Some(Outcome::NoScreen);
        }
    }

    /// Wakes whoever waits. This runs the game's code, so no lock may be held.
    pub fn notify(&self) {
        let Some(mut state) = self.state.lock() else { return };
        let wakers = mem::take(&mut state.wakers);
        // Once the transition is over the callback goes, since it may own a handle to this tracker.
        let on_change =
            if state.is_over() { state.on_change.take() } else { state.on_change.clone() };
        drop(state);
        self.changed.notify_all();
        // The game's panic has been reported by its hook; it must not take the link down too.
        let _ = panic::catch_unwind(AssertUnwindSafe(|| {
            wakers.into_values().for_each(Waker::wake);
            on_change.inspect(|wake| wake());
        }));
    }
}

/// A wait for a transition to pass a gate, as a future for any executor.
#[must_use = "a wait does nothing until it is awaited"]
pub struct Wait {
    tracker: Arc<Tracker>,
    gate: Gate,
    key: u64,
}

impl Wait {
    pub(crate) fn new(tracker: Arc<Tracker>, gate: Gate) -> Self {
        static KEYS: AtomicU64 = AtomicU64::new(0);
        Self { tracker, gate, key: KEYS.fetch_add(1, Relaxed) }
    }

    /// How the wait ended, or `None` while it goes on. Never blocks.
    pub fn outcome(&self) -> Option<Outcome> {
        self.tracker.state.lock().map_or(Some(Outcome::NoScreen), |state| state.outcome(self.gate))
    }

    /// Blocks until the wait has ended, for at most `timeout`.
    pub fn block(&self, timeout: Duration) -> Outcome {
        let Some(state) = self.tracker.state.lock() else { return Outcome::NoScreen };
        let pending = |state: &mut State| state.outcome(self.gate).is_none();
        let waited = self.tracker.changed.wait_timeout_while(state, timeout, pending);
        let (state, _) = waited.unwrap_or_else(|poisoned| poisoned.into_inner());
        state.outcome(self.gate).unwrap_or(Outcome::TimedOut)
    }
}

impl Future for Wait {
    type Output = Outcome;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Outcome> {
        let Some(mut state) = self.tracker.state.lock() else {
            return Poll::Ready(Outcome::NoScreen);
        };
        if let Some(outcome) = state.outcome(self.gate) {
            return Poll::Ready(outcome);
        }
        state.wakers.insert(self.key, context.waker().clone());
        Poll::Pending
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        let _freed_after_unlocking =
            self.tracker.state.lock().map(|mut state| state.wakers.remove(&self.key));
    }
}
