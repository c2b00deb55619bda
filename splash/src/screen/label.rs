//! Text in a place and a style, for any component that shows some.

use std::{sync::Arc, time::Duration};

use cosmic_text::Align;

use super::{
    Frame, Place,
    place::Length,
    typeset::{TextRaster, TextSpec},
    worker::Deferred,
};
use crate::{
    render::Colour,
    theme::{Asset, Kind, Table},
};

/// Seconds for which a text stays. Setting one in every frame would cost much, and nobody can read that.
const LEAST_STAY: f64 = 0.045;
/// A text that has stayed this many seconds longer is news when it changes, so the frame waits a moment for
/// it. Running text is not waited for, since on a busy machine each wait risks the frame's turn.
const SETTLED: f64 = 0.2;
const PATIENCE: Duration = Duration::from_millis(1);

/// Text in any script, set off the thread that draws, and again only when it changes.
#[derive(Clone)]
pub struct Label {
    place: Place,
    font: Option<Asset>,
    size: f32,
    bold: bool,
    spacing: f32,
    colour: Colour,
    shadow: Colour,
    width: Length,
    lines: usize,
    align: Align,
    text: Arc<str>,
    next_change: f64,
    set_text: Deferred<TextSpec, TextRaster>,
}

impl Label {
    /// Reads the keys of a `text` component, but for `text` itself.
    pub fn read(table: &mut Table<'_>) -> Self {
        Self::read_with(table, 1)
    }

    pub(super) fn read_with(table: &mut Table<'_>, lines: u8) -> Self {
        let (place, colour) = (Place::read(table), table.colour("colour", Colour::WHITE));
        let aligns = [("left", Align::Left), ("centre", Align::Center), ("right", Align::Right)];
        let [red, green, blue, _] = colour.0;
        let contrast =
            if 0.3 * red + 0.6 * green + 0.1 * blue > 0.35 { 0x000000E6 } else { 0xFFFFFFE6 };
        Self {
            place,
            colour,
            font: table.asset("font", Kind::Font),
            size: table.number("size", 4.0..=200.0, 18.0),
            bold: table.flag("bold", false),
            spacing: table.number("letter_spacing", -0.2..=2.0, 0.0),
            shadow: table.colour("shadow", Colour::hex(contrast)),
            width: table.get("width", Length::parse).unwrap_or(Length { share: 0.85, units: 0.0 }),
            lines: table.number("lines", 1.0..=20.0, lines.into()) as usize,
            align: table
                .choice("align", &aligns)
                .unwrap_or(aligns[(2.0 * place.anchor[0]) as usize].1),
            text: Arc::default(),
            next_change: 0.0,
            set_text: Deferred::default(),
        }
    }

    /// Draws `text`. Until new text has been set, which may take a frame, the old stands in.
    pub fn draw(&mut self, frame: &mut Frame<'_>, text: &str, opacity: f32) {
        let is_due = !frame.workers.text.is_live() || frame.time() >= self.next_change;
        let changes = is_due && *self.text != *text;
        let is_news = changes && frame.time() >= self.next_change + SETTLED;
        if changes {
            (self.text, self.next_change) = (text.into(), frame.time() + LEAST_STAY);
        }
        let [regular, bold] = &frame.theme.fonts;
        let spec = TextSpec {
            text: self.text.clone(),
            font: self
                .font
                .clone()
                .or_else(|| bold.clone().filter(|_| self.bold))
                .or_else(|| regular.clone()),
            size: (self.size * frame.unit()).min(1000.0),
            bold: self.bold,
            spacing: self.spacing,
            colour: self.colour,
            shadow: self.shadow,
            width: self.width.side(frame, 0).min(7000) as f32,
            lines: self.lines,
            align: self.align,
        };
        self.set_text.get(&frame.workers.text, &spec, |tools, s| tools.set(&s));
        if is_news {
            self.set_text.wait(PATIENCE);
        }
        if let Some(set) = self.set_text.made() {
            let rect = self.place.rect(frame, [set.lines.width, set.lines.height]);
            frame.draw(set.layer(rect.x, rect.y).opacity(opacity));
        }
    }
}
