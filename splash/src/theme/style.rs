//! Settings that several components and backgrounds share.

use std::sync::Arc;

use cosmic_text::Align;

use super::{Asset, Kind, Length, Place, Table, Value, table::settings};
use crate::render::Colour;

/// One colour, or a gradient.
#[derive(Clone, PartialEq)]
pub struct Paint {
    pub colours: Arc<[Colour]>,
    /// Degrees clockwise from upwards, as in CSS; `None` runs from the centre outwards.
    pub angle: Option<f32>,
}

impl Paint {
    pub fn read(table: &mut Table<'_>, default: Colour) -> Self {
        let (angle, radial) =
            (table.number("angle", -360.0..=360.0, 180.0), table.flag("radial", false));
        let colours = table.get("colour", Value::colours).unwrap_or_else(|| vec![default]);
        Self { colours: colours.into(), angle: Some(angle).filter(|_| !radial) }
    }
}

/// How an image meets a box of another shape.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// It fills the box, and what sticks out is cut off.
    Cover,
    /// All of it shows, as large as it can be.
    Contain,
}

impl Fit {
    pub fn read(table: &mut Table<'_>, default: Self) -> Self {
        table
            .choice("fit", &[("cover", Self::Cover), ("contain", Self::Contain)])
            .unwrap_or(default)
    }
}

const ALIGNS: [(&str, Align); 3] =
    [("left", Align::Left), ("centre", Align::Center), ("right", Align::Right)];

settings!(TextStyle(table, lines: u8) {
    place: Place = Place::read(table),
    colour: Colour = table.colour("colour", Colour::WHITE),
    font: Option<Asset> = table.asset("font", Kind::Font),
    size: f32 = table.number("size", 4.0..=200.0, 18.0),
    bold: bool = table.flag("bold", false),
    spacing: f32 = table.number("letter_spacing", -0.2..=2.0, 0.0),
    shadow: Colour = table.colour("shadow", contrasting(colour)),
    width: Length = table.get("width", Length::parse).unwrap_or(Length { share: 0.85, units: 0.0 }),
    lines: usize = table.number("lines", 1.0..=20.0, lines.into()) as usize,
    align: Align =
        table.choice("align", &ALIGNS).unwrap_or(ALIGNS[(2.0 * place.anchor[0]) as usize].1),
});

fn contrasting(Colour([red, green, blue, _]): Colour) -> Colour {
    Colour::hex(if 0.3 * red + 0.6 * green + 0.1 * blue > 0.35 { 0x000000E6 } else { 0xFFFFFFE6 })
}
