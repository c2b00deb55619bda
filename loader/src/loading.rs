//! The handle to one transition, and its holds.

use std::{fmt, sync::Arc, time::Duration};

use platform::fork::ProcessMutex;
use protocol::{Begin, Event, Gate, Message, Phase, limits};

use crate::{
    Gauge, Outcome, Wait,
    link::{Action, LinkHandle},
    panics,
    tracker::Tracker,
};

/// One transition. Cheap to clone, and usable from any thread.
///
/// If the driver's last clone is dropped before [`complete`](Loading::complete), the transition is
/// cancelled. If any clone is dropped by a panic, it fails.
#[derive(Clone)]
#[must_use = "dropping the driver's last handle cancels the transition"]
pub struct Loading {
    sender: Sender,
    last: Arc<LastClone>,
}

/// The way from a handle or guard to its transition.
#[derive(Clone)]
struct Sender {
    link: Arc<LinkHandle>,
    tracker: Arc<Tracker>,
}

impl Sender {
    fn say(&self, message: Message) {
        self.link.send(&self.tracker, Action::Say(message));
    }

    /// Whoever waits to be covered must not wait out the delay before showing.
    fn reveal(&self) {
        if self.tracker.is_first_wait() {
            self.say(Message::Reveal);
        }
    }

    fn fail_if_panicking(&self) {
        if let Some(why) = panics::current() {
            self.link.fail(&self.tracker, why);
        }
    }
}

/// What goes when the last clone of a [`Loading`] does.
struct LastClone {
    sender: Sender,
    first_holds: ProcessMutex<Vec<Hold>>,
}

impl Drop for LastClone {
    fn drop(&mut self) {
        self.sender.link.send(&self.sender.tracker, Action::Leave);
    }
}

impl Loading {
    pub(crate) fn new(link: Arc<LinkHandle>, begin: Option<Begin>) -> Self {
        let sender = Sender { link, tracker: Arc::default() };
        let holds = begin.iter().flat_map(|begin| &begin.holds);
        let first_holds =
            holds.map(|hold| Hold { sender: sender.clone(), hold: hold.clone() }).collect();
        sender.link.send(&sender.tracker, begin.map_or(Action::Join, Action::Begin));
        let last =
            LastClone { sender: sender.clone(), first_holds: ProcessMutex::new(first_holds) };
        Self { sender, last: Arc::new(last) }
    }

    pub(crate) fn tracker(&self) -> &Arc<Tracker> {
        &self.sender.tracker
    }

    /// Reports how much is loaded, from 0 to 1. One atomic store, so call it at any rate.
    #[inline]
    pub fn progress(&self, fraction: f32) {
        self.sender.tracker.set_progress(fraction);
    }

    /// A way to report progress that does not count as a handle.
    pub fn gauge(&self) -> Gauge {
        Gauge(self.sender.tracker.clone())
    }

    /// Reports what is being loaded. The latest text wins, cut to 4 KiB.
    pub fn status(&self, text: impl AsRef<str>) {
        self.sender.tracker.set_status(limits::cut(text.as_ref(), limits::TEXT));
    }

    /// Keeps `gate` shut until the guard is dropped. Guards with the same gate and name are
    /// counted. `owner` is what a `stuck` warning will name, cut to 256 bytes.
    pub fn hold(&self, gate: Gate, owner: impl AsRef<str>) -> Hold {
        let hold = protocol::Hold::new(gate, owner.as_ref());
        self.sender.say(Message::Hold(hold.clone()));
        Hold { sender: self.sender.clone(), hold }
    }

    /// Ends a hold that [`Begin::hold`](crate::Begin::hold) took.
    pub fn release(&self, gate: Gate, owner: impl AsRef<str>) {
        let hold = protocol::Hold::new(gate, owner.as_ref());
        if let Some(mut guards) = self.last.first_holds.lock() {
            guards.retain(|guard| guard.hold != hold);
        }
    }

