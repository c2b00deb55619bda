//! What the last few runs of one load took.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The median of three ignores one odd run, and follows a lasting change after two.
const RUNS: usize = 3;

/// One run, in seconds from its start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Until `complete`.
    pub total: f64,
    /// Whether it called `progress`.
    pub reports: bool,
    /// Until each milestone.
    pub milestones: BTreeMap<String, f64>,
}

/// The latest runs, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LoadHistory(Vec<Run>);

impl LoadHistory {
    /// With `run` as its latest, unless its times could not be those of a run.
    #[must_use]
    pub fn with(mut self, run: Run) -> Self {
        if (1e-3..1e6).contains(&run.total)
            && run.milestones.values().all(|time| (0.0..1e6).contains(time))
        {
            self.0.push(run);
            self.0.drain(..self.0.len().saturating_sub(RUNS));
        }
        self
    }

    /// The run to expect: the one of median length, with the median time for each of its milestones.
    /// Of two the shorter counts, since a pause or a cold disk only ever adds time.
    pub fn typical(&self) -> Option<Run> {
        let mut typical = lower_median(self.0.iter().collect(), |run| run.total)?.clone();
        for (name, time) in &mut typical.milestones {
            let times = self.0.iter().filter_map(|run| run.milestones.get(name).copied()).collect();
            *time = lower_median(times, |time| *time)?.min(typical.total);
        }
        typical.reports = 2 * self.0.iter().filter(|run| run.reports).count() >= self.0.len();
        Some(typical)
    }
}

fn lower_median<T: Copy>(mut items: Vec<T>, key: impl Fn(&T) -> f64) -> Option<T> {
    items.sort_by(|a, b| key(a).total_cmp(&key(b)));
    items.get(items.len().checked_sub(1)? / 2).copied()
}
