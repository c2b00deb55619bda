//! One connection's side of the protocol, without I/O: entries become frames, replies reach tracks.

use std::{collections::BTreeMap, process, sync::Arc, time::Duration};

use protocol::{
    Abort, Event, GameWindow, Hold, Message, Phase, Reply, Request, TransitionId, wire,
};

use super::outbox::{Action, Entry, Outbox};
use crate::{
    clock, lock,
    tracker::{Report, Tracker},
};

pub struct Conversation {
    /// Frames for the writer.
    pub out: Vec<u8>,
    /// A `begin` or `join` that has no answer yet. What follows it waits, because it has to name
    /// the transition: that keeps a refused or outdated handle from touching another's.
    asked: Option<Entry>,
    members: Vec<Member>,
    /// Guards by the hold that they stand for.
    guards: BTreeMap<(TransitionId, Hold), usize>,
    /// Whether the screen has ever answered a `begin` or `join`.
    pub answered: bool,
    /// The number of the last ping that was sent for a flush.
    pub flush_sent: u64,
    /// Pings since the screen last said anything.
    pub unanswered: u32,
    pub said_goodbye: bool,
    /// The window that the screen was last told of.
    pub window: Option<GameWindow>,
}

/// A handle that the screen has attached to a transition.
struct Member {
    tracker: Arc<Tracker>,
    transition: TransitionId,
    sent: Report,
    /// It drives, and has sent no ending.
    owes_ending: bool,
}

/// Writes a request, after the time at which it was said.
fn stamp(request: &Request, said: Duration, out: &mut Vec<u8>) {
    wire::encode(&Request::Clock(said.as_micros() as u64), out);
    wire::encode(request, out);
}

impl Member {
    fn say(&mut self, message: Message, said: Duration, out: &mut Vec<u8>) {
        self.owes_ending &=
            !matches!(message, Message::Complete | Message::Cancel | Message::Fail(_));
        stamp(&Request::Message { transition: Some(self.transition), message }, said, out);
    }

    fn report(&mut self, report: Report, said: Duration, out: &mut Vec<u8>) {
        let tasks = lock(&self.tracker.tasks).collect();
        for (said, task) in tasks {
            self.say(Message::Task(task), said, out);
        }
        if let Some(progress) = report.progress.filter(|_| report.progress != self.sent.progress) {
            self.say(Message::Progress(progress), said, out);
        }
        if let Some((status, said)) = &report.status
            && self.sent.status.as_ref().is_none_or(|(sent, _)| sent != status)
        {
            self.say(Message::Status(status.to_string()), *said, out);
        }
        self.sent = report;
    }

    fn leave(&mut self, out: &mut Vec<u8>) {
        if self.owes_ending {
            self.say(Message::Cancel, clock(), out);
        }
    }
}

impl Conversation {
    pub fn new(game: bool) -> Self {
        let mut out = wire::greeting();
        wire::encode(&Request::Hello { pid: process::id(), game }, &mut out);
        wire::encode(&Request::Clock(clock().as_micros() as u64), &mut out);
        Self {
            out,
            asked: None,
            members: Vec::new(),
            guards: BTreeMap::new(),
            answered: false,
            flush_sent: 0,
            unanswered: 0,
            said_goodbye: false,
            window: None,
        }
    }

    pub fn request(&mut self, request: &Request) {
        wire::encode(request, &mut self.out);
    }

    pub fn awaits_answer(&self) -> bool {
        self.asked.is_some()
    }

    /// Whether a handle may report at any moment.
    pub fn is_loading(&self) -> bool {
        self.members.iter().any(|member| !member.tracker.is_over())
    }

    /// Whether the screen is idle between two transitions, where nothing depends on it.
    pub fn is_resting(&self) -> bool {
        self.answered && !self.awaits_answer() && !self.is_loading()
    }

    /// Turns entries into frames, as far as the next question.
    pub fn drain(&mut self, outbox: &mut Outbox) {
        while !self.awaits_answer()
            && let Some(entry) = outbox.pop()
        {
            let question = match &entry.action {
                Action::Begin(begin) => {
                    Request::Message { transition: None, message: Message::Begin(begin.clone()) }
                }
                Action::Join => Request::Join,
                Action::Say(_) | Action::Leave => {
                    self.tell(entry);
                    continue;
                }
            };
            stamp(&question, entry.said, &mut self.out);
            self.asked = Some(entry);
        }
    }

