//! Learned timing: when each milestone of a load was passed last time, and from that, how much of
//! this load's time has gone by.
//!
//! A milestone is the end of a task, a quarter of one that counts, or a twentieth of plain progress.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

/// The bar stops here until `complete`.
const CEILING: f64 = 0.99;
/// How many stretches between milestones it takes for a run's own pace to count as much as the
/// remembered one, since one slow task is no sign of a slow machine; and the share of the load that
/// makes a full stretch.
const DOUBT: f64 = 1.0;
const STRETCH: f64 = 0.1;
/// How far past its next milestone's remembered share the bar may run while it waits for that. A
/// run may be a hundred times as long as the last, as when it has shaders to compile.
const LEAD: f64 = 0.08;
/// Milestones are kept this share of the load apart, so there are about a hundred at most.
const SPACING: f64 = 0.01;
/// Past this many in one run, new milestones are noted only every so often.
const NOTED: usize = 4096;
/// The least that a run counts in the average, so that the memory follows a game that changes.
const LEAST_WEIGHT: f64 = 0.3;

/// What earlier runs of one load took, in seconds from its start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoadHistory {
    /// How many runs it is the average of.
    pub runs: u32,
    /// Until `complete`.
    pub total: f64,
    /// Until each milestone.
    pub milestones: BTreeMap<String, f64>,
}

impl LoadHistory {
    /// Whether its times could have been those of a run.
    pub fn is_sound(&self) -> bool {
        (1e-3..1e6).contains(&self.total)
            && self.milestones.values().all(|time| (0.0..1e6).contains(time))
    }
}

/// One run's milestones, held against the memory of earlier ones.
#[derive(Debug, Default)]
pub(super) struct Learner {
    memory: Option<LoadHistory>,
    /// The remembered times, in order.
    ladder: Vec<f64>,
    passed: Vec<(String, f64)>,
    /// How often each name has been passed, since tasks may share one.
    repeats: HashMap<String, u32>,
    /// The remembered times of those that are known, in this run's order.
    recognised: Vec<f64>,
    /// When this run got to the furthest remembered time so far, and that time.
    anchor: (f64, f64),
    /// How many stretches this run's pace has been seen over.
    evidence: f64,
    twentieths: u8,
}

impl Learner {
    pub fn set_history(&mut self, memory: Option<LoadHistory>) {
        self.ladder = memory
            .iter()
            .flat_map(|memory| memory.milestones.values().map(|time| time.min(memory.total)))
            .collect();
        self.ladder.sort_by(f64::total_cmp);
        (self.memory, self.recognised, self.anchor, self.evidence) =
            (memory, Vec::new(), (0.0, 0.0), 0.0);
    }

    pub fn pass_progress(&mut self, fraction: f32, at: f64) {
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
        let remembered = self
            .memory
            .as_ref()
            .and_then(|memory| Some(memory.milestones.get(&name)?.min(memory.total)));
        let remembered = remembered.filter(|_| self.recognised.len() < self.ladder.len());
        if let Some(time) = remembered {
            self.recognised.push(time);
            // By their number, which holds when parallel tasks end in another order; or by the last
            // few, which holds when a task is skipped.
            let by_number = self.ladder[self.recognised.len() - 1];
            let by_latest = self.recognised.iter().rev().take(3).copied().fold(f64::MAX, f64::min);
            let by_latest = if self.recognised.len() >= 3 { by_latest } else { 0.0 };
            let reached = by_number.max(by_latest).max(self.anchor.1);
            let total = self.memory.as_ref().map_or(1.0, |memory| memory.total);
            self.evidence += ((reached - self.anchor.1) / (STRETCH * total)).min(1.0);
            self.anchor = (at, reached);
        }
        let is_spaced = self.passed.last().is_none_or(|(_, last)| at - last >= SPACING * at);
        if remembered.is_some() || is_spaced || self.passed.len() < NOTED {
            self.passed.push((name, at));
        }
    }

    pub fn forecast(&self, began: f64) -> Option<Forecast> {
        let (total, (anchored, reached)) = (self.memory.as_ref()?.total, self.anchor);
        let next = self
            .ladder
            .get(self.ladder.partition_point(|time| *time <= reached))
            .copied()
            .unwrap_or(total);
        Some(Forecast {
            began,
            anchored,
            reached,
            next,
            total,
            trust: self.evidence / (self.evidence + DOUBT),
        })
    }

    /// The memory with this run averaged in, given that it took `total`.
    pub fn updated_history(&self, total: f64) -> LoadHistory {
        let old = self.memory.clone().unwrap_or_default();
        let weight = (1.0 / f64::from(old.runs.saturating_add(1))).max(LEAST_WEIGHT);
        let blend = |old: f64, new: f64| ((old + (new - old) * weight) * 1e3).round() / 1e3;
        let mut memory = LoadHistory {
            runs: old.runs.saturating_add(1),
            total: blend(old.total, total).max(1e-3),
            ..LoadHistory::default()
        };
        let mut kept = f64::MAX;
        // From the end, so that of a cluster it is the last that stands for it.
        for (name, at) in self.passed.iter().rev().filter(|(_, at)| *at <= total) {
            if kept - at >= SPACING * total {
                kept = *at;
                let time = old
                    .milestones
                    .get(name)
                    .map_or(at / total.max(1e-3) * memory.total, |old| blend(*old, *at));
                memory.milestones.insert(name.clone(), (time * 1e3).round() / 1e3);
            }
        }
        memory
    }
}

/// Where a load stands against its memory. It can be read for any later time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// On the screen's clock. The rest are seconds from then: in this run, then in the memory.
    began: f64,
    anchored: f64,
    reached: f64,
    next: f64,
    total: f64,
    /// How far this run's pace so far is taken to go on, from 0 to 1.
    trust: f64,
}

impl Forecast {
    /// The share of the load's time that has gone by at `now`, and the seconds that are left.
    pub fn at(&self, now: f64) -> (f32, f32) {
        let elapsed = (now - self.began).max(self.anchored);
        let pace =
            |elapsed: f64, position: f64| (elapsed.max(1e-3) / position.max(1e-3)).powf(self.trust);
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
