//! The ring, which fills with progress, and the spinner, which is a ring that knows of none.

use std::f32::consts::TAU;

use crate::{
    render::{Colour, Layer, Raster},
    screen::{Component, Frame, Place, worker::Deferred},
    theme::Table,
};

#[derive(Clone)]
pub struct Ring {
    place: Place,
    size: f32,
    thickness: f32,
    colour: Colour,
    track: Colour,
    /// Turns a second, while it spins.
    speed: f32,
    measures: bool,
    track_raster: Deferred<Arc, Raster>,
    arc_raster: Deferred<Arc, Raster>,
    comet_raster: Deferred<Arc, Raster>,
}

/// Part of a ring, clockwise from the top, with round ends. Lengths are in pixels.
#[derive(Clone, Copy, PartialEq)]
struct Arc {
    diameter: u32,
    thickness: f32,
    colour: Colour,
    turns: f32,
    /// Whether it fades towards its start.
    tail: bool,
}

impl Ring {
    pub fn read(table: &mut Table<'_>, measures: bool) -> Self {
        Self {
            place: Place::read(table),
            size: table.number("size", 4.0..=540.0, if measures { 96.0 } else { 28.0 }),
            thickness: table.number("thickness", 0.5..=270.0, 3.0),
            colour: table.colour("colour", Colour::WHITE),
            track: table.colour("track", Colour::hex(if measures { 0xFFFFFF2E } else { 0 })),
            speed: table.number("speed", -3.0..=3.0, 0.9),
            measures,
            track_raster: Deferred::default(),
            arc_raster: Deferred::default(),
            comet_raster: Deferred::default(),
        }
    }
}

impl Component for Ring {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        let diameter = (self.size * frame.unit()).round().max(2.0) as u32;
        let thickness = (self.thickness * frame.unit()).min(diameter as f32 / 2.0);
        let arc = Arc { diameter, thickness, colour: self.colour, turns: 1.0, tail: false };
        let draw = |frame: &mut Frame<'_>,
                    deferred: &mut Deferred<Arc, Raster>,
                    arc: Arc,
                    turns: f32,
                    opacity: f32| {
            if let Some(raster) = deferred.get(&frame.workers.shapes, &arc, paint) {
                let rect = self.place.rect(frame, raster.size().map(|side| side - 2)).grown(1);
                frame.draw(Layer::new(raster, rect.x, rect.y).rotate(TAU * turns).opacity(opacity));
            }
        };
        if self.track.0[3] > 0.0 {
            draw(frame, &mut self.track_raster, Arc { colour: self.track, ..arc }, 0.0, 1.0);
        }
        match frame.progress().filter(|_| self.measures) {
            Some(progress) => {
                // A new raster for each half pixel that the end moves.
                let steps = TAU * diameter as f32;
                let turns = (progress * steps).round() / steps;
                draw(frame, &mut self.arc_raster, Arc { turns, ..arc }, 0.0, progress * 200.0);
            }
            None if frame.reduced_motion() => {
                draw(frame, &mut self.comet_raster, arc, 0.0, 0.6 * frame.pulse())
            }
            None => {
                let turns = (frame.time() * f64::from(self.speed)).fract() as f32;
                draw(
                    frame,
                    &mut self.comet_raster,
                    Arc { turns: 0.75, tail: true, ..arc },
                    turns,
                    1.0,
                );
            }
        }
    }
}

/// With a clear pixel all round, so that its edge stays smooth when it turns.
fn paint(_: &mut (), arc: Arc) -> Raster {
    let (centre, half) = (arc.diameter as f32 / 2.0 + 1.0, arc.thickness / 2.0);
    let radius = arc.diameter as f32 / 2.0 - half;
    let (sin, cos) = (TAU * arc.turns).sin_cos();
    Raster::paint([arc.diameter + 2; 2], |x, y| {
        let (x, up) = (x - centre, centre - y);
        let off_ring = ((x * x + up * up).sqrt() - radius).abs();
        if off_ring > half + 0.5 {
            return Colour([0.0; 4]);
        }
        let turn = (x.atan2(up) / TAU).rem_euclid(1.0);
        let (to_start, to_end) =
            (x.hypot(up - radius), (x - radius * sin).hypot(up - radius * cos));
        let (distance, along) = match turn <= arc.turns {
            true => (off_ring, turn / arc.turns),
            false => (to_start.min(to_end), f32::from(to_end < to_start)),
        };
        arc.colour
            .faded((half + 0.5 - distance).clamp(0.0, 1.0) * if arc.tail { along } else { 1.0 })
    })
}
