//! The ring, which fills with progress, and the spinner, which is a ring that knows of none.

use std::f32::consts::TAU;

use crate::{
    render::{Colour, Layer, Raster},
    screen::{Frame, worker::Deferred},
    theme::components::Ring,
};

#[derive(Default)]
pub struct Rasters {
    track: Deferred<Arc, Raster>,
    arc: Deferred<Arc, Raster>,
    comet: Deferred<Arc, Raster>,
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

pub fn draw(ring: &Ring, rasters: &mut Rasters, frame: &mut Frame<'_>) {
    let diameter = (ring.size * frame.unit()).round().max(2.0) as u32;
    let thickness = (ring.thickness * frame.unit()).min(diameter as f32 / 2.0);
    let arc = Arc { diameter, thickness, colour: ring.colour, turns: 1.0, tail: false };
    let draw = |frame: &mut Frame<'_>,
                deferred: &mut Deferred<Arc, Raster>,
                arc: Arc,
                turns: f32,
                opacity: f32| {
        if let Some(raster) = deferred.get(&frame.workers.shapes, &arc, paint) {
            let rect = ring.place.rect(frame, raster.size().map(|side| side - 2)).grown(1);
            frame.draw(Layer::new(raster, rect.x, rect.y).rotate(TAU * turns).opacity(opacity));
        }
    };
    if ring.track.0[3] > 0.0 {
        draw(frame, &mut rasters.track, Arc { colour: ring.track, ..arc }, 0.0, 1.0);
    }
    match frame.progress().filter(|_| ring.measures) {
        Some(progress) => {
            // A new raster for each half pixel that the end moves.
            let steps = TAU * diameter as f32;
            let turns = (progress * steps).round() / steps;
            draw(frame, &mut rasters.arc, Arc { turns, ..arc }, 0.0, progress * 200.0);
        }
        None if frame.reduced_motion() => {
            draw(frame, &mut rasters.comet, arc, 0.0, 0.6 * frame.pulse())
        }
        None => {
            let turns = (frame.time() * f64::from(ring.speed)).fract() as f32;
            draw(frame, &mut rasters.comet, Arc { turns: 0.75, tail: true, ..arc }, turns, 1.0);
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
