//! Any text as a status: it can be set and drawn. The fuzzer stops at a panic even if it is caught.

#![no_main]

use std::{cell::RefCell, sync::Arc, time::Duration};

use splash_screen::{
    Library,
    screen::{FrameInput, Screen, Snapshot},
    theme::Theme,
    transition::{Transitions, plain_text},
};

const THEME: &[u8] = b"components.a = { type = 'text', text = '{status}' }
components.b = { type = 'text', text = '{status}', lines = 3, width = 90 }";

thread_local! {
    static SCREEN: RefCell<Screen> = RefCell::new(Screen::new(None, false));
    static LOADED: Arc<Theme> =
        Theme::load("a".as_ref(), &Library::default().file("a.toml", THEME)).expect("it is valid").into();
}

libfuzzer_sys::fuzz_target!(|status: &str| {
    let mut snapshot =
        Snapshot::new(Transitions::new(Default::default()).view(), LOADED.with(Arc::clone));
    snapshot.view.status = plain_text(status, protocol::limits::TEXT).into();
    let input = FrameInput::offscreen(Duration::ZERO, Duration::ZERO, [480, 270]);
    SCREEN.with_borrow_mut(|screen| screen.advance(&snapshot, input));
});
