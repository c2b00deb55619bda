//! Which load's timing is recalled, and which runs may teach it.

use std::{
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use super::timings::Timings;
use crate::transition::LoadHistory;

/// The name of a load that has none: the start-up is one thing, and later ones another.
pub fn load_name(name: Option<&str>, is_first: bool) -> &str {
    name.unwrap_or(if is_first { "start" } else { "unnamed" })
}

#[derive(Default)]
pub struct Teacher {
    /// `None` without an application id, or once there is no picture.
    pub timings: Option<Timings>,
    writing: Option<JoinHandle<()>>,
}

impl Teacher {
    pub fn new(timings: Option<Timings>) -> Self {
        Self { timings, writing: None }
    }

    /// Writes on a thread, after whatever is being written still.
    pub fn teach(&mut self, load: &str, memory: LoadHistory) {
        let Some(timings) = self.timings.clone() else { return };
        let (earlier, load) = (self.writing.take(), load.to_owned());
        let write = move || {
            earlier.map(JoinHandle::join);
            if let Err(error) = timings.write(&load, memory) {
                log::debug!("the timing of `{load}` is not remembered: {error}");
            }
        };
        self.writing = crate::spawn("timings", write).ok();
    }

    pub fn close(&self, patience: Duration) {
        let start = Instant::now();
        while self.writing.as_ref().is_some_and(|writing| !writing.is_finished())
            && start.elapsed() < patience
        {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