    fn tell(&mut self, Entry { tracker, report, action, said }: Entry) {
        let same = |member: &&mut Member| Arc::ptr_eq(&member.tracker, &tracker);
        let Some(member) = self.members.iter_mut().rev().find(same) else { return };
        member.report(report, said, &mut self.out);
        let Action::Say(message) = action else { return member.leave(&mut self.out) };
        let first_or_last = match &message {
            Message::Hold(hold) => {
                let count = self.guards.entry((member.transition, hold.clone())).or_default();
                *count += 1;
                *count == 1
            }
            Message::Release(hold) => {
                let key = (member.transition, hold.clone());
                match self.guards.remove(&key) {
                    Some(count @ 2..) => self.guards.insert(key, count - 1).is_some(),
                    _ => true,
                }
            }
            _ => true,
        };
        if first_or_last {
            member.say(message, said, &mut self.out);
        }
    }

    /// Sends what has been reported since the last time. Only with an empty outbox, whose entries
    /// hold older reports.
    pub fn report(&mut self) {
        for member in self.members.iter_mut().filter(|member| !member.tracker.is_over()) {
            member.report(member.tracker.report(), clock(), &mut self.out);
        }
    }

    /// Takes out the tracks that nobody can use again. They may own the game's callbacks, so they
    /// are for the caller to drop, outside the lock.
    fn prune(&mut self, current: TransitionId) -> Vec<Arc<Tracker>> {
        self.guards.retain(|(transition, _), _| *transition == current);
        let spent = |member: &mut Member| {
            Arc::strong_count(&member.tracker) == 1
                || (member.transition != current && member.tracker.is_over())
        };
        self.members.extract_if(.., spent).map(|member| member.tracker).collect()
    }

    /// Leaves as a normal exit does: nothing unfinished, nothing held.
    pub fn say_goodbye(&mut self) {
        for member in &mut self.members {
            member.leave(&mut self.out);
        }
        for (transition, hold) in std::mem::take(&mut self.guards).into_keys() {
            let message = Message::Release(hold);
            stamp(
                &Request::Message { transition: Some(transition), message },
                clock(),
                &mut self.out,
            );
        }
        self.request(&Request::Goodbye);
        self.said_goodbye = true;
    }

    /// Applies an answer or event, and returns the tracks to notify.
    pub fn receive(&mut self, reply: Reply) -> Vec<Arc<Tracker>> {
        match reply {
            Reply::Event(transition, event) => {
                let members = self.members.iter().filter(|member| member.transition == transition);
                let trackers: Vec<_> = members.map(|member| member.tracker.clone()).collect();
                trackers.iter().for_each(|tracker| tracker.receive(event.clone()));
                trackers
            }
            Reply::Attached(transition, phase) => {
                let Some(Entry { tracker, action, .. }) = self.asked.take() else { return vec![] };
                self.answered = true;
                let mut touched = self.prune(transition);
                let owes_ending = matches!(action, Action::Begin(_));
                if let Action::Begin(begin) = action {
                    for hold in begin.holds {
                        *self.guards.entry((transition, hold)).or_default() += 1;
                    }
                }
                let was_closed = tracker.is_over();
                tracker.reach(phase);
                touched.push(tracker.clone());
                let mut member =
                    Member { tracker, transition, sent: Report::default(), owes_ending };
                if was_closed {
                    member.leave(&mut self.out);
                }
                self.members.push(member);
                touched
            }
            Reply::Refused(why) => {
                let Some(Entry { tracker, .. }) = self.asked.take() else { return vec![] };
                self.answered = true;
                tracker.receive(Event::Rejected(why));
                tracker.lose_screen();
                vec![tracker]
            }
            _ => vec![],
        }
    }

    /// The first screen was closed before any `begin` was answered. One that is on its way ends as
    /// closed; its answer then attaches a handle that is over, and cancels what it brought up.
    pub fn close_unanswered(&mut self) -> Option<Arc<Tracker>> {
        let tracker = self.asked.as_ref()?.tracker.clone();
        tracker.reach(Phase::Aborted(Abort::Closed));
        Some(tracker)
    }

    /// Ends the conversation: an unanswered question goes back, and the members are returned.
    pub fn end(self, outbox: &mut Outbox) -> Vec<Arc<Tracker>> {
        if let Some(entry) = self.asked {
            outbox.put_back(entry);
        }
        self.members.into_iter().map(|member| member.tracker).collect()
    }
}
