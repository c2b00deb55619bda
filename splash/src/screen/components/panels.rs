//! Two panels that meet over the background, and part at the cue.

use std::{sync::Arc, time::Duration};

use protocol::{Gate, Phase};

use super::Paint;
use crate::{
    render::{Colour, Layer, Raster, Rect},
    screen::{
        Component, Curve, Frame, Hold, Maker,
        images::{self, Fit, Fitting},
        worker::Deferred,
    },
    theme::{Asset, Kind, Table},
};

#[derive(Clone)]
struct Style {
    paint: Paint,
    image: Option<Asset>,
    edge: Raster,
    edge_width: f32,
    /// The axis that they slide along: 0 across, 1 down.
    axis: usize,
    /// How far along that axis they meet.
    seam: f32,
    /// To meet, and to part.
    times: [Duration; 2],
    curve: Curve,
}

struct Panels {
    style: Style,
    /// From 0, apart, to 1, met. It outlives a transition, so that they turn round where they are.
    position: f32,
    meeting: Option<Hold>,
    parting: Option<Hold>,
    painted: Deferred<(Paint, [u32; 2]), Raster>,
    image: Deferred<Fitting, Option<Raster>>,
    plain: Raster,
}

pub fn read(table: &mut Table<'_>) -> Maker {
    let style = Style {
        paint: Paint::read(table, Colour::hex(0x14161CFF)),
        image: table.asset("file", Kind::Image),
        edge: Raster::solid(table.colour("edge", Colour::hex(0))),
        edge_width: table.number("edge_width", 0.0..=50.0, 1.0),
        axis: table.choice("slide", &[("horizontal", 0), ("vertical", 1)]).unwrap_or(0),
        seam: table.number("seam", 0.0..=1.0, 0.5),
        times: ["meet", "part"].map(|key| table.seconds(key, 0.0..=60.0, 0.5)),
        curve: table.get("curve", Curve::parse).unwrap_or(Curve::Smoothstep),
    };
    Arc::new(move || {
        let plain = Raster::solid(Colour::along(&style.paint.colours, 0.5));
        let (painted, image) = Default::default();
        Box::new(Panels {
            style: style.clone(),
            position: 0.0,
            meeting: None,
            parting: None,
            painted,
            image,
            plain,
        })
    })
}

impl Panels {
    fn slide(&mut self, frame: &mut Frame<'_>) {
        if frame.is_first() {
            self.meeting = Some(frame.hold_quietly(Gate::Show, "panels"));
            self.parting = Some(frame.hold_quietly(Gate::Hide, "panels"));
        }
        let share =
            |time: Duration| if time.is_zero() { 1.0 } else { frame.step().div_duration_f32(time) };
        // The margin keeps rounding from costing a whole frame.
        match frame.phase() {
            Phase::Appearing if self.position + share(self.style.times[0]) < 0.9999 => {
                self.position += share(self.style.times[0]);
            }
            Phase::Appearing | Phase::Shown => (self.position, self.meeting) = (1.0, None),
            Phase::Leaving if self.position - share(self.style.times[1]) > 0.0001 => {
                self.position -= share(self.style.times[1]);
            }
            Phase::Leaving | Phase::Hidden => (self.position, self.parting) = (0.0, None),
            Phase::Aborted(_) => {}
        }
    }
}

impl Component for Panels {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        self.slide(frame);
        let (style, size) = (&self.style, frame.size());
        let key = (style.paint.clone(), size);
        let paint = |_: &mut (), (paint, size): (Paint, _)| paint.raster(size, 0.0);
        let fitting = style.image.clone().map(|asset| Fitting { asset, fit: Fit::Cover, size });
        let image = fitting.and_then(|fitting| {
            self.image.get(&frame.workers.files, &fitting, images::fitted)?.as_ref()
        });
        let face = image
            .or_else(|| self.painted.get(&frame.workers.files, &key, paint))
            .unwrap_or(&self.plain);

        let met = style.curve.at(self.position);
        let (apart, opacity) = if frame.reduced_motion() { (0.0, met) } else { (1.0 - met, 1.0) };
        let (length, edge) = (size[style.axis], (style.edge_width * frame.unit()).round() as u32);
        let seam = (style.seam * length as f32).round() as u32;
        // A band of the window, `span` thick, that starts `from` along the axis.
        let band = |from: i32, span: u32| match style.axis {
            0 => Rect { x: from, y: 0, width: span, height: size[1] },
            _ => Rect { x: 0, y: from, width: size[0], height: span },
        };
        let (back, on) = (
            -(apart * seam as f32).round() as i32,
            (apart * (length - seam) as f32).round() as i32,
        );
        let seam = seam as i32;
        for (shift, part, rim) in [
            (back, band(0, (seam + back) as u32), seam + back - edge as i32),
            (on, band(seam + on, length), seam + on),
        ] {
            frame.draw(Layer::filling(face, band(shift, length)).clip(part).opacity(opacity));
            frame.draw(Layer::filling(&style.edge, band(rim, edge)).opacity(opacity));
        }
        // What comes after the panels is on them, and appears as they meet.
        frame.veil *= Curve::Smoothstep.at(4.0 * met - 3.0);
    }
}
