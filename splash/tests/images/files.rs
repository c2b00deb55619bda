//! Images and fonts as they really come: other formats, colour profiles, and damage.

use std::{fs, io::Cursor};

use image::{ImageEncoder, ImageFormat, Rgb, RgbImage, codecs::png::PngEncoder};
use moxcms::ColorProfile;
use splash_screen::{Library, theme::Theme};

use crate::{picture::*, set::*};

/// The middle of a background from this file.
fn drawn(name: &str, bytes: &[u8]) -> [u8; 3] {
    let theme = format!("background = {{ type = 'image', file = '{name}' }}");
    let set = Set::with_files(&theme, |folder| fs::write(folder.join(name), bytes).unwrap());
    on_cpu(set.size([32, 32]).at(1.0)).at(16, 16)
}

fn encoded(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    match format {
        ImageFormat::Ico => {
            image::DynamicImage::from(image.clone()).into_rgba8().write_to(&mut bytes, format)
        }
        _ => image.write_to(&mut bytes, format),
    }
    .unwrap();
    bytes.into_inner()
}

#[test]
fn bmp_tga_and_ico_are_read() {
    let image = RgbImage::from_pixel(32, 32, Rgb([40, 160, 70]));
    for (name, format) in
        [("a.bmp", ImageFormat::Bmp), ("a.TGA", ImageFormat::Tga), ("a.ico", ImageFormat::Ico)]
    {
        assert_eq!(drawn(name, &encoded(&image, format)), [40, 160, 70], "{name}");
    }
}

#[test]
fn a_colour_profile_is_applied_and_a_broken_one_ignored() {
    let with_profile = |pixel: &[u8], profile: Vec<u8>| {
        let mut bytes = Vec::new();
        let mut encoder = PngEncoder::new(&mut bytes);
        encoder.set_icc_profile(profile).unwrap();
        let kind = if pixel.len() == 1 { image::ColorType::L8 } else { image::ColorType::Rgb8 };
        encoder.write_image(&pixel.repeat(16), 4, 4, kind.into()).unwrap();
        drawn("a.png", &bytes)
    };
    let cases: [(&[u8], _, _); 4] = [
        (&[96, 159, 78], ColorProfile::new_adobe_rgb().encode().unwrap(), [40, 160, 70]),
        (&[96, 159, 78], ColorProfile::new_srgb().encode().unwrap(), [96, 159, 78]),
        (&[96, 159, 78], vec![7; 200], [96, 159, 78]),
        (&[128], ColorProfile::new_gray_with_gamma(1.0).encode().unwrap(), [188; 3]),
    ];
    for (stored, profile, seen) in cases {
        let got = with_profile(stored, profile);
        assert!(got.iter().zip(seen).all(|(a, b)| a.abs_diff(b) <= 3), "{got:?} is not {seen:?}");
    }
}

#[test]
fn half_a_jpeg_is_an_error_and_a_whole_one_with_an_odd_end_is_not() {
    let noise =
        RgbImage::from_fn(96, 96, |x, y| Rgb([(x * y) as u8, (7 * x) as u8, (x ^ y) as u8]));
    let jpeg = encoded(&noise, ImageFormat::Jpeg);
    let problem = |bytes: &[u8]| {
        let theme = b"background = { type = 'image', file = 'a.jpg' }";
        let library =
            Library::default().file("it.toml", theme).file("a.jpg", bytes.to_vec().leak());
        Theme::load("it".as_ref(), &library)
            .unwrap()
            .check()
            .err()
            .map(|problem| problem.to_string())
    };
    for kept in [jpeg.len() / 2, jpeg.len() * 19 / 20] {
        assert!(
            problem(&jpeg[..kept]).unwrap().starts_with("it.toml:1: a.jpg: the file is cut off")
        );
    }
    assert_eq!(problem(&[&jpeg[..], b"a motion photo's video"].concat()), None);
    assert_eq!(problem(&jpeg[..jpeg.len() - 2]), None);
}

fn lit_pixels(font: &[u8], settings: &str) -> usize {
    let theme = format!(
        "font = 'own'\ncomponents.it = {{ type = 'text', text = 'Starfall 42', size = 60, {settings} }}"
    );
    let set = Set::with_files(&theme, |folder| fs::write(folder.join("own"), font).unwrap());
    on_cpu(set.size([320, 180]).at(0.0)).count(is_lit)
}

#[test]
fn no_zeroed_sector_or_table_of_a_font_blanks_the_text() {
    let font = include_bytes!("../../assets/Inter-SemiBold.otf");
    let whole = lit_pixels(font, "");
    // The tables' directory and metrics are at the start, where smaller sectors are tried too.
    let sectors =
        (0..font.len() / 4096).map(|n| (4096 * n, 4096)).chain((0..32).map(|n| (512 * n, 512)));
    let number = |at: usize| u32::from_be_bytes(font[at..at + 4].try_into().unwrap()) as usize;
    let tables =
        (0..usize::from(font[5])).map(|index| (number(20 + 16 * index), number(24 + 16 * index)));
    for (start, length) in sectors.chain(tables) {
        let mut damaged = font.to_vec();
        damaged[start..start + length].fill(0);
        let lit = lit_pixels(&damaged, "");
        assert!(lit > whole / 2, "{lit} of {whole} pixels with {length} bytes zeroed at {start}");
    }
}

#[test]
fn bold_is_heavier_in_a_variable_font() {
    let font = fs::read("/usr/share/fonts/truetype/inter-vf/Inter-roman.var.ttf")
        .expect("scripts/test installs fonts-inter-variable");
    assert!(lit_pixels(&font, "bold = true") > lit_pixels(&font, "") * 5 / 4);
}
