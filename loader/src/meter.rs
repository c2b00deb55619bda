//! Ways to report that keep nothing running, for a binding that caches them where it cannot drop them.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use crate::{task_table::Node, tracker::Tracker};

/// [`Loading::progress`](crate::Loading::progress), without counting as a handle.
pub struct Gauge(pub(crate) Arc<Tracker>);

impl Gauge {
    /// Reports how much is loaded.
    #[inline]
    pub fn progress(&self, fraction: f32) {
        self.0.set_progress(fraction);
    }
}

/// [`Task::inc`](crate::Task::inc), without keeping the task from finishing.
pub struct Counter(pub(crate) Arc<Node>);

impl Counter {
    /// Counts `amount` more as done.
    #[inline]
    pub fn inc(&self, amount: u64) {
        self.0.done.fetch_add(amount, Relaxed);
    }
}
