//! The tunnel as a theme's background.

use std::sync::Arc;

use shaders::Tunnel;

use crate::{
    render::{Background, Colour},
    screen::{Component, Frame, images, worker::Deferred},
    theme::{Asset, Kind, Table, Value},
};

#[derive(Clone)]
pub struct Tube {
    /// With the built-in textures, which stand in until the theme's own are loaded.
    plain: Arc<Tunnel>,
    textures: [Option<Asset>; 5],
    textured: Deferred<[Option<Asset>; 5], Arc<Tunnel>>,
}

impl Tube {
    pub fn read(table: &mut Table<'_>) -> Self {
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
        Self { plain: Arc::new(tunnel), textures, textured: Deferred::default() }
    }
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

impl Component for Tube {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        let plain = self.plain.clone();
        let load = move |_: &mut (), assets: [Option<Asset>; 5]| {
            let mut tunnel = Tunnel::clone(&plain);
            let own = &mut tunnel.textures;
            let slots =
                [&mut own.main, &mut own.second, &mut own.ring, &mut own.edge, &mut own.plasma];
            for (slot, asset) in slots.into_iter().zip(&assets) {
                if let Some(texture) = asset.as_ref().and_then(images::texture) {
                    *slot = texture;
                }
            }
            Arc::new(tunnel)
        };
        let has_textures = self.textures.iter().any(Option::is_some);
        let textured = has_textures
            .then(|| self.textured.get(&frame.workers.files, &self.textures, load))
            .flatten();
        frame.scene.background = Background::Tunnel(textured.unwrap_or(&self.plain).clone());
    }
}
