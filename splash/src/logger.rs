//! Messages on standard error.

use std::{
    io::Write,
    sync::{
        Mutex, OnceLock,
        mpsc::{self, Sender, SyncSender},
    },
    time::Duration,
};

use indicatif::ProgressBar;
use log::{LevelFilter, Log, Metadata, Record};

use crate::threads::{self, lock};

/// How many lines may wait for a standard error that nobody reads. Later ones are dropped.
const BACKLOG: usize = 1024;
/// How long they may delay the exit.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

struct Logger;

enum Job {
    Print(String),
    /// Is dropped once all before it has been printed.
    Mark(Sender<()>),
}

static PRINTER: OnceLock<SyncSender<Job>> = OnceLock::new();

/// The bar that standard error shows, which a message has to step around.
pub static TERMINAL_BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Warnings and errors; with `SPLASH_LOG=debug`, events and the choice of renderer too.
pub fn install() {
    // A program that embeds the screen may have brought its own.
    if log::set_logger(&Logger).is_ok() {
        let level = std::env::var("SPLASH_LOG").ok().and_then(|level| level.parse().ok());
        log::set_max_level(level.unwrap_or(LevelFilter::Warn));
    }
}

/// Leaves the writing to a thread of its own from now on. A screen shares its game's standard
/// error, which may be a full pipe or a paused terminal.
pub fn detach() -> std::io::Result<()> {
    let (printer, jobs) = mpsc::sync_channel(BACKLOG);
    threads::spawn("log", move || {
        for job in jobs {
            match job {
                Job::Print(line) => print(&line),
                Job::Mark(mark) => drop(mark),
            }
        }
    })?;
    PRINTER.get_or_init(|| printer);
    // The default hook would write from the thread that panics.
    std::panic::set_hook(Box::new(|panic| log::error!("internal error: {panic}")));
    Ok(())
}

fn print(line: &str) {
    // A closed standard error must not take the screen down.
    let write = || drop(std::io::stderr().write_all(line.as_bytes()));
    let bar = lock(&TERMINAL_BAR).clone();
    bar.map_or_else(write, |bar| bar.suspend(write));
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
            || log::max_level() == LevelFilter::Trace
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let line = format!("splash: {}\n", printable(&record.args().to_string()));
            match PRINTER.get() {
                Some(printer) => drop(printer.try_send(Job::Print(line))),
                None => print(&line),
            }
        }
    }

    fn flush(&self) {
        let (mark, reached) = mpsc::channel();
        if PRINTER.get().is_some_and(|printer| printer.try_send(Job::Mark(mark)).is_ok()) {
            let _ = reached.recv_timeout(FLUSH_TIMEOUT);
        }
    }
}

/// `text` on one line, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    let plain = |c: char| match c {
        _ if c.is_whitespace() => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.trim_end().chars().map(plain).collect()
}
