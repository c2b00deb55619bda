//! The state that the game's threads share with the three that talk to the screen.
//!
//! The game only queues. The supervisor starts, pings and ends screens; the writer and the reader
//! do the blocking I/O. No lock is held across I/O or across a call into the game.

mod conversation;
mod exit;
mod outbox;
mod session;
mod supervisor;

use std::{
    ops::Deref,
    path::PathBuf,
    sync::{Arc, Condvar, Mutex, MutexGuard},
    thread,
    time::Duration,
};

use conversation::Conversation;
pub use exit::shut_down;
pub use outbox::Action;
use outbox::Outbox;
use protocol::{Abort, Event, GameWindow, Message, Phase, Placement};

use crate::{Error, lock, platform, spawn::Spawner, tracker::Tracker};

/// Where a screen can be had.
pub struct Plan {
    /// The socket of a screen that someone else started.
    pub running: Option<PathBuf>,
    /// How long that screen may take to listen.
    pub patience: Duration,
    pub game: bool,
    pub spawner: Option<Spawner>,
}

/// The game's own window.
#[derive(Clone, Copy, Default)]
pub struct OwnWindow {
    pub id: Option<GameWindow>,
    pub exclusive: bool,
}

#[derive(Default)]
pub struct Link {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    outbox: Outbox,
    /// Present while connected.
    conversation: Option<Conversation>,
    /// Where the screen is, or is about to be. Set whenever the outbox has a `begin`.
    socket: Option<PathBuf>,
    error: Option<Error>,
    /// The number of the last flush that was asked for, and of the last that the screen answered.
    flush_wanted: u64,
    flush_done: u64,
    window: OwnWindow,
    /// What the screen last said of its window, once it has said anything.
    placement: Option<Option<Placement>>,
    /// The player closed the first screen before there was a handle to tell.
    closed_unheard: bool,
    /// The game is done with the screen.
    closing: bool,
    /// There will never be a screen again.
    finished: bool,
}

/// The game's hold on a link, shared by all its handles. The link closes when it goes.
pub struct LinkHandle(Arc<Link>);

impl Deref for LinkHandle {
    type Target = Link;

    fn deref(&self) -> &Link {
        &self.0
    }
}

impl Drop for LinkHandle {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Link {
    pub fn open(plan: Result<Plan, Error>) -> LinkHandle {
        let link = Arc::new(Self::default());
        let started = plan.and_then(|plan| {
            link.lock().socket = Some(plan.running.clone().unwrap_or_else(platform::fresh_socket));
            exit::close_at_exit(&link);
            let link = link.clone();
            let supervise = move || supervisor::run(&link, &plan);
            named("splash").spawn(supervise).map_err(|error| Error::Start(error.to_string()))
        });
        if let Err(error) = started {
            *link.lock() = State { error: Some(error), finished: true, ..State::default() };
        }
        LinkHandle(link)
    }

    pub fn send(&self, tracker: &Arc<Tracker>, action: Action) {
        if tracker.is_over() {
            if let (Action::Say(Message::Hold(hold)), Some(_)) = (action, tracker.phase()) {
                tracker.receive(Event::Late(hold));
                tracker.notify();
            }
            return;
        }
        let mut state = self.lock();
        let begins = matches!(action, Action::Begin(_));
        let closed = begins && std::mem::take(&mut state.closed_unheard);
        let hopeless = state.finished
            || (state.closing && matches!(action, Action::Begin(_) | Action::Join))
            || (begins && state.window.exclusive)
            || (state.socket.is_none() && action == Action::Join);
        if closed || hopeless {
            drop(state);
            if closed {
                tracker.reach(Phase::Aborted(Abort::Closed))
            } else {
                tracker.lose_screen()
            }
            return tracker.notify();
        }
        if begins {
            // Known at once, for a helper that is started before the screen is.
            state.socket.get_or_insert_with(platform::fresh_socket);
        }
        if state.outbox.push(tracker, action) {
            self.changed.notify_all();
        }
    }

    pub fn flush(&self, timeout: Duration) -> bool {
        let mut state = self.lock();
        state.flush_wanted += 1;
        let wanted = state.flush_wanted;
        self.changed.notify_all();
        let pending = |state: &mut State| state.flush_done < wanted && state.expects_screen();
        self.wait_while(state, timeout, pending).flush_done >= wanted
    }

    /// The screen's placement, once it is one that `is_wanted`.
    pub fn placement(
        &self,
        timeout: Duration,
        is_wanted: impl Fn(&Placement) -> bool,
    ) -> Option<Placement> {
        let pending = |state: &mut State| match &state.placement {
            None => state.expects_screen(),
            Some(placement) => placement.as_ref().is_some_and(|placement| !is_wanted(placement)),
        };
        self.wait_while(self.lock(), timeout, pending).placement.clone().flatten().filter(is_wanted)
    }

    /// Whether the screen can cover another window; `None` while the next screen has yet to say.
    pub fn can_cover(&self) -> Option<bool> {
        let state = self.lock();
        let said = state
            .placement
            .as_ref()
            .map(|said| said.as_ref().is_some_and(|placement| placement.can_cover));
        if state.finished { Some(false) } else { said }
    }

    pub fn window(&self) -> OwnWindow {
        self.lock().window
    }

    pub fn change_window(&self, change: impl FnOnce(&mut OwnWindow)) {
        change(&mut self.lock().window);
        self.changed.notify_all();
    }

    pub fn socket(&self) -> Option<PathBuf> {
        self.lock().socket.clone()
    }

    pub fn error(&self) -> Option<Error> {
        self.lock().error.clone()
    }

    fn close(&self) {
        self.lock().closing = true;
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn wait_while<'a>(
        &self,
        state: MutexGuard<'a, State>,
        timeout: Duration,
        condition: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'a, State> {
        let waited = self.changed.wait_timeout_while(state, timeout, condition);
        waited.unwrap_or_else(|poisoned| poisoned.into_inner()).0
    }
}

impl State {
    fn expects_screen(&self) -> bool {
        !self.finished && self.socket.is_some()
    }
}

fn named(name: &str) -> thread::Builder {
    thread::Builder::new().name(name.into())
}
