//! The failure page: in plain words, that the game stopped, where, why, and where its log is.

use std::sync::Arc;

use super::{
    Failure, Frame, Mode, Snapshot,
    typeset::{TextRaster, TextSpec},
    worker::Deferred,
};
use crate::{
    render::{Colour, Layer, Raster, Rect},
    theme::{Curve, Strings},
};

/// Seconds that it takes to appear.
const APPEARING: f32 = 0.25;

/// Each paragraph's size, colour, most lines, and the gap above it.
const STYLES: [(f32, u32, usize, f32); 5] = [
    (30.0, 0xFFFFFFFF, 2, 0.0),
    (18.0, 0xFFB4A8FF, 5, 18.0),
    (15.0, 0xC4C9D6FF, 2, 18.0),
    (15.0, 0xC4C9D6FF, 3, 4.0),
    (14.0, 0x8D94A5FF, 1, 36.0),
];

#[derive(Default)]
pub struct FailurePage {
    /// It stays after being dismissed, so that the page is what fades out.
    failure: Option<Arc<Failure>>,
    words: Option<([Arc<str>; 5], Arc<str>)>,
    presence: f32,
    paragraphs: [Deferred<TextSpec, TextRaster>; 5],
    shade: Option<Raster>,
}

impl FailurePage {
    pub fn follow(&mut self, snapshot: &Snapshot, fresh: bool) {
        let failure =
            if let Mode::Failure(failure) = &snapshot.mode { Some(failure) } else { None };
        if (fresh || failure.is_some()) && self.failure.as_ref() != failure {
            (self.failure, self.words) = (failure.cloned(), None);
        }
        if self.failure.is_none() {
            self.presence = 0.0;
        }
    }

    pub fn is_visible(&self) -> bool {
        self.failure.is_some()
    }

    pub fn presence(&self) -> f32 {
        Curve::Smoothstep.at(self.presence)
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, strings: &Strings) {
        let Some(failure) = &self.failure else { return };
        self.presence = (self.presence + frame.step().as_secs_f32() / APPEARING).min(1.0);
        frame.opacity = self.presence();
        let shade = self.shade.get_or_insert_with(|| Raster::solid(Colour::hex(0x07080CEB)));
        frame.draw(Layer::filling(shade, Rect::of_size(frame.size())));

        let (words, spoken) = self.words.get_or_insert_with(|| {
            let words = paragraphs(failure, strings).map(Arc::from);
            (words.clone(), words.join("\n").into())
        });
        frame.prompt = Some(spoken.clone());
        let ([width, height], unit) = (frame.size(), frame.unit());
        let mut set = Vec::new();
        for ((deferred, text), (size, colour, lines, gap)) in
            self.paragraphs.iter_mut().zip(&*words).zip(STYLES)
        {
            let (bold, column) = (size > 20.0, (width * 9 / 10).min((720.0 * unit) as u32));
            let plain = TextSpec::plain(text.clone(), size * unit, column, lines);
            let (font, colour) = (frame.theme.font(bold), Colour::hex(colour));
            let spec = TextSpec { font, bold, colour, ..plain };
            let set_text = deferred.get(&frame.workers.text, &spec, |tools, s| tools.set(&s));
            set.extend(set_text.filter(|_| !text.is_empty()).zip(Some((gap * unit) as i32)));
        }
        let total: i32 = set.iter().map(|(set_text, gap)| gap + set_text.lines.height as i32).sum();
        let mut y = ((height as i32 - total) / 2).max(0);
        for (set_text, gap) in set {
            frame.draw(set_text.layer((width as i32 - set_text.lines.width as i32) / 2, y + gap));
            y += gap + set_text.lines.height as i32;
        }
    }
}

fn paragraphs(failure: &Failure, strings: &Strings) -> [String; 5] {
    let fill = |string: &str, value: &str| {
        if value.is_empty() { String::new() } else { string.replace("{}", value) }
    };
    let cause = failure.cause.as_ref().map(|cause| cause.describe(strings));
    [
        strings.stopped.to_string(),
        cause.unwrap_or_else(|| strings.no_reason.to_string()),
        fill(&strings.while_loading, &failure.step),
        fill(&strings.log, failure.log.as_deref().unwrap_or("")),
        strings.dismiss.to_string(),
    ]
}
