//! The files that a theme names, and reading them within their limits.

use std::{
    borrow::Cow,
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use cosmic_text::{
    fontdb,
    skrifa::{FontRef, raw::TableProvider},
};
use image::RgbaImage;

use super::{Library, Problem, image_file};
use crate::render::Shader;

const MIB: u64 = 1 << 20;

/// A file on disk, or one that a program has embedded.
#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub embedded: Option<&'static [u8]>,
}

pub struct Unreadable {
    pub cause: String,
    pub oversized: bool,
}

impl<E: std::error::Error> From<E> for Unreadable {
    fn from(error: E) -> Self {
        Self { cause: error.to_string(), oversized: false }
    }
}

impl Source {
    /// The file that this one means by `name`. A theme made on Windows may use backslashes.
    pub fn sibling(&self, name: &str, library: &Library) -> Self {
        let path = self.path.with_file_name(name.replace('\\', "/"));
        Self { embedded: self.embedded.and_then(|_| library.embedded(&path)), path }
    }

    pub fn is_missing(&self) -> bool {
        self.embedded.is_none() && !self.path.exists()
    }

    fn bytes(&self, limit: u64) -> Result<Cow<'static, [u8]>, Unreadable> {
        if let Some(bytes) = self.embedded {
            return Ok(bytes.into());
        }
        let path = in_any_case(&self.path).unwrap_or_else(|| self.path.clone());
        match fs::metadata(&path)? {
            // A pipe or a device would never end.
            file if !file.is_file() => Err(io::Error::other("it is not a file").into()),
            file if file.len() > limit => {
                let cause =
                    format!("it has {} bytes, over the limit of {} MiB", file.len(), limit / MIB);
                Err(Unreadable { cause, oversized: true })
            }
            _ => Ok(fs::read(path)?.into()),
        }
    }

    pub fn text(&self, limit: u64) -> Result<String, Unreadable> {
        let bytes = self.bytes(limit)?;
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            (text, _, true) => {
                let is_clean = |line: &&str| !line.contains(char::REPLACEMENT_CHARACTER);
                let line = text.lines().take_while(is_clean).count() + 1;
                let cause = format!("line {line} is not UTF-8; save the file as UTF-8");
                Err(io::Error::other(cause).into())
            }
        }
    }
}

/// Without them a font draws nothing, or all its letters in one place.
fn has_metrics(bytes: &[u8], index: u32) -> bool {
    FontRef::from_index(bytes, index).is_ok_and(|font| {
        font.head().is_ok_and(|head| head.units_per_em() > 0)
            && font.hhea().is_ok_and(|hhea| hhea.number_of_h_metrics() > 0)
    })
}

/// The one existing path that differs from `path` in letter case at most, as Windows would find it.
pub fn in_any_case(path: &Path) -> Option<PathBuf> {
    if path.as_os_str().is_empty() || path.exists() {
        return Some(path.to_owned());
    }
    let (folder, name) = (in_any_case(path.parent()?)?, path.file_name()?);
    let names =
        fs::read_dir(Path::new(".").join(&folder)).ok()?.flatten().map(|entry| entry.file_name());
    let alike: Vec<_> = names.filter(|other| other.eq_ignore_ascii_case(name)).collect();
    if let [only] = &alike[..] { Some(folder.join(only)) } else { None }
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Image,
    Font,
    Shader,
    Lines,
}

/// A file that a theme names. Two are equal if they are the same mention of it.
#[derive(Clone, Debug)]
pub struct Asset(Arc<Mention>);

#[derive(Debug)]
struct Mention {
    source: Source,
    kind: Kind,
    /// Where the theme names it, as a problem without a cause.
    place: Problem,
    reported: AtomicBool,
    oversized: AtomicBool,
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Asset {
    pub(super) fn new(source: Source, kind: Kind, place: Problem) -> Self {
        let (reported, oversized) = Default::default();
        Self(Arc::new(Mention { source, kind, place, reported, oversized }))
    }

    /// The window's icon, which an option names and no theme.
    pub fn icon(path: PathBuf) -> Self {
        let place = Problem { file: "--icon".into(), line: None, cause: String::new() };
        Self::new(Source { path, embedded: None }, Kind::Image, place)
    }

    pub fn path(&self) -> &Path {
        &self.0.source.path
    }

    pub(super) fn kind(&self) -> Kind {
        self.0.kind
    }

    pub(super) fn is_reported(&self) -> bool {
        self.0.reported.load(Relaxed)
    }

    pub(super) fn oversized(&self) -> &AtomicBool {
        &self.0.oversized
    }

    pub(super) fn check(&self) -> Result<(), Problem> {
        match self.0.kind {
            Kind::Image => self.image().map(drop),
            Kind::Font => self.font().map(drop),
            Kind::Shader => self.shader().map(drop),
            Kind::Lines => self.lines().map(drop),
        }
    }

    /// For a player: a problem goes to standard error, once, and the screen does without.
    pub fn or_report<T>(&self, load: impl FnOnce(&Self) -> Result<T, Problem>) -> Option<T> {
        if self.0.reported.load(Relaxed) {
            return None;
        }
        load(self).map_err(|problem| self.report(problem)).ok()
    }

    pub fn report(&self, problem: Problem) {
        if !self.0.reported.swap(true, Relaxed) {
            log::error!("{problem}");
        }
    }

    /// A problem with this file, at the line of the theme that names it.
    pub fn problem(&self, cause: &str) -> Problem {
        Problem { cause: format!("{}: {cause}", self.path().display()), ..self.0.place.clone() }
    }

    pub fn image(&self) -> Result<RgbaImage, Problem> {
        self.read(|source| image_file::decode(&source.bytes(512 * MIB)?, &source.path))
    }

    /// The font's first face.
    pub fn font(&self) -> Result<fontdb::FaceInfo, Problem> {
        self.read(|source| {
            let mut fonts = fontdb::Database::new();
            fonts.load_font_source(fontdb::Source::Binary(Arc::new(source.bytes(128 * MIB)?)));
            let face = fonts.faces().next().cloned();
            if face.as_ref().and_then(|face| fonts.with_face_data(face.id, has_metrics))
                == Some(false)
            {
                return Err(io::Error::other("the font is damaged: it has no metrics").into());
            }
            Ok(face.ok_or(io::Error::other("it is not a TrueType or OpenType font"))?)
        })
    }

    pub fn shader(&self) -> Result<Shader, Problem> {
        let code = self.read(|source| source.text(MIB))?;
        let file = self.path().to_owned();
        Shader::compile(&code).map_err(|(line, cause)| Problem { file, line, cause })
    }

    /// Its lines that are not blank.
    pub fn lines(&self) -> Result<Vec<Arc<str>>, Problem> {
        let text = self.read(|source| source.text(MIB))?;
        let lines = text.split(['\n', '\r']).map(str::trim);
        Ok(lines.filter(|line| !line.is_empty()).map(Arc::from).collect())
    }

    fn read<T>(&self, read: impl FnOnce(&Source) -> Result<T, Unreadable>) -> Result<T, Problem> {
        read(&self.0.source).map_err(|Unreadable { cause, oversized }| {
            self.0.oversized.store(oversized, Relaxed);
            self.problem(&cause)
        })
    }
}
