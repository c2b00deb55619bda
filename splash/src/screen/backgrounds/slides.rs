//! An image, or several that cross-fade. At most two are in memory at a time.

use std::sync::Arc;

use crate::{
    render::{Background, Colour, Layer, Raster},
    screen::{
        Component, Curve, Frame,
        images::{self, Fit, Fitting},
        worker::Deferred,
    },
    theme::{Asset, Kind, Table},
};

/// Seconds in which the first image appears over the plain colour.
const ARRIVING: f32 = 0.2;

#[derive(Clone)]
pub struct Slides {
    files: Arc<[Asset]>,
    fit: Fit,
    /// What shows before the first image, and beside one that does not cover the window.
    colour: Colour,
    interval: f64,
    cross_fade: f32,
    shown: Option<Slide>,
    /// The one that is fading in over it, and how far it has got.
    arriving: Option<(Slide, f32)>,
    next: Deferred<Fitting, Slide>,
}

#[derive(Clone)]
struct Slide {
    fitting: Fitting,
    /// `None` if the file is bad, in which case its turn is skipped.
    raster: Option<Raster>,
}

impl Slides {
    pub fn read(table: &mut Table<'_>) -> Self {
        let files: Vec<_> =
            ["file", "files"].into_iter().flat_map(|key| table.assets(key, Kind::Image)).collect();
        if files.is_empty() {
            table.lacks("a `file`, or a list of `files`");
        }
        Self {
            files: files.into(),
            fit: Fit::read(table, Fit::Cover),
            colour: table.colour("colour", Colour::BLACK),
            interval: table.number("interval", 1.0..=600.0, 6.0).into(),
            cross_fade: table.number("cross_fade", 0.0..=60.0, 1.0),
            shown: None,
            arriving: None,
            next: Deferred::default(),
        }
    }

    /// Starts the fade to the slide that is due, or gets the one after it ready.
    fn turn(&mut self, frame: &Frame<'_>) {
        let turn = (frame.time() / self.interval) as usize;
        let fitting = |turn: usize| Fitting {
            asset: self.files[turn % self.files.len()].clone(),
            fit: self.fit,
            size: frame.size(),
        };
        let is_showing = self.shown.as_ref().is_some_and(|shown| shown.fitting == fitting(turn));
        let wanted = fitting(turn + usize::from(is_showing));
        let backdrop = self.colour;
        let load = move |_: &mut (), fitting: Fitting| {
            let raster = images::fitted(&mut (), fitting.clone());
            Slide {
                raster: raster.map(|raster| raster.centred_on(backdrop, fitting.size)),
                fitting,
            }
        };
        let next = self.next.get(&frame.workers.files, &wanted, load);
        match next.filter(|next| !is_showing && next.fitting == wanted) {
            Some(next @ Slide { raster: Some(_), .. }) => self.arriving = Some((next.clone(), 0.0)),
            Some(_) => {
                self.shown = Some(Slide {
                    fitting: wanted,
                    raster: self.shown.take().and_then(|shown| shown.raster),
                })
            }
            None => {}
        }
    }
}

impl Component for Slides {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        frame.scene.background = Background::Colour(self.colour);
        if self.arriving.is_none() && !self.files.is_empty() {
            self.turn(frame);
        }
        if let Some((slide, position)) = &mut self.arriving {
            let follows =
                self.shown.as_ref().is_some_and(|shown| shown.fitting.asset != slide.fitting.asset);
            let length = if follows { self.cross_fade.min(self.interval as f32) } else { ARRIVING };
            *position += frame.step().as_secs_f32() / length.max(1e-6);
        }
        if let Some((slide, _)) = self.arriving.take_if(|(_, position)| *position >= 1.0) {
            self.shown = Some(slide);
        }
        let arriving =
            self.arriving.iter().map(|(slide, position)| (slide, Curve::Smoothstep.at(*position)));
        for (slide, opacity) in self.shown.iter().map(|slide| (slide, 1.0)).chain(arriving) {
            if let Some(raster) = &slide.raster {
                let [x, y] =
                    [0, 1].map(|axis| (frame.size()[axis] as i32 - raster.size()[axis] as i32) / 2);
                frame.draw(Layer::new(raster, x, y).opacity(opacity));
            }
        }
    }
}
