//! A line across the top of the screen: an error for a developer, or a calm word for a player.

use std::sync::Arc;

use cosmic_text::Align;

use super::{
    Frame,
    typeset::{TextRaster, TextSpec},
    worker::Deferred,
};
use crate::render::{Colour, Layer, Raster, Rect};

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Error,
    Calm,
}

#[derive(Default)]
pub struct Notice {
    text: Deferred<TextSpec, TextRaster>,
    plate: Option<Raster>,
}

impl Notice {
    pub fn draw(&mut self, frame: &mut Frame<'_>, text: &Arc<str>, tone: Tone) {
        let (width, margin) = (frame.size()[0], (16.0 * frame.unit()) as u32);
        let room = width.saturating_sub(2 * margin);
        let plain = TextSpec::plain(text.clone(), 15.0 * frame.unit(), room, 10);
        let (spec, colour) = match tone {
            Tone::Error => (TextSpec { align: Align::Left, ..plain }, 0x8C1420F2),
            Tone::Calm => (TextSpec { font: frame.theme.fonts[0].clone(), ..plain }, 0x05060AB8),
        };
        let Some(set) = self.text.get(&frame.workers.text, &spec, |tools, s| tools.set(&s)) else {
            return;
        };
        let plate = self.plate.get_or_insert_with(|| Raster::solid(Colour::hex(colour)));
        let indent = if tone == Tone::Calm { room.saturating_sub(set.lines.width) / 2 } else { 0 };
        frame.draw(Layer::filling(plate, Rect::of_size([width, set.lines.height + 2 * margin])));
        frame.draw(set.layer((margin + indent) as i32, margin as i32));
    }
}
