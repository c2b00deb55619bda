//! Slow work, kept off the thread that draws.

use std::{
    cell::{Cell, RefCell},
    mem,
    sync::{
        Arc, Condvar, Mutex,
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
};

use crate::threads::{self, catch_panic, lock};

type Task<Tools> = Box<dyn FnOnce(&mut Tools) + Send>;

/// Runs jobs one after another with the same tools.
pub struct Worker<Tools>(Runner<Tools>);

enum Runner<Tools> {
    /// The thread starts with the first job or, if it is held back, once it is let go.
    Thread {
        name: &'static str,
        jobs: Sender<Task<Tools>>,
        unstarted: Cell<Option<Receiver<Task<Tools>>>>,
        wanted: Cell<bool>,
        held: bool,
    },
    /// For pictures that must be the same every time.
    Here(RefCell<Tools>),
}

impl<Tools: Default + 'static> Worker<Tools> {
    pub fn new(name: &'static str, in_background: bool) -> Self {
        let (jobs, queue) = mpsc::channel();
        Self(if in_background {
            Runner::Thread {
                name,
                jobs,
                unstarted: Some(queue).into(),
                wanted: false.into(),
                held: false,
            }
        } else {
            Runner::Here(RefCell::default())
        })
    }

    pub fn is_live(&self) -> bool {
        matches!(self.0, Runner::Thread { .. })
    }

    pub fn hold_back(&mut self, hold: bool) {
        if let Runner::Thread { held, .. } = &mut self.0 {
            *held = hold;
        }
        self.start_if_due();
    }

    fn submit(&self, job: Task<Tools>) {
        match &self.0 {
            Runner::Here(tools) => job(&mut tools.borrow_mut()),
            Runner::Thread { jobs, wanted, .. } => {
                // With no thread the job is never done, and the screen goes without that part.
                drop(jobs.send(job));
                wanted.set(true);
                self.start_if_due();
            }
        }
    }

    fn start_if_due(&self) {
        if let Runner::Thread { name, unstarted, wanted, held: false, .. } = &self.0
            && wanted.get()
            && let Some(queue) = unstarted.take()
        {
            let work = move || {
                let mut tools = Tools::default();
                queue.into_iter().for_each(|job| job(&mut tools));
            };
            if let Err(error) = threads::spawn(name, work) {
                log::warn!("cannot start the {name} thread: {error}");
            }
        }
    }
}

/// Something made by a worker from a key. The latest key wins, and until its result is ready the
/// previous one stands in.
pub struct Deferred<Key, Made> {
    key: Option<Key>,
    pending: Option<Arc<(Mutex<Job<Made>>, Condvar)>>,
    made: Option<Made>,
}

#[derive(Default)]
enum Job<Made> {
    #[default]
    Running,
    /// `None` if the job panicked.
    Finished(Option<Made>),
}

impl<Key, Made> Default for Deferred<Key, Made> {
    fn default() -> Self {
        Self { key: None, pending: None, made: None }
    }
}

/// A clone starts with nothing made, as a cloned `Label` does.
impl<Key, Made> Clone for Deferred<Key, Made> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Key: Clone + PartialEq + Send + 'static, Made: Send + 'static> Deferred<Key, Made> {
    pub fn get<Tools: Default + 'static>(
        &mut self,
        worker: &Worker<Tools>,
        key: &Key,
        make: impl FnOnce(&mut Tools, Key) -> Made + Send + 'static,
    ) -> Option<&Made> {
        self.collect();
        if self.pending.is_none() && self.key.as_ref() != Some(key) {
            let (slot, key) =
                (self.pending.insert(Arc::default()).clone(), self.key.insert(key.clone()).clone());
            worker.submit(Box::new(move |tools| {
                let made = catch_panic(|| make(tools, key));
                if made.is_none() {
                    // The panic may have left the tools half-changed.
                    *tools = Tools::default();
                }
                *lock(&slot.0) = Job::Finished(made);
                slot.1.notify_one();
            }));
            self.collect();
        }
        self.made()
    }

    /// Gives the result that is to replace an earlier one this long to be ready.
    pub fn wait(&mut self, timeout: Duration) {
        if let (Some((slot, ready)), Some(_)) = (self.pending.as_deref(), &self.made) {
            drop(ready.wait_timeout_while(lock(slot), timeout, |job| matches!(job, Job::Running)));
            self.collect();
        }
    }

    pub fn made(&self) -> Option<&Made> {
        self.made.as_ref()
    }

    fn collect(&mut self) {
        let job =
            self.pending.as_ref().and_then(|slot| Some(mem::take(&mut *slot.0.try_lock().ok()?)));
        if let Some(Job::Finished(made)) = job {
            (self.made, self.pending) = (made, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_panics_costs_only_its_own_result() {
        let (worker, mut deferred) = (Worker::<()>::new("test", true), Deferred::default());
        for (divisor, quotient) in [(2, Some(3)), (0, None), (3, Some(2))] {
            deferred.get(&worker, &divisor, |(), divisor| 6 / divisor);
            while deferred.pending.is_some() {
                deferred.collect();
            }
            assert_eq!(deferred.made().copied(), quotient);
        }
    }
}
