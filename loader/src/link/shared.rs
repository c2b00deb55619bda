//! The state machine behind its lock, as the game's threads and the link's own share it.

use std::{
    sync::{Condvar, MutexGuard, PoisonError},
    time::Duration,
};

use platform::fork::ProcessMutex;

use super::machine::Machine;

/// In a forked child, every method gives `None` at once.
pub struct Link {
    machine: ProcessMutex<Machine>,
    changed: Condvar,
}

impl Link {
    pub(super) fn new(machine: Machine) -> Self {
        Self { machine: ProcessMutex::new(machine), changed: Condvar::new() }
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&Machine) -> T) -> Option<T> {
        Some(read(&*self.machine.lock()?))
    }

    /// Changes the machine, and then wakes whoever waits on it or on a transition that has changed.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Machine) -> T) -> Option<T> {
        let mut machine = self.machine.lock()?;
        let result = change(&mut machine);
        self.unlock_and_notify(machine, true);
        Some(result)
    }

    /// The same, but the link's threads are woken only if `change` says so.
    pub(super) fn update_waking(&self, change: impl FnOnce(&mut Machine) -> bool) -> Option<()> {
        let mut machine = self.machine.lock()?;
        let wake = change(&mut machine);
        self.unlock_and_notify(machine, wake);
        Some(())
    }

    /// Apart from its generic callers, so that a game links one copy.
    fn unlock_and_notify(&self, mut machine: MutexGuard<'_, Machine>, wake: bool) {
        let trackers = machine.take_changed();
        drop(machine);
        if wake {
            self.changed.notify_all();
        }
        trackers.iter().for_each(|tracker| tracker.notify());
    }

    /// Waits for at most `timeout` until `poll` gives something.
    pub(super) fn wait_until<T>(
        &self,
        timeout: Duration,
        mut poll: impl FnMut(&mut Machine) -> Option<T>,
    ) -> Option<T> {
        let mut found = None;
        let pending = |machine: &mut Machine| {
            found = poll(machine);
            found.is_none()
        };
        drop(self.changed.wait_timeout_while(self.machine.lock()?, timeout, pending));
        found
    }

    /// Calls `poll` at each change, and at the time that its error gives, until it succeeds.
    pub(super) fn drive<T>(
        &self,
        mut poll: impl FnMut(&mut Machine) -> Result<T, Option<Duration>>,
    ) -> Option<T> {
        let mut machine = self.machine.lock()?;
        loop {
            let timeout = match poll(&mut machine) {
                Ok(found) => return Some(found),
                Err(due) => {
                    due.map_or(Duration::MAX, |due| due.saturating_sub(crate::clock::clock()))
                }
            };
            let waited = self.changed.wait_timeout(machine, timeout);
            (machine, _) = waited.unwrap_or_else(PoisonError::into_inner);
        }
    }
}
