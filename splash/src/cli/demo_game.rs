//! The demo's game. It knows the screen only through `loader`, as any game would.

use std::{
    fs::File,
    hint::black_box,
    io::{self, Read, Write},
    num::NonZero,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use loader::{Gate, Loading, Splash, Task};
use walkdir::WalkDir;

use crate::os::Exit;

const CHUNK: usize = 256 * 1024;
/// With no folder given: how much of the system's files to load, and how long to take over them.
const DEFAULT_BYTES: u64 = 200 << 20;
const DEFAULT_FILES: usize = 3000;
const DEFAULT_TIME: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
#[group(id = "game")]
pub struct Args {
    folder: Option<PathBuf>,
}

struct Load {
    loading: Loading,
    /// Each with its size.
    files: Vec<(PathBuf, u64)>,
    bytes: u64,
    /// How often each chunk is hashed, to stand for the decoding that a game would do.
    rounds: u64,
    next_file: AtomicUsize,
    reading: Task,
    unreadable: AtomicUsize,
}

pub fn run(args: &Args) -> Exit {
    let start = Instant::now();
    let splash = Splash::start();
    let loading = splash.begin();
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let load = Load::plan(loading.clone(), args.folder.as_deref(), cores);
    thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(|| load.work()))));
    if loading.is_hidden() {
        return Exit::Cancelled;
    }

    let Load { files, bytes, unreadable, reading, .. } = load;
    drop(reading);
    let first_frame = loading.hold(Gate::Completion, "first frame");
    loading.complete();
    loading.status("Ready");
    drop(first_frame);
    let seconds = start.elapsed().as_secs_f32();
    loading.wait_hidden();
    // Only now, since the screen may have been drawing in this terminal.
    splash.flush(Duration::from_millis(100));
    let (count, megabytes, unreadable) = (files.len(), bytes as f64 / 1e6, unreadable.into_inner());
    let skipped =
        if unreadable > 0 { format!("; {unreadable} could not be read") } else { String::new() };
    let _ = writeln!(
        io::stdout(),
        "Loaded {count} files, {megabytes:.1} MB, on {cores} threads in {seconds:.1} s{skipped}."
    );
    Exit::Done
}

impl Load {
    fn plan(loading: Loading, folder: Option<&Path>, cores: usize) -> Self {
        let (_looking, reading) =
            (loading.task("Looking for files"), loading.plan("Reading files").weight(30.0));
        let entries =
            WalkDir::new(folder.map_or_else(system_folder, Path::to_owned)).into_iter().flatten();
        let entries = entries
            .take_while(|_| !loading.is_hidden())
            .filter(|entry| entry.file_type().is_file());
        let found =
            entries.filter_map(|entry| Some((entry.metadata().ok()?.len(), entry.into_path())));
        let (mut files, mut bytes) = (Vec::new(), 0);
        for (size, path) in found {
            if folder.is_none() && (bytes >= DEFAULT_BYTES || files.len() >= DEFAULT_FILES) {
                break;
            } else if folder.is_some() || size < DEFAULT_BYTES / 20 {
                files.push((path, size));
                bytes += size;
            }
        }
        let rounds = if folder.is_some() {
            1
        } else {
            hashable_in(DEFAULT_TIME) * cores as u64 / bytes.max(1)
        };
        let (reading, (next_file, unreadable)) = (reading.bytes(bytes), Default::default());
        Self { loading, files, bytes, rounds: rounds.max(1), next_file, reading, unreadable }
    }

    fn work(&self) {
        let mut chunk = Vec::with_capacity(CHUNK);
        while let Some((path, size)) = self.files.get(self.next_file.fetch_add(1, Relaxed))
            && !self.loading.is_hidden()
        {
            self.loading.status(path.file_name().unwrap_or_default().to_string_lossy());
            let mut left = *size;
            if self.hash(path, &mut left, &mut chunk).is_err() {
                self.unreadable.fetch_add(1, Relaxed);
            }
            self.reading.inc(left);
        }
    }

    fn hash(&self, path: &Path, left: &mut u64, chunk: &mut Vec<u8>) -> io::Result<()> {
        let (file, mut hasher) = (File::open(path)?, blake3::Hasher::new());
        while !self.loading.is_hidden() {
            chunk.clear();
            let read = (&file).take((*left).min(CHUNK as u64)).read_to_end(chunk)? as u64;
            if read == 0 {
                break;
            }
            for _ in 0..self.rounds {
                hasher.update(chunk);
            }
            *left -= read;
            self.reading.inc(read);
        }
        black_box(hasher.finalize());
        Ok(())
    }
}

/// How many bytes one core hashes in `time`, going by the best of a few tries.
fn hashable_in(time: Duration) -> u64 {
    let chunk = vec![1; CHUNK];
    let timed = |_| {
        let start = Instant::now();
        black_box(blake3::hash(black_box(&chunk)));
        start.elapsed()
    };
    let best = (0..8).map(timed).min().unwrap_or(time).max(Duration::from_micros(1));
    (time.div_duration_f64(best) * CHUNK as f64) as u64
}

fn system_folder() -> PathBuf {
    let windows = std::env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32"));
    let others = ["/System/Library", "/usr/lib", "/usr", "/nix/store"].map(PathBuf::from);
    windows.into_iter().chain(others).find(|folder| folder.is_dir()).unwrap_or_else(|| ".".into())
}
