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
}

#[derive(Default)]
pub struct Outbox {
    entries: VecDeque<Entry>,
    overflowed: bool,
}

impl Outbox {
    /// Queues `action`, and says whether a sleeping thread needs to know.
    pub fn push(&mut self, tracker: &Arc<Tracker>, action: Action) -> bool {
        if self.entries.len() >= CROWDED
            && let Action::Say(Message::Release(released)) = &action
            && let Some(index) = self.entries.iter().rposition(|entry| {
                matches!(&entry.action, Action::Say(Message::Hold(held)) if held == released)
                    && Arc::ptr_eq(&entry.tracker, tracker)
            })
        {
            self.entries.remove(index);
            return false;
        }
        if self.entries.len() >= FULL {
            self.overflowed = true;
            tracker.lose_screen();
            return true;
        }
        let wake = self.entries.is_empty() || matches!(action, Action::Begin(_));
        self.entries.push_back(Entry {
            tracker: tracker.clone(),
            report: tracker.report(),
            action,
            said: crate::clock(),
        });
        wake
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

    /// Gives up on what was meant for a screen that has gone, and returns whose it was. With
    /// `keep_begin`, the last `begin` and what follows it stay for the next screen.
    pub fn abandon(&mut self, keep_begin: bool) -> Vec<Arc<Tracker>> {
        let keep_begin = keep_begin && !self.overflowed;
        self.overflowed = false;
        let kept = self.entries.iter().rposition(Entry::is_begin).filter(|_| keep_begin);
        self.entries
            .drain(..kept.unwrap_or(self.entries.len()))
            .map(|entry| entry.tracker)
            .collect()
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

    #[test]
    fn guards_that_come_and_go_unsent_do_not_grow_the_queue() {
        let (mut outbox, tracker) = (Outbox::default(), Arc::default());
        for number in 0..10 * FULL {
            let hold = Hold::new(Gate::Hide, &number.to_string());
            outbox.push(&tracker, Action::Say(Message::Hold(hold.clone())));
            outbox.push(&tracker, Action::Say(Message::Release(hold)));
        }
        assert_eq!(outbox.entries.len(), CROWDED);
        assert!(!outbox.has_overflowed());
    }

    #[test]
    fn a_queue_that_nothing_drains_stops_at_its_limit() {
        let (mut outbox, tracker) = (Outbox::default(), Arc::<Tracker>::default());
        for _ in 0..=FULL {
            outbox.push(&tracker, Action::Say(Message::Complete));
        }
        assert_eq!(outbox.entries.len(), FULL);
        assert!(outbox.has_overflowed() && tracker.is_over());
    }
}
