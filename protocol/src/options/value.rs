//! The kinds of value that an option can have, from their text.

use std::{ffi::OsStr, ops::RangeInclusive, path::PathBuf, time::Duration};

use crate::limits;

/// The sides that a picture may have.
const SIDES: RangeInclusive<u32> = 16..=8192;

/// What an option's value is, for whoever turns another form of it into text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `true` or `false`. On the command line it takes no value.
    Flag,
    /// Any text.
    Text,
    /// A file or a folder.
    Path,
    /// `1280x720`.
    Size,
    /// From 0 up to this many seconds.
    Seconds(u32),
    /// One of these words, each with its meaning.
    Choice(&'static [(&'static str, &'static str)]),
}

/// The type of an option.
pub trait Value: Sized {
    /// What it is.
    const KIND: Kind;
    /// The error says what was expected.
    fn parse(text: &OsStr) -> Result<Self, String>;
}

impl<T: Value> Value for Option<T> {
    const KIND: Kind = T::KIND;
    fn parse(text: &OsStr) -> Result<Self, String> {
        T::parse(text).map(Some)
    }
}

impl Value for bool {
    const KIND: Kind = Kind::Flag;
    fn parse(text: &OsStr) -> Result<Self, String> {
        let word = text.to_string_lossy().trim().to_lowercase();
        word.parse().or(Err("expected true or false".into()))
    }
}

impl Value for String {
    const KIND: Kind = Kind::Text;
    fn parse(text: &OsStr) -> Result<Self, String> {
        Ok(limits::cut(&text.to_string_lossy(), limits::TEXT).replace('\0', ""))
    }
}

impl Value for PathBuf {
    const KIND: Kind = Kind::Path;
    fn parse(text: &OsStr) -> Result<Self, String> {
        let is_path = !text.is_empty() && !text.as_encoded_bytes().contains(&0);
        is_path.then(|| text.into()).ok_or("expected a path".into())
    }
}

impl Value for [u32; 2] {
    const KIND: Kind = Kind::Size;
    fn parse(text: &OsStr) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
        let sides = text.to_str().and_then(|text| text.split_once(['x', 'X', '×']));
        let (least, most) = SIDES.into_inner();
        sides.and_then(|(width, height)| Some([side(width)?, side(height)?])).ok_or_else(|| {
            format!("expected a size such as 1280x720, each side from {least} to {most}")
        })
    }
}

/// A time of up to `MOST` seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seconds<const MOST: u32>(pub Duration);

impl<const MOST: u32> Value for Seconds<MOST> {
    const KIND: Kind = Kind::Seconds(MOST);
    fn parse(text: &OsStr) -> Result<Self, String> {
        seconds(&text.to_string_lossy(), 0.0..=MOST.into()).map(Self)
    }
}

/// Seconds as people type them, in the whole microseconds that a log can hold exactly.
pub fn seconds(text: &str, range: RangeInclusive<f64>) -> Result<Duration, String> {
    match text.trim().replace(',', ".").parse() {
        Ok(seconds) if range.contains(&seconds) => {
            Ok(Duration::from_micros((seconds * 1e6).round() as u64))
        }
        _ => Err(format!("expected seconds from {} to {}", range.start(), range.end())),
    }
}

/// Declares enums whose variants are given as words. The first is the default.
macro_rules! choices {
    ($(#[doc = $doc:literal] $name:ident { $(#[doc = $help:literal] $variant:ident = $word:literal,)+ })+) => {$(
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $(#[doc = $help] $variant,)+
        }

        impl Default for $name {
            fn default() -> Self {
                [$(Self::$variant),+][0]
            }
        }

        impl Value for $name {
            const KIND: Kind = Kind::Choice(&[$(($word, $help.trim_ascii())),+]);
            fn parse(text: &OsStr) -> Result<Self, String> {
                match &*text.to_string_lossy().trim().to_lowercase() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(format!("expected one of: {}", [$($word),+].join(", "))),
                }
            }
        }
    )+};
}

pub(super) use choices;
