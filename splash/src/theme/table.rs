//! Reading settings from a theme's table, with a precise problem for whatever is wrong.
//!
//! No read fails: it notes the problem and gives the default, so that the reading code stays plain and
//! a misspelt key can be told from a missing one.

use std::{cell::RefCell, ops::RangeInclusive, time::Duration};

use super::{
    Asset, Kind, Library, Problem,
    document::{Entry, Value},
    keyword, suggest,
};
use crate::render::Colour;

/// Declares a struct of settings, each with how `read` gets it from a table, in that order.
macro_rules! settings {
    ($(#[$doc:meta])* $name:ident($table:ident $(, $argument:ident: $kind:ty)*) {
        $($(#[$field_doc:meta])* $field:ident: $type:ty = $value:expr,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)+
        }

        impl $name {
            pub fn read($table: &mut Table<'_> $(, $argument: $kind)*) -> Self {
                $(let $field: $type = $value;)+
                Self { $($field),+ }
            }
        }
    };
}

pub(super) use settings;

/// The most components in a theme.
const MOST_PARTS: usize = 1000;

/// What is gathered while one theme is read.
pub(super) struct Parser<'a> {
    library: &'a Library,
    problem: RefCell<Option<Problem>>,
    assets: RefCell<Vec<Asset>>,
}

impl<'a> Parser<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, problem: RefCell::default(), assets: RefCell::default() }
    }

    pub fn table<T>(&self, entry: &Entry, read: impl FnOnce(&mut Table<'_>) -> T) -> T {
        let mut table = Table { parser: self, own: entry, known: Vec::new(), lack: None };
        let made = read(&mut table);
        let unknown =
            entry.entries().iter().find(|entry| !table.known.contains(&entry.key.as_str()));
        if let Some(unknown) = unknown.filter(|_| !table.known.contains(&EVERY_KEY)) {
            let nearest = suggest(&unknown.key, table.known.iter().copied());
            let cause = format!("unknown key `{}` in `{}`; {nearest}", unknown.key, entry.key);
            self.note(unknown.problem(cause));
        }
        if let Some(lack) = table.lack {
            self.note(entry.problem(format!("`{}` needs {lack}", entry.key)));
        }
        made
    }

    fn note(&self, problem: Problem) {
        self.problem.borrow_mut().get_or_insert(problem);
    }

    /// The first problem, and every asset.
    pub fn finish(self) -> (Option<Problem>, Vec<Asset>) {
        (self.problem.into_inner(), self.assets.into_inner())
    }
}

/// Among the known keys of a table whose keys are the user's own names.
const EVERY_KEY: &str = "*";

/// One table of a theme, such as a component's. A key that is never asked for is reported as unknown.
pub struct Table<'a> {
    parser: &'a Parser<'a>,
    own: &'a Entry,
    known: Vec<&'static str>,
    lack: Option<String>,
}

