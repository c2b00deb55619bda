//! Text in a place and a style, for any component that shows some.

use std::{sync::Arc, time::Duration};

use super::{
    Frame,
    typeset::{TextRaster, TextSpec},
    worker::Deferred,
};
use crate::theme::{Table, TextStyle};

/// Seconds for which a text stays. Setting one in every frame would cost much, and nobody can read that.
const MIN_DISPLAY: f64 = 0.045;
/// When a text that has been stable for this many seconds changes, the frame waits a moment for its raster.
/// Text that keeps changing is not waited for, since on a busy machine each wait can cost a frame.
const STABLE_AFTER: f64 = 0.2;
const RASTER_TIMEOUT: Duration = Duration::from_millis(1);

/// Text in any script, set off the thread that draws, and again only when it changes.
#[derive(Clone)]
pub struct Label {
    style: TextStyle,
    state: LabelState,
}

impl Label {
    /// Reads the keys of a `text` component, but for `text` itself.
    pub fn read(table: &mut Table<'_>) -> Self {
        Self { style: TextStyle::read(table, 1), state: LabelState::default() }
    }

    /// Draws `text`. Until new text has been set, which may take a frame, the old stands in.
    pub fn draw(&mut self, frame: &mut Frame<'_>, text: &str, opacity: f32) {
        self.state.draw(&self.style, frame, text, opacity);
    }
}

#[derive(Clone, Default)]
pub struct LabelState {
    text: Arc<str>,
    next_change: f64,
    raster: Deferred<TextSpec, TextRaster>,
}

impl LabelState {
    pub fn draw(&mut self, style: &TextStyle, frame: &mut Frame<'_>, text: &str, opacity: f32) {
        let is_due = !frame.workers.text.is_live() || frame.time() >= self.next_change;
        let changes = is_due && *self.text != *text;
        let was_stable = changes && frame.time() >= self.next_change + STABLE_AFTER;
        if changes {
            (self.text, self.next_change) = (text.into(), frame.time() + MIN_DISPLAY);
        }
        let spec = TextSpec {
            text: self.text.clone(),
            font: style.font.clone().or_else(|| frame.theme.font(style.bold)),
            size: (style.size * frame.unit()).min(1000.0),
            bold: style.bold,
            spacing: style.spacing,
            colour: style.colour,
            shadow: style.shadow,
            width: style.width.side(frame, 0).min(7000) as f32,
            lines: style.lines,
            align: style.align,
        };
        self.raster.get(&frame.workers.text, &spec, |tools, s| tools.set(&s));
        if was_stable {
            self.raster.wait(RASTER_TIMEOUT);
        }
        if let Some(set) = self.raster.made() {
            let rect = style.place.rect(frame, [set.lines.width, set.lines.height]);
            frame.draw(set.layer(rect.x, rect.y).opacity(opacity));
        }
    }
}
