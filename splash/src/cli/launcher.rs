//! A renamed copy of `splash` with a TOML file of the same name beside it acts as `run`, for players
//! who double-click.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

use protocol::options::{DECLARATIONS, Declaration, Kind, Options};

use super::{options::OptionArgs, run};
use crate::{
    os::{self, Exit},
    theme::{Library, Table, Value, in_any_case, read_settings},
};

/// Runs the game, if this process is such a copy.
pub fn run(library: &Library) -> Option<Exit> {
    let own = env::current_exe().ok()?;
    if own.file_stem()?.eq_ignore_ascii_case("splash") {
        return None;
    }
    // What follows a dot may be part of the name, as in `Starfall 1.5`, or not, as in `Starfall.x86_64`.
    let names = [own.with_added_extension("toml"), own.with_extension("toml")];
    let file = names.iter().filter_map(|name| in_any_case(name)).find(|file| file.is_file())?;
    os::close_own_console();
    let args = read_settings(&file, library, |table| read(table, &file, &own));
    Some(args.map_or_else(run::refuse, |args| run::run(args, library)))
}

fn read(table: &mut Table<'_>, file: &Path, own: &Path) -> run::Args {
    let mut options = Options::default();
    for option in DECLARATIONS {
        table.get(option.name, |value| {
            options.set(option.name, text_of(option, value, file)?)?;
            options.directory.as_deref().map_or(Ok(()), run::check_directory)
        });
    }
    if options.app_id.is_none() {
        options.set("app_id", file).expect("any text is an id");
    }
    let parse = |value: &Value| {
        let mut words: Vec<OsString> = value.list(|word| word.text().map(Into::into))?;
        let program = name_or_path(file, &words[0].to_string_lossy());
        if os::is_same_file(&program, own) {
            return Err("that is this launcher itself; give the game another name".into());
        }
        words[0] = program.into();
        Ok(words)
    };
    let wanted = "a `command`, such as \"game.exe\" or [\"game.exe\", \"--fast\"]";
    let command = table.require(|table| table.get("command", parse), wanted);
    let command = command.into_iter().flatten().chain(env::args_os().skip(1)).collect();
    run::Args { options: OptionArgs(options), command, source: table.place("command").to_string() }
}

fn text_of(option: &Declaration, value: &Value, file: &Path) -> Result<OsString, String> {
    Ok(match option.kind {
        Kind::Flag => value.flag()?.to_string().into(),
        Kind::Seconds(most) => value.number(&(0.0..=most as f32))?.to_string().into(),
        Kind::Path if option.name == "theme" => name_or_path(file, value.text()?).into(),
        Kind::Path => beside(file, value.text()?).into(),
        Kind::Text | Kind::Size | Kind::Choice(_) => value.text()?.into(),
    })
}

fn beside(file: &Path, path: &str) -> PathBuf {
    file.with_file_name(path.replace('\\', "/"))
}

/// A name is only a path if there is such a file: `wine` is on the PATH, and `panels` built in.
fn name_or_path(file: &Path, name: &str) -> PathBuf {
    Some(beside(file, name)).filter(|path| path.exists()).unwrap_or_else(|| name.into())
}
