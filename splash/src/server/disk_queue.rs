//! Writing on a thread of its own, so that a slow disk holds up no gate.

use std::{
    io,
    sync::mpsc::{self, Receiver, SyncSender, TrySendError},
};

use super::FLUSH_TIMEOUT;
use crate::threads::{self, Thread};

/// Dropping it gives the disk a moment to take the rest.
pub struct DiskQueue<T> {
    name: &'static str,
    /// `None` once it has stopped.
    items: Option<SyncSender<T>>,
    thread: Thread,
}

impl<T: Send + 'static> DiskQueue<T> {
    /// Starts `write`, which as many as `backlog` items may await.
    pub fn start(
        name: &'static str,
        backlog: usize,
        write: impl FnOnce(Receiver<T>) + Send + 'static,
    ) -> io::Result<Self> {
        let (items, queue) = mpsc::sync_channel(backlog);
        Ok(Self { name, items: Some(items), thread: threads::spawn(name, || write(queue))? })
    }

    /// It stops for good when it is full, since a log with a gap would replay to other events.
    pub fn push(&mut self, item: T) {
        if let Some(Err(error)) = self.items.as_ref().map(|items| items.try_send(item)) {
            if matches!(error, TrySendError::Full(_)) {
                log::warn!("the {} stops here: the disk cannot keep up", self.name);
            }
            self.items = None;
        }
    }
}

impl<T> Drop for DiskQueue<T> {
    fn drop(&mut self) {
        self.items = None;
        self.thread.join_within(FLUSH_TIMEOUT);
    }
}
