//! The link to the screen: a pure state machine, and three threads that do its I/O.
//!
//! The game only queues. The supervisor starts, pings and ends screens; the writer and the reader
//! block on the socket. No lock is held across a read or a write, or across a call into the game.

mod connection;
mod conversation;
mod exit;
mod machine;
mod outbox;
mod shared;
mod spawner;
mod supervisor;

use std::{ops::Deref, path::PathBuf, sync::Arc, thread, time::Duration};

pub use exit::shut_down;
use machine::Machine;
pub use machine::OwnWindow;
pub use outbox::Action;
use outbox::Receipt;
use protocol::{Message, Placement, Status};
pub use shared::Link;
use spawner::Lifeline;
pub use spawner::Spawner;
pub use supervisor::{Plan, RunningScreen};

use crate::{Error, clock::clock, tracker::Tracker};

/// The most that `fail` blocks for.
const FAIL_TIMEOUT: Duration = Duration::from_secs(1);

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
        self.update(Machine::close);
    }
}

impl Link {
    pub fn open(plan: Result<Plan, Error>) -> LinkHandle {
        let start = |plan: Plan| {
            // Started now, so that no fork finds it half-way.
            clock();
            let running = plan.running.as_ref().map(|running| running.socket.clone());
            // Made before this returns, so that every fork of the game has it.
            let lifeline = running.is_none().then(Lifeline::new).and_then(Result::ok);
            let name_socket = plan.spawner.as_ref().map(|_| platform::socket::fresh as _);
            let link = Arc::new(Self::new(Machine::new(running, name_socket, plan.game)));
            exit::close_at_exit(&link);
            let supervised = link.clone();
            let thread = thread::Builder::new().name("splash".into());
            let started = thread.spawn(move || supervisor::run(&supervised, &plan, lifeline));
            started.map(|_| link).map_err(|error| Error::Start(error.to_string()))
        };
        LinkHandle(
            plan.and_then(start).unwrap_or_else(|error| Self::new(Machine::finished(error)).into()),
        )
    }

    pub fn send(&self, tracker: &Arc<Tracker>, action: Action) {
        self.send_with(tracker, action, None);
    }

    /// Sends `fail`, and waits until it has left this process or never will.
    pub fn fail(&self, tracker: &Arc<Tracker>, reason: String) {
        if !tracker.is_first_failure() {
            return;
        }
        let receipt = Receipt::default();
        self.send_with(tracker, Action::Say(Message::Fail(reason)), Some(receipt.clone()));
        self.wait_until(FAIL_TIMEOUT, |_| receipt.is_settled().then_some(()));
    }

    fn send_with(&self, tracker: &Arc<Tracker>, action: Action, receipt: Option<Receipt>) {
        if self.update_waking(|machine| machine.send(tracker, action, receipt, clock())).is_none() {
            tracker.lose_screen();
        }
    }

    pub fn flush(&self, timeout: Duration) -> bool {
        let Some(number) = self.update(Machine::request_flush) else { return false };
        self.wait_until(timeout, |machine| machine.poll_flush(number)) == Some(true)
    }

    /// Asks until a page has no holds, since they may not all fit one frame.
    pub fn status(&self, timeout: Duration) -> Option<Status> {
        let mut holds = Vec::new();
        loop {
            self.update(|machine| machine.request_status(holds.len() as u32))?;
            let page = self.wait_until(timeout, Machine::poll_status)??;
            if page.holds.is_empty() {
                return Some(Status { holds, ..page });
            }
            holds.extend(page.holds);
        }
    }

    /// The screen's placement, once it is one that `is_wanted`.
    pub fn placement(
        &self,
        timeout: Duration,
        is_wanted: impl Fn(&Placement) -> bool,
    ) -> Option<Placement> {
        let poll = |machine: &mut Machine| match machine.placement() {
            None => (!machine.expects_screen()).then_some(None),
            Some(placed) => placed.is_none_or(&is_wanted).then(|| placed.cloned()),
        };
        self.wait_until(timeout, poll)?
    }

    /// Whether the screen can cover another window; `None` while the next screen has yet to say.
    pub fn can_cover(&self) -> Option<bool> {
        let said =
            |machine: &Machine| Some(machine.placement()?.is_some_and(|placed| placed.can_cover));
        self.read(said).unwrap_or(Some(false))
    }

    pub fn window(&self) -> OwnWindow {
        self.read(|machine| machine.window).unwrap_or_default()
    }

    pub fn change_window(&self, change: impl FnOnce(&mut OwnWindow)) {
        self.update(|machine| change(&mut machine.window));
    }

    pub fn socket(&self) -> Option<PathBuf> {
        self.read(|machine| Some(machine.target()?.socket.clone()))?
    }

    pub fn error(&self) -> Option<Error> {
        self.read(|machine| machine.error.clone()).unwrap_or(Some(Error::Forked))
    }
}
