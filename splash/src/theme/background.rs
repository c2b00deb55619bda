//! The settings of each type of background.

use std::sync::Arc;

use shaders::Tunnel;

use super::{Asset, Fit, Kind, Paint, Table, Value, table::settings};
use crate::render::Colour;

#[derive(Clone)]
pub enum Background {
    Tunnel(TexturedTunnel),
    Paint(Paint),
    Slides(Slides),
    /// The user's own shader, and what is drawn until and unless a GPU runs it.
    Shader {
        file: Option<Asset>,
        fallback: Box<Background>,
    },
}

#[derive(Clone)]
pub struct TexturedTunnel {
    /// With the built-in textures, which stand in until the theme's own are loaded.
    pub plain: Arc<Tunnel>,
    pub textures: [Option<Asset>; 5],
}

settings!(Slides(table) {
    files: Vec<Asset> = {
        let files = ["file", "files"].map(|key| table.assets(key, Kind::Image)).concat();
        if files.is_empty() {
            table.lacks("a `file`, or a list of `files`");
        }
        files
    },
    fit: Fit = Fit::read(table, Fit::Cover),
    /// What shows before the first image, and beside one that does not cover the window.
    colour: Colour = table.colour("colour", Colour::BLACK),
    interval: f64 = table.number("interval", 1.0..=600.0, 6.0).into(),
    cross_fade: f32 = table.number("cross_fade", 0.0..=60.0, 1.0),
});

type Reader = fn(&mut Table<'_>) -> Background;

/// `shader` is last, since it cannot be its own fallback.
const TYPES: [(&str, Reader); 6] = [
    ("tunnel", tunnel),
    ("colour", paint),
    ("gradient", paint),
    ("image", slides),
    ("slideshow", slides),
    ("shader", shader),
];

pub(super) fn read(table: &mut Table<'_>) -> Background {
    read_among(table, &TYPES)
}

fn read_among(table: &mut Table<'_>, types: &[(&str, Reader)]) -> Background {
    let read = table.choice("type", types);
    if read.is_none() && !table.is_within(&["colour", "angle", "radial"]) {
        table.lacks_type(types);
    }
    read.unwrap_or(paint)(table)
}

fn paint(table: &mut Table<'_>) -> Background {
    Background::Paint(Paint::read(table, Colour::BLACK))
}

fn slides(table: &mut Table<'_>) -> Background {
    Background::Slides(Slides::read(table))
}

fn shader(table: &mut Table<'_>) -> Background {
    let file = table.require(|table| table.asset("file", Kind::Shader), "a `file`");
    if !table.has("fallback") {
        table.lacks("a `fallback`, such as \"tunnel\" or { colour = \"black\" }, for the first frames and for players with no GPU");
    }
    let fallback = table.table("fallback", |table| read_among(table, &TYPES[..TYPES.len() - 1]));
    Background::Shader { file, fallback: Box::new(fallback) }
}

fn tunnel(table: &mut Table<'_>) -> Background {
    let default = Tunnel::default();
    let mut colour = |key, [red, green, blue]: [f32; 3]| {
        let [red, green, blue, _] = table.colour(key, Colour([red, green, blue, 1.0])).0;
        [red, green, blue]
    };
    let (tint, background) =
        (colour("tint", default.tint), colour("background", default.background));
    let fog_colour = colour("fog_colour", default.fog_colour);
    let tunnel = Tunnel {
        tint,
        background,
        fog_colour,
        taper: table.number("taper", 0.0..=1.0, default.taper),
        spiral: table.number("spiral", 0.0..=10.0, default.spiral),
        speed: table.number("speed", 0.0..=20.0, default.speed),
        rotation: table.number("rotation", 0.0..=20.0, default.rotation),
        brightness: table.number("brightness", 0.0..=20.0, default.brightness),
        tunnel_effect: table.number("tunnel_effect", 1.0..=10.0, default.tunnel_effect),
        fog_density: table.number("fog_density", 0.0..=20.0, default.fog_density),
        main_tiling: table.get("main_tiling", tiling).unwrap_or(default.main_tiling),
        second_tiling: table.get("second_tiling", tiling).unwrap_or(default.second_tiling),
        plasma_tiling: table.get("plasma_tiling", tiling).unwrap_or(default.plasma_tiling),
        main_offset: table
            .get("main_offset", |value| value.pair(|side| side.number(&(-1.0..=1.0))))
            .unwrap_or_default(),
        ..default
    };
    let textures =
        ["main", "second", "ring", "edge", "plasma"].map(|key| table.asset(key, Kind::Image));
    Background::Tunnel(TexturedTunnel { plain: Arc::new(tunnel), textures })
}

fn tiling(value: &Value) -> Result<(u8, f32), String> {
    let [around, along] = value.pair(|side| side.number(&(0.01..=16.0)))?;
    if around.fract() != 0.0 {
        return Err(format!(
            "the first is a whole number from 1 to 16, since {around} would leave a seam"
        ));
    }
    Ok((around as u8, along))
}
