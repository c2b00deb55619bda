//! An image, or several that cross-fade. At most two are in memory at a time.

use crate::{
    render::{Background, Layer, Raster},
    screen::{
        Frame,
        images::{self, Fitting},
        worker::Deferred,
    },
    theme::{Curve, background::Slides},
};

/// Seconds in which the first image appears over the plain colour.
const ARRIVING: f32 = 0.2;

#[derive(Default)]
pub struct State {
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

impl State {
    /// Starts the fade to the slide that is due, or gets the one after it ready.
    fn turn(&mut self, slides: &Slides, frame: &Frame<'_>) {
        let turn = (frame.time() / slides.interval) as usize;
        let fitting = |turn: usize| Fitting {
            asset: slides.files[turn % slides.files.len()].clone(),
            fit: slides.fit,
            size: frame.size(),
        };
        let is_showing = self.shown.as_ref().is_some_and(|shown| shown.fitting == fitting(turn));
        let wanted = fitting(turn + usize::from(is_showing));
        let backdrop = slides.colour;
        let load = move |_: &mut (), fitting: Fitting| {
            let raster = images::fitted(&mut (), fitting.clone());
            let raster = raster.map(|raster| raster.centred_on(backdrop, fitting.size));
            Slide { raster, fitting }
        };
        let next = self.next.get(&frame.workers.files, &wanted, load);
        match next.filter(|next| !is_showing && next.fitting == wanted) {
            Some(next @ Slide { raster: Some(_), .. }) => self.arriving = Some((next.clone(), 0.0)),
            Some(_) => {
                let raster = self.shown.take().and_then(|shown| shown.raster);
                self.shown = Some(Slide { fitting: wanted, raster });
            }
            None => {}
        }
    }
}

pub fn draw(slides: &Slides, state: &mut State, frame: &mut Frame<'_>) {
    frame.scene.background = Background::Colour(slides.colour);
    if state.arriving.is_none() && !slides.files.is_empty() {
        state.turn(slides, frame);
    }
    if let Some((slide, position)) = &mut state.arriving {
        let follows =
            state.shown.as_ref().is_some_and(|shown| shown.fitting.asset != slide.fitting.asset);
        let length = if follows { slides.cross_fade.min(slides.interval as f32) } else { ARRIVING };
        *position += frame.step().as_secs_f32() / length.max(1e-6);
    }
    if let Some((slide, _)) = state.arriving.take_if(|(_, position)| *position >= 1.0) {
        state.shown = Some(slide);
    }
    let arriving =
        state.arriving.iter().map(|(slide, position)| (slide, Curve::Smoothstep.at(*position)));
    for (slide, opacity) in state.shown.iter().map(|slide| (slide, 1.0)).chain(arriving) {
        if let Some(raster) = &slide.raster {
            let [x, y] =
                [0, 1].map(|axis| (frame.size()[axis] as i32 - raster.size()[axis] as i32) / 2);
            frame.draw(Layer::new(raster, x, y).opacity(opacity));
        }
    }
}
