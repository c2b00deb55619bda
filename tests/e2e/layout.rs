//! The source keeps to the layout of `docs/architecture.md`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use crate::harness::source;

fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| line.split("//").next().unwrap().to_owned() + "\n")
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first names of the paths that follow `crate::`.
fn first_names(rest: &str) -> Vec<&str> {
    let Some(list) = rest.strip_prefix('{') else { return words(rest).take(1).collect() };
    let (mut depth, mut starts) = (0, vec![0]);
    for (at, c) in list.char_indices() {
        match c {
            '{' => depth += 1,
            '}' if depth == 0 => {
                return starts
                    .into_iter()
                    .filter_map(|start| words(&list[start..at]).next())
                    .collect();
            }
            '}' => depth -= 1,
            ',' if depth == 0 => starts.push(at),
            _ => {}
        }
    }
    panic!("a list of imports has no end")
}

/// For each top-level module of a crate, the others that it uses, directly or through a re-export.
fn uses(folder: &str) -> BTreeMap<String, BTreeSet<String>> {
    let paths = fs::read_dir(source(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut modules: BTreeMap<_, _> = paths
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), code(&path)))
        .collect();
    let root = modules.remove("lib").unwrap();
    let exports: Vec<Vec<_>> = root
        .split("pub use ")
        .skip(1)
        .map(|rest| words(rest.split(';').next().unwrap()).collect())
        .collect();
    let home = |name: &str| {
        let exporter =
            exports.iter().find(|export| !modules.contains_key(name) && export.contains(&name));
        Some(exporter.map_or(name, |export| export[0]).to_owned())
            .filter(|module| modules.contains_key(module))
    };
    let used = |module: &String, code: &str| {
        code.split("crate::")
            .skip(1)
            .flat_map(first_names)
            .filter_map(home)
            .filter(|other| other != module)
            .collect()
    };
    modules.iter().map(|(module, code)| (module.clone(), used(module, code))).collect()
}

#[test]
fn no_crates_modules_use_each_other_in_a_circle() {
    let crates = [
        "protocol",
        "loader",
        "loader/platform",
        "shaders",
        "splash",
        "bindings/c",
        "bindings/python",
        "bindings/bevy",
    ];
    for name in crates {
        let mut left = uses(&format!("{name}/src"));
        assert!(left.values().any(|used| !used.is_empty()), "no import was found in {name}");
        while let Some(leaf) =
            left.keys().find(|module| left[*module].iter().all(|used| !left.contains_key(used)))
        {
            left.remove(&leaf.clone());
        }
        assert!(left.is_empty(), "a circle in {name}: {left:#?}");
    }
}

#[test]
fn each_of_the_screens_modules_uses_only_those_below_it() {
    let order = [
        "cli",
        "server",
        "desktop",
        "session",
        "screen",
        "theme",
        "render",
        "transition",
        "os",
        "logger",
        "notes",
        "threads",
    ];
    for (module, used) in uses("splash/src").into_iter().filter(|(module, _)| module != "main") {
        let below = &order
            [order.iter().position(|name| *name == module).expect("a new module needs a place")..];
        assert!(used.iter().all(|other| below.contains(&&**other)), "{module} uses {used:?}");
    }
}
