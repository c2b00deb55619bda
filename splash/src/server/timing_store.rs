//! Where learned timing is kept: one small file for each load of each application, in the user's
//! cache folder. Whatever goes wrong with it costs only the prediction.
//!
//! Ids and names may hold anything, secrets included, so folders and files are named by their hashes.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Once,
};

use serde::Deserialize;
use serde_json::json;

use super::{DiskQueue, Events, sources};
use crate::{
    os,
    session::{Input, load_name},
    transition::{LoadHistory, Run},
};

const VERSION: u32 = 2;
/// Three runs of a hundred milestones with the longest names take less than this.
const LARGEST: u64 = 2 << 20;
/// How many applications are kept, and how many loads of each: those that ran last.
const KEPT: usize = 200;
const HASH_DIGITS: usize = 12;

#[derive(Deserialize)]
struct Version2 {
    runs: Vec<Run>,
}

/// The average of so many runs.
#[derive(Deserialize)]
struct Version1 {
    runs: u32,
    total: f64,
    milestones: BTreeMap<String, f64>,
}

/// One application's folder.
#[derive(Clone)]
pub struct TimingStore {
    root: PathBuf,
    folder: PathBuf,
}

fn hash(name: &str) -> String {
    blake3::hash(name.as_bytes()).to_hex()[..HASH_DIGITS].into()
}

impl TimingStore {
    pub fn of(app_id: &str) -> Option<Self> {
        let root = directories::BaseDirs::new()?.cache_dir().join("splash");
        Some(Self { folder: root.join(hash(app_id)), root })
    }

    fn path(&self, load: &str) -> PathBuf {
        self.folder.join(hash(load)).with_extension("json")
    }

    /// Takes over the histories that were kept under another id, unless it has its own.
    pub fn inherit(&self, former_id: &str) {
        if !self.folder.exists() {
            self.migrate_names();
            let _ = fs::rename(self.root.join(hash(former_id)), &self.folder);
        }
    }

    pub fn read(&self, load: &str) -> Option<LoadHistory> {
        self.migrate_names();
        let (path, mut bytes) = (self.path(load), Vec::new());
        let file = fs::File::open(path.is_file().then_some(&path)?).ok()?;
        file.take(LARGEST).read_to_end(&mut bytes).ok()?;
        let file: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
        let runs = match file["splash_timing"].as_u64()? {
            1 => {
                let Version1 { runs, total, milestones } = serde_json::from_value(file).ok()?;
                // Only `progress` made milestones of this form.
                let reports = milestones.keys().any(|name| {
                    name.strip_suffix('%').is_some_and(|number| number.parse::<u8>().is_ok())
                });
                vec![Run { total, reports, milestones }; runs.clamp(1, 3) as usize]
            }
            2 => serde_json::from_value::<Version2>(file).ok()?.runs,
            _ => return None,
        };
        Some(runs.into_iter().fold(LoadHistory::default(), LoadHistory::with))
    }

    /// Starts the thread that reads the start-up's history, and then stores each that it is given.
    pub(super) fn serve(self, events: Events) -> io::Result<DiskQueue<(String, LoadHistory)>> {
        DiskQueue::<(String, _)>::start("timing store", KEPT, move |queue| {
            let first = self.read(load_name(None, true)).unwrap_or_default();
            sources::send(&events, Input::History(first));
            for (load, history) in queue {
                if let Err(error) = self.write(&load, &history) {
                    log::debug!("the timing of `{load}` is not remembered: {error}");
                }
            }
        })
    }

    fn write(&self, load: &str, history: &LoadHistory) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        os::make_private(&self.root).and(os::make_private(&self.folder))?;
        let file = json!({ "splash_timing": VERSION, "runs": history });
        os::replace_file(&self.path(load), |out| Ok(serde_json::to_writer_pretty(out, &file)?))?;
        oldest(&self.folder).iter().try_for_each(fs::remove_file)?;
        oldest(&self.root).iter().try_for_each(fs::remove_dir_all)
    }

    /// Version 1 put the start of each id and name in front of its hash, in folders that all could read.
    fn migrate_names(&self) {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| {
            for (old_folder, hash) in old_names(&self.root) {
                let folder = self.root.join(hash);
                let _ = os::make_private(&self.root);
                // This fails if an older splash has run since the last migration.
                let source =
                    if fs::rename(&old_folder, &folder).is_ok() { &folder } else { &old_folder };
                for (file, hash) in old_names(source) {
                    let new = folder.join(hash).with_extension("json");
                    let _ =
                        if new.exists() { fs::remove_file(file) } else { fs::rename(file, new) };
                }
                let _ = os::make_private(&folder).and(fs::remove_dir_all(old_folder));
            }
        });
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn is_hash(text: &str) -> bool {
    text.len() == HASH_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What has a name of version 1 in `folder`, each with its hash, oldest first.
fn old_names(folder: &Path) -> Vec<(PathBuf, String)> {
    let hash_of = |path: &Path| {
        let (_, hash) = path.file_stem()?.to_str()?.split_once('-')?;
        is_hash(hash).then(|| hash.to_owned())
    };
    let paths = by_age(folder, |path| hash_of(path).is_some());
    paths.into_iter().filter_map(|path| hash_of(&path).map(|hash| (path, hash))).collect()
}

/// All but the latest of the store's own entries in `folder`.
fn oldest(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        by_age(folder, |path| path.file_stem().and_then(|stem| stem.to_str()).is_some_and(is_hash));
    paths.truncate(paths.len().saturating_sub(KEPT));
    paths
}

fn by_age(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        entries(folder).map(|entry| entry.path()).filter(|path| is_wanted(path)).collect();
    paths.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
    paths
}
