//! The `splash` loading screen: a light process of its own that a busy game cannot stall.
//!
//! Most games link only the `splash-loader` crate, and ship the `splash` binary, which is [`main`].
//! Link this one to add a [`Component`] of your own through a [`Library`], or to make the game's
//! executable its own screen with [`run_if_asked`].

// The hidden modules are public for the tests, the fuzzers and the benchmark. They may change freely.
mod cli;
mod desktop;
mod exit;
mod logger;
mod notes;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod screen;
mod server;
#[doc(hidden)]
pub mod theme;
mod threads;
#[doc(hidden)]
pub mod transition;

use std::{
    io,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
    time::Instant,
};

pub use cli::{command, main, run_if_asked};
use exit::Exit;
pub use protocol::{Gate, Phase};
pub use render::{Colour, Layer, Raster, Rect};
pub use screen::{Component, Frame, Hold, Label};
pub use theme::{Library, Place, Table};
pub use transition::Step;

/// When `main` began.
static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name(name.into()).spawn(work)
}
