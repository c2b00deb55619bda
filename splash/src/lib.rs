//! The `splash` loading screen: a light process of its own that a busy game cannot stall.
//!
//! Most games link only the `splash-loader` crate, and ship the `splash` binary, which is [`main`].
//! Link this one to add a [`Component`] of your own through a [`Library`], or to make the game's
//! executable its own screen with [`run_if_asked`].

// The hidden modules are public for the tests, the fuzzers and the benchmark. They may change freely.
mod cli;
mod desktop;
mod logger;
mod notes;
mod os;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod screen;
mod server;
mod session;
#[doc(hidden)]
pub mod theme;
mod threads;
#[doc(hidden)]
pub mod transition;

pub use cli::{command, main, run_if_asked};
pub use protocol::{Gate, Phase};
pub use render::{Colour, Layer, Raster, Rect};
pub use screen::{Component, Frame, Hold, Label};
pub use theme::{Library, Place, Table};
pub use transition::Step;
