//! The tree of tasks, and the one bar and current step that follow from it.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use protocol::{ClientId, TaskReport, TaskState, limits};

/// Tasks alone never fill the bar, since more may be found: only `complete` does.
const CEILING: f64 = 0.99;
/// Tasks down to this depth are milestones for learned timing.
const MILESTONE_DEPTH: usize = 2;

type Key = (ClientId, u64);

/// What is being done now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    /// The name of the task that started last, of those still running.
    pub name: Arc<str>,
    /// How much is done and how much there is, for that task or the nearest above it that counts.
    pub count: Option<(u64, Option<u64>)>,
    /// Whether that count is of bytes.
    pub bytes: bool,
}

/// The weights of a task's parts, and how much of that is done.
#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    weight: f64,
    done: f64,
}

impl Sum {
    fn share(self) -> f64 {
        if self.weight > 0.0 { (self.done / self.weight).clamp(0.0, 1.0) } else { 0.0 }
    }
}

#[derive(Debug)]
struct Node {
    name: Arc<str>,
    report: TaskReport,
    parts: Sum,
    depth: usize,
    /// Its place in the order of starting, while it runs.
    started: Option<u64>,
    /// How many of its quarters have been passed on as milestones.
    quarters: u8,
}

impl Node {
    /// What it adds to its parent.
    fn sum(&self) -> Sum {
        let share = match (self.report.state, self.report.total) {
            (TaskState::Finished, _) => 1.0,
            (_, Some(total @ 1..)) => (self.report.done as f64 / total as f64).min(1.0),
            _ => self.parts.share(),
        };
        Sum { weight: self.report.weight.into(), done: f64::from(self.report.weight) * share }
    }
}

#[derive(Debug, Default)]
pub struct Tasks {
    live: HashMap<Key, Node>,
    running: BTreeMap<u64, Key>,
    starts: u64,
    whole: Sum,
    /// The bar. It moves by the same share of what is left of it as the work does, so a task that
    /// is found late slows it, and never moves it back.
    filled: f64,
    /// All the bytes that tasks have counted.
    pub bytes: u64,
}

impl Tasks {
    /// Applies a report, and gives the milestones that it passes.
    pub fn report(&mut self, client: ClientId, mut report: TaskReport) -> Vec<String> {
        let key = (client, report.id);
        report.weight = if report.weight.is_finite() { report.weight.max(0.0) } else { 1.0 };
        let (name, listed) = (report.name.take(), self.live.remove(&key));
        let (is_new, is_listed) = (listed.is_none() && name.is_some(), listed.is_some());
        let mut node = listed.unwrap_or_else(|| {
            let name = super::plain_text(name.as_deref().unwrap_or(""), limits::NAME).into();
            let above = report
                .parent
                .map_or(Some(0), |parent| Some(self.live.get(&(client, parent))?.depth));
            // A task that is not listed counts as nothing until it has finished.
            let report =
                TaskReport { state: TaskState::Planned, done: 0, total: None, ..report.clone() };
            Node {
                name,
                report,
                parts: Sum::default(),
                depth: above.map_or(usize::MAX, |depth| depth + 1),
                started: None,
                quarters: 0,
            }
        });
        let has_room = is_listed || (is_new && self.live.len() < limits::TASKS);
        if node.depth > limits::TASK_DEPTH
            || !(has_room || is_new || report.state == TaskState::Finished)
        {
            return Vec::new();
        }

        let before = if is_new { Sum::default() } else { node.sum() };
        if has_room || report.state == TaskState::Finished {
            let added = if report.bytes { report.done.saturating_sub(node.report.done) } else { 0 };
            self.bytes = self.bytes.saturating_add(added);
            node.report = TaskReport { parent: node.report.parent, ..report };
        }
        self.pass_up(client, node.report.parent, before, node.sum());
        let milestones = self.milestones(client, &mut node);
        if node.report.state == TaskState::Finished {
            node.started.inspect(|place| _ = self.running.remove(place));
        } else if has_room {
            if node.report.state == TaskState::Running && node.started.is_none() {
                self.starts += 1;
                self.running.insert(*node.started.insert(self.starts), key);
            }
            self.live.insert(key, node);
        }
        milestones
    }

