//! A theme's images, at the size at which they are shown.

use image::RgbaImage;
use resize::{Pixel, Type};
use rgb::{FromSlice, RGBA8};
use shaders::Texture;

use crate::{
    render::Raster,
    theme::{Asset, Fit},
};

/// An image and a box for it: all that its raster depends on.
#[derive(Clone, PartialEq)]
pub struct Fitting {
    pub asset: Asset,
    pub fit: Fit,
    pub size: [u32; 2],
}

pub fn fitted(
    _: &mut (),
    Fitting { asset, fit, size: [width, height] }: Fitting,
) -> Option<Raster> {
    let image = asset.or_report(Asset::image)?;
    let across = f64::from(width) / f64::from(image.width());
    let down = f64::from(height) / f64::from(image.height());
    let side = |length: u32, scale: f64| ((f64::from(length) * scale).round() as u32).max(1);
    let (kept, size) = match fit {
        Fit::Cover => {
            ([width, height].map(|length| side(length, 1.0 / across.max(down))), [width, height])
        }
        Fit::Contain => {
            let whole = [image.width(), image.height()];
            (whole, whole.map(|length| side(length, across.min(down))))
        }
    };
    let kept = [kept[0].min(image.width()), kept[1].min(image.height())];
    // The filter overshoots, and a colour must never exceed its alpha.
    let pack = |RGBA8 { r, g, b, a }| u32::from_be_bytes([a, r.min(a), g.min(a), b.min(a)]);
    let scaled = scaled(image, kept, size, Type::Catrom)?;
    Some(Raster::from_packed(size[0], scaled.into_iter().map(pack).collect()))
}

/// An image as one of the tunnel's textures, whose sides are powers of two up to 512.
pub fn texture(asset: &Asset) -> Option<Texture> {
    let image = asset.or_report(Asset::image)?;
    let whole = [image.width(), image.height()];
    let size = whole.map(|side| side.next_power_of_two().clamp(16, 512));
    let pixels = scaled(image, whole, size, Type::Triangle)?;
    let over_black: Vec<_> = pixels.iter().map(|pixel| pixel.rgb().into()).collect();
    Some(Texture::from_rgb(size[0] as usize, size[1] as usize, &over_black))
}

/// The `middle` of `image` at `size`, with its colours multiplied by their alpha.
fn scaled(
    mut image: RgbaImage,
    middle: [u32; 2],
    size: [u32; 2],
    filter: Type,
) -> Option<Vec<RGBA8>> {
    let [[stride, rows], [across, down], [width, height]] =
        [[image.width(), image.height()], middle, size].map(|pair| pair.map(|side| side as usize));
    let pixels = &mut image.as_rgba_mut()[(rows - down) / 2 * stride + (stride - across) / 2..];
    // Before scaling, or the colour of transparent pixels would bleed into the edges.
    for RGBA8 { r, g, b, a } in pixels.iter_mut().filter(|pixel| pixel.a < 255) {
        for value in [r, g, b] {
            *value = ((u16::from(*value) * u16::from(*a) + 127) / 255) as u8;
        }
    }
    let mut scaled = vec![RGBA8::default(); width * height];
    let mut resizer = resize::new(across, down, width, height, Pixel::RGBA8, filter).ok()?;
    resizer.resize_stride(pixels, stride, &mut scaled).ok()?;
    Some(scaled)
}
