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
//! Nothing here fails, panics, reads or writes on the caller's thread. Only the waits block, and
//! [`Loading::fail`] for at most a second. With no screen every call does nothing and every wait
//! returns at once, so a game needs no second path for that case.

mod begin;
mod builder;
mod clock;
mod error;
mod handoff;
mod link;
mod loading;
mod meter;
mod panics;
mod splash;
mod task;
mod task_table;
mod tracker;

pub use begin::Begin;
pub use builder::Builder;
pub use error::Error;
pub use handoff::{Cover, FirstFrame};
pub use loading::{Hold, Loading};
pub use meter::{Counter, Gauge};
pub use platform::environment::SOCKET_VARIABLE;
pub use protocol::{Abort, Event, Gate, Phase, Placement, Rejection, Status, Timing, options};
pub use splash::Splash;
pub use task::{Counted, Task};
pub use tracker::{Outcome, Wait};
