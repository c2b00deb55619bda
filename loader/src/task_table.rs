//! One handle's tasks, and what the screen has yet to be told of them.
//!
//! Tasks bypass the queue: the writer collects what has changed. Memory follows the number that are
//! alive, however many come and go, and whether or not there is a screen.

use std::{
    collections::{BTreeMap, HashMap},
    mem,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use protocol::{TaskReport, TaskState, limits};

use crate::clock::clock;

pub const UNKNOWN: u64 = u64::MAX;
/// Between two collections, this many tasks that have come and gone are listed. The rest are only
/// counted towards their parents.
const LISTED_SHORT: usize = 32;
/// Live tasks that are looked at for progress in one collection. Each gets its turn.
const LOOKED_AT: usize = 512;

pub struct Node {
    /// Unique in the process, since one connection can have several handles.
    id: u64,
    parent: Option<u64>,
    pub depth: usize,
    pub name: Box<str>,
    pub weight: AtomicU32,
    pub done: AtomicU64,
    pub total: AtomicU64,
    pub bytes: AtomicBool,
    added: Duration,
    started: OnceLock<Duration>,
}

impl Node {
    pub fn new(parent: Option<&Self>, name: &str) -> Arc<Self> {
        static IDS: AtomicU64 = AtomicU64::new(1);
        Arc::new(Self {
            id: IDS.fetch_add(1, Relaxed),
            parent: parent.map(|parent| parent.id),
            depth: parent.map_or(1, |parent| parent.depth + 1),
            name: limits::cut(name, limits::NAME).into(),
            weight: AtomicU32::new(1f32.to_bits()),
            done: AtomicU64::new(0),
            total: AtomicU64::new(UNKNOWN),
            bytes: AtomicBool::new(false),
            added: clock(),
            started: OnceLock::new(),
        })
    }

    pub fn start(&self) {
        self.started.get_or_init(clock);
    }

    fn report(&self) -> TaskReport {
        let (done, total) = (self.done.load(Relaxed), self.total.load(Relaxed));
        if done > 0 {
            self.start();
        }
        let has_started = self.started.get().is_some();
        TaskReport {
            id: self.id,
            name: None,
            parent: self.parent,
            weight: f32::from_bits(self.weight.load(Relaxed)),
            state: if has_started { TaskState::Running } else { TaskState::Planned },
            done,
            total: Some(total).filter(|total| *total != UNKNOWN),
            bytes: self.bytes.load(Relaxed),
        }
    }

    fn first_report(&self) -> (Duration, TaskReport) {
        let report = TaskReport { name: Some(self.name.to_string()), ..self.report() };
        let started = self.started.get().filter(|_| report.state == TaskState::Running);
        (*started.unwrap_or(&self.added), report)
    }
}

#[derive(Default)]
pub struct TaskTable {
    /// Alive, and not yet reported.
    fresh: BTreeMap<u64, Arc<Node>>,
    /// Alive, each with its last report.
    known: BTreeMap<u64, (Arc<Node>, TaskReport)>,
    /// Over since the last collection: when, and the state that was last reported, if any.
    finished: Vec<(Arc<Node>, Duration, Option<TaskState>)>,
    short: usize,
    /// The weight of those that were too short to list, by their parent.
    unlisted: HashMap<Option<u64>, f64>,
    /// Where the next look for progress starts.
    cursor: u64,
}

impl TaskTable {
    pub fn add(&mut self, node: &Arc<Node>) {
        self.fresh.insert(node.id, node.clone());
    }

    pub fn finish(&mut self, node: &Arc<Node>) {
        let reported = self.known.remove(&node.id).map(|(_, report)| report.state);
        self.fresh.remove(&node.id);
        // It counts in full now, whatever its parts were.
        self.unlisted.remove(&Some(node.id));
        self.short += usize::from(reported.is_none());
        if reported.is_some() || self.short <= LISTED_SHORT {
            self.finished.push((node.clone(), clock(), reported));
        } else {
            *self.unlisted.entry(node.parent).or_default() +=
                f64::from(f32::from_bits(node.weight.load(Relaxed)));
        }
    }

    /// What has changed, each with the time at which it did. Parents come before their tasks, and
    /// finish after them.
    pub fn collect(&mut self) -> Vec<(Duration, TaskReport)> {
        let (now, finished) = (clock(), mem::take(&mut self.finished));
        let mut reports = Vec::new();
        let mut looked = self.known.range_mut(self.cursor..);
        for (_, (node, last)) in looked.by_ref().take(LOOKED_AT) {
            let report = node.report();
            if report != *last {
                let at =
                    node.started.get().filter(|_| report.state != last.state).map_or(now, |at| *at);
                last.clone_from(&report);
                reports.push((at, report));
            }
        }
        self.cursor = looked.next().map_or(0, |(id, _)| *id);

        let first_new = reports.len();
        let never_reported = finished.iter().filter(|(.., reported)| reported.is_none());
        reports.extend(never_reported.map(|(node, ..)| node.first_report()));
        for (id, node) in mem::take(&mut self.fresh) {
            let (at, report) = node.first_report();
            self.known.insert(id, (node, TaskReport { name: None, ..report.clone() }));
            reports.push((at, report));
        }
        reports[first_new..].sort_unstable_by_key(|(_, report)| report.id);

        self.short = 0;
        for (parent, weight) in mem::take(&mut self.unlisted) {
            let (name, weight, state) = (Some(String::new()), weight as f32, TaskState::Finished);
            let sum = TaskReport { name, parent, weight, state, ..TaskReport::default() };
            reports.push((now, sum));
        }
        for (node, at, reported) in finished {
            let last = node.report();
            if let (Some(TaskState::Planned), Some(started)) = (reported, node.started.get()) {
                reports.push((*started, last.clone()));
            }
            reports.push((at, TaskReport { state: TaskState::Finished, ..last }));
        }
        reports
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_tasks_that_nothing_collects_take_no_more_room_and_keep_their_weight() {
        let mut table = TaskTable::default();
        for _ in 0..100_000 {
            let parent = Node::new(None, "level");
            let child = Node::new(Some(&parent), "file");
            table.add(&parent);
            table.add(&child);
            table.finish(&child);
            table.finish(&parent);
        }
        assert_eq!(
            (table.fresh.len(), table.finished.len(), table.unlisted.len()),
            (0, LISTED_SHORT, 1)
        );
        let whole = table
            .collect()
            .into_iter()
            .filter(|(_, report)| report.parent.is_none() && report.state == TaskState::Finished);
        assert_eq!(whole.map(|(_, report)| report.weight).sum::<f32>(), 100_000.0);
    }
}
