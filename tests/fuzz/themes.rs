//! Any bytes as a theme: it is refused with a cause, or it can be drawn.

#![no_main]

use std::{fs, path::PathBuf, sync::LazyLock, time::Duration};

use splash_screen::{
    Library,
    render::Cpu,
    screen::{FrameInput, Screen, Snapshot},
    theme::Theme,
    transition::Transitions,
};

static FILE: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::temp_dir().join(format!("fuzz-{}.toml", std::process::id())));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    fs::write(&*FILE, bytes).expect("the temporary folder is writable");
    let theme = Theme::load(&FILE, &Library::default());
    fs::remove_file(&*FILE).expect("it was just written");
    match theme {
        Err(problem) => assert!(!problem.cause.is_empty()),
        Ok(theme) => {
            let mut snapshot = Snapshot::new(Transitions::new(theme.timing).view(), theme.into());
            let (mut screen, mut cpu, second) =
                (Screen::new(None, false), Cpu::default(), Duration::from_secs(1));
            for progress in [None, Some(0.5)] {
                snapshot.view.progress = progress;
                screen.advance(&snapshot, FrameInput::offscreen(second, second, [48, 27]));
                cpu.draw(screen.scene(), 0, &mut [0; 48 * 27]);
            }
        }
    }
});
