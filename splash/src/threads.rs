//! Starting threads, waiting for them with a deadline, and surviving their panics.

use std::{
    io,
    panic::{self, AssertUnwindSafe},
    sync::{
        Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

/// A running thread. Unlike a `JoinHandle`, it can be waited for with a timeout.
pub struct Thread(Receiver<()>);

pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<Thread> {
    let (running, finished) = mpsc::channel();
    thread::Builder::new().name(name.into()).spawn(move || {
        let _disconnects_at_the_end = running;
        work();
    })?;
    Ok(Thread(finished))
}

impl Thread {
    /// Waits until it has finished, and says whether it did so by `deadline`.
    pub fn join_by(&self, deadline: Instant) -> bool {
        self.join_within(deadline.saturating_duration_since(Instant::now()))
    }

    pub fn join_within(&self, timeout: Duration) -> bool {
        self.0.recv_timeout(timeout) == Err(RecvTimeoutError::Disconnected)
    }
}

/// Gives `None` if `work` panics, which the panic hook has reported by then.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Locks, poisoned or not, so that one thread's panic does not spread.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
