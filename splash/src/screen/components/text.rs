//! Text from a template, and tips that take turns.

use std::sync::Arc;

use crate::{
    screen::{Frame, label::LabelState, worker::Deferred},
    theme::{
        Asset, Curve,
        components::{Text, Tips},
    },
};

/// Seconds in which one tip fades out, and in which the next fades in.
const TIP_FADE: f64 = 0.35;

#[derive(Default)]
pub struct TextState {
    filled: String,
    label: LabelState,
}

/// Draws `text`, and gives what it says.
pub fn draw<'a>(
    text: &Text,
    state: &'a mut TextState,
    frame: &mut Frame<'_>,
    opacity: f32,
) -> &'a str {
    text.template.fill(frame, &mut state.filled);
    state.label.draw(&text.style, frame, &state.filled, opacity);
    &state.filled
}

#[derive(Default)]
pub struct TipsState {
    filed: Deferred<Asset, Vec<Arc<str>>>,
    /// When the first tip of this transition was due.
    since: f64,
    label: LabelState,
}

pub fn draw_tips(tips: &Tips, state: &mut TipsState, frame: &mut Frame<'_>) {
    if frame.is_first() {
        state.since = frame.time();
    }
    let read = |_: &mut (), file: Asset| file.or_report(Asset::lines).unwrap_or_default();
    let filed =
        tips.file.as_ref().and_then(|file| state.filed.get(&frame.workers.files, file, read));
    let filed = filed.map_or(&[][..], Vec::as_slice);
    let (count, age) = (tips.listed.len() + filed.len(), frame.time() - state.since);
    // Each transition starts a tip further on, so that short loads do not all show the first.
    let turn = (age / tips.interval) as usize + frame.view.transition.0.saturating_sub(1) as usize;
    let Some(tip) = tips.listed.iter().chain(filed).nth(turn % count.max(1)) else { return };
    let into = age % tips.interval;
    let edge = if count > 1 { into.min(tips.interval - into) } else { age };
    let tip = protocol::limits::cut(tip, protocol::limits::TEXT);
    state.label.draw(&tips.style, frame, tip, Curve::Smoothstep.at((edge / TIP_FADE) as f32));
}
