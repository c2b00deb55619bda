//! Where learned timing is kept: one small file for each load of each application, in the user's
//! cache folder. Whatever goes wrong with it costs only the prediction.

use std::{
    fs,
    io::{self, Read},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};

use crate::transition::LoadHistory;

const VERSION: u32 = 1;
/// A hundred milestones with the longest names take less than this.
const LARGEST: u64 = 512 * 1024;
/// The loads of one application that are remembered: those that ran last.
const LOADS: usize = 200;

#[derive(Serialize, Deserialize)]
struct File {
    splash_timing: u32,
    #[serde(flatten)]
    memory: LoadHistory,
}

/// One application's folder.
#[derive(Clone)]
pub struct Timings(PathBuf);

/// A file name that is safe on every system, and differs for names that differ.
fn file_name(name: &str) -> String {
    let readable: String =
        name.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    format!("{readable}-{}", &blake3::hash(name.as_bytes()).to_hex()[..12])
}

impl Timings {
    pub fn of(app_id: &str) -> Option<Self> {
        Some(Self(directories::BaseDirs::new()?.cache_dir().join("splash").join(file_name(app_id))))
    }

    fn path(&self, load: &str) -> PathBuf {
        self.0.join(file_name(load)).with_added_extension("json")
    }

    pub fn read(&self, load: &str) -> Option<LoadHistory> {
        let (path, mut bytes) = (self.path(load), Vec::new());
        fs::File::open(path.is_file().then_some(&path)?)
            .ok()?
            .take(LARGEST)
            .read_to_end(&mut bytes)
            .ok()?;
        let file = serde_json::from_slice::<File>(&bytes).ok();
        file.filter(|file| file.splash_timing == VERSION && file.memory.is_sound())
            .map(|file| file.memory)
    }

    /// Under another name first, so that a reader, or another instance, never meets half a file.
    pub fn write(&self, load: &str, memory: LoadHistory) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        let (path, bytes) =
            (self.path(load), serde_json::to_vec_pretty(&File { splash_timing: VERSION, memory })?);
        let draft = path.with_added_extension(format!("{}.draft", std::process::id()));
        fs::write(&draft, bytes)
            .and_then(|()| fs::rename(&draft, &path))
            .inspect_err(|_| drop(fs::remove_file(&draft)))?;

        let dated =
            |entry: fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
        let mut files: Vec<_> = fs::read_dir(&self.0)?.flatten().filter_map(dated).collect();
        files.sort();
        files.iter().rev().skip(LOADS).try_for_each(|(_, path)| fs::remove_file(path))
    }
}