impl<'a> Table<'a> {
    /// A number within `range`.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f32>, default: f32) -> f32 {
        self.get(key, |value| value.number(&range)).unwrap_or(default)
    }

    /// A time in seconds within `range`.
    pub fn seconds(
        &mut self,
        key: &'static str,
        range: RangeInclusive<f32>,
        default: f32,
    ) -> Duration {
        Duration::from_micros(
            (f64::from(self.number(key, range, default)) * 1e4).round() as u64 * 100,
        )
    }

    /// `true` or `false`.
    pub fn flag(&mut self, key: &'static str, default: bool) -> bool {
        self.get(key, Value::flag).unwrap_or(default)
    }

    /// Any text.
    pub fn text(&mut self, key: &'static str) -> Option<String> {
        self.get(key, |value| value.text().map(str::to_owned))
    }

    /// A CSS colour, or red, green, blue and perhaps alpha from 0 to 1.
    pub fn colour(&mut self, key: &'static str, default: Colour) -> Colour {
        self.get(key, Value::colour).unwrap_or(default)
    }

    /// What `choices` pairs with one of its names.
    pub fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Option<T> {
        self.get(key, |value| value.choice(choices))
    }

    /// A value that `parse` accepts. Its error completes "`key`: …".
    pub(crate) fn get<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Option<T> {
        let entry = self.entry(key)?;
        parse(&entry.value)
            .map_err(|cause| self.parser.note(entry.problem(format!("`{key}`: {cause}"))))
            .ok()
    }

    /// A file beside the theme that names it.
    pub(crate) fn asset(&mut self, key: &'static str, kind: Kind) -> Option<Asset> {
        let name = self.text(key)?;
        self.locate(key, &name, kind)
    }

    /// One such file, or a list of them.
    pub(crate) fn assets(&mut self, key: &'static str, kind: Kind) -> Vec<Asset> {
        let names = self.get(key, |value| value.list(|item| item.text().map(str::to_owned)));
        names.into_iter().flatten().filter_map(|name| self.locate(key, &name, kind)).collect()
    }

    fn locate(&self, key: &str, name: &str, kind: Kind) -> Option<Asset> {
        let entry = self.own.get(key)?;
        let source = entry.source.sibling(name, self.parser.library);
        let asset = Asset::new(source, kind, entry.problem(String::new()));
        self.parser.assets.borrow_mut().push(asset.clone());
        Some(asset)
    }

    /// Reads the table at `key`, or an empty one if there is none. A bare word stands for a table
    /// with that `type`, or that `colour`.
    pub(crate) fn table<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Table<'_>) -> T,
    ) -> T {
        let (source, line) = (self.own.source.clone(), self.own.line);
        let empty = Entry { key: key.into(), value: Value::Table(Vec::new()), source, line };
        let entry = self.entry(key).unwrap_or(&empty);
        match &entry.value {
            Value::Table(_) => self.parser.table(entry, read),
            Value::Text(_) => {
                let key = if entry.value.colour().is_ok() { "colour" } else { "type" };
                let kind = Entry { key: key.into(), ..entry.clone() };
                self.parser.table(&Entry { value: Value::Table(vec![kind]), ..entry.clone() }, read)
            }
            other => {
                let hint = if key == "components" {
                    "a table for each, as in [components.NAME]"
                } else {
                    "a table"
                };
                self.parser.note(entry.problem(format!("`{key}`: {}", other.expected(hint))));
                self.parser.table(&empty, read)
            }
        }
    }

    /// Reads each table in this one, whatever its name, but for those that are set to `false`.
    pub(crate) fn each<T>(&mut self, mut read: impl FnMut(&mut Table<'_>) -> T) -> Vec<T> {
        self.known.push(EVERY_KEY);
        let entries = self.own.entries();
        if let Some(extra) = entries.get(MOST_PARTS) {
            self.parser
                .note(extra.problem(format!("a theme can have at most {MOST_PARTS} components")));
        }
        let one = |entry: &Entry| match &entry.value {
            Value::Table(_) => Some(self.parser.table(entry, &mut read)),
            Value::Removed => None,
            Value::Flag(false) => {
                let others = entries.iter().filter(|other| matches!(other.value, Value::Table(_)));
                let nearest = suggest(&entry.key, others.map(|other| other.key.as_str()));
                self.parser.note(
                    entry.problem(format!("there is no `{}` to remove; {nearest}", entry.key)),
                );
                None
            }
            other => {
                let cause = other.expected("a table, or false to remove it");
                self.parser.note(entry.problem(format!("`{}`: {cause}", entry.key)));
                None
            }
        };
        entries.iter().take(MOST_PARTS).filter_map(one).collect()
    }

    /// Where `key` is, as a problem without a cause.
    pub(crate) fn place(&self, key: &str) -> Problem {
        self.own.get(key).unwrap_or(self.own).problem(String::new())
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.own.get(key).is_some()
    }

    /// Whether it has no keys but these.
    pub(crate) fn is_within(&self, keys: &[&str]) -> bool {
        self.own.entries().iter().all(|entry| keys.contains(&entry.key.as_str()))
    }

    /// Notes that the table lacks `what`, which a misspelt key is the likelier cause of.
    pub(crate) fn lacks(&mut self, what: impl Into<String>) {
        self.lack.get_or_insert(what.into());
    }

    /// Gives what `read` finds, and notes that the table lacks `what` if that is nothing.
    pub(crate) fn require<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Option<T>,
        what: &str,
    ) -> Option<T> {
        let value = read(self);
        if value.is_none() {
            self.lacks(what);
        }
        value
    }

    /// Notes that it has none of `types`. Nothing else can be read then, so no other key is called unknown.
    pub(super) fn lacks_type<T>(&mut self, types: &[(&str, T)]) {
        let is_near = |entry: &&Entry| strsim::damerau_levenshtein(&entry.key, "type") == 1;
        let misspelt = self.own.entries().iter().find(is_near);
        if let Some(entry) = misspelt {
            self.parser
                .note(entry.problem(format!("unknown key `{}`; did you mean `type`?", entry.key)));
        }
        self.known.push(EVERY_KEY);
        let names: Vec<_> = types.iter().map(|(name, _)| *name).collect();
        self.lacks(format!("a `type`, one of: {}", names.join(", ")));
    }

    pub(crate) fn library(&self) -> &'a Library {
        self.parser.library
    }

    fn entry(&mut self, key: &'static str) -> Option<&'a Entry> {
        if !self.known.contains(&key) {
            self.known.push(key);
        }
        self.own.get(key)
    }
}

