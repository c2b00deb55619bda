//! The tunnel as a theme's background.

use std::sync::Arc;

use shaders::Tunnel;

use crate::{
    render::Background,
    screen::{Frame, images, worker::Deferred},
    theme::{Asset, background::TexturedTunnel},
};

pub fn draw(
    tunnel: &TexturedTunnel,
    textured: &mut Deferred<[Option<Asset>; 5], Arc<Tunnel>>,
    frame: &mut Frame<'_>,
) {
    let plain = tunnel.plain.clone();
    let load = move |_: &mut (), assets: [Option<Asset>; 5]| {
        let mut tunnel = Tunnel::clone(&plain);
        let own = &mut tunnel.textures;
        let slots = [&mut own.main, &mut own.second, &mut own.ring, &mut own.edge, &mut own.plasma];
        for (slot, asset) in slots.into_iter().zip(&assets) {
            if let Some(texture) = asset.as_ref().and_then(images::texture) {
                *slot = texture;
            }
        }
        Arc::new(tunnel)
    };
    let has_textures = tunnel.textures.iter().any(Option::is_some);
    let textured =
        has_textures.then(|| textured.get(&frame.workers.files, &tunnel.textures, load)).flatten();
    frame.scene.background = Background::Tunnel(textured.unwrap_or(&tunnel.plain).clone());
}
