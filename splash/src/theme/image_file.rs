//! Decoding an image file into upright sRGB pixels.

use std::{
    io::{self, Cursor},
    path::Path,
};

use image::{
    DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage, buffer::ConvertBuffer,
};
use moxcms::{ColorProfile, DataColorSpace, Layout};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::asset::Unreadable;

const MOST_PIXELS: u64 = 64_000_000;
const JPEG_END_MARKER: [u8; 2] = [0xFF, 0xD9];

/// The content decides the format. Only TGA, which has no signature, is known by its name.
pub fn decode(bytes: &[u8], path: &Path) -> Result<RgbaImage, Unreadable> {
    let by_name = ImageFormat::from_path(path).ok().filter(|format| *format == ImageFormat::Tga);
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).or(by_name);
    let format = format
        .ok_or(io::Error::other("it is not a PNG, JPEG, WebP, GIF, BMP, TGA or ICO image"))?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        let cause = format!("it is {width}×{height}, over the limit of 64 megapixels");
        return Err(Unreadable { cause, oversized: true });
    }
    if format == ImageFormat::Jpeg && is_cut_off(bytes) {
        return Err(io::Error::other("the file is cut off: part of the picture is missing").into());
    }
    let profile = decoder.icc_profile().ok().flatten().or_else(|| bmp_profile(bytes));
    // As in browsers, a profile that cannot be read is ignored.
    let profile = profile.and_then(|profile| ColorProfile::new_from_slice(&profile).ok());
    let orientation = decoder.orientation()?;
    let image = match profile.as_ref().and_then(|profile| cmyk_to_srgb(bytes, profile)) {
        Some(converted) => converted,
        None => {
            let image = DynamicImage::from_decoder(decoder)?.into_rgba8();
            profile.and_then(|profile| to_srgb(&image, &profile)).unwrap_or(image)
        }
    };
    let mut image = DynamicImage::from(image);
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

/// `image` does not read the one in a BITMAPV5HEADER.
fn bmp_profile(bytes: &[u8]) -> Option<Vec<u8>> {
    let header = bytes.strip_prefix(b"BM")?.get(12..)?;
    let field = |at: usize| Some(u32::from_le_bytes(*header.get(at..)?.first_chunk()?) as usize);
    let is_embedded = field(0)? == 124 && header.get(56..60)? == b"DEBM";
    Some(header.get(field(112)?..)?.get(..field(116)?).filter(|_| is_embedded)?.to_vec())
}

fn jpeg_options() -> DecoderOptions {
    DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
}

/// For a JPEG that was made for print, whose inks `image` would take for pure colours.
fn cmyk_to_srgb(jpeg: &[u8], profile: &ColorProfile) -> Option<RgbaImage> {
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(jpeg), jpeg_options());
    (profile.color_space == DataColorSpace::Cmyk).then(|| decoder.decode_headers().ok())??;
    let stored = decoder.input_colorspace().filter(|space| space.num_components() == 4)?;
    decoder.set_options(jpeg_options().jpeg_set_out_colorspace(stored));
    let (mut inks, (width, height)) = (decoder.decode().ok()?, decoder.dimensions()?);
    // Adobe's files have each ink inverted, except that YCCK has the first three as YCbCr has RGB.
    for pixel in inks.as_chunks_mut::<4>().0 {
        let [y, cb, cr] =
            [f32::from(pixel[0]), f32::from(pixel[1]) - 128.0, f32::from(pixel[2]) - 128.0];
        *pixel = pixel.map(|value| !value);
        if stored == ColorSpace::YCCK {
            let cmy = [y + 1.402 * cr, y - 0.344 * cb - 0.714 * cr, y + 1.772 * cb];
            pixel[..3].copy_from_slice(&cmy.map(|ink| ink.round() as u8));
        }
    }
    let (srgb, options) = (ColorProfile::new_srgb(), Default::default());
    let transform =
        profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, options).ok()?;
    let mut image = image::RgbImage::new(width as u32, height as u32);
    transform.transform(&inks, &mut image).ok()?;
    Some(image.convert())
}

/// `image` fills in what a JPEG lacks with grey, and says nothing. A whole file may also lack its end
/// marker, or have data after it, so such a file is decoded once more to tell.
fn is_cut_off(jpeg: &[u8]) -> bool {
    if jpeg.ends_with(&JPEG_END_MARKER) {
        return false;
    }
    // The decoder reads a few bytes ahead.
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new([jpeg, &[0; 16]].concat()), jpeg_options());
    decoder.set_incremental_mode(true);
    decoder.decode().is_err()
        && decoder.decoded_scanlines() != decoder.dimensions().map(|(_, height)| height)
}

/// `None` if the image has to stay as it is.
fn to_srgb(image: &RgbaImage, profile: &ColorProfile) -> Option<RgbaImage> {
    let srgb = ColorProfile::new_srgb();
    let is_grey = profile.color_space == DataColorSpace::Gray;
    if !is_grey && profile.color_space != DataColorSpace::Rgb {
        return None;
    }
    let layout = if is_grey { Layout::GrayAlpha } else { Layout::Rgba };
    let transform =
        profile.create_transform_8bit(layout, &srgb, Layout::Rgba, Default::default()).ok()?;
    let convert = |image: &RgbaImage| {
        let grey: Option<image::GrayAlphaImage> = is_grey.then(|| image.convert());
        let mut converted = RgbaImage::new(image.width(), image.height());
        transform.transform(grey.as_deref().unwrap_or(image), &mut converted).ok()?;
        Some(converted)
    };
    // Most embedded profiles are one of the many files for sRGB, which a few colours give away.
    let samples = RgbaImage::from_fn(64, 1, |x, _| {
        [x % 4, x / 4 % 4, x / 16, 3].map(|level| 20 + 70 * level as u8).into()
    });
    let differs = convert(&samples)?.iter().zip(samples.iter()).any(|(a, b)| a.abs_diff(*b) > 1);
    differs.then(|| convert(image))?
}
