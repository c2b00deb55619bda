//! "Press any key", which holds completion until the player or the game answers.

use std::sync::Arc;

use protocol::Gate;

use super::text::{self, TextState};
use crate::{
    screen::{Frame, Hold},
    theme::components::Text,
};

/// Seconds that it takes to appear.
const APPEARING: f32 = 0.3;

#[derive(Default)]
pub struct State {
    text: TextState,
    hold: Option<Hold>,
    presence: f32,
    spoken: Option<Arc<str>>,
}

pub fn draw(text: &Text, state: &mut State, frame: &mut Frame<'_>) {
    if frame.is_first() {
        state.hold = Some(frame.hold_quietly(Gate::Completion, "press any key"));
        (state.presence, state.spoken) = (0.0, None);
    }
    // A key from before the question was asked is no answer to it.
    if frame.is_ready() && frame.is_pressed() && (state.presence > 0.0 || frame.view.dismissed) {
        state.hold = None;
    }
    let asking = frame.is_ready() && state.hold.is_some();
    let step = frame.step().as_secs_f32() / APPEARING;
    state.presence = (state.presence + if asking { step } else { -step }).clamp(0.0, 1.0);
    let text = text::draw(text, &mut state.text, frame, state.presence * frame.pulse());
    if asking {
        frame.prompt = Some(state.spoken.get_or_insert_with(|| text.into()).clone());
    }
}