    /// Loading has ended. The screen leaves once nothing holds [`Gate::Completion`].
    pub fn complete(&self) {
        self.sender.say(Message::Complete);
    }

    /// Calls the transition off, whatever is held.
    pub fn cancel(&self) {
        self.sender.say(Message::Cancel);
    }

    /// Ends the transition as failed, whatever is held. `reason` is cut to 4 KiB.
    ///
    /// The game may exit right after, so this blocks until the reason is where the screen will read
    /// it: for at most a second, and never for a frame.
    pub fn fail(&self, reason: impl fmt::Display) {
        self.sender
            .link
            .fail(self.tracker(), limits::cut(&reason.to_string(), limits::TEXT).to_owned());
    }

    /// Answers the theme's "press any key", now or once it is asked. The screen sees keys, clicks
    /// and touches by itself, but not gamepads.
    pub fn dismiss(&self) {
        self.sender.say(Message::Dismiss);
    }

    /// Makes Esc close the screen in this transition, as closing its window does. It does not by
    /// default, since players press it to skip.
    pub fn close_on_esc(&self) {
        self.sender.say(Message::CloseOnEsc);
    }

    /// Where the transition stands, or `None` if there is no screen.
    pub fn phase(&self) -> Option<Phase> {
        self.sender.tracker.phase()
    }

    /// The oldest event that has not been taken yet. The latest 256 are kept.
    pub fn next_event(&self) -> Option<Event> {
        self.sender.tracker.next_event()
    }

    /// Calls `wake` now, and whenever there is a new event or phase, to rouse an event loop. Later
    /// calls come from a thread of this crate, so `wake` must not block. It replaces any earlier one.
    pub fn on_change(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.sender.tracker.on_change(Arc::new(wake));
    }

    /// The wait for the screen to cover the game, as a future for any executor.
    pub fn shown(&self) -> Wait {
        self.sender.reveal();
        Wait::new(self.sender.tracker.clone(), Gate::Show)
    }

    /// The wait for the screen to be gone, as a future for any executor.
    pub fn hidden(&self) -> Wait {
        Wait::new(self.sender.tracker.clone(), Gate::Hide)
    }

    /// Blocks until the screen covers the game, or never will.
    pub fn wait_shown(&self) -> Outcome {
        self.wait_shown_timeout(Duration::MAX)
    }

    /// Blocks until the screen is gone.
    pub fn wait_hidden(&self) -> Outcome {
        self.wait_hidden_timeout(Duration::MAX)
    }

    /// [`Loading::wait_shown`], for at most `timeout`.
    pub fn wait_shown_timeout(&self, timeout: Duration) -> Outcome {
        self.shown().block(timeout)
    }

    /// [`Loading::wait_hidden`], for at most `timeout`.
    pub fn wait_hidden_timeout(&self, timeout: Duration) -> Outcome {
        self.hidden().block(timeout)
    }

    /// Whether [`Loading::wait_shown`] would return at once. That includes no screen and an abort,
    /// so a loop that polls this always ends.
    pub fn is_shown(&self) -> bool {
        self.shown().outcome().is_some()
    }

    /// Whether [`Loading::wait_hidden`] would return at once. While loading, `true` means that
    /// there is no screen or the transition was aborted; [`Loading::phase`] says which.
    pub fn is_hidden(&self) -> bool {
        self.hidden().outcome().is_some()
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        self.sender.fail_if_panicking();
    }
}

impl fmt::Debug for Loading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loading").field("phase", &self.phase()).finish_non_exhaustive()
    }
}

/// Keeps a gate shut until it is dropped. Dropped by a panic, it fails the transition.
#[must_use = "the hold is released when this guard is dropped"]
pub struct Hold {
    sender: Sender,
    hold: protocol::Hold,
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.sender.fail_if_panicking();
        self.sender.say(Message::Release(self.hold.clone()));
    }
}

impl fmt::Debug for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hold.fmt(f)
    }
}
