//! One connection's side of the protocol, without I/O: entries become frames, replies reach trackers.

use std::{mem, process, sync::Arc, time::Duration};

use protocol::{
    Event, GameWindow, Hold, HoldCounts, Message, Placement, Reply, Request, TransitionId, wire,
};

use super::outbox::{Action, Entry, Outbox, Receipt};
use crate::tracker::{Report, Tracker};

/// Progress and status go out at most this often.
const REPORT_INTERVAL: Duration = Duration::from_micros(8_333);
const PING_INTERVAL: Duration = Duration::from_secs(1);
/// Pings are counted, not time, because the game may have been suspended along with the screen.
const PINGS_UNTIL_DEAD: u32 = 5;

/// Frames for the writer.
#[derive(Default)]
pub struct Transmit {
    pub bytes: Vec<u8>,
    /// To be dropped once the bytes have been written.
    pub receipts: Vec<Receipt>,
}

#[derive(Default)]
pub struct Conversation {
    out: Transmit,
    /// A `begin` or `join` that has no answer yet. What follows it waits, because it has to name
    /// the transition: that keeps a refused or outdated handle from touching another's.
    pending: Option<Entry>,
    members: Vec<Member>,
    guards: HoldCounts<(TransitionId, Hold)>,
    /// The number of the last ping that was sent for a flush.
    flush_sent: u64,
    next_report: Duration,
    next_ping: Option<Duration>,
    /// The window that the screen was last told of.
    window: Option<GameWindow>,
    /// Whether the screen has ever answered a `begin` or `join`.
    pub answered: bool,
    pub unanswered_pings: u32,
    pub said_goodbye: bool,
    /// What the screen last said of its window, once it has said anything.
    pub placement: Option<Option<Placement>>,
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
    fn new(tracker: Arc<Tracker>, transition: TransitionId, owes_ending: bool) -> Self {
        Self { tracker, transition, sent: Report::default(), owes_ending }
    }

    fn say(&mut self, message: Message, said: Duration, out: &mut Vec<u8>) {
        self.owes_ending &=
            !matches!(message, Message::Complete | Message::Cancel | Message::Fail(_));
        stamp(&Request::Message { transition: Some(self.transition), message }, said, out);
    }

    fn report(&mut self, report: Report, said: Duration, out: &mut Vec<u8>) {
        let tasks = self.tracker.tasks.lock().map(|mut tasks| tasks.collect()).unwrap_or_default();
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

    fn leave(&mut self, now: Duration, out: &mut Vec<u8>) {
        if self.owes_ending {
            self.say(Message::Cancel, now, out);
        }
    }
}

impl Conversation {
    pub fn new(game: bool, now: Duration) -> Self {
        let mut new = Self::default();
        new.out.bytes = wire::greeting();
        new.request(&Request::Hello { pid: process::id(), game });
        new.request(&Request::Clock(now.as_micros() as u64));
        new
    }

    pub fn request(&mut self, request: &Request) {
        wire::encode(request, &mut self.out.bytes);
    }

    pub fn take_transmit(&mut self) -> Option<Transmit> {
        (!self.out.bytes.is_empty() || !self.out.receipts.is_empty())
            .then(|| mem::take(&mut self.out))
    }

    pub fn attach(&mut self, window: Option<GameWindow>) {
        if mem::replace(&mut self.window, window) != window {
            self.request(&Request::Attach(window));
        }
    }

    fn awaits_answer(&self) -> bool {
        self.pending.is_some()
    }

    /// Whether a handle may report at any moment.
    fn is_loading(&self) -> bool {
        self.members.iter().any(|member| !member.tracker.is_over())
    }

    pub fn next_report(&self) -> Option<Duration> {
        (self.is_loading() && !self.awaits_answer()).then_some(self.next_report)
    }

    pub fn next_ping(&mut self, is_needed: bool, now: Duration) -> Option<Duration> {
        let is_needed = is_needed || !self.answered || self.awaits_answer() || self.is_loading();
        self.next_ping = self.next_ping.or(Some(now + PING_INTERVAL)).filter(|_| is_needed);
        self.next_ping
    }

