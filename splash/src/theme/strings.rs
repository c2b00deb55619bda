//! What the screen says in its own words, all of which a theme can replace.

use std::sync::Arc;

use super::{Table, table::settings};

settings!(Strings(table) {
    /// What a screen reader calls the bar.
    progress: Arc<str> = text(table, "progress", "Loading progress"),
    still_working: Arc<str> = text(table, "still_working", "Still working…"),
    waiting: Arc<str> = text(
        table,
        "waiting",
        "Waiting for the game. It may be asking for something in another window.",
    ),
    stopped: Arc<str> = text(table, "stopped", "The game stopped while loading"),
    while_loading: Arc<str> = text(table, "while_loading", "Last step: {}"),
    exit_code: Arc<str> = text(table, "exit_code", "It exited with code {}."),
    signal: Arc<str> = text(table, "signal", "It was ended by signal {}."),
    no_reason: Arc<str> = text(table, "no_reason", "It closed without saying why."),
    log: Arc<str> = text(table, "log", "The log is in {}"),
    /// From bytes upwards by thousands, with spaces between.
    byte_units: Arc<str> = text(table, "byte_units", "B kB MB GB TB"),
    per_second: Arc<str> = text(table, "per_second", "{}/s"),
    dismiss: Arc<str> = text(table, "dismiss", "Press any key or click to close"),
});

fn text(table: &mut Table<'_>, key: &'static str, default: &str) -> Arc<str> {
    table.text(key).as_deref().unwrap_or(default).into()
}
