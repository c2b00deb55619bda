//! Where a component goes: lengths, anchors and offsets.

use super::{Table, Value};

const ANCHORS: [(&str, [f32; 2]); 9] = [
    ("top_left", [0.0, 0.0]),
    ("top", [0.5, 0.0]),
    ("top_right", [1.0, 0.0]),
    ("left", [0.0, 0.5]),
    ("centre", [0.5, 0.5]),
    ("right", [1.0, 0.5]),
    ("bottom_left", [0.0, 1.0]),
    ("bottom", [0.5, 1.0]),
    ("bottom_right", [1.0, 1.0]),
];

/// A share of the window's side, plus so many units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Length {
    pub share: f32,
    pub units: f32,
}

impl Length {
    pub const WHOLE: Self = Self { share: 1.0, units: 0.0 };

    pub const fn units(units: f32) -> Self {
        Self { share: 0.0, units }
    }

    /// From `24`, `"50%"` or `"100% - 112"`.
    pub fn parse(value: &Value) -> Result<Self, String> {
        let units = -4000.0..=4000.0;
        let Value::Text(text) = value else { return value.number(&units).map(Self::units) };
        let text = text.replace(' ', "");
        let length = text.split_once('%').and_then(|(percent, rest)| {
            let offset: f32 = if rest.is_empty() { 0.0 } else { rest.parse().ok()? };
            let percent: f32 = percent.parse().ok()?;
            let is_signed = rest.is_empty() || rest.starts_with(['+', '-']);
            let is_valid = is_signed && units.contains(&offset) && percent.abs() <= 200.0;
            is_valid.then_some(Self { share: percent / 100.0, units: offset })
        });
        length.ok_or_else(|| {
            value.expected("a length such as 24, \"50%\" or \"100% - 112\", within ±200% and ±4000")
        })
    }
}

/// A component's `anchor` and `offset`. The anchor is a point of the window and the same point of
/// the component; the offset then moves it right and down.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub(crate) anchor: [f32; 2],
    pub(crate) offset: [Length; 2],
}

impl Place {
    /// Reads `anchor` and `offset`. The default is the centre.
    pub fn read(table: &mut Table<'_>) -> Self {
        Self {
            anchor: table.choice("anchor", &ANCHORS).unwrap_or([0.5; 2]),
            offset: table.get("offset", |value| value.pair(Length::parse)).unwrap_or_default(),
        }
    }
}

/// A component's `size`, as width and height or as one length for both.
#[derive(Clone, Copy, Debug)]
pub struct Size(pub [Length; 2]);

impl Size {
    pub fn read(table: &mut Table<'_>, default: [Length; 2]) -> Self {
        let side = |value: &Value| match Length::parse(value)? {
            length if length.share < 0.0 || (length.share == 0.0 && length.units <= 0.0) => {
                Err(value.expected("a length from more than 0 to 4000"))
            }
            length => Ok(length),
        };
        let parse = |value: &Value| {
            if matches!(value, Value::List(_)) { value.pair(side) } else { Ok([side(value)?; 2]) }
        };
        Self(table.get("size", parse).unwrap_or(default))
    }
}
