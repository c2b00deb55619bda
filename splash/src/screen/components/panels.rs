//! Two panels that meet over the background, and part at the cue.

use std::time::Duration;

use protocol::{Gate, Phase};

use crate::{
    render::{Colour, Layer, Raster, Rect},
    screen::{
        Frame, Hold,
        images::{self, Fitting},
        worker::Deferred,
    },
    theme::{Curve, Fit, Paint, components::Panels},
};

#[derive(Default)]
pub struct State {
    /// From 0, apart, to 1, met. It outlives a transition, so that they turn round where they are.
    position: f32,
    meeting: Option<Hold>,
    parting: Option<Hold>,
    painted: Deferred<(Paint, [u32; 2]), Raster>,
    image: Deferred<Fitting, Option<Raster>>,
    /// The colour that stands in until the face is painted, and the edge's.
    solids: Option<[Raster; 2]>,
}

impl State {
    fn slide(&mut self, style: &Panels, frame: &mut Frame<'_>) {
        if frame.is_first() {
            self.meeting = Some(frame.hold_quietly(Gate::Show, "panels"));
            self.parting = Some(frame.hold_quietly(Gate::Hide, "panels"));
        }
        let share =
            |time: Duration| if time.is_zero() { 1.0 } else { frame.step().div_duration_f32(time) };
        // The margin keeps rounding from costing a whole frame.
        match frame.phase() {
            Phase::Appearing if self.position + share(style.times[0]) < 0.9999 => {
                self.position += share(style.times[0]);
            }
            Phase::Appearing | Phase::Shown => (self.position, self.meeting) = (1.0, None),
            Phase::Leaving if self.position - share(style.times[1]) > 0.0001 => {
                self.position -= share(style.times[1]);
            }
            Phase::Leaving | Phase::Hidden => (self.position, self.parting) = (0.0, None),
            Phase::Aborted(_) => {}
        }
    }
}

pub fn draw(style: &Panels, state: &mut State, frame: &mut Frame<'_>) {
    state.slide(style, frame);
    let size = frame.size();
    let [plain, rim_colour] = state.solids.get_or_insert_with(|| {
        [Colour::along(&style.paint.colours, 0.5), style.edge].map(Raster::solid)
    });
    let key = (style.paint.clone(), size);
    let paint = |_: &mut (), (paint, size): (Paint, _)| paint.raster(size, 0.0);
    let fitting = style.image.clone().map(|asset| Fitting { asset, fit: Fit::Cover, size });
    let image = fitting.and_then(|fitting| {
        state.image.get(&frame.workers.files, &fitting, images::fitted)?.as_ref()
    });
    let face =
        image.or_else(|| state.painted.get(&frame.workers.files, &key, paint)).unwrap_or(plain);

    let met = style.curve.at(state.position);
    let (apart, opacity) = if frame.reduced_motion() { (0.0, met) } else { (1.0 - met, 1.0) };
    let (length, edge) = (size[style.axis], (style.edge_width * frame.unit()).round() as u32);
    let seam = (style.seam * length as f32).round() as u32;
    // A band of the window, `span` thick, that starts `from` along the axis.
    let band = |from: i32, span: u32| match style.axis {
        0 => Rect { x: from, y: 0, width: span, height: size[1] },
        _ => Rect { x: 0, y: from, width: size[0], height: span },
    };
    let (back, on) =
        (-(apart * seam as f32).round() as i32, (apart * (length - seam) as f32).round() as i32);
    let seam = seam as i32;
    for (shift, part, rim) in [
        (back, band(0, (seam + back) as u32), seam + back - edge as i32),
        (on, band(seam + on, length), seam + on),
    ] {
        frame.draw(Layer::filling(face, band(shift, length)).clip(part).opacity(opacity));
        frame.draw(Layer::filling(rim_colour, band(rim, edge)).opacity(opacity));
    }
    // What comes after the panels is on them, and appears as they meet.
    frame.veil *= Curve::Smoothstep.at(4.0 * met - 3.0);
}
