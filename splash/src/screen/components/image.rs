//! An image, and the image that fills with progress.

use crate::{
    render::{Layer, Raster, Rect},
    screen::{
        Component, Frame, Place,
        images::{self, Fit, Fitting},
        place::{Length, Size},
        worker::Deferred,
    },
    theme::{Asset, Kind, Table},
};

#[derive(Clone, Copy)]
enum Direction {
    Right,
    Left,
    Up,
    Down,
}

#[derive(Clone)]
pub struct Image {
    place: Place,
    size: Size,
    asset: Option<Asset>,
    fit: Fit,
    /// For one that fills: which way, and the opacity of the part that is still empty.
    fill: Option<(Direction, f32)>,
    raster: Deferred<Fitting, Option<Raster>>,
}

impl Image {
    pub fn read(table: &mut Table<'_>, fills: bool) -> Self {
        let asset = table.asset("file", Kind::Image);
        if asset.is_none() {
            table.lacks("a `file`");
        }
        let directions = [
            ("right", Direction::Right),
            ("left", Direction::Left),
            ("up", Direction::Up),
            ("down", Direction::Down),
        ];
        Self {
            asset,
            place: Place::read(table),
            size: Size::read(table, [Length::units(400.0), Length::units(200.0)]),
            fit: Fit::read(table, Fit::Contain),
            fill: fills.then(|| {
                (
                    table.choice("direction", &directions).unwrap_or(Direction::Right),
                    table.number("empty", 0.0..=1.0, 0.2),
                )
            }),
            raster: Deferred::default(),
        }
    }
}

impl Component for Image {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        let Some(asset) = self.asset.clone() else { return };
        let fitting = Fitting { asset, fit: self.fit, size: self.size.pixels(frame) };
        let Some(Some(raster)) = self.raster.get(&frame.workers.files, &fitting, images::fitted)
        else {
            return;
        };
        let rect = self.place.rect(frame, raster.size());
        let layer = Layer::new(raster, rect.x, rect.y);
        let Some((direction, empty)) = self.fill else { return frame.draw(layer) };
        let Some(progress) = frame.progress() else {
            return frame.draw(layer.opacity(empty * frame.pulse()));
        };

        let [width, height] = raster.size().map(|side| (side as f32 * progress).round() as u32);
        let (left, top) = (rect.width - width, rect.height - height);
        let (filled, rest) = match direction {
            Direction::Right => (Rect { width, ..rect }, Rect { x: rect.x + width as i32, ..rect }),
            Direction::Left => {
                (Rect { x: rect.x + left as i32, ..rect }, Rect { width: left, ..rect })
            }
            Direction::Down => {
                (Rect { height, ..rect }, Rect { y: rect.y + height as i32, ..rect })
            }
            Direction::Up => {
                (Rect { y: rect.y + top as i32, ..rect }, Rect { height: top, ..rect })
            }
        };
        frame.draw(layer.clone().clip(rest).opacity(empty));
        frame.draw(layer.clip(filled));
    }
}
