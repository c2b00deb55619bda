//! Writing a file so that no reader, and no failure, meets half of it, and none is lost.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

/// Whether both exist, and are one file once links are followed.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// Has `write` fill a new file, which then takes the place of the one at `path` and its permissions.
/// A link is followed. A device or a pipe has nothing to lose, and is written directly.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(&File::create(path)?);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    // Not `tempfile_in`, whose files only their owner can read.
    let draft = tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
    if let Some(old) = old {
        // A file that may not be written may not be replaced either.
        File::options().write(true).open(&path)?;
        // Some file systems have none to set.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    fill(draft.as_file())?;
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}
