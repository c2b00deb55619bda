//! This process's own clock, by which a recording tells when each thing was really said.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

pub fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
