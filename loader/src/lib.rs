//! Drives the `splash` loading screen, a process of its own that a busy game cannot stall.
//!
//! ```no_run
//! use loader::{Gate, Splash};
//!
//! let splash = Splash::start();
//! let loading = splash.begin();
//! loading.status("Textures");
//! loading.progress(0.4);
//! let hold = loading.hold(Gate::Completion, "first frame");
//! loading.complete();
//! drop(hold);
//! loading.wait_hidden();
//! ```
//!
//! Nothing here fails, panics or does I/O on the caller's thread, and only the waits block. With
//! no screen every call does nothing and every wait returns at once, so a game needs no second
//! path for that case.

mod begin;
mod builder;
mod error;
mod handoff;
mod link;
mod loading;
mod meter;
mod panics;
#[doc(hidden)]
pub mod platform;
mod spawn;
mod splash;
#[doc(hidden)]
pub mod steam;
mod task;
mod task_table;
mod tracker;

use std::{
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

pub use begin::Begin;
pub use builder::Builder;
pub use error::Error;
pub use handoff::{Cover, FirstFrame};
pub use loading::{Hold, Loading};
#[doc(hidden)]
pub use meter::{Counter, Gauge};
pub use protocol::{Abort, Event, Gate, Phase, Placement, Rejection, Timing};
pub use splash::Splash;
pub use task::{Counted, Task};
pub use tracker::{Outcome, Wait};

/// The variable that names a running screen's socket.
pub const SOCKET_VARIABLE: &str = "SPLASH_SOCKET";

/// The variable that is set for a process that this crate starts as a screen.
#[doc(hidden)]
pub const SCREEN_VARIABLE: &str = "SPLASH_SCREEN";

/// An environment variable, unless it is empty.
fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Locks, poisoned or not: guards are dropped during panics, and must still get through.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// This process's own clock, by which a recording tells when each thing was really said.
fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
