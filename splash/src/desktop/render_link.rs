//! The link between the server's thread and the one that draws. A snapshot goes one way and reports come back, and neither
//! side ever waits for the other.

use std::{
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use crate::{screen::Snapshot, session::WindowReport, threads::lock};

pub struct RenderLink {
    started: Instant,
    snapshot: Mutex<Snapshot>,
    /// In microseconds. Not a report, so that a frame wakes no other thread.
    last_frame: AtomicU64,
    ending: AtomicBool,
    cleared: (Mutex<bool>, Condvar),
    wake: Mutex<Option<Box<dyn Fn() + Send>>>,
    report: Box<dyn Fn(WindowReport) + Send + Sync>,
}

impl RenderLink {
    pub fn new(
        snapshot: Snapshot,
        report: impl Fn(WindowReport) + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            started: Instant::now(),
            snapshot: Mutex::new(snapshot),
            last_frame: AtomicU64::new(0),
            ending: AtomicBool::new(false),
            cleared: Default::default(),
            wake: Mutex::default(),
            report: Box::new(report),
        })
    }

    /// The screen's clock, in the whole microseconds that a log can hold exactly.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.started.elapsed().as_micros() as u64)
    }

    /// The instant at which the screen's clock reads `time`.
    pub fn instant(&self, time: Duration) -> Instant {
        self.started + time
    }

    pub fn publish(&self, snapshot: Snapshot) {
        let key = |snapshot: &Snapshot| {
            (snapshot.view.revision, snapshot.view.phase, snapshot.cue(), snapshot.above)
        };
        let new = key(&snapshot);
        let old = std::mem::replace(&mut *lock(&self.snapshot), snapshot);
        if key(&old) != new {
            self.wake();
        }
    }

    /// Brings `snapshot` up to date, unless a new one is being published, in which case it stays a
    /// frame old.
    pub fn refresh(&self, snapshot: &mut Snapshot) {
        if let Ok(latest) = self.snapshot.try_lock() {
            snapshot.clone_from(&latest);
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        lock(&self.snapshot).clone()
    }

    /// Tells the picture that the process is about to exit, and gives it `timeout` to leave.
    pub fn end(&self, timeout: Duration) {
        self.ending.store(true, Ordering::Release);
        self.wake();
        drop(
            self.cleared.1.wait_timeout_while(lock(&self.cleared.0), timeout, |cleared| !*cleared),
        );
    }

    /// Says that nothing is showing, and that nothing will again.
    pub fn clear(&self) {
        *lock(&self.cleared.0) = true;
        self.cleared.1.notify_all();
    }

    pub fn is_ending(&self) -> bool {
        self.ending.load(Ordering::Acquire)
    }

    /// Has `wake` called whenever the picture has to start or stop.
    pub fn wake_with(&self, wake: impl Fn() + Send + 'static) {
        *lock(&self.wake) = Some(Box::new(wake));
    }

    fn wake(&self) {
        if let Some(wake) = &*lock(&self.wake) {
            wake();
        }
    }

    pub fn report(&self, report: WindowReport) {
        (self.report)(report);
    }

    pub fn presented(&self) {
        self.last_frame.store(self.now().as_micros() as u64, Ordering::Relaxed);
    }

    pub fn last_frame(&self) -> Duration {
        Duration::from_micros(self.last_frame.load(Ordering::Relaxed))
    }
}