impl Value {
    pub fn expected(&self, what: &str) -> String {
        let found = match self {
            Self::Text(text) => format!("\"{}\"", protocol::limits::cut(text, 60)),
            Self::Number(number) => number.to_string(),
            Self::Flag(flag) => flag.to_string(),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Table(_) => "a table".into(),
            Self::Removed => "false".into(),
        };
        format!("expected {what}, not {found}")
    }

    pub fn text(&self) -> Result<&str, String> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.expected("text in quotes")) }
    }

    pub fn flag(&self) -> Result<bool, String> {
        if let Self::Flag(flag) = self { Ok(*flag) } else { Err(self.expected("true or false")) }
    }

    pub fn number(&self, range: &RangeInclusive<f32>) -> Result<f32, String> {
        match *self {
            Self::Number(number) if range.contains(&(number as f32)) => Ok(number as f32),
            _ => Err(self.expected(&format!("a number from {} to {}", range.start(), range.end()))),
        }
    }

    /// Each item of a list, or the one value that stands for a list of one.
    pub fn list<T>(&self, parse: impl Fn(&Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        match self {
            Self::List(items) if items.is_empty() => Err(self.expected("at least one")),
            Self::List(items) => items.iter().map(parse).collect(),
            one => Ok(vec![parse(one)?]),
        }
    }

    pub fn pair<T>(&self, parse: impl Fn(&Self) -> Result<T, String>) -> Result<[T; 2], String> {
        match self {
            Self::List(items) if items.len() == 2 => Ok([parse(&items[0])?, parse(&items[1])?]),
            _ => Err(self.expected("two values, as in [x, y]")),
        }
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, String> {
        let word = keyword(self.text()?);
        let chosen = choices.iter().find(|(name, _)| *name == word).map(|(_, chosen)| *chosen);
        let names = choices.iter().map(|(name, _)| *name);
        chosen.ok_or_else(|| format!("there is no `{word}`; {}", suggest(&word, names)))
    }

    pub fn colour(&self) -> Result<Colour, String> {
        let colour = match self {
            Self::Text(text) => {
                csscolorparser::parse(text).ok().map(|colour| colour.clamp().to_array())
            }
            Self::List(items) if matches!(items.len(), 3 | 4) => {
                let channels = self.list(|item| item.number(&(0.0..=1.0)))?;
                Some(std::array::from_fn(|index| channels.get(index).copied().unwrap_or(1.0)))
            }
            _ => None,
        };
        let colour = colour.filter(|channels| channels.iter().all(|channel| channel.is_finite()));
        colour.map(Colour).ok_or_else(|| {
            self.expected("a colour such as \"#40ccff\", \"orange\" or [0.25, 0.8, 1]")
        })
    }

    /// One colour, or the evenly spaced colours of a gradient.
    pub fn colours(&self) -> Result<Vec<Colour>, String> {
        match self {
            Self::List(items) if matches!(items.first(), Some(Self::Number(_))) => {
                Ok(vec![self.colour()?])
            }
            _ => self.list(Self::colour),
        }
    }
}