    /// `false` if too many have had no answer.
    pub fn ping(&mut self, now: Duration) -> bool {
        self.next_ping = Some(now + PING_INTERVAL);
        self.unanswered_pings += 1;
        self.request(&Request::Ping(0));
        self.unanswered_pings <= PINGS_UNTIL_DEAD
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
                    self.encode_entry(entry);
                    continue;
                }
            };
            stamp(&question, entry.said, &mut self.out.bytes);
            self.pending = Some(entry);
        }
        if let Some(Entry { tracker, .. }) = &self.pending
            && let Some(failure) = outbox.overtake_with_failure(Some(tracker))
        {
            let mut member = Member::new(tracker.clone(), TransitionId::LAST_ATTACHED, false);
            member.report(failure.report, failure.said, &mut self.out.bytes);
            member.say(Message::Fail(failure.reason), failure.said, &mut self.out.bytes);
            self.out.receipts.push(failure.receipt);
        }
    }

    fn encode_entry(&mut self, Entry { tracker, report, action, said, receipt }: Entry) {
        self.out.receipts.extend(receipt);
        let same = |member: &&mut Member| Arc::ptr_eq(&member.tracker, &tracker);
        let Some(member) = self.members.iter_mut().rev().find(same) else { return };
        member.report(report, said, &mut self.out.bytes);
        let Action::Say(message) = action else { return member.leave(said, &mut self.out.bytes) };
        let is_news = match &message {
            Message::Hold(hold) => self.guards.take((member.transition, hold.clone())),
            Message::Release(hold) => self.guards.release(&(member.transition, hold.clone())),
            _ => true,
        };
        if is_news {
            member.say(message, said, &mut self.out.bytes);
        }
    }

    /// After [`Conversation::drain`], whose entries hold older reports: sends the latest reports if
    /// they are due, then the flush and the goodbye that have to follow them.
    pub fn catch_up(&mut self, flush: u64, is_closing: bool, now: Duration) {
        let (is_flush_due, is_goodbye_due) =
            (flush > self.flush_sent, is_closing && !self.said_goodbye);
        if self.awaits_answer() || !(now >= self.next_report || is_flush_due || is_goodbye_due) {
            return;
        }
        for member in self.members.iter_mut().filter(|member| !member.tracker.is_over()) {
            member.report(member.tracker.report(), now, &mut self.out.bytes);
            self.next_report = now + REPORT_INTERVAL;
        }
        if is_flush_due {
            self.flush_sent = flush;
            self.request(&Request::Ping(flush));
        }
        if is_goodbye_due {
            self.say_goodbye(now);
        }
    }

    /// Takes out the trackers that nobody can use again. They may own the game's callbacks, so they
    /// are for the caller to drop, outside the lock.
    fn prune(&mut self, current: TransitionId) -> Vec<Arc<Tracker>> {
        self.guards.retain(|(transition, _)| *transition == current);
        let spent = |member: &mut Member| {
            Arc::strong_count(&member.tracker) == 1
                || (member.transition != current && member.tracker.is_over())
        };
        self.members.extract_if(.., spent).map(|member| member.tracker).collect()
    }

    /// Leaves as a normal exit does: nothing unfinished, nothing held.
    fn say_goodbye(&mut self, now: Duration) {
        for member in &mut self.members {
            member.leave(now, &mut self.out.bytes);
        }
        for (transition, hold) in self.guards.held().cloned() {
            let message = Message::Release(hold);
            let release = Request::Message { transition: Some(transition), message };
            stamp(&release, now, &mut self.out.bytes);
        }
        self.request(&Request::Goodbye);
        self.said_goodbye = true;
    }

    /// Applies an answer or event, and returns the trackers to notify.
    pub fn receive(&mut self, reply: Reply, now: Duration) -> Vec<Arc<Tracker>> {
        match reply {
            Reply::Event(transition, event) => {
                let members = self.members.iter().filter(|member| member.transition == transition);
                let trackers: Vec<_> = members.map(|member| member.tracker.clone()).collect();
                trackers.iter().for_each(|tracker| tracker.receive(event.clone()));
                trackers
            }
            Reply::Attached(transition, phase) => {
                let Some(Entry { tracker, action, .. }) = self.pending.take() else {
                    return vec![];
                };
                self.answered = true;
                let mut touched = self.prune(transition);
                let owes_ending = matches!(action, Action::Begin(_));
                if let Action::Begin(begin) = action {
                    for hold in begin.holds {
                        self.guards.take((transition, hold));
                    }
                }
                let was_closed = tracker.is_over();
                tracker.reach(phase);
                touched.push(tracker.clone());
                let mut member = Member::new(tracker, transition, owes_ending);
                if was_closed {
                    member.leave(now, &mut self.out.bytes);
                }
                self.members.push(member);
                touched
            }
            Reply::Refused(why) => {
                let Some(Entry { tracker, .. }) = self.pending.take() else { return vec![] };
                self.answered = true;
                tracker.receive(Event::Rejected(why));
                tracker.lose_screen();
                vec![tracker]
            }
            Reply::Placed(placement) => {
                self.placement = Some(placement);
                vec![]
            }
            _ => vec![],
        }
    }

    /// Whose question has no answer yet.
    pub fn asker(&self) -> Option<Arc<Tracker>> {
        Some(self.pending.as_ref()?.tracker.clone())
    }

    /// Ends the conversation: an unanswered question goes back, and the members are returned.
    pub fn end(self, outbox: &mut Outbox) -> Vec<Arc<Tracker>> {
        if let Some(entry) = self.pending {
            outbox.put_back(entry);
        }
        self.members.into_iter().map(|member| member.tracker).collect()
    }
}
