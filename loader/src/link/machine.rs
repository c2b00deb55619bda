//! The link's state machine. Calls and replies go in with their time, and bytes and deadlines come
//! out. It does no I/O; a new screen's socket is named by a function that it is given.

use std::{mem, path::PathBuf, sync::Arc, time::Duration};

use protocol::{
    Abort, Event, GameWindow, Message, Phase, Placement, Reply, Request, Status, limits,
};

use super::{
    conversation::{Conversation, Transmit},
    outbox::{Action, Entry, Outbox, Receipt},
};
use crate::{Error, tracker::Tracker};

#[cfg(test)]
mod tests;

/// The game's own window.
#[derive(Clone, Copy, Default)]
pub struct OwnWindow {
    pub id: Option<GameWindow>,
    pub exclusive: bool,
}

#[derive(Clone)]
pub struct Target {
    pub socket: PathBuf,
    /// Whether this process starts that screen.
    is_own: bool,
}

enum State {
    /// There is no screen. The next `begin` starts one.
    Idle,
    Connecting(Target),
    Connected(Target, Box<Conversation>),
    /// There will never be a screen again.
    Finished,
}

impl State {
    fn conversation(&self) -> Option<&Conversation> {
        if let Self::Connected(_, conversation) = self { Some(conversation) } else { None }
    }
}

/// What the game's next `begin` meets.
#[derive(Clone, Copy, PartialEq)]
enum HandleState {
    Open,
    /// The player closed the first screen before there was a handle to tell.
    ClosedByPlayer,
    /// The game is done with the screen.
    Closing,
}

/// What the supervisor does when it has no screen.
#[derive(Debug, PartialEq)]
pub enum Next {
    Start(PathBuf),
    Finish,
}

enum StatusPage {
    Unwanted,
    /// With the number of holds to skip.
    Wanted(u32),
    Received(Box<Status>),
}

pub struct Machine {
    state: State,
    handles: HandleState,
    outbox: Outbox,
    /// Names the socket of a screen that this process starts, if it can start any.
    name_socket: Option<fn() -> PathBuf>,
    game: bool,
    /// The number of the last flush that was asked for, and of the last that a screen answered.
    flush_wanted: u64,
    flush_done: u64,
    status: StatusPage,
    changed: Vec<Arc<Tracker>>,
    pub window: OwnWindow,
    pub error: Option<Error>,
}

impl Machine {
    pub fn new(running: Option<PathBuf>, name_socket: Option<fn() -> PathBuf>, game: bool) -> Self {
        let mut machine =
            Self { name_socket, game, error: None, ..Self::finished(Error::Disabled) };
        machine.state = match running {
            Some(socket) => State::Connecting(Target { socket, is_own: false }),
            None => machine.own_screen(),
        };
        machine
    }

    pub fn finished(error: Error) -> Self {
        Self {
            state: State::Finished,
            handles: HandleState::Open,
            outbox: Outbox::default(),
            name_socket: None,
            game: false,
            flush_wanted: 0,
            flush_done: 0,
            status: StatusPage::Unwanted,
            changed: Vec::new(),
            window: OwnWindow::default(),
            error: Some(error),
        }
    }

    /// The socket is named at once, for a helper that is started before the screen is.
    fn own_screen(&self) -> State {
        self.name_socket.map_or(State::Finished, |name| {
            State::Connecting(Target { socket: name(), is_own: true })
        })
    }

    /// Where the screen is, or is about to be.
    pub fn target(&self) -> Option<&Target> {
        match &self.state {
            State::Connecting(target) | State::Connected(target, _) => Some(target),
            State::Idle | State::Finished => None,
        }
    }

    pub fn expects_screen(&self) -> bool {
        self.target().is_some()
    }

    pub fn has_said_goodbye(&self) -> bool {
        self.state.conversation().is_some_and(|conversation| conversation.said_goodbye)
    }

    /// `None` while the next screen has yet to say; then its window's place, if it has a window.
    pub fn placement(&self) -> Option<Option<&Placement>> {
        match &self.state {
            State::Finished => Some(None),
            state => state.conversation()?.placement.as_ref().map(Option::as_ref),
        }
    }

