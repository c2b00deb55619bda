//! What the screen says in its own words, all of which a theme can replace.

use std::sync::Arc;

use super::Table;

#[derive(Clone)]
pub struct Strings {
    /// What a screen reader calls the bar.
    pub progress: Arc<str>,
    pub still_working: Arc<str>,
    pub waiting: Arc<str>,
    pub stopped: Arc<str>,
    pub while_loading: Arc<str>,
    pub exit_code: Arc<str>,
    pub signal: Arc<str>,
    pub no_reason: Arc<str>,
    pub log: Arc<str>,
    pub dismiss: Arc<str>,
    /// From bytes upwards by thousands, with spaces between.
    pub byte_units: Arc<str>,
    pub per_second: Arc<str>,
}

impl Strings {
    pub(super) fn read(table: &mut Table<'_>) -> Self {
        let mut string = |key, default: &str| table.text(key).as_deref().unwrap_or(default).into();
        Self {
            progress: string("progress", "Loading progress"),
            still_working: string("still_working", "Still working…"),
            waiting: string(
                "waiting",
                "Waiting for the game. It may be asking for something in another window.",
            ),
            stopped: string("stopped", "The game stopped while loading"),
            while_loading: string("while_loading", "Last step: {}"),
            exit_code: string("exit_code", "It exited with code {}."),
            signal: string("signal", "It was ended by signal {}."),
            no_reason: string("no_reason", "It closed without saying why."),
            log: string("log", "The log is in {}"),
            byte_units: string("byte_units", "B kB MB GB TB"),
            per_second: string("per_second", "{}/s"),
            dismiss: string("dismiss", "Press any key or click to close"),
        }
    }
}
