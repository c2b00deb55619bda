//! Waiting for a transition, and polling what has happened in it.

use std::ffi::c_char;

use loader::{Abort, Event, Loading, Outcome, Phase, Rejection, Wait};

use crate::{
    convert::{fill, timeout},
    handles::{guard, with},
    loading::{SplashGate, SplashLoading, number_of},
};

/// Where a transition stands.
#[derive(Default)]
#[repr(C)]
pub enum SplashPhase {
    /// There is no screen.
    #[default]
    NoScreen,
    /// The screen does not cover the game yet.
    Appearing,
    /// It covers the game.
    Shown,
    /// Loading is over.
    Leaving,
    /// The screen is gone.
    Hidden,
    /// The transition ended early. A wait says why.
    Aborted,
}

/// How a wait ended.
#[derive(Default)]
#[repr(C)]
pub enum SplashOutcome {
    /// There is no screen, or no longer one.
    #[default]
    NoScreen,
    /// What was waited for has happened.
    Reached,
    /// The time ran out first.
    TimedOut,
    /// The player closed the window.
    Closed,
    /// A client called the transition off.
    Cancelled,
    /// A client reported a failure.
    Failed,
    /// The driver went away without finishing.
    Lost,
    /// A new transition took its place.
    Superseded,
}

impl From<Outcome> for SplashOutcome {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::NoScreen => Self::NoScreen,
            Outcome::Reached => Self::Reached,
            Outcome::TimedOut => Self::TimedOut,
            Outcome::Closed | Outcome::Aborted(Abort::Closed) => Self::Closed,
            Outcome::Aborted(Abort::Cancelled) => Self::Cancelled,
            Outcome::Aborted(Abort::Failed) => Self::Failed,
            Outcome::Aborted(Abort::Lost) => Self::Lost,
            Outcome::Aborted(Abort::Superseded) => Self::Superseded,
        }
    }
}

/// What happened.
#[repr(C)]
pub enum SplashEventKind {
    /// The screen covers the game: the old scene can go.
    Shown,
    /// Loading is over and the screen is about to leave.
    LoadingCompleted,
    /// The screen is gone: play can start.
    Hidden,
    /// The transition ended early, by `outcome`.
    Aborted,
    /// To a launcher: another client now drives.
    Yielded,
    /// `owners` have held `gate` for ten seconds.
    Stuck,
    /// The hold of `owners` came after `gate` had opened.
    Late,
    /// `splash_begin` was refused, since another client is driving.
    Busy,
    /// A hold was refused, since this client has 128.
    TooManyHolds,
}

/// Something that happened in a transition. Its kind says which other fields count.
#[repr(C)]
pub struct SplashEvent {
    pub kind: SplashEventKind,
    pub outcome: SplashOutcome,
    pub gate: SplashGate,
    /// With commas between them, and cut to fit.
    pub owners: [c_char; 1024],
}

impl From<Event> for SplashEvent {
    fn from(event: Event) -> Self {
        use SplashEventKind as Kind;

        let plain = |kind| Self { kind, outcome: SplashOutcome::Reached, gate: 0, owners: [0; _] };
        let about = |kind, gate, owners: &str| {
            let mut event = Self { gate: number_of(gate), ..plain(kind) };
            fill(&mut event.owners, owners);
            event
        };
        match event {
            Event::Shown => plain(Kind::Shown),
            Event::LoadingCompleted => plain(Kind::LoadingCompleted),
            Event::Hidden => plain(Kind::Hidden),
            Event::Aborted(why) => {
                Self { outcome: Outcome::Aborted(why).into(), ..plain(Kind::Aborted) }
            }
            Event::Yielded => plain(Kind::Yielded),
            Event::Stuck { gate, owners } => about(Kind::Stuck, gate, &owners.join(", ")),
            Event::Late(hold) => about(Kind::Late, hold.gate, &hold.owner),
            Event::Rejected(Rejection::Busy) => plain(Kind::Busy),
            Event::Rejected(Rejection::TooManyHolds) => plain(Kind::TooManyHolds),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn splash_phase(loading: *mut SplashLoading) -> SplashPhase {
    match with(loading, Loading::phase) {
        None => SplashPhase::NoScreen,
        Some(Phase::Appearing) => SplashPhase::Appearing,
        Some(Phase::Shown) => SplashPhase::Shown,
        Some(Phase::Leaving) => SplashPhase::Leaving,
        Some(Phase::Hidden) => SplashPhase::Hidden,
        Some(Phase::Aborted(_)) => SplashPhase::Aborted,
    }
}

/// Takes the oldest event, and says whether there was one. The latest 256 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_next_event(
    loading: *mut SplashLoading,
    event: *mut SplashEvent,
) -> bool {
    let Some(next) = with(loading, Loading::next_event) else { return false };
    if !event.is_null() {
        // SAFETY: the caller has promised that it is null or valid.
        unsafe { event.write(next.into()) };
    }
    true
}

/// It keeps no handle while it blocks, so that another thread's freeing one can end the wait.
fn wait(loading: *mut SplashLoading, what: fn(&Loading) -> Wait, seconds: f64) -> SplashOutcome {
    let wait = with(loading, |loading| Some(what(loading)));
    guard(|| wait.map(|wait| wait.block(timeout(seconds)).into()).unwrap_or_default())
}

/// Waits until the screen covers the game, or never will. With 0 seconds this polls.
#[unsafe(no_mangle)]
pub extern "C" fn splash_wait_shown(loading: *mut SplashLoading, seconds: f64) -> SplashOutcome {
    wait(loading, Loading::shown, seconds)
}

/// Waits until the screen is gone. With 0 seconds this polls.
#[unsafe(no_mangle)]
pub extern "C" fn splash_wait_hidden(loading: *mut SplashLoading, seconds: f64) -> SplashOutcome {
    wait(loading, Loading::hidden, seconds)
}

/// Whether `splash_wait_shown` would return at once, so a loop that polls this always ends.
#[unsafe(no_mangle)]
pub extern "C" fn splash_is_shown(loading: *mut SplashLoading) -> bool {
    with(loading, |loading| Some(loading.is_shown())).unwrap_or(true)
}

/// Whether `splash_wait_hidden` would return at once.
#[unsafe(no_mangle)]
pub extern "C" fn splash_is_hidden(loading: *mut SplashLoading) -> bool {
    with(loading, |loading| Some(loading.is_hidden())).unwrap_or(true)
}
