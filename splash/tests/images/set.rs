//! A theme on a screen with no window, to be moved through time by hand.

use std::{fs, path::Path, sync::Arc, time::Duration};

use protocol::Phase;
use splash_screen::{
    Library,
    render::Scene,
    screen::{FrameInput, Screen, Snapshot},
    theme::Theme,
    transition::{Cue, Transitions, View},
};
use tempfile::TempDir;

use crate::picture::{Picture, on_cpu, on_gpu};

pub const FRAME: Duration = Duration::from_micros(16_667);

pub struct Set {
    pub snapshot: Snapshot,
    pub input: FrameInput,
    screen: Screen,
    _folder: Option<TempDir>,
}

impl Set {
    /// Fully shown at 960×540, where a unit is a pixel, with no report yet.
    pub fn named(name: &Path) -> Self {
        let theme =
            Theme::load(name, &Library::default()).unwrap_or_else(|problem| panic!("{problem}"));
        let view =
            View { phase: Phase::Shown, cue: Cue::Cover, ..Transitions::new(theme.timing).view() };
        Self {
            snapshot: Snapshot::new(view, Arc::new(theme)),
            input: FrameInput::offscreen(Duration::ZERO, FRAME, [960, 540]),
            screen: Screen::new(Some("Starfall".into()), false),
            _folder: None,
        }
    }

    pub fn new(theme: &str) -> Self {
        Self::with_files(theme, |_| {})
    }

    /// `make` puts the theme's assets into its folder.
    pub fn with_files(theme: &str, make: impl FnOnce(&Path)) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("theme.toml"), theme).unwrap();
        make(folder.path());
        let set = Self::named(folder.path());
        Self { _folder: Some(folder), ..set }
    }

    pub fn progress(mut self, progress: f32) -> Self {
        self.snapshot.view.progress = Some(progress);
        self
    }

    pub fn status(mut self, status: &str) -> Self {
        self.snapshot.view.status = status.into();
        self
    }

    pub fn size(mut self, size: [u32; 2]) -> Self {
        self.input.size = size;
        self
    }

    /// Plays frames up to `seconds`, and gives the last.
    pub fn at(&mut self, seconds: f64) -> &Scene {
        let end = Duration::from_secs_f64(seconds);
        loop {
            self.screen.advance(&self.snapshot, self.input);
            if self.input.time >= end {
                return self.screen.scene();
            }
            self.input.time = (self.input.time + FRAME).min(end);
        }
    }

    /// The picture at `seconds`, which has to be the same on both renderers.
    #[track_caller]
    pub fn picture(&mut self, seconds: f64) -> Picture {
        let scene = self.at(seconds);
        let (cpu, gpu) = (on_cpu(scene), on_gpu(scene));
        assert!(cpu.psnr(&gpu) > 38.0, "the renderers differ: {:.1} dB", cpu.psnr(&gpu));
        cpu
    }
}

/// Saves an image of `size` whose left and right halves have these colours.
pub fn save_halves(path: &Path, [width, height]: [u32; 2], halves: [[u8; 3]; 2]) {
    let image = image::RgbImage::from_fn(width, height, |x, _| {
        image::Rgb(halves[usize::from(x >= width / 2)])
    });
    image.save(path).unwrap();
}
