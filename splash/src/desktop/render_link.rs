//! Where the gates meet the picture. A snapshot goes one way and reports come back, and neither
//! side ever waits for the other.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use crate::screen::{FrameOutcome, Snapshot};

/// What the picture tells the gates.
#[derive(Debug)]
pub enum WindowReport {
    /// What came of a frame that showed this revision of the view.
    Presented(u64, FrameOutcome),
    /// There was no frame from `since` for `length`.
    Stalled {
        since: Duration,
        length: Duration,
    },
    /// The player closed the window.
    Closed,
    /// The player has read the failure page.
    Dismissed,
    Placed(protocol::Placement),
    /// There is no window, and will be none.
    NoPicture,
}

pub struct RenderLink {
    started: Instant,
    snapshot: Mutex<Snapshot>,
    /// In microseconds. Not a report, so that a frame wakes no other thread.
    last_frame: AtomicU64,
    ending: AtomicBool,
    cleared: AtomicBool,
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
            cleared: AtomicBool::new(false),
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
            (
                snapshot.view.revision,
                snapshot.view.phase,
                snapshot.view.cue,
                snapshot.above,
                snapshot.failure.is_some(),
            )
        };
        let new = key(&snapshot);
        let old = std::mem::replace(&mut *crate::lock(&self.snapshot), snapshot);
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
        crate::lock(&self.snapshot).clone()
    }

    /// Tells the picture that the process is about to exit, and gives it until `deadline` to leave.
    pub fn end(&self, deadline: Duration) {
        self.ending.store(true, Ordering::Release);
        self.wake();
        while !self.cleared.load(Ordering::Acquire) && self.now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Says that nothing is showing, and that nothing will again.
    pub fn clear(&self) {
        self.cleared.store(true, Ordering::Release);
    }

    pub fn is_ending(&self) -> bool {
        self.ending.load(Ordering::Acquire)
    }

    /// Has `wake` called whenever the picture has to start or stop.
    pub fn wake_with(&self, wake: impl Fn() + Send + 'static) {
        *crate::lock(&self.wake) = Some(Box::new(wake));
    }

    fn wake(&self) {
        if let Some(wake) = &*crate::lock(&self.wake) {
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
