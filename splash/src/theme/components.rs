//! The settings of each type of component.

use std::{any::Any, sync::Arc, time::Duration};

use super::{
    Asset, Curve, Fit, Kind, Length, Paint, Place, Size, Table, Template, TextStyle, Value,
    table::settings,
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

settings!(Bar(table) {
    place: Place = Place::read(table),
    size: Size = Size::read(table, [Length::units(400.0), Length::units(4.0)]),
    track: Colour = table.colour("track", Colour::hex(0xFFFFFF2E)),
    fill: Arc<[Colour]> = table.get("colour", Value::colours).unwrap_or(vec![Colour::WHITE]).into(),
    glow: f32 = table.number("glow", 0.0..=50.0, 0.0),
    rounded: bool = table.flag("rounded", true),
    leftward: bool = table.choice("direction", &[("right", false), ("left", true)]) == Some(true),
});

settings!(Ring(table, measures: bool) {
    place: Place = Place::read(table),
    size: f32 = table.number("size", 4.0..=540.0, if measures { 96.0 } else { 28.0 }),
    thickness: f32 = table.number("thickness", 0.5..=270.0, 3.0),
    colour: Colour = table.colour("colour", Colour::WHITE),
    track: Colour = table.colour("track", Colour::hex(if measures { 0xFFFFFF2E } else { 0 })),
    /// Turns a second, while it spins.
    speed: f32 = table.number("speed", -3.0..=3.0, 0.9),
    /// Whether it fills with progress. A spinner does not.
    measures: bool = measures,
});

#[derive(Clone, Copy)]
pub enum Direction {
    Right,
    Left,
    Up,
    Down,
}

const DIRECTIONS: [(&str, Direction); 4] = [
    ("right", Direction::Right),
    ("left", Direction::Left),
    ("up", Direction::Up),
    ("down", Direction::Down),
];

settings!(Image(table, fills: bool) {
    asset: Option<Asset> = table.require(|table| table.asset("file", Kind::Image), "a `file`"),
    place: Place = Place::read(table),
    size: Size = Size::read(table, [Length::units(400.0), Length::units(200.0)]),
    fit: Fit = Fit::read(table, Fit::Contain),
    fill: Option<Fill> = fills.then(|| Fill::read(table)),
});

settings!(Fill(table) {
    direction: Direction = table.choice("direction", &DIRECTIONS).unwrap_or(Direction::Right),
    /// The opacity of the part that is still empty.
    empty: f32 = table.number("empty", 0.0..=1.0, 0.2),
});

settings!(Text(table, default: Option<&str>) {
    template: Template = {
        let text = table.get("text", Template::parse).or(default.map(Template::plain));
        table.require(|_| text, "a `text`").unwrap_or_default()
    },
    style: TextStyle = TextStyle::read(table, 1),
});

settings!(Tips(table) {
    listed: Vec<Arc<str>> =
        table.get("tips", |value| value.list(|tip| tip.text().map(Arc::from))).unwrap_or_default(),
    file: Option<Asset> = {
        if listed.is_empty() && !table.has("file") {
            table.lacks("a list of `tips`, or a `file` with one on each line");
        }
        table.asset("file", Kind::Lines)
    },
    interval: f64 = table.number("interval", 1.0..=600.0, 6.0).into(),
    style: TextStyle = TextStyle::read(table, 3),
});

settings!(Plate(table) {
    place: Place = Place::read(table),
    size: Size = Size::read(table, [Length::WHOLE; 2]),
    paint: Paint = Paint::read(table, Colour::hex(0x000000A0)),
    radius: f32 = table.number("radius", 0.0..=500.0, 0.0),
});

settings!(Panels(table) {
    paint: Paint = Paint::read(table, Colour::hex(0x14161CFF)),
    image: Option<Asset> = table.asset("file", Kind::Image),
    edge: Colour = table.colour("edge", Colour::hex(0)),
    edge_width: f32 = table.number("edge_width", 0.0..=50.0, 1.0),
    /// The axis that they slide along: 0 across, 1 down.
    axis: usize = table.choice("slide", &[("horizontal", 0), ("vertical", 1)]).unwrap_or(0),
    /// How far along that axis they meet.
    seam: f32 = table.number("seam", 0.0..=1.0, 0.5),
    /// To meet, and to part.
    times: [Duration; 2] = ["meet", "part"].map(|key| table.seconds(key, 0.0..=60.0, 0.5)),
    curve: Curve = table.get("curve", Curve::parse).unwrap_or(Curve::Smoothstep),
});
