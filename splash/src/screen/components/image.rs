//! An image, and the image that fills with progress.

use crate::{
    render::{Layer, Raster, Rect},
    screen::{
        Frame,
        images::{self, Fitting},
        worker::Deferred,
    },
    theme::components::{Direction, Fill, Image},
};

pub fn draw(image: &Image, raster: &mut Deferred<Fitting, Option<Raster>>, frame: &mut Frame<'_>) {
    let Some(asset) = image.asset.clone() else { return };
    let fitting = Fitting { asset, fit: image.fit, size: image.size.pixels(frame) };
    let Some(Some(raster)) = raster.get(&frame.workers.files, &fitting, images::fitted) else {
        return;
    };
    let rect = image.place.rect(frame, raster.size());
    let layer = Layer::new(raster, rect.x, rect.y);
    let Some(Fill { direction, empty }) = image.fill else { return frame.draw(layer) };
    let Some(progress) = frame.progress() else {
        return frame.draw(layer.opacity(empty * frame.pulse()));
    };

    let [width, height] = raster.size().map(|side| (side as f32 * progress).round() as u32);
    let (left, top) = (rect.width - width, rect.height - height);
    let (filled, rest) = match direction {
        Direction::Right => (Rect { width, ..rect }, Rect { x: rect.x + width as i32, ..rect }),
        Direction::Left => (Rect { x: rect.x + left as i32, ..rect }, Rect { width: left, ..rect }),
        Direction::Down => (Rect { height, ..rect }, Rect { y: rect.y + height as i32, ..rect }),
        Direction::Up => (Rect { y: rect.y + top as i32, ..rect }, Rect { height: top, ..rect }),
    };
    frame.draw(layer.clone().clip(rest).opacity(empty));
    frame.draw(layer.clip(filled));
}
