//! What fills the window. A background is the first component of every theme.

mod slides;
mod tunnel;

use std::sync::Arc;

use super::{Component, Frame, component::with_state, worker::Deferred};
use crate::{
    render::{self, Colour, Layer, Raster, Rect, Shader, Shading},
    theme::{Asset, Paint, background::Background},
};

pub fn build(background: &Background) -> Box<dyn Component> {
    match background {
        Background::Tunnel(tunnel) => with_state(tunnel, tunnel::draw),
        Background::Paint(paint) => with_state(paint, draw_paint),
        Background::Slides(slides) => with_state(slides, slides::draw),
        Background::Shader { file, fallback } => Box::new(Shaded {
            file: file.clone(),
            shader: Deferred::default(),
            fallback: build(fallback),
        }),
    }
}

fn draw_paint(
    paint: &Paint,
    raster: &mut Deferred<(Paint, [u32; 2]), Raster>,
    frame: &mut Frame<'_>,
) {
    frame.scene.background = render::Background::Colour(Colour::along(&paint.colours, 0.5));
    let rasterise = |_: &mut (), (paint, size): (Paint, _)| paint.raster(size, 0.0);
    if paint.colours.len() > 1
        && let Some(raster) =
            raster.get(&frame.workers.files, &(paint.clone(), frame.size()), rasterise)
    {
        frame.draw(Layer::filling(raster, Rect::of_size(frame.size())));
    }
}

/// The user's own shader, over the background that stands in until and unless a GPU draws it.
struct Shaded {
    file: Option<Asset>,
    shader: Deferred<Asset, Option<Arc<Shader>>>,
    fallback: Box<dyn Component>,
}

impl Component for Shaded {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        self.fallback.frame(frame);
        let compile = |_: &mut (), file: Asset| file.or_report(Asset::shader).map(Arc::new);
        if let Some(Some(shader)) =
            self.file.as_ref().and_then(|file| self.shader.get(&frame.workers.files, file, compile))
        {
            let (progress, hides) = (frame.progress().unwrap_or(0.0), frame.scene.layers.len());
            frame.scene.shading = Some(Shading { shader: shader.clone(), progress, hides });
        }
    }
}