    /// The trackers to notify. They may own the game's callbacks, so that is done outside the lock.
    pub fn take_changed(&mut self) -> Vec<Arc<Tracker>> {
        mem::take(&mut self.changed)
    }

    /// Queues what the game says, and says whether a sleeping thread needs to know.
    pub fn send(
        &mut self,
        tracker: &Arc<Tracker>,
        action: Action,
        receipt: Option<Receipt>,
        now: Duration,
    ) -> bool {
        let begins = matches!(action, Action::Begin(_));
        match (&self.state, self.handles, action) {
            (_, _, Action::Say(Message::Hold(hold)))
                if tracker.phase().is_some_and(|phase| !phase.is_up()) =>
            {
                tracker.receive(Event::Late(hold));
            }
            _ if tracker.is_over() => return false,
            (_, HandleState::ClosedByPlayer, Action::Begin(_)) => {
                self.handles = HandleState::Open;
                tracker.reach(Phase::Aborted(Abort::Closed));
            }
            (State::Finished, ..)
            | (State::Idle, _, Action::Join)
            | (_, HandleState::Closing, Action::Begin(_) | Action::Join) => tracker.lose_screen(),
            _ if begins && self.window.exclusive => {
                self.error = Some(Error::ExclusiveFullscreen);
                tracker.lose_screen();
            }
            (state, _, action) => {
                if begins && matches!(state, State::Idle) {
                    self.state = self.own_screen();
                }
                let report = tracker.report();
                let entry = Entry { tracker: tracker.clone(), report, action, said: now, receipt };
                match self.outbox.push(entry) {
                    Ok(wake) => return wake,
                    Err(_) => tracker.lose_screen(),
                }
            }
        }
        self.changed.push(tracker.clone());
        self.outbox.has_overflowed()
    }

    pub fn close(&mut self) {
        self.handles = HandleState::Closing;
    }

    pub fn request_flush(&mut self) -> u64 {
        self.flush_wanted += 1;
        self.flush_wanted
    }

    /// Whether the screen has acted on all that came before this flush, once that is known.
    pub fn poll_flush(&self, number: u64) -> Option<bool> {
        let is_done = self.flush_done >= number;
        (is_done || !self.expects_screen()).then_some(is_done)
    }

    pub fn request_status(&mut self, skip: u32) {
        self.status = StatusPage::Wanted(skip);
    }

    /// The page that was asked for or, once no screen is left to answer, none.
    pub fn poll_status(&mut self) -> Option<Option<Status>> {
        match &self.status {
            StatusPage::Received(page) => Some(Some(Status::clone(page))),
            _ => (!self.expects_screen()).then_some(None),
        }
    }

    /// `None` while no screen is wanted.
    pub fn next_screen(&self) -> Option<Next> {
        match (self.target(), self.handles) {
            // A game that is leaving has no use for a new window, unless it has a failure to show.
            (_, HandleState::Closing) if !self.outbox.has_failure() => Some(Next::Finish),
            (target, _) => Some(Next::Start(target?.socket.clone())),
        }
    }

    pub fn finish(&mut self) {
        self.name_socket = None;
        let why = self.error.take().unwrap_or_else(|| Error::Gone("the game closed it".into()));
        self.handle_disconnect(why);
    }

    /// What a screen that does not listen yet has to know, in case the game exits before it does.
    pub fn last_request(&mut self) -> Option<(Request, Option<Receipt>)> {
        let Some(failure) = self.outbox.overtake_with_failure(None) else {
            return (self.handles == HandleState::Closing).then_some((Request::Goodbye, None));
        };
        // A pipe on Windows takes 4 KiB in all.
        let message = Message::Fail(limits::cut(&failure.reason, limits::TEXT / 2).into());
        Some((Request::Message { transition: None, message }, Some(failure.receipt)))
    }

    pub fn handle_connect(&mut self, now: Duration) {
        if let State::Connecting(target) = &self.state {
            self.state =
                State::Connected(target.clone(), Box::new(Conversation::new(self.game, now)));
        }
    }

