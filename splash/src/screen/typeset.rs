//! Text to rasters: shaping, fallback fonts and wrapping.

use std::sync::Arc;

use cosmic_text::{
    Align, Attrs, Buffer, Ellipsize, EllipsizeHeightLimit, Family, FeatureTag, FontFeatures,
    FontSystem, Metrics, Shaping, SwashCache, Weight, Wrap, fontdb,
};

use super::glyph_raster::rasterise;
use crate::{
    render::{Colour, Layer, Raster, Rect},
    theme::Asset,
};

static FONTS: [&[u8]; 2] = [
    include_bytes!("../../assets/Inter-Regular.otf"),
    include_bytes!("../../assets/Inter-SemiBold.otf"),
];
const FAMILY: &str = "Inter";
const LINE_HEIGHT: f32 = 1.35;
/// Glyph images kept between texts.
const CACHED_GLYPHS: usize = 2048;

/// A text and how to set it. Lengths are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct TextSpec {
    pub text: Arc<str>,
    /// In place of the built-in one.
    pub font: Option<Asset>,
    pub size: f32,
    pub bold: bool,
    /// Between letters, in em.
    pub spacing: f32,
    pub colour: Colour,
    pub shadow: Colour,
    /// Lines wrap at this width, and the last ends in an ellipsis if there is more.
    pub width: f32,
    pub lines: usize,
    pub align: Align,
}

impl TextSpec {
    /// White and centred, with no shadow.
    pub fn plain(text: Arc<str>, size: f32, width: u32, lines: usize) -> Self {
        let (colour, shadow, width) = (Colour::WHITE, Colour::hex(0), width.min(7000) as f32);
        Self {
            text,
            font: None,
            size,
            bold: false,
            spacing: 0.0,
            colour,
            shadow,
            width,
            lines,
            align: Align::Center,
        }
    }
}

/// A text that has been set.
pub struct TextRaster {
    pub raster: Raster,
    /// The lines' box within the raster. Shadows and tall glyphs reach past it.
    pub lines: Rect,
}

impl TextRaster {
    /// With the top left corner of its lines at `x`, `y`.
    pub fn layer(&self, x: i32, y: i32) -> Layer {
        Layer::new(&self.raster, x - self.lines.x, y - self.lines.y)
    }
}

#[derive(Default)]
pub struct Typesetter {
    /// Each of the theme's fonts that has been asked for, and its face if it could be loaded.
    own: Vec<(Asset, Option<fontdb::FaceInfo>)>,
    fonts: Option<FontSystem>,
    has_system_fonts: bool,
    glyphs: Option<SwashCache>,
}

impl Typesetter {
    pub fn set(&mut self, spec: &TextSpec) -> TextRaster {
        let fonts = self.fonts.get_or_insert_with(|| {
            let mut database = fontdb::Database::new();
            for font in FONTS {
                database.load_font_source(fontdb::Source::Binary(Arc::new(font)));
            }
            // The locale picks between the Chinese, Japanese and Korean forms of a character.
            FontSystem::new_with_locale_and_db(
                sys_locale::get_locale().unwrap_or_default(),
                database,
            )
        });
        if let Some(font) =
            spec.font.as_ref().filter(|font| self.own.iter().all(|(known, _)| known != *font))
        {
            let face = font
                .or_report(|font| font.font(fonts.db_mut()))
                .and_then(|id| fonts.db().face(id).cloned());
            self.own.push((font.clone(), face));
        }
        let own = self.own.iter().find(|(known, _)| Some(known) == spec.font.as_ref());
        let face = own.and_then(|(_, face)| face.as_ref());
        let mut buffer = lay_out(fonts, face, spec);
        let lacks_glyph =
            || buffer.layout_runs().flat_map(|run| run.glyphs).any(|glyph| glyph.glyph_id == 0);
        // Listing the system's fonts is slow and takes memory, so it waits until one is needed.
        if !self.has_system_fonts && lacks_glyph() {
            self.has_system_fonts = true;
            fonts.db_mut().load_system_fonts();
            buffer = lay_out(fonts, face, spec);
        }
        self.glyphs.take_if(|cache| cache.image_cache.len() > CACHED_GLYPHS);
        rasterise(&buffer, fonts, self.glyphs.get_or_insert_with(SwashCache::new), spec)
    }
}

fn lay_out(fonts: &mut FontSystem, face: Option<&fontdb::FaceInfo>, spec: &TextSpec) -> Buffer {
    let size = spec.size.max(1.0);
    let mut buffer = Buffer::new_empty(Metrics::new(size, (size * LINE_HEIGHT).round()));
    buffer.set_size(Some(spec.width), Some(spec.lines as f32 * buffer.metrics().line_height));
    buffer.set_wrap(Wrap::WordOrGlyph);
    buffer.set_ellipsize(Ellipsize::End(EllipsizeHeightLimit::Lines(spec.lines)));
    // Digits of one width, so that a changing number does not jiggle.
    let mut features = FontFeatures::new();
    features.enable(FeatureTag::new(b"tnum"));
    let is_number = !spec.text.chars().any(char::is_alphabetic);
    let attrs = Attrs::new().letter_spacing(spec.spacing).font_features(if is_number {
        features
    } else {
        FontFeatures::new()
    });
    let attrs = match face.and_then(|face| Some((face, &face.families.first()?.0))) {
        Some((face, family)) => attrs
            .family(Family::Name(family))
            .weight(face.weight)
            .style(face.style)
            .stretch(face.stretch),
        None => attrs.family(Family::Name(FAMILY)).weight(if spec.bold {
            Weight::SEMIBOLD
        } else {
            Weight::NORMAL
        }),
    };
    let flatten = |c: char| if c.is_control() && (c != '\n' || spec.lines == 1) { ' ' } else { c };
    let text: String = spec.text.trim().chars().map(flatten).collect();
    buffer.set_text(&text, &attrs, Shaping::Advanced, Some(spec.align));
    buffer.shape_until_scroll(fonts, false);
    buffer
}
