//! What the game has said and the writer has not sent yet, in order.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use protocol::{Begin, Message};

use crate::tracker::{Report, Tracker};

/// Past this many entries, a hold and its release that are both still here cancel out.
const CROWDED: usize = 4096;
/// Past this many, the screen is taken for dead rather than let memory grow.
const FULL: usize = 65_536;

#[derive(Debug, PartialEq)]
pub enum Action {
    Begin(Begin),
    Join,
    Say(Message),
    /// The last handle was dropped.
    Leave,
}

pub struct Entry {
    pub tracker: Arc<Tracker>,
    /// What had been reported by then, which must arrive first.
    pub report: Report,
    pub action: Action,
    pub said: Duration,
    pub receipt: Option<Receipt>,
}

/// Travels with a message whose sender waits. It is dropped once the message has left the process, or
/// never will.
#[derive(Clone, Default)]
pub struct Receipt(Arc<()>);

impl Receipt {
    pub fn is_settled(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

/// A copy of a queued `fail`, to send ahead of its turn.
pub struct EarlyFailure {
    pub reason: String,
    pub report: Report,
    pub said: Duration,
    pub receipt: Receipt,
}

pub struct Overflow;

#[derive(Default)]
pub struct Outbox {
    entries: VecDeque<Entry>,
    overflowed: bool,
}

impl Outbox {
    /// Queues `new`, and says whether a sleeping thread needs to know.
    pub fn push(&mut self, new: Entry) -> Result<bool, Overflow> {
        if self.entries.len() >= CROWDED
            && let Action::Say(Message::Release(released)) = &new.action
            && let Some(index) = self.entries.iter().rposition(|entry| {
                matches!(&entry.action, Action::Say(Message::Hold(held)) if held == released)
                    && Arc::ptr_eq(&entry.tracker, &new.tracker)
            })
        {
            self.entries.remove(index);
            return Ok(false);
        }
        if self.entries.len() >= FULL {
            self.overflowed = true;
            return Err(Overflow);
        }
        let wake = self.entries.is_empty() || new.is_begin() || new.receipt.is_some();
        self.entries.push_back(new);
        Ok(wake)
    }

    pub fn pop(&mut self) -> Option<Entry> {
        self.entries.pop_front()
    }

    pub fn put_back(&mut self, entry: Entry) {
        self.entries.push_front(entry);
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has_overflowed(&self) -> bool {
        self.overflowed
    }

    pub fn has_begin(&self) -> bool {
        self.entries.iter().any(Entry::is_begin)
    }

    /// Takes the first `begin` out, and says whose it was.
    pub fn take_begin(&mut self) -> Option<Arc<Tracker>> {
        Some(self.entries.remove(self.entries.iter().position(Entry::is_begin)?)?.tracker)
    }

    pub fn has_failure(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry.action, Action::Say(Message::Fail(_))))
    }

    /// A `fail` that someone waits for, and that is stuck behind the unanswered `begin` or `join` of
    /// `asker`, or else behind the first one here. The holds that it overtakes are moot, and are
    /// dropped. It stays queued itself, for a screen that cannot take it early.
    pub fn overtake_with_failure(&mut self, asker: Option<&Arc<Tracker>>) -> Option<EarlyFailure> {
        let first = usize::from(asker.is_none());
        let asker = asker.or(self.entries.front().map(|entry| &entry.tracker))?;
        let is_moot = |entry: &Entry| {
            use Message::{CloseOnEsc, Dismiss, Hold, Release, Reveal};
            Arc::ptr_eq(&entry.tracker, asker)
                && matches!(
                    entry.action,
                    Action::Say(Hold(_) | Release(_) | Reveal | Dismiss | CloseOnEsc)
                )
        };
        let index = first + self.entries.iter().skip(first).position(|entry| !is_moot(entry))?;
        let is_askers = Arc::ptr_eq(&self.entries[index].tracker, asker);
        let Entry { action: Action::Say(Message::Fail(reason)), report, said, receipt, .. } =
            &mut self.entries[index]
        else {
            return None;
        };
        let receipt = receipt.take_if(|_| is_askers)?;
        let failure =
            EarlyFailure { reason: reason.clone(), report: report.clone(), said: *said, receipt };
        self.entries.drain(first..index);
        Some(failure)
    }

    /// Gives up on what was meant for a screen that has gone, and returns whose it was. With
    /// `keep_begin`, the last `begin` and what follows it stay for the next screen.
    pub fn abandon(&mut self, keep_begin: bool) -> Vec<Arc<Tracker>> {
        let keep_begin = keep_begin && !self.overflowed;
        self.overflowed = false;
        let kept = self.entries.iter().rposition(Entry::is_begin).filter(|_| keep_begin);
        let dropped = self.entries.drain(..kept.unwrap_or(self.entries.len()));
        dropped.map(|entry| entry.tracker).collect()
    }
}

impl Entry {
    fn is_begin(&self) -> bool {
        matches!(self.action, Action::Begin(_))
    }
}

#[cfg(test)]
mod tests {
    use protocol::{Gate, Hold};

    use super::*;

    fn entry(tracker: &Arc<Tracker>, message: Message) -> Entry {
        let (tracker, report, action) = (tracker.clone(), Report::default(), Action::Say(message));
        Entry { tracker, report, action, said: Duration::ZERO, receipt: None }
    }

    #[test]
    fn guards_that_come_and_go_unsent_do_not_grow_the_queue() {
        let (mut outbox, tracker) = (Outbox::default(), Arc::default());
        for number in 0..10 * FULL {
            let hold = Hold::new(Gate::Hide, &number.to_string());
            assert!(outbox.push(entry(&tracker, Message::Hold(hold.clone()))).is_ok());
            assert!(outbox.push(entry(&tracker, Message::Release(hold))).is_ok());
        }
        assert_eq!(outbox.entries.len(), CROWDED);
        assert!(!outbox.has_overflowed());
    }

    #[test]
    fn a_queue_that_nothing_drains_stops_at_its_limit() {
        let (mut outbox, tracker) = (Outbox::default(), Arc::<Tracker>::default());
        for count in 0..=FULL {
            assert_eq!(outbox.push(entry(&tracker, Message::Complete)).is_ok(), count < FULL);
        }
        assert_eq!(outbox.entries.len(), FULL);
        assert!(outbox.has_overflowed());
    }
}
