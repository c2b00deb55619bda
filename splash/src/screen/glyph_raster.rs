//! Glyphs that have been laid out, to a raster, with the shadow that keeps them readable.

use cosmic_text::{Buffer, FontSystem, SwashCache, SwashContent, SwashImage};
use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*, u32x16};
use shaders::cpu::lanes::update;

use super::typeset::{TextRaster, TextSpec};
use crate::render::{
    Colour, Raster, Rect,
    blend::{Gain, Pixels, weigh},
};

pub fn rasterise(
    buffer: &Buffer,
    fonts: &mut FontSystem,
    cache: &mut SwashCache,
    spec: &TextSpec,
) -> TextRaster {
    let runs = || buffer.layout_runs().take(spec.lines);
    let glyphs = || runs().flat_map(|run| run.glyphs);
    let left = glyphs().map(|glyph| glyph.x).reduce(f32::min).unwrap_or(0.0);
    let right = glyphs().map(|glyph| glyph.x + glyph.w).fold(left, f32::max);
    let bottom = runs().map(|run| run.line_top + run.line_height).fold(0.0, f32::max);

    let blur = ((spec.size / 9.0).ceil() as usize).min(8);
    let margin = 2 * blur as u32 + (spec.size / 4.0) as u32;
    let size = [(right - left).min(spec.width).ceil() as u32, (bottom as u32).min(7000)];
    let lines = Rect { x: margin as i32, y: margin as i32, ..Rect::of_size(size) };
    let whole = lines.grown(margin);
    let mut pixels = vec![0; (whole.width * whole.height) as usize];
    for run in runs() {
        for glyph in run.glyphs {
            let glyph =
                glyph.physical((margin as f32 - left, margin as f32 + run.line_y.round()), 1.0);
            if let Some(image) = cache.get_image(fonts, glyph.cache_key) {
                stamp(image, [glyph.x, glyph.y], spec.colour, whole, &mut pixels);
            }
        }
    }
    if spec.shadow.0[3] > 0.0 {
        dispatch!(Level::new(), simd => cast_shadow(simd, &mut pixels, whole.width as usize, blur, spec.shadow));
    }
    TextRaster { raster: Raster::from_packed(whole.width, pixels.into()), lines }
}

/// `pixel` by a coverage from 0 to 255.
#[inline(always)]
fn scaled<P: Pixels>(pixel: P, by: P) -> P {
    weigh(pixel, 0, pixel, by + (by >> 7))
}

fn stamp(image: &SwashImage, origin: [i32; 2], colour: Colour, whole: Rect, pixels: &mut [u32]) {
    let place = image.placement;
    let glyph = Rect {
        x: origin[0] + place.left,
        y: origin[1] - place.top,
        width: place.width,
        height: place.height,
    };
    let (area, ink) = (glyph.within(whole), colour.packed());
    for y in (area.y..area.bottom()).filter(|_| area.width > 0) {
        let row = &mut pixels[(y * whole.width as i32 + area.x) as usize..][..area.width as usize];
        let first = ((y - glyph.y) * glyph.width as i32 + area.x - glyph.x) as usize;
        if image.content == SwashContent::Mask {
            for (pixel, &cover) in row.iter_mut().zip(&image.data[first..]) {
                *pixel = Gain::WHOLE.over(scaled(ink, cover.into()), *pixel);
            }
            continue;
        }
        for (pixel, &[red, green, blue, alpha]) in
            row.iter_mut().zip(&image.data.as_chunks().0[first..])
        {
            let own = scaled(u32::from_be_bytes([255, red, green, blue]), alpha.into());
            *pixel = Gain::WHOLE.over(scaled(own, ink >> 24), *pixel);
        }
    }
}

/// Puts the glyphs' coverage, spread by two box blurs and strengthened, behind them.
#[inline(always)]
fn cast_shadow<S: Simd>(simd: S, pixels: &mut [u32], width: usize, radius: usize, colour: Colour) {
    const STRENGTH: f32 = 5.0;
    let (mut cover, mut sums) = (vec![0; pixels.len()], vec![0; pixels.len()]);
    update(
        simd,
        &mut cover,
        [pixels],
        #[inline(always)]
        |_, [pixel]| pixel >> 24,
    );
    // The margin is wider than the blur, so rows can be treated as one long line.
    for step in [1, width, 1, width] {
        sums.copy_from_slice(&cover);
        for shift in (1..=radius).map(|distance| distance * step) {
            let length = cover.len() - shift;
            update(
                simd,
                &mut sums[shift..],
                [&cover],
                #[inline(always)]
                |sum, [before]| sum + before,
            );
            update(
                simd,
                &mut sums[..length],
                [&cover[shift..]],
                #[inline(always)]
                |sum, [after]| sum + after,
            );
        }
        std::mem::swap(&mut cover, &mut sums);
    }
    let (gain, ink) =
        (STRENGTH / ((2 * radius + 1) as f32).powi(4), u32x16::splat(simd, colour.packed()));
    update(
        simd,
        pixels,
        [&cover],
        #[inline(always)]
        |pixel, [cover]| {
            let cover = (f32x16::float_from(cover.bitcast::<i32x16<S>>()) * gain).min(255.0);
            Gain::WHOLE.over(pixel, scaled(ink, i32x16::truncate_from(cover).bitcast()))
        },
    );
}
