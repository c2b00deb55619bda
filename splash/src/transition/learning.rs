//! Learned timing: when each milestone of a load was passed last time, and from that, how much of
//! this load's time has gone by.
//!
//! A milestone is the end of a task, a quarter of one that counts, or a twentieth of plain progress.

use std::collections::HashMap;

use super::{LoadHistory, Run};

/// The bar stops here until `complete`.
const CEILING: f64 = 0.99;
/// How many stretches between milestones it takes for a run's own pace to count as much as the
/// remembered one, since one slow task is no sign of a slow machine; and the share of the load that
/// makes a full stretch.
const PRIOR_STRETCHES: f64 = 1.0;
const STRETCH: f64 = 0.1;
/// How far past its next milestone's remembered share the bar may run while it waits for that. A
/// run may be a hundred times as long as the last, as when it has shaders to compile.
const LEAD: f64 = 0.08;
/// Milestones are kept this share of the load apart, so there are about a hundred at most.
const SPACING: f64 = 0.01;
/// Past this many in one run, new milestones are noted only every so often.
const NOTED: usize = 4096;

/// One run's milestones, held against those of the typical earlier run.
#[derive(Debug, Default)]
pub(super) struct Learner {
    history: LoadHistory,
    typical: Option<Run>,
    /// Whether this run has called `progress`.
    reports: bool,
    /// Whether it has passed a milestone far from its usual time.
    departed: bool,
    /// The remembered times, in order.
    times: Vec<f64>,
    passed: Vec<(String, f64)>,
    /// How often each name has been passed, since tasks may share one.
    repeats: HashMap<String, u32>,
    /// The remembered times of those that are known, in this run's order.
    recognised: Vec<f64>,
    /// When this run got to the furthest remembered time so far, and that time.
    anchor: (f64, f64),
    /// How many stretches this run's pace has been seen over.
    stretches: f64,
    twentieths: u8,
}

impl Learner {
    pub fn set_history(&mut self, history: LoadHistory) {
        self.typical = history.typical();
        self.times = self.typical.iter().flat_map(|run| run.milestones.values().copied()).collect();
        self.times.sort_by(f64::total_cmp);
        (self.history, self.recognised, self.anchor) = (history, Vec::new(), (0.0, 0.0));
        (self.stretches, self.departed) = (0.0, false);
    }

    pub fn pass_progress(&mut self, fraction: f32, at: f64) {
        self.reports = true;
        while f32::from(self.twentieths + 1) <= 20.0 * fraction.min(1.0) {
            self.twentieths += 1;
            self.pass(format!("{}%", 5 * self.twentieths), at);
        }
    }

    pub fn pass(&mut self, mut name: String, at: f64) {
        if self.repeats.len() < NOTED || self.repeats.contains_key(&name) {
            let count = self.repeats.entry(name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                name = format!("{name} #{count}");
            }
        }
        let remembered = self.typical.as_ref().and_then(|run| run.milestones.get(&name).copied());
        let remembered = remembered.filter(|_| self.recognised.len() < self.times.len());
        if let Some(time) = remembered {
            self.recognised.push(time);
            // Counting the milestones passed is right when parallel tasks end in another order. The
            // earliest of the last three is right when a task is skipped.
            let by_number = self.times[self.recognised.len() - 1];
            let by_latest = self.recognised.iter().rev().take(3).copied().fold(f64::MAX, f64::min);
            let by_latest = if self.recognised.len() >= 3 { by_latest } else { 0.0 };
            let reached = by_number.max(by_latest).max(self.anchor.1);
            let total = self.typical.as_ref().map_or(1.0, |run| run.total);
            self.stretches += ((reached - self.anchor.1) / (STRETCH * total)).min(1.0);
            self.departed |= (at - reached).abs() > tolerance(reached, total);
            self.anchor = (at, reached);
        }
        let is_spaced = self.passed.last().is_none_or(|(_, last)| at - last >= SPACING * at);
        if remembered.is_some() || is_spaced || self.passed.len() < NOTED {
            self.passed.push((name, at));
        }
    }

    pub fn forecast(&self, began: f64) -> Option<Forecast> {
        let (Run { total, reports, .. }, (anchored, reached)) =
            (self.typical.as_ref()?, self.anchor);
        let total = *total;
        let passed = self.times.partition_point(|time| *time <= reached);
        let next = self.times.get(passed).copied().unwrap_or(total);
        Some(Forecast {
            began,
            anchored,
            reached,
            next,
            total,
            moves_bar: !reports && !self.reports,
            departed: self.departed,
            pace_weight: self.stretches / (self.stretches + PRIOR_STRETCHES),
        })
    }

    /// The history with this run added, given that it took `total`.
    pub fn updated_history(&self, total: f64) -> LoadHistory {
        let rounded = |time: f64| (time * 1e3).round() / 1e3;
        let mut run =
            Run { total: rounded(total).max(1e-3), reports: self.reports, ..Run::default() };
        let mut kept = f64::MAX;
        // Backwards, so that the last milestone of each cluster is the one that is kept.
        for (name, at) in self.passed.iter().rev().filter(|(_, at)| *at <= total) {
            if kept - at >= SPACING * total {
                kept = *at;
                run.milestones.insert(name.clone(), rounded(*at));
            }
        }
        self.history.clone().with(run)
    }
}

/// How many seconds a run may be off at a remembered `time` before it has clearly departed from its history.
fn tolerance(time: f64, total: f64) -> f64 {
    1.0 + (0.5 * time).min(0.25 * total)
}

/// Where a load stands against its history. It can be read for any later time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// On the screen's clock. The rest are seconds from then: in this run, then in the typical one.
    began: f64,
    anchored: f64,
    reached: f64,
    next: f64,
    total: f64,
    /// How far this run's pace so far is taken to go on, from 0 to 1.
    pace_weight: f64,
    /// Not for a load that calls `progress`, which is shown as it was reported.
    moves_bar: bool,
    departed: bool,
}

impl Forecast {
    /// The share of the load's time that has gone by at `now`, if the bar is to show that.
    pub fn progress(&self, now: f64) -> Option<f32> {
        self.moves_bar.then(|| self.estimate(now).0)
    }

    /// The seconds that are left at `now`, for as long as the run keeps to its history.
    pub fn seconds_left(&self, now: f64) -> Option<f32> {
        let is_overdue = now - self.began > self.next + tolerance(self.next, self.total);
        (!self.departed && !is_overdue).then(|| self.estimate(now).1)
    }

    /// The share that has gone by, and the seconds that are left.
    fn estimate(&self, now: f64) -> (f32, f32) {
        let elapsed = (now - self.began).max(self.anchored);
        let pace = |elapsed: f64, position: f64| {
            (elapsed.max(1e-3) / position.max(1e-3)).powf(self.pace_weight)
        };
        let expected = self.reached + (elapsed - self.anchored) / pace(self.anchored, self.reached);
        // Until the next milestone is passed the load is short of it, and the longer that is
        // overdue, the longer it is likely to take yet.
        let (position, overdue) = (expected.min(self.next), (expected - self.next).max(0.0));
        let left = (self.total - position) * pace(elapsed, position) + 0.25 * overdue;
        let most = self.next / self.total + LEAD;
        let left = left.max(elapsed * (1.0 - most) / most);
        ((elapsed / (elapsed + left).max(1e-9)).min(CEILING) as f32, left as f32)
    }
}