    /// Tells every handle that its screen has gone. A `begin` that had no answer is kept for the next
    /// screen, unless that would be one like this, which never answered any.
    pub fn handle_disconnect(&mut self, why: Error) {
        let (target, conversation) = match mem::replace(&mut self.state, State::Finished) {
            State::Connecting(target) => (Some(target), None),
            State::Connected(target, conversation) => (Some(target), Some(conversation)),
            State::Idle | State::Finished => (None, None),
        };
        let should_retry = target.is_some_and(|target| !target.is_own)
            || conversation.as_ref().is_some_and(|conversation| conversation.answered);
        let mut lost =
            conversation.map(|conversation| conversation.end(&mut self.outbox)).unwrap_or_default();
        lost.extend(self.outbox.abandon(should_retry && self.name_socket.is_some()));
        lost.iter().for_each(|tracker| tracker.lose_screen());
        self.changed.extend(lost);
        self.error = Some(why);
        if self.name_socket.is_some() {
            self.state = if self.outbox.has_begin() { self.own_screen() } else { State::Idle };
        }
    }

    pub fn handle_reply(&mut self, reply: Reply, now: Duration) {
        let State::Connected(_, conversation) = &mut self.state else { return };
        conversation.unanswered_pings = 0;
        if let Reply::Welcome(_, Phase::Aborted(Abort::Closed))
        | Reply::Event(_, Event::Aborted(Abort::Closed)) = reply
            && !conversation.answered
        {
            // The first `begin` ends as closed. If it is on its way, its answer attaches a handle that
            // is over, which cancels what it brought up.
            match conversation.asker().or_else(|| self.outbox.take_begin()) {
                Some(tracker) => {
                    tracker.reach(Phase::Aborted(Abort::Closed));
                    self.changed.push(tracker);
                }
                None if self.handles == HandleState::Open => {
                    self.handles = HandleState::ClosedByPlayer
                }
                None => {}
            }
        }
        match reply {
            Reply::Welcome(..) if self.error == Some(Error::ExclusiveFullscreen) => {}
            Reply::Welcome(..) | Reply::Attached(..) => self.error = None,
            Reply::Refused(_) => self.error = Some(Error::Refused),
            Reply::Pong(number) => self.flush_done = self.flush_done.max(number),
            Reply::Status(page) => return self.status = StatusPage::Received(page),
            _ => {}
        }
        self.changed.extend(conversation.receive(reply, now));
    }

    /// The screen has taken a large write, behind which a ping may be waiting.
    pub fn handle_sign_of_life(&mut self) {
        if let State::Connected(_, conversation) = &mut self.state {
            conversation.unanswered_pings = 0;
        }
    }

    /// When [`Machine::ping`] is due. Between transitions nothing depends on the screen, so it is not.
    pub fn next_ping(&mut self, now: Duration) -> Option<Duration> {
        let State::Connected(_, conversation) = &mut self.state else { return None };
        let is_needed = self.handles == HandleState::Closing || !self.outbox.is_empty();
        if self.outbox.has_overflowed() {
            Some(now)
        } else {
            conversation.next_ping(is_needed, now)
        }
    }

    /// Sends a ping, or says `false` if the screen counts as dead.
    pub fn ping(&mut self, now: Duration) -> bool {
        let State::Connected(_, conversation) = &mut self.state else { return false };
        !self.outbox.has_overflowed() && conversation.ping(now)
    }

    /// When [`Machine::poll_transmit`] may have reports to send, if nothing else happens.
    pub fn next_report(&self) -> Option<Duration> {
        self.state.conversation()?.next_report()
    }

    /// All that can go out now.
    pub fn poll_transmit(&mut self, now: Duration) -> Option<Transmit> {
        let State::Connected(_, conversation) = &mut self.state else { return None };
        conversation.attach(self.window.id);
        if let StatusPage::Wanted(skip) = self.status {
            conversation.request(&Request::Status { skip });
            self.status = StatusPage::Unwanted;
        }
        conversation.drain(&mut self.outbox);
        conversation.catch_up(self.flush_wanted, self.handles == HandleState::Closing, now);
        conversation.take_transmit()
    }
}
