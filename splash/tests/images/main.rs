//! Pictures from both renderers, offscreen: these need an adapter, lavapipe will do, but no display.

mod backgrounds;
mod built_in;
mod components;
mod files;
mod picture;
mod set;
mod text;
mod tunnel;
