//! Tasks: the pieces of a load, from which the screen works out the bar and the current step.

use std::{
    fmt,
    io::{self, BufRead, Read},
    sync::{Arc, atomic::Ordering::Relaxed},
};

use crate::{
    Counter, Loading,
    task_table::{Node, UNKNOWN},
    tracker::Tracker,
};

/// A named piece of a load. Cheap to clone, usable from any thread, and finished when its last
/// clone and its last subtask have been dropped.
#[derive(Clone)]
#[must_use = "a task is finished when it is dropped"]
pub struct Task {
    node: Arc<Node>,
    guard: Arc<FinishGuard>,
}

struct FinishGuard {
    node: Arc<Node>,
    tracker: Arc<Tracker>,
    _parent: Option<Arc<FinishGuard>>,
}

impl Drop for FinishGuard {
    fn drop(&mut self) {
        // The failure that a panic is about to become should name this task, so it stays running.
        if !std::thread::panicking()
            && let Some(mut tasks) = self.tracker.tasks.lock()
        {
            tasks.finish(&self.node);
        }
    }
}

impl Loading {
    /// Starts a task, of weight 1 and unknown length.
    pub fn task(&self, name: impl AsRef<str>) -> Task {
        self.plan(name).started()
    }

    /// A task that counts towards the whole from now, but starts with its first progress or subtask,
    /// or with [`Task::start`]. Plan all the large ones first, so that the bar knows of them.
    pub fn plan(&self, name: impl AsRef<str>) -> Task {
        Task::new(self.tracker(), None, name.as_ref())
    }
}

impl Task {
    fn new(tracker: &Arc<Tracker>, parent: Option<&Self>, name: &str) -> Self {
        let node = Node::new(parent.map(|parent| &*parent.node), name);
        if let Some(mut tasks) = tracker.tasks.lock() {
            tasks.add(&node);
        }
        let guard = FinishGuard {
            node: node.clone(),
            tracker: tracker.clone(),
            _parent: parent.map(|parent| parent.guard.clone()),
        };
        Self { node, guard: Arc::new(guard) }
    }

    fn started(self) -> Self {
        self.start();
        self
    }

    /// Starts a task that is part of this one.
    pub fn task(&self, name: impl AsRef<str>) -> Self {
        self.start();
        self.plan(name).started()
    }

    /// Plans a task that is part of this one.
    pub fn plan(&self, name: impl AsRef<str>) -> Self {
        // The screen follows no deeper, and dropping an endless chain would overflow the stack.
        if self.node.depth >= protocol::limits::TASK_DEPTH {
            return Self::new(&Arc::default(), None, "");
        }
        Self::new(&self.guard.tracker, Some(self), name.as_ref())
    }

    /// Its share among its parent's tasks, in place of 1. A weight that is negative or not finite is ignored.
    pub fn weight(self, weight: f32) -> Self {
        if weight.is_finite() && weight >= 0.0 {
            self.node.weight.store(weight.to_bits(), Relaxed);
        }
        self
    }

    /// It counts `total` items.
    pub fn items(self, total: u64) -> Self {
        self.set_total(total);
        self
    }

    /// It counts bytes: `total` of them, if that is known.
    pub fn bytes(self, total: impl Into<Option<u64>>) -> Self {
        self.node.bytes.store(true, Relaxed);
        self.node.total.store(total.into().unwrap_or(UNKNOWN), Relaxed);
        self
    }

    /// Says that a planned task has started.
    pub fn start(&self) {
        self.node.start();
    }

    /// Counts `amount` more as done. One atomic addition, so call it at any rate.
    #[inline]
    pub fn inc(&self, amount: u64) {
        self.node.done.fetch_add(amount, Relaxed);
    }

    /// A way to count that does not keep the task from finishing.
    pub fn counter(&self) -> Counter {
        Counter(self.node.clone())
    }

    /// Says how much is done.
    #[inline]
    pub fn set_done(&self, done: u64) {
        self.node.done.store(done, Relaxed);
    }

    /// Says how much there is, once that is known.
    pub fn set_total(&self, total: u64) {
        self.node.total.store(total, Relaxed);
    }

    /// Counts each item once the next is asked for. If the iterator knows its length, so does the task.
    pub fn iterate<I: IntoIterator>(self, items: I) -> Counted<I::IntoIter> {
        let inner = items.into_iter();
        if let (least, Some(most)) = inner.size_hint()
            && least == most
        {
            self.set_total(most as u64);
        }
        Counted { inner, task: self.started(), taken: false }
    }

    /// Counts the bytes that are read.
    pub fn read<R: Read>(self, reader: R) -> Counted<R> {
        self.node.bytes.store(true, Relaxed);
        Counted { inner: reader, task: self.started(), taken: false }
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.node.name).finish()
    }
}

/// An iterator or a reader that advances a task, and finishes it when dropped.
#[derive(Debug)]
pub struct Counted<T> {
    inner: T,
    task: Task,
    /// An item is out, and is done once the caller comes back for another.
    taken: bool,
}

impl<I: Iterator> Iterator for Counted<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if self.taken {
            self.task.inc(1);
        }
        let item = self.inner.next();
        self.taken = item.is_some();
        item
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.inner.size_hint()
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Counted<I> {}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|read| self.task.inc(*read as u64))
    }
}

impl<R: BufRead> BufRead for Counted<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.inner.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.inner.consume(amount);
        self.task.inc(amount as u64);
    }
}
