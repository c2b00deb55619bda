//! How this screen is running, for `splash status` and `splash doctor`.

use std::{
    fmt::Display,
    sync::{LazyLock, Mutex},
    time::Instant,
};

use protocol::limits;

use crate::threads::lock;

/// When `main` began.
pub static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

pub const DISPLAY: &str = "Display";
pub const FIRST_FRAME: &str = "First frame";
pub const RENDERER: &str = "Renderer";

static NOTES: Mutex<Vec<(&'static str, String)>> = Mutex::new(Vec::new());

/// Replaces what was noted under `topic`, and logs it.
pub fn note(topic: &'static str, text: impl Display) {
    let text = limits::cut(&text.to_string(), limits::NAME).to_owned();
    log::debug!("{topic}: {text}");
    let mut notes = lock(&NOTES);
    notes.retain(|(known, _)| *known != topic);
    notes.push((topic, text));
}

pub fn all() -> Vec<(String, String)> {
    lock(&NOTES).iter().map(|(topic, text)| ((*topic).into(), text.clone())).collect()
}
