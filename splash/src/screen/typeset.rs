//! Text to rasters: shaping, fallback fonts and wrapping.

use std::sync::Arc;

use cosmic_text::{
    Align, Attrs, Buffer, Ellipsize, EllipsizeHeightLimit, Family, FeatureTag, FontFeatures,
    FontSystem, Metrics, Shaping, SwashCache, Weight, Wrap, fontdb,
};

use super::glyph_raster::rasterise;
use crate::{
    render::{Colour, Layer, Raster, Rect},
    theme::{Asset, Problem},
    threads::catch_panic,
};

static FONTS: [&[u8]; 2] = [
    include_bytes!("../../assets/Inter-Regular.otf"),
    include_bytes!("../../assets/Inter-SemiBold.otf"),
];
const FAMILY: &str = "Inter";
const DAMAGED: &str = "the font is damaged: it cannot draw some of its letters";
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
    /// Each of the theme's fonts that has been asked for; `None` if it could not be loaded.
    own: Vec<(Asset, Option<OwnFace>)>,
    fonts: Option<FontSystem>,
    has_system_fonts: bool,
    glyphs: Option<SwashCache>,
}

struct OwnFace {
    info: fontdb::FaceInfo,
    /// Heavier than the face's own weight only in a variable font.
    bold: Weight,
}

impl Typesetter {
    /// Sets a text in the theme's font or, if that cannot draw it, in the built-in one.
    pub fn set(&mut self, spec: &TextSpec) -> TextRaster {
        if let Some(raster) = self.try_set(spec) {
            return raster;
        }
        let built_in = TextSpec { font: None, ..spec.clone() };
        if let Some(raster) = self.try_set(&built_in) {
            spec.font.iter().for_each(|font| font.report(font.problem(DAMAGED)));
            return raster;
        }
        let ascii = spec.text.replace(|c: char| !c.is_ascii(), "?").into();
        self.typeset(&TextSpec { text: ascii, ..built_in }).expect("the built-in font draws ASCII")
    }

    fn try_set(&mut self, spec: &TextSpec) -> Option<TextRaster> {
        catch_panic(|| self.typeset(spec)).unwrap_or_else(|| {
            *self = Self::default();
            None
        })
    }

    /// `None` if the theme's font leaves letters blank.
    fn typeset(&mut self, spec: &TextSpec) -> Option<TextRaster> {
        let fonts = self.fonts.get_or_insert_with(built_in_fonts);
        if let Some(font) =
            spec.font.as_ref().filter(|font| self.own.iter().all(|(known, _)| known != *font))
        {
            self.own.push((font.clone(), font.or_report(|font| load(font, fonts))));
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
        let glyphs = self.glyphs.get_or_insert_with(SwashCache::new);
        let is_legible =
            face.is_none_or(|face| !has_blank_letters(&buffer, &face.info, fonts, glyphs));
        is_legible.then(|| rasterise(&buffer, fonts, glyphs, spec))
    }
}

fn built_in_fonts() -> FontSystem {
    let mut database = fontdb::Database::new();
    for font in FONTS {
        database.load_font_source(fontdb::Source::Binary(Arc::new(font)));
    }
    // The locale picks between the Chinese, Japanese and Korean forms of a character.
    FontSystem::new_with_locale_and_db(sys_locale::get_locale().unwrap_or_default(), database)
}

fn load(font: &Asset, fonts: &mut FontSystem) -> Result<OwnFace, Problem> {
    let mut info = font.font()?;
    // Faces are chosen by family, and a built-in or system font may have this one's name.
    let family = format!("theme font {}", fonts.db().len());
    info.families = vec![(family, fontdb::Language::English_UnitedStates)];
    info.id = fonts.db_mut().push_face_info(info.clone());
    let parsed = fonts.get_font(info.id, info.weight).ok_or_else(|| font.problem(DAMAGED))?;
    let weights = parsed.as_swash().variations().find_by_tag(u32::from_be_bytes(*b"wght"));
    let heaviest = Weight(weights.map_or(0, |axis| axis.max_value() as u16));
    Ok(OwnFace { bold: Weight::BOLD.min(heaviest).max(info.weight), info })
}

/// Whether a letter or digit that `face` claims to have comes out with no ink or no width.
fn has_blank_letters(
    buffer: &Buffer,
    face: &fontdb::FaceInfo,
    fonts: &mut FontSystem,
    cache: &mut SwashCache,
) -> bool {
    let Some(font) = fonts.get_font(face.id, face.weight) else { return true };
    let characters = font.as_swash().charmap();
    let mut glyphs =
        buffer.layout_runs().flat_map(|run| run.glyphs.iter().map(move |glyph| (glyph, run.text)));
    glyphs.any(|(glyph, text)| {
        // Not a substituted glyph, since the parts of a ligature may be empty by design.
        let is_own = |c: &char| glyph.font_id == face.id && glyph.glyph_id == characters.map(*c);
        let letter = text[glyph.start..].chars().next().filter(|c| c.is_alphanumeric());
        letter.filter(is_own).is_some_and(|letter| {
            let image = cache.get_image(fonts, glyph.physical((0.0, 0.0), 1.0).cache_key);
            let has_ink =
                image.as_ref().is_some_and(|image| image.data.iter().any(|cover| *cover > 0));
            !has_ink || !glyph.w.is_finite() || (letter.is_ascii() && glyph.w <= 0.0)
        })
    })
}

fn lay_out(fonts: &mut FontSystem, face: Option<&OwnFace>, spec: &TextSpec) -> Buffer {
    let size = spec.size.max(1.0);
    let mut buffer = Buffer::new_empty(Metrics::new(size, (size * LINE_HEIGHT).round()));
    buffer.set_size(Some(spec.width), Some(spec.lines as f32 * buffer.metrics().line_height));
    buffer.set_wrap(Wrap::WordOrGlyph);
    buffer.set_ellipsize(Ellipsize::End(EllipsizeHeightLimit::Lines(spec.lines)));
    // Digits of one width, so that a changing number does not jiggle.
    let mut features = FontFeatures::new();
    if !spec.text.chars().any(char::is_alphabetic) {
        features.enable(FeatureTag::new(b"tnum"));
    }
    let attrs = Attrs::new().letter_spacing(spec.spacing).font_features(features);
    let attrs = match face {
        Some(OwnFace { info, bold }) => attrs
            .family(Family::Name(&info.families[0].0))
            .weight(if spec.bold { *bold } else { info.weight })
            .style(info.style)
            .stretch(info.stretch),
        None if spec.bold => attrs.family(Family::Name(FAMILY)).weight(Weight::SEMIBOLD),
        None => attrs.family(Family::Name(FAMILY)).weight(Weight::NORMAL),
    };
    // cosmic-text splits lines only at `\n`, and panics on a line whose paragraphs run both ways.
    let flatten = |c: char| match c {
        '\n' | '\u{2028}' | '\u{2029}' => {
            if spec.lines == 1 {
                ' '
            } else {
                '\n'
            }
        }
        _ if c.is_control() => ' ',
        _ => c,
    };
    let text: String = spec.text.trim().chars().map(flatten).collect();
    buffer.set_text(&text, &attrs, Shaping::Advanced, Some(spec.align));
    buffer.shape_until_scroll(fonts, false);
    buffer
}
