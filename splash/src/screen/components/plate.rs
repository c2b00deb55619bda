//! A rectangle of colour, and the paint that it shares with panels and backgrounds.

use crate::{
    render::{Colour, Layer, Raster},
    screen::{Frame, worker::Deferred},
    theme::{Paint, components::Plate},
};

impl Paint {
    /// Its colour at `x`, `y` from the centre of a box that reaches `half` each way.
    pub fn at(&self, [x, y]: [f32; 2], half: [f32; 2], (sin, cos): (f32, f32)) -> Colour {
        let share = match self.angle {
            Some(_) => {
                0.5 + 0.5 * (x * sin - y * cos) / (half[0] * sin.abs() + half[1] * cos.abs())
            }
            None => (((x / half[0]).powi(2) + (y / half[1]).powi(2)) / 2.0).sqrt(),
        };
        Colour::along(&self.colours, share)
    }

    /// A raster for [`Layer::filling`], with corners of `radius` pixels.
    pub fn raster(&self, size: [u32; 2], radius: f32) -> Raster {
        let half = size.map(|side| side as f32 / 2.0);
        let (radius, turn) =
            (radius.min(half[0]).min(half[1]), self.angle.unwrap_or(0.0).to_radians().sin_cos());
        let upright = radius == 0.0 && self.angle.is_some_and(|angle| angle % 180.0 == 0.0);
        if radius == 0.0 && self.colours.len() == 1 {
            return Raster::solid(self.colours[0]);
        }
        // What shows through hides the bands of a translucent gradient, so one column will do.
        if upright && self.colours.iter().any(|colour| colour.0[3] < 1.0) {
            return Raster::paint([1, size[1]], |_, y| self.at([0.0, y - half[1]], half, turn));
        }
        Raster::paint(size, |x, y| {
            let place = [x - half[0], y - half[1]];
            let cover = if radius > 0.0 {
                (0.5 - distance(place, half, radius)).clamp(0.0, 1.0)
            } else {
                1.0
            };
            self.at(place, half, turn).dithered(x, y).faded(cover)
        })
    }
}

/// How far a point lies outside a box with rounded corners, both measured from the box's centre.
pub fn distance([x, y]: [f32; 2], half: [f32; 2], radius: f32) -> f32 {
    let (x, y) = (x.abs() - half[0] + radius, y.abs() - half[1] + radius);
    (x.max(0.0).powi(2) + y.max(0.0).powi(2)).sqrt() + x.max(y).min(0.0) - radius
}

pub fn draw(
    plate: &Plate,
    raster: &mut Deferred<(Paint, [u32; 2], f32), Raster>,
    frame: &mut Frame<'_>,
) {
    let key = (plate.paint.clone(), plate.size.pixels(frame), plate.radius * frame.unit());
    let paint = |_: &mut (), (paint, size, radius): (Paint, _, _)| paint.raster(size, radius);
    if let Some(raster) = raster.get(&frame.workers.shapes, &key, paint) {
        frame.draw(Layer::filling(raster, plate.place.rect(frame, key.1)));
    }
}
