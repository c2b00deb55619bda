//! `loader` for C. `include/splash.h` is generated from these files, comments included.

// Every function has the one contract, which the header states: a pointer that is not a handle is
// null or valid.
#![allow(unsafe_code, clippy::missing_safety_doc)]

mod convert;
mod events;
mod handles;
mod loading;
mod named;
mod screen;
mod task;
mod window;
