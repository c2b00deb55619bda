//! A theme's lengths and places, in the pixels of one frame.

use super::Frame;
use crate::{
    render::Rect,
    theme::{Length, Place, Size},
};

/// No raster's side is longer than this, which every GPU takes.
const LONGEST: f32 = 8192.0;

impl Length {
    /// In pixels, along `axis`: 0 across, 1 down.
    pub fn pixels(self, frame: &Frame<'_>, axis: usize) -> f32 {
        self.share * frame.size()[axis] as f32 + self.units * frame.unit()
    }

    /// The same as the side of a raster.
    pub fn side(self, frame: &Frame<'_>, axis: usize) -> u32 {
        self.pixels(frame, axis).round().clamp(1.0, LONGEST) as u32
    }
}

impl Place {
    /// Where something of `size` pixels goes.
    pub fn rect(&self, frame: &Frame<'_>, size: [u32; 2]) -> Rect {
        let [x, y] = [0, 1].map(|axis| {
            let room = frame.size()[axis] as f32 - size[axis] as f32;
            (self.anchor[axis] * room + self.offset[axis].pixels(frame, axis)).round() as i32
        });
        Rect { x, y, ..Rect::of_size(size) }
    }
}

impl Size {
    pub fn pixels(self, frame: &Frame<'_>) -> [u32; 2] {
        [0, 1].map(|axis| self.0[axis].side(frame, axis))
    }
}
