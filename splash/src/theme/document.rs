//! A theme's TOML and all that it extends, merged into one tree that knows where each value is from.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use toml::de::{DeTable, DeValue};

use super::{Library, Problem, asset::Source, keyword, suggest};

/// The most bytes in a theme's file.
const LARGEST: u64 = 1 << 20;
/// The most themes in a chain of `extends`.
const DEEPEST: usize = 16;

#[derive(Clone, Debug)]
pub enum Value {
    Text(String),
    Number(f64),
    Flag(bool),
    List(Vec<Value>),
    Table(Vec<Entry>),
    /// `false`, where the extended theme has a table.
    Removed,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub value: Value,
    pub source: Arc<Source>,
    pub line: usize,
}

impl Entry {
    pub fn problem(&self, cause: String) -> Problem {
        Problem { file: self.source.path.clone(), line: Some(self.line), cause }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    fn kind(&self) -> Option<String> {
        if let Value::Text(kind) = &self.get("type")?.value { Some(keyword(kind)) } else { None }
    }

    /// Lays `child` over this. Tables merge, unless the child's is of another `type`.
    fn extend(&mut self, child: Entry) {
        let same_kind = child.kind().is_none() || child.kind() == self.kind();
        match (&mut self.value, child.value) {
            (Value::Table(own), Value::Table(entries)) if same_kind => {
                let places: HashMap<_, _> =
                    own.iter().map(|entry| entry.key.clone()).zip(0..).collect();
                for entry in entries {
                    match places.get(&entry.key) {
                        Some(&place) => Entry::extend(&mut own[place], entry),
                        None => own.push(entry),
                    }
                }
            }
            (own @ (Value::Table(_) | Value::Removed), Value::Flag(false)) => *own = Value::Removed,
            (own, value) => *own = value,
        }
        (self.source, self.line) = (child.source, child.line);
    }
}

/// The merged tree of `theme`. Each file that is tried is noted in `files`.
pub fn load(theme: &Path, library: &Library, files: &mut Vec<PathBuf>) -> Result<Entry, Problem> {
    let mut chain: Vec<Entry> = Vec::new();
    let mut name = theme.to_owned();
    loop {
        let asker = chain.last().and_then(|child| child.get("extends"));
        let source = find(&name, asker.map(|asker| &*asker.source), library);
        files.push(source.path.clone());
        let text = source.text(LARGEST).map_err(|unreadable| {
            let is_bare = name.extension().is_none() && name.components().count() == 1;
            let is_name = is_bare && source.is_missing() && source.path.ends_with(&name);
            let hint = || suggest(&name.to_string_lossy(), library.themes());
            let (file, cause) = match is_name {
                true => (name.clone(), format!("no such theme or file; {}", hint())),
                false => (source.path.clone(), unreadable.cause),
            };
            match asker {
                Some(asker) => asker.problem(format!("{}: {cause}", file.display())),
                None => Problem { file, line: None, cause },
            }
        })?;
        let root = parse(&text, Arc::new(source))?;
        let parent = match root.get("extends") {
            None => None,
            Some(entry) if chain.len() + 1 == DEEPEST => {
                return Err(entry.problem(format!(
                    "themes extend each other in a circle, or more than {DEEPEST} deep"
                )));
            }
            Some(Entry { value: Value::Text(parent), .. }) => Some(PathBuf::from(parent)),
            Some(entry) => {
                return Err(entry.problem("`extends` is a theme's name or path, in quotes".into()));
            }
        };
        let Some(parent) = parent else {
            return Ok(chain.into_iter().rfold(root, |mut merged, child| {
                merged.extend(child);
                merged
            }));
        };
        name = parent;
        chain.push(root);
    }
}

fn find(name: &Path, beside: Option<&Source>, library: &Library) -> Source {
    let file = name.with_added_extension("toml");
    if let Some(bytes) = library.embedded(&file) {
        return Source { path: file, embedded: Some(bytes) };
    }
    let source = match beside {
        Some(child) => child.sibling(&name.to_string_lossy(), library),
        None => Source { path: name.to_owned(), embedded: None },
    };
    let inside = source.path.join("theme.toml");
    let named = source.path.with_added_extension("toml");
    match source.embedded {
        None if source.path.is_dir() => Source { path: inside, embedded: None },
        None if source.is_missing() && named.is_file() => Source { path: named, embedded: None },
        _ => source,
    }
}

struct Converter {
    source: Arc<Source>,
    /// Where each line ends.
    newlines: Vec<usize>,
}

fn parse(text: &str, source: Arc<Source>) -> Result<Entry, Problem> {
    let converter =
        Converter { source, newlines: text.match_indices('\n').map(|(at, _)| at).collect() };
    let table = DeTable::parse(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        converter.entry("", Value::Flag(false), at).problem(error.message().into())
    })?;
    Ok(converter.entry("theme", converter.table(table.into_inner())?, 0))
}

impl Converter {
    fn entry(&self, key: &str, value: Value, at: usize) -> Entry {
        let line = 1 + self.newlines.partition_point(|newline| *newline < at);
        Entry { key: keyword(key), value, source: self.source.clone(), line }
    }

    fn table(&self, table: DeTable<'_>) -> Result<Value, Problem> {
        let (mut entries, mut lines) = (Vec::new(), HashMap::new());
        for (key, value) in table {
            let entry =
                self.entry(key.get_ref(), self.value(value.into_inner())?, key.span().start);
            if let Some(earlier) = lines.insert(entry.key.clone(), entry.line) {
                return Err(entry.problem(format!("`{}` is on line {earlier} already", entry.key)));
            }
            entries.push(entry);
        }
        // Components are drawn in the order in which they are written.
        entries.sort_by_key(|entry| entry.line);
        Ok(Value::Table(entries))
    }

    fn value(&self, value: DeValue<'_>) -> Result<Value, Problem> {
        Ok(match value {
            DeValue::String(text) => Value::Text(text.into_owned()),
            // A number that does not parse is too large, and so out of every range.
            DeValue::Integer(whole) => Value::Number(
                i64::from_str_radix(whole.as_str(), whole.radix())
                    .map_or(f64::INFINITY, |n| n as f64),
            ),
            DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::Datetime(time) => Value::Text(time.to_string()),
            DeValue::Array(items) => {
                let values = items.into_iter().map(|item| self.value(item.into_inner()));
                Value::List(values.collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => self.table(table)?,
        })
    }
}
