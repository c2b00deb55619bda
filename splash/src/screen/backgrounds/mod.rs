//! What fills the window. A background is the first component of every theme.

mod slides;
mod tunnel;

use std::sync::Arc;

use super::{Component, Frame, Maker, components::Paint, maker, worker::Deferred};
use crate::{
    render::{Background, Colour, Layer, Raster, Rect, Shader, Shading},
    theme::{Asset, Kind, Table},
};

type Reader = fn(&mut Table<'_>) -> Maker;

const KINDS: [(&str, Reader); 6] = [
    ("tunnel", |table| maker(tunnel::Tube::read(table))),
    ("colour", wash),
    ("gradient", wash),
    ("image", |table| maker(slides::Slides::read(table))),
    ("slideshow", |table| maker(slides::Slides::read(table))),
    ("shader", shader),
];

pub(crate) fn read(table: &mut Table<'_>) -> Maker {
    read_among(table, &KINDS)
}

fn read_among(table: &mut Table<'_>, kinds: &[(&str, Reader)]) -> Maker {
    match table.choice("type", kinds) {
        Some(read) => read(table),
        None if table.is_within(&["colour", "angle", "radial"]) => wash(table),
        None => {
            let names: Vec<_> = kinds.iter().map(|(name, _)| *name).collect();
            table.lacks_type(format!("a `type`, one of: {}", names.join(", ")));
            wash(table)
        }
    }
}

/// A colour or a gradient.
#[derive(Clone)]
struct Wash {
    paint: Paint,
    raster: Deferred<(Paint, [u32; 2]), Raster>,
}

fn wash(table: &mut Table<'_>) -> Maker {
    maker(Wash { paint: Paint::read(table, Colour::BLACK), raster: Deferred::default() })
}

impl Component for Wash {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        frame.scene.background = Background::Colour(Colour::along(&self.paint.colours, 0.5));
        let key = (self.paint.clone(), frame.size());
        let paint = |_: &mut (), (paint, size): (Paint, _)| paint.raster(size, 0.0);
        if self.paint.colours.len() > 1
            && let Some(raster) = self.raster.get(&frame.workers.files, &key, paint)
        {
            frame.draw(Layer::filling(raster, Rect::of_size(frame.size())));
        }
    }
}

/// The user's own shader, over the background that stands in until and unless a GPU draws it.
struct Shaded {
    file: Option<Asset>,
    shader: Deferred<Asset, Option<Arc<Shader>>>,
    fallback: Box<dyn Component>,
}

fn shader(table: &mut Table<'_>) -> Maker {
    let file = table.asset("file", Kind::Shader);
    if file.is_none() {
        table.lacks("a `file`");
    } else if !table.has("fallback") {
        table.lacks("a `fallback`, such as \"tunnel\" or { colour = \"black\" }, for the first frames and for players with no GPU");
    }
    let fallback = table.table("fallback", |table| read_among(table, &KINDS[..KINDS.len() - 1]));
    Arc::new(move || {
        Box::new(Shaded { file: file.clone(), shader: Deferred::default(), fallback: fallback() })
    })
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
