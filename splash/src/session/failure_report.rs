//! Whether the failure page is up, and for how long.

use std::{sync::Arc, time::Duration};

use crate::screen::{Cause, Failure};

/// How long the page stays if nobody dismisses it.
const PAGE_TIMEOUT: Duration = Duration::from_secs(20);
/// How long it ignores the player, who may be pressing keys to skip the loading.
const READING_TIME: Duration = Duration::from_millis(700);

pub enum FailureReport {
    /// There is to be no page.
    Off,
    /// With the game's own log, to point to.
    Ready(Option<String>),
    Showing {
        failure: Arc<Failure>,
        since: Duration,
    },
}

impl FailureReport {
    pub fn open(&mut self, now: Duration, step: String, cause: Option<Cause>) {
        if let Self::Ready(log) = self {
            let failure = Arc::new(Failure { step, cause, log: log.take() });
            *self = Self::Showing { failure, since: now };
        }
    }

    pub fn close(&mut self) {
        if let Self::Showing { failure, .. } = self {
            *self = Self::Ready(failure.log.clone());
        }
    }

    pub fn page(&self) -> Option<Arc<Failure>> {
        if let Self::Showing { failure, .. } = self { Some(failure.clone()) } else { None }
    }

    pub fn handle_press(&mut self, now: Duration) {
        if matches!(self, Self::Showing { since, .. } if now > *since + READING_TIME) {
            self.close();
        }
    }

    /// When the page closes by itself.
    pub fn deadline(&self) -> Option<Duration> {
        if let Self::Showing { since, .. } = self { Some(*since + PAGE_TIMEOUT) } else { None }
    }
}
