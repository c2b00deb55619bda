//! The progress bar: a track, a fill with a glowing head, and a comet until the first report.

use std::sync::Arc;

use crate::{
    render::{Colour, Layer, Raster, Rect},
    screen::{Frame, worker::Deferred},
    theme::{Curve, components::Bar},
};

/// Seconds that the comet takes to cross.
const SWEEP: f64 = 1.6;

/// All that a bar's rasters depend on. Lengths are in pixels.
#[derive(Clone, PartialEq)]
pub struct Look {
    size: [u32; 2],
    track: Colour,
    fill: Arc<[Colour]>,
    glow: u32,
    rounded: bool,
    leftward: bool,
}

pub struct Rasters {
    look: Look,
    track: Raster,
    fill: Raster,
    head: Raster,
    comet: Raster,
}

pub fn draw(bar: &Bar, rasters: &mut Deferred<Look, Rasters>, frame: &mut Frame<'_>) {
    let look = Look {
        size: bar.size.pixels(frame).map(|side| side.min(7000)),
        track: bar.track,
        fill: bar.fill.clone(),
        glow: (bar.glow * frame.unit()).round() as u32,
        rounded: bar.rounded,
        leftward: bar.leftward,
    };
    let Some(rasters) = rasters.get(&frame.workers.shapes, &look, Rasters::new) else {
        return;
    };
    let Look { size: [width, height], glow, .. } = rasters.look;
    let rect = bar.place.rect(frame, [width, height]);
    let whole = rect.grown(glow);
    // Where something `length` long starts, if it is `along` from the end that fills first.
    let start = |along: i32, length: u32| {
        whole.x + if bar.leftward { whole.width as i32 - along - length as i32 } else { along }
    };
    let at =
        |raster: &Raster, along: i32| Layer::new(raster, start(along, raster.size()[0]), whole.y);

    frame.draw(at(&rasters.track, 0));
    match frame.progress() {
        Some(progress) => {
            let cap = if bar.rounded { height.min(width) } else { 0 };
            let head = (progress * (width - cap) as f32).round() as u32;
            let length = glow + head + cap / 2;
            // An empty bar shows no stub.
            let presence = progress * 200.0;
            frame.draw(
                at(&rasters.fill, 0)
                    .clip(Rect { x: start(0, length), width: length, ..whole })
                    .opacity(presence),
            );
            if bar.rounded {
                frame.draw(at(&rasters.head, head as i32).opacity(presence));
            }
        }
        None if frame.reduced_motion() => {
            frame.draw(at(&rasters.fill, 0).opacity(0.5 * frame.pulse()))
        }
        None => {
            let length = width / 3;
            let eased = Curve::Smoothstep.at((frame.time() / SWEEP).fract() as f32);
            let along = (eased * (width + length) as f32) as i32 - length as i32;
            frame.draw(at(&rasters.comet, along).clip(Rect { x: rect.x, width, ..whole }));
        }
    }
}

impl Rasters {
    fn new(_: &mut (), look: Look) -> Self {
        let ([width, height], glow) = (look.size, look.glow as f32);
        // A bar `length` long with its glow around it, coloured by the share of its length.
        let shape = |length: u32, strength: f32, colour: &dyn Fn(f32) -> Colour| {
            let half = [length as f32 / 2.0, height as f32 / 2.0];
            let radius = if look.rounded { half[0].min(half[1]) } else { 0.0 };
            Raster::paint([length + 2 * look.glow, height + 2 * look.glow], |x, y| {
                let outside =
                    super::plate::distance([x - glow - half[0], y - glow - half[1]], half, radius);
                let halo = (1.0 - outside / glow.max(0.01)).clamp(0.0, 1.0).powi(3)
                    * strength
                    * glow.min(1.0);
                let share = ((x - glow) / length.max(1) as f32).clamp(0.0, 1.0);
                colour(if look.leftward { 1.0 - share } else { share })
                    .faded((0.5 - outside).clamp(halo, 1.0))
            })
        };
        let bright = Colour::along(&look.fill, 1.0)
            .towards(Colour::WHITE, if look.glow > 0 { 0.7 } else { 0.0 });
        Self {
            track: shape(width, 0.0, &|_| look.track),
            fill: shape(width, 0.35, &|share| Colour::along(&look.fill, share)),
            head: shape(height.min(width), 0.7, &|_| bright),
            comet: shape(width / 3, 0.35, &|share| {
                Colour::along(&look.fill, share).towards(bright, share * share).faded(share)
            }),
            look,
        }
    }
}
