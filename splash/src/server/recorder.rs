//! `--record`: the log's file.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
    sync::mpsc::Receiver,
};

use platform::environment::{SCREEN_VARIABLE, variable};
use protocol::{
    Timing,
    log::{self as format, Line},
};

use super::DiskQueue;
use crate::os;

/// Lines that may await the disk.
const BACKLOG: usize = 8192;
/// How much of a file is read to tell whether it is a log.
const HEADER_BYTES: u64 = 64 << 10;

/// A recording that cannot be made costs the recording, not the screen.
pub fn record(path: PathBuf, timing: Timing) -> io::Result<DiskQueue<Line>> {
    DiskQueue::start("recording", BACKLOG, move |queue| {
        let path = numbered_path(path);
        let name = path.display();
        match open(&path).map(|file| copy(timing, &queue, BufWriter::new(file))) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => log::warn!("the recording in {name} stops here: {error}"),
            Err(error) => log::warn!("cannot record to {name}: {error}"),
        }
    })
}

fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| !file.is_file())
}

/// A game's second screen writes `log.2.jsonl`, so that `log.jsonl` keeps how the first one ended.
fn numbered_path(path: PathBuf) -> PathBuf {
    match variable(SCREEN_VARIABLE).filter(|number| number != "1" && !is_device(&path)) {
        Some(number) => {
            path.with_extension(number).with_added_extension(path.extension().unwrap_or_default())
        }
        None => path,
    }
}

/// Empties an earlier run's log. Any other file, and a log that is being written, is left alone.
fn open(path: &Path) -> io::Result<File> {
    if is_device(path) {
        return File::create(path);
    }
    let mut file = os::open_exclusively(path).map_err(|error| match error.kind() {
        io::ErrorKind::WouldBlock => io::Error::other("another screen is recording there"),
        _ => error,
    })?;
    let mut start = Vec::new();
    (&file).take(HEADER_BYTES).read_to_end(&mut start)?;
    if !start.is_empty() && !format::is_log(&start) {
        return Err(io::Error::other("it is not a log, so it is left as it is"));
    }
    file.set_len(0)?;
    file.rewind().map(|()| file)
}

/// Flushes whenever the queue is empty, so that a crash loses next to nothing.
fn copy(timing: Timing, queue: &Receiver<Line>, mut file: impl Write) -> io::Result<()> {
    writeln!(file, "{}", format::header(timing))?;
    for first in queue {
        for line in [first].into_iter().chain(queue.try_iter()) {
            writeln!(file, "{}", line.into_json())?;
        }
        file.flush()?;
    }
    Ok(())
}
