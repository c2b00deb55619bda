//! The settings of each type of component.

use std::{any::Any, sync::Arc, time::Duration};

use super::{
    Asset, Curve, Fit, Kind, Length, Paint, Place, Size, Table, Template, TextStyle, Value,
};
use crate::render::Colour;

/// A component that is drawn.
#[derive(Clone)]
pub enum Part {
    Bar(Bar),
    Ring(Ring),
    Image(Image),
    Text(Text),
    Tips(Tips),
    Plate(Plate),
    Panels(Panels),
    Prompt(Text),
    /// Whatever the reader that a program added to its `Library` has returned.
    Custom(Arc<dyn Any + Send + Sync>),
}

/// One table under `components`.
pub enum Entry {
    Drawn(Part),
    Fader { lengths: [Duration; 2], curves: [Curve; 2], max_frame_step: Duration },
    MinimumDisplay(Duration),
}

pub type Reader = dyn Fn(&mut Table<'_>) -> Entry + Send + Sync;

const BUILT_IN: [(&str, &Reader); 12] = [
    ("bar", &|table| Entry::Drawn(Part::Bar(Bar::read(table)))),
    ("ring", &|table| Entry::Drawn(Part::Ring(Ring::read(table, true)))),
    ("spinner", &|table| Entry::Drawn(Part::Ring(Ring::read(table, false)))),
    ("image", &|table| Entry::Drawn(Part::Image(Image::read(table, false)))),
    ("image_fill", &|table| Entry::Drawn(Part::Image(Image::read(table, true)))),
    ("text", &|table| Entry::Drawn(Part::Text(Text::read(table, None)))),
    ("tips", &|table| Entry::Drawn(Part::Tips(Tips::read(table)))),
    ("plate", &|table| Entry::Drawn(Part::Plate(Plate::read(table)))),
    ("panels", &|table| Entry::Drawn(Part::Panels(Panels::read(table)))),
    ("press_any_key", &|table| {
        Entry::Drawn(Part::Prompt(Text::read(table, Some("Press any key"))))
    }),
    ("fader", &fader),
    ("minimum_display", &|table| Entry::MinimumDisplay(table.seconds("time", 0.0..=3600.0, 2.0))),
];

pub(super) fn read(table: &mut Table<'_>) -> Option<Entry> {
    let types: Vec<_> = table.library().custom().chain(BUILT_IN).collect();
    let read = table.choice("type", &types);
    if read.is_none() {
        table.lacks_type(&types);
    }
    Some(read?(table))
}

fn fader(table: &mut Table<'_>) -> Entry {
    let both = table.get("curve", Curve::parse).unwrap_or(Curve::Smoothstep);
    Entry::Fader {
        lengths: ["fade_in", "fade_out"].map(|key| table.seconds(key, 0.0..=60.0, 0.25)),
        curves: ["curve_in", "curve_out"].map(|key| table.get(key, Curve::parse).unwrap_or(both)),
        max_frame_step: table.seconds("max_frame_step", 0.001..=60.0, 1.0 / 30.0),
    }
}

#[derive(Clone)]
pub struct Bar {
    pub place: Place,
    pub size: Size,
    pub track: Colour,
    pub fill: Arc<[Colour]>,
    pub glow: f32,
    pub rounded: bool,
    pub leftward: bool,
}

impl Bar {
    fn read(table: &mut Table<'_>) -> Self {
        Self {
            place: Place::read(table),
            size: Size::read(table, [Length::units(400.0), Length::units(4.0)]),
            track: table.colour("track", Colour::hex(0xFFFFFF2E)),
            fill: table.get("colour", Value::colours).unwrap_or_else(|| vec![Colour::WHITE]).into(),
            glow: table.number("glow", 0.0..=50.0, 0.0),
            rounded: table.flag("rounded", true),
            leftward: table
                .choice("direction", &[("right", false), ("left", true)])
                .unwrap_or(false),
        }
    }
}

#[derive(Clone)]
pub struct Ring {
    pub place: Place,
    pub size: f32,
    pub thickness: f32,
    pub colour: Colour,
    pub track: Colour,
    /// Turns a second, while it spins.
    pub speed: f32,
    /// Whether it fills with progress. A spinner does not.
    pub measures: bool,
}

impl Ring {
    fn read(table: &mut Table<'_>, measures: bool) -> Self {
        Self {
            place: Place::read(table),
            size: table.number("size", 4.0..=540.0, if measures { 96.0 } else { 28.0 }),
            thickness: table.number("thickness", 0.5..=270.0, 3.0),
            colour: table.colour("colour", Colour::WHITE),
            track: table.colour("track", Colour::hex(if measures { 0xFFFFFF2E } else { 0 })),
            speed: table.number("speed", -3.0..=3.0, 0.9),
            measures,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Direction {
    Right,
    Left,
    Up,
    Down,
}

#[derive(Clone)]
pub struct Image {
    pub place: Place,
    pub size: Size,
    pub asset: Option<Asset>,
    pub fit: Fit,
    /// For one that fills: which way, and the opacity of the part that is still empty.
    pub fill: Option<(Direction, f32)>,
}

impl Image {
    fn read(table: &mut Table<'_>, fills: bool) -> Self {
        let asset = table.asset("file", Kind::Image);
        if asset.is_none() {
            table.lacks("a `file`");
        }
        let directions = [
            ("right", Direction::Right),
            ("left", Direction::Left),
            ("up", Direction::Up),
            ("down", Direction::Down),
        ];
        Self {
            asset,
            place: Place::read(table),
            size: Size::read(table, [Length::units(400.0), Length::units(200.0)]),
            fit: Fit::read(table, Fit::Contain),
            fill: fills.then(|| {
                (
                    table.choice("direction", &directions).unwrap_or(Direction::Right),
                    table.number("empty", 0.0..=1.0, 0.2),
                )
            }),
        }
    }
}

#[derive(Clone)]
pub struct Text {
    pub template: Template,
    pub style: TextStyle,
}

impl Text {
    fn read(table: &mut Table<'_>, default: Option<&str>) -> Self {
        if default.is_none() && !table.has("text") {
            table.lacks("a `text`");
        }
        let template = table.get("text", Template::parse).or(default.map(Template::plain));
        Self { template: template.unwrap_or_default(), style: TextStyle::read(table, 1) }
    }
}

#[derive(Clone)]
pub struct Tips {
    pub listed: Arc<[Arc<str>]>,
    pub file: Option<Asset>,
    pub interval: f64,
    pub style: TextStyle,
}

impl Tips {
    fn read(table: &mut Table<'_>) -> Self {
        let listed = table.get("tips", |value| value.list(|tip| tip.text().map(Arc::from)));
        let file = table.asset("file", Kind::Lines);
        if listed.is_none() && file.is_none() {
            table.lacks("a list of `tips`, or a `file` with one on each line");
        }
        Self {
            listed: listed.unwrap_or_default().into(),
            file,
            interval: table.number("interval", 1.0..=600.0, 6.0).into(),
            style: TextStyle::read(table, 3),
        }
    }
}

#[derive(Clone)]
pub struct Plate {
    pub place: Place,
    pub size: Size,
    pub paint: Paint,
    pub radius: f32,
}

impl Plate {
    fn read(table: &mut Table<'_>) -> Self {
        Self {
            place: Place::read(table),
            size: Size::read(table, [Length::WHOLE; 2]),
            paint: Paint::read(table, Colour::hex(0x000000A0)),
            radius: table.number("radius", 0.0..=500.0, 0.0),
        }
    }
}

#[derive(Clone)]
pub struct Panels {
    pub paint: Paint,
    pub image: Option<Asset>,
    pub edge: Colour,
    pub edge_width: f32,
    /// The axis that they slide along: 0 across, 1 down.
    pub axis: usize,
    /// How far along that axis they meet.
    pub seam: f32,
    /// To meet, and to part.
    pub times: [Duration; 2],
    pub curve: Curve,
}

impl Panels {
    fn read(table: &mut Table<'_>) -> Self {
        Self {
            paint: Paint::read(table, Colour::hex(0x14161CFF)),
            image: table.asset("file", Kind::Image),
            edge: table.colour("edge", Colour::hex(0)),
            edge_width: table.number("edge_width", 0.0..=50.0, 1.0),
            axis: table.choice("slide", &[("horizontal", 0), ("vertical", 1)]).unwrap_or(0),
            seam: table.number("seam", 0.0..=1.0, 0.5),
            times: ["meet", "part"].map(|key| table.seconds(key, 0.0..=60.0, 0.5)),
            curve: table.get("curve", Curve::parse).unwrap_or(Curve::Smoothstep),
        }
    }
}