    /// A client has gone, so its tasks are as finished as they will ever be.
    pub fn finish_all(&mut self, client: ClientId) {
        let own = self.live.iter().filter(|((owner, _), _)| *owner == client);
        let reports: Vec<_> = own
            .map(|(_, node)| TaskReport { state: TaskState::Finished, ..node.report.clone() })
            .collect();
        reports.into_iter().for_each(|report| drop(self.report(client, report)));
    }

    /// Carries the change in what a task adds, from `before` to `after`, up to the whole.
    fn pass_up(
        &mut self,
        client: ClientId,
        mut parent: Option<u64>,
        mut before: Sum,
        mut after: Sum,
    ) {
        let change = |sum: Sum, before: Sum, after: Sum| Sum {
            weight: sum.weight + after.weight - before.weight,
            done: sum.done + after.done - before.done,
        };
        // Counted, since a client that reuses an id could make a circle.
        for _ in 0..limits::TASK_DEPTH {
            let Some(id) = parent else {
                let gained = after.done - before.done;
                self.whole = change(self.whole, before, after);
                let left = (self.whole.weight - self.whole.done).max(0.0);
                if gained > 0.0 {
                    self.filled += (CEILING - self.filled) * gained / (gained + left);
                }
                return;
            };
            let Some(node) = self.live.get_mut(&(client, id)) else { return };
            let own_before = node.sum();
            node.parts = change(node.parts, before, after);
            (parent, before, after) = (node.report.parent, own_before, node.sum());
        }
    }

    fn milestones(&self, client: ClientId, node: &mut Node) -> Vec<String> {
        if node.depth > MILESTONE_DEPTH || node.name.is_empty() {
            return Vec::new();
        }
        let counted =
            node.report.total.filter(|total| *total > 0).map_or(0, |total| {
                (node.report.done.min(total) as u128 * 4 / u128::from(total)) as u8
            });
        let finished = node.report.state == TaskState::Finished;
        let passed = node.quarters + 1..=counted.min(3);
        node.quarters = node.quarters.max(counted);
        if passed.is_empty() && !finished {
            return Vec::new();
        }
        let above = node.report.parent.and_then(|parent| self.live.get(&(client, parent)));
        let path = above
            .map_or_else(|| node.name.to_string(), |above| format!("{}/{}", above.name, node.name));
        let quarters: Vec<_> =
            passed.map(|quarter| format!("{path} at {}%", 25 * quarter)).collect();
        quarters.into_iter().chain(finished.then_some(path)).collect()
    }

    /// How full the bar is, once there is a task.
    pub fn filled(&self) -> Option<f32> {
        (self.whole.weight > 0.0)
            .then_some(self.filled as f32)
            .filter(|filled| *filled > 0.0 || self.has_counts())
    }

    /// A load whose tasks have no length has nothing to show until the first is done.
    fn has_counts(&self) -> bool {
        self.current().any(|node| node.report.total.is_some())
    }

    /// The task that started last, and those that it is part of.
    fn current(&self) -> impl Iterator<Item = &Node> {
        let newest = self.running.last_key_value().map(|(_, key)| *key);
        let line =
            std::iter::successors(newest, |key| Some((key.0, self.live.get(key)?.report.parent?)));
        line.take(limits::TASK_DEPTH).filter_map(|key| self.live.get(&key))
    }

    pub fn step(&self) -> Step {
        let counting = self
            .current()
            .map(|node| &node.report)
            .find(|report| report.total.is_some() || report.done > 0);
        Step {
            name: self.current().next().map(|node| node.name.clone()).unwrap_or_default(),
            count: counting.map(|report| (report.done, report.total)),
            bytes: counting.is_some_and(|report| report.bytes),
        }
    }

    /// The current task with those above it, as in "Level / Textures".
    pub fn path(&self) -> String {
        let mut names: Vec<_> = self.current().map(|node| &*node.name).collect();
        names.reverse();
        names.join(" / ")
    }
}
