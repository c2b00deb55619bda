//! A link or copy named `zenity`: it shows progress dialogs, and leaves the others to the real one.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use clap::{Args as _, FromArgMatches};

use super::{Args, BAD_USAGE, refuse};
use crate::os::{self, Exit};

const NAME: &str = "zenity";

/// Shows the dialog, if this process was started by that name.
pub fn run_as_zenity() -> Option<Exit> {
    let args: Vec<_> = env::args_os().collect();
    if Path::new(args.first()?).file_stem()? != NAME {
        return None;
    }
    if args.iter().any(|arg| arg == "--progress") {
        let parsed = Args::augment_args(clap::Command::new(NAME)).try_get_matches_from(&args);
        let parsed = parsed.and_then(|matches| Args::from_arg_matches(&matches));
        return Some(parsed.map_or_else(|error| refuse(&error), super::run));
    }
    let Some(next) = next_on_path() else {
        return Some(BAD_USAGE.because(
            "this `zenity` shows only --progress dialogs, and there is no other on the PATH",
        ));
    };
    let ran = os::become_program(Command::new(&next).args(&args[1..]));
    Some(ran.unwrap_or_else(|error| {
        BAD_USAGE.because(format_args!("cannot run {}: {error}", next.display()))
    }))
}

/// Only those after this program count, so that two copies never pass a dialog back and forth.
fn next_on_path() -> Option<PathBuf> {
    let (own, path) = (fs::canonicalize(env::current_exe().ok()?).ok()?, env::var_os("PATH")?);
    let mut programs: Vec<(PathBuf, PathBuf)> = Vec::new();
    for folder in env::split_paths(&path) {
        let program = folder.join(NAME).with_extension(env::consts::EXE_EXTENSION);
        let is_new = |file: &PathBuf| programs.iter().all(|(_, known)| known != file);
        let file = fs::canonicalize(&program).ok().filter(|file| file.is_file() && is_new(file));
        programs.extend(file.map(|file| (program, file)));
    }
    let after_own = programs.iter().position(|(_, file)| *file == own).map_or(0, |index| index + 1);
    programs.into_iter().nth(after_own).map(|(program, _)| program)
}
