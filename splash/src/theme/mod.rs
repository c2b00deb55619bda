//! Themes: one TOML file and its assets, read into plain data.

mod asset;
pub(crate) mod background;
pub(crate) mod components;
mod curve;
mod document;
mod image_file;
mod layout;
mod library;
mod strings;
mod style;
mod table;
mod template;

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

pub(crate) use asset::{Asset, Kind, in_any_case};
use background::Background;
use components::{Entry, Part};
pub(crate) use curve::Curve;
pub(crate) use document::Value;
pub use layout::Place;
pub(crate) use layout::{Length, Size};
pub use library::Library;
use protocol::Timing;
pub(crate) use strings::Strings;
pub(crate) use style::{Fit, Paint, TextStyle};
use table::Parser;
pub use table::Table;
pub(crate) use template::{Placeholder, Template};

/// What is wrong with a theme or one of its assets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The file that it is in.
    pub file: PathBuf,
    /// Its line, from 1, unless it concerns the whole file.
    pub line: Option<usize>,
    /// What is wrong, and what would be right.
    pub cause: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file.display(), self.cause),
            None => write!(f, "{}: {}", self.file.display(), self.cause),
        }
    }
}

impl std::error::Error for Problem {}

/// A theme that has been read. Its assets have not: they are loaded off the thread that draws.
#[derive(Clone)]
pub struct Theme {
    /// The title, unless the game gives one.
    pub title: String,
    /// From its `fader` and `minimum_display` components; without them, no time at all.
    pub timing: Timing,
    /// For the fade-in and the fade-out.
    pub(crate) curves: [Curve; 2],
    pub(crate) strings: Strings,
    /// The regular and the bold face, in place of the built-in ones.
    pub(crate) fonts: [Option<Asset>; 2],
    pub(crate) background: Background,
    /// The components from back to front, each with its opacity.
    pub(crate) parts: Vec<(Part, f32)>,
    /// Whether, with nothing learned, the time left is estimated from the progress so far.
    pub(crate) extrapolates: bool,
    assets: Vec<Asset>,
}

impl Theme {
    /// The default theme's name.
    pub const DEFAULT: &str = "tunnel";

    /// Reads a theme by name, or from a file, or from a folder that has a `theme.toml`.
    pub fn load(theme: &Path, library: &Library) -> Result<Self, Problem> {
        Self::load_noting(theme, library, &mut Vec::new())
    }

    /// The same for a player, who gets the `minimal` theme in place of a bad one.
    pub(crate) fn load_or_minimal(theme: &Path, library: &Library) -> Arc<Self> {
        // A custom component's reader may panic.
        let loaded = crate::threads::catch_panic(|| {
            Self::load(theme, library).inspect_err(|problem| log::error!("{problem}"))
        });
        loaded.and_then(Result::ok).map_or_else(Self::minimal, Arc::new)
    }

    pub(crate) fn minimal() -> Arc<Self> {
        Arc::new(Self::load(Path::new("minimal"), &Library::default()).expect("a test reads it"))
    }

    /// Also notes in `files` each file that it depends on, as far as it got.
    pub(crate) fn load_noting(
        theme: &Path,
        library: &Library,
        files: &mut Vec<PathBuf>,
    ) -> Result<Self, Problem> {
        let root = document::load(theme, library, files)?;
        let parser = Parser::new(library);
        let mut theme = parser.table(&root, Self::read);
        let (problem, assets) = parser.finish();
        files.extend(assets.iter().map(|asset| asset.path().to_owned()));
        theme.assets = assets;
        problem.map_or(Ok(theme), Err)
    }

    /// Loads every asset once, to find what is wrong before a player does.
    pub fn check(&self) -> Result<(), Problem> {
        self.assets.iter().try_for_each(Asset::check)
    }

    /// Its own face for text of this weight, if it has one.
    pub(crate) fn font(&self, bold: bool) -> Option<Asset> {
        self.fonts[usize::from(bold)].clone().or_else(|| self.fonts[0].clone())
    }

    pub(crate) fn has_shader(&self) -> bool {
        self.assets.iter().any(|asset| matches!(asset.kind(), Kind::Shader))
    }

    /// Whether drawing it has found a problem with an asset, and said so.
    pub(crate) fn has_bad_asset(&self) -> bool {
        self.assets.iter().any(Asset::is_reported)
    }

    /// Whether one of its assets has turned out to be past a limit.
    pub(crate) fn is_oversized(&self) -> bool {
        self.assets.iter().any(|asset| asset.oversized().load(Relaxed))
    }

    fn read(table: &mut Table<'_>) -> Self {
        table.text("extends");
        let mut theme = Self {
            title: table.text("title").unwrap_or_else(|| "Loading".into()),
            timing: Timing {
                fade_in: Duration::ZERO,
                fade_out: Duration::ZERO,
                ..Timing::default()
            },
            curves: [Curve::Smoothstep; 2],
            strings: table.table("strings", Strings::read),
            fonts: ["font", "bold_font"].map(|key| table.asset(key, Kind::Font)),
            background: table.table("background", background::read),
            parts: Vec::new(),
            extrapolates: false,
            assets: Vec::new(),
        };
        let read = |table: &mut Table<'_>| match components::read(table) {
            Some(part @ Entry::Drawn(_)) => Some((part, table.number("opacity", 0.0..=1.0, 1.0))),
            other => Some((other?, 1.0)),
        };
        for (part, opacity) in table.table("components", |all| all.each(read)).into_iter().flatten()
        {
            match part {
                Entry::Drawn(part) => theme.parts.push((part, opacity)),
                Entry::MinimumDisplay(time) => {
                    theme.timing.min_display = theme.timing.min_display.max(time)
                }
                Entry::Fader { lengths: [fade_in, fade_out], curves, max_frame_step } => {
                    theme.timing = Timing { fade_in, fade_out, max_frame_step, ..theme.timing };
                    theme.curves = curves;
                }
            }
        }
        theme
    }
}

/// Reads a TOML file that is no theme, with the same tolerance and the same messages.
pub(crate) fn read_settings<T>(
    file: &Path,
    library: &Library,
    read: impl FnOnce(&mut Table<'_>) -> T,
) -> Result<T, Problem> {
    let root = document::Entry {
        key: "launcher".into(),
        ..document::load(file, library, &mut Vec::new())?
    };
    let parser = Parser::new(library);
    let settings = parser.table(&root, read);
    parser.finish().0.map_or(Ok(settings), Err)
}

/// The end of a message about the unknown `word`: the nearest of `known` if it is near at all, and
/// the whole list.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let word = protocol::limits::cut(word, 64);
    let likeness = |name: &&str| {
        strsim::jaro_winkler(word, name) + strsim::normalized_damerau_levenshtein(word, name)
    };
    let near = known.iter().copied().filter(|name| strsim::jaro_winkler(word, name) > 0.7);
    match near.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("did you mean `{nearest}`? (There are: {})", known.join(", ")),
        None if known.is_empty() => "there are none here".into(),
        None => format!("there are: {}", known.join(", ")),
    }
}

/// A keyword as it is compared: in any letter case, with any joiner, in either spelling.
pub(crate) fn keyword(word: &str) -> String {
    word.trim()
        .to_lowercase()
        .replace(['-', ' '], "_")
        .replace("color", "colour")
        .replace("center", "centre")
}
