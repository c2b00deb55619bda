//! `splash render`: a theme as a picture or an animation, the same for the same arguments.

use std::{io::Cursor, path::PathBuf, sync::Arc, time::Duration};

use anyhow::Context;
use image::{
    Delay, ImageFormat, RgbImage,
    buffer::ConvertBuffer,
    codecs::gif::{GifEncoder, Repeat},
};
use protocol::{
    Phase, limits,
    options::{Options, seconds},
};

use super::options::{PictureOptions, fraction};
use crate::{
    os::{Exit, replace_file},
    render::{Cpu, Offscreen, Scene},
    screen::{FrameInput, Screen, Snapshot},
    theme::{Library, Theme},
    transition::{Cue, Transitions, View, plain_text},
};

/// A GIF counts in hundredths of a second, so this is a rate that it can keep exactly.
const FRAME: Duration = Duration::from_millis(40);
/// How much of the time before a picture is played through, for what fades in or follows on.
const LEAD_IN: Duration = Duration::from_secs(61);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Renderer {
    /// The CPU, unless the theme has a shader of its own
    Auto,
    Gpu,
    Cpu,
}

#[derive(clap::Args)]
pub struct Args {
    /// Where to write it; its ending picks the format
    #[arg(long, short, value_name = "FILE.png|.gif")]
    output: PathBuf,
    #[command(flatten)]
    options: PictureOptions,
    /// Seconds since the screen appeared; for a GIF, at its first frame
    #[arg(long, value_name = "S", default_value = "2", value_parser = |text: &str| seconds(text, 0.0..=86_400.0))]
    time: Duration,
    /// From 0 to 1, or a percentage [default: 60%; in a GIF, it runs from end to end]
    #[arg(long, value_name = "P", value_parser = fraction)]
    progress: Option<f32>,
    /// The status text
    #[arg(long, value_name = "TEXT", default_value = "", allow_hyphen_values = true)]
    status: String,
    /// A GIF's length in seconds
    #[arg(long, value_name = "S", default_value = "3", value_parser = |text: &str| seconds(text, 0.04..=60.0))]
    duration: Duration,
    /// What draws it
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    renderer: Renderer,
}

pub fn run(args: &Args, library: &Library) -> Exit {
    let format = ImageFormat::from_path(&args.output).ok();
    let Some(format @ (ImageFormat::Png | ImageFormat::Gif)) = format else {
        let output = args.output.display();
        return Exit::Usage
            .because(format_args!("{output}: the output has to end in .png or .gif"));
    };
    let theme = match Theme::load(&args.options.0.theme, library)
        .and_then(|theme| theme.check().map(|()| theme))
    {
        Ok(theme) => theme,
        Err(problem) => return Exit::Usage.because(problem),
    };
    let written = match encode(args, theme.clone(), format) {
        // Only setting a text shows which letters a font cannot draw.
        Ok(_) if theme.has_bad_asset() => return Exit::Usage,
        bytes => bytes.and_then(|bytes| {
            replace_file(&args.output, |out| out.write_all(&bytes))
                .with_context(|| format!("cannot write {}", args.output.display()))
        }),
    };
    written.map_or_else(|error| Exit::Failed.because(error), |()| Exit::Done)
}

fn encode(args: &Args, theme: Theme, format: ImageFormat) -> anyhow::Result<Vec<u8>> {
    let still = format == ImageFormat::Png;
    let mut timeline =
        Timeline::new(args, theme, args.progress.unwrap_or(if still { 0.6 } else { 0.0 }));
    let mut renderer = FrameRenderer::new(args.renderer, timeline.screen.scene())?;
    let mut bytes = Vec::new();
    if still {
        renderer.draw(timeline.screen.scene())?.write_to(&mut Cursor::new(&mut bytes), format)?;
        return Ok(bytes);
    }
    let mut gif = GifEncoder::new_with_speed(&mut bytes, 20);
    gif.set_repeat(Repeat::Infinite)?;
    let frames = args.duration.div_duration_f32(FRAME).round() as u32;
    for number in 1..=frames {
        let picture = renderer.draw(timeline.screen.scene())?.convert();
        let delay = Delay::from_saturating_duration(FRAME);
        gif.encode_frame(image::Frame::from_parts(picture, 0, 0, delay))?;
        // The eased bar needs a moment to arrive, so the reports end a little early.
        timeline.snapshot.view.progress =
            args.progress.or(Some((1.15 * number as f32 / frames as f32).min(1.0)));
        timeline.advance(args.time + number * FRAME, FRAME);
    }
    drop(gif);
    Ok(bytes)
}

/// A screen in the middle of loading, on a clock of its own.
struct Timeline<'a> {
    options: &'a Options,
    screen: Screen,
    snapshot: Snapshot,
}

impl<'a> Timeline<'a> {
    /// Played up to the time that `args` give.
    fn new(args: &'a Args, theme: Theme, progress: f32) -> Self {
        let view = View {
            phase: Phase::Shown,
            cue: Cue::Cover,
            ready: progress >= 1.0,
            timing: protocol::Timing { max_frame_step: Duration::MAX, ..theme.timing },
            progress: Some(progress),
            status: plain_text(&args.status, limits::TEXT).into(),
            ..Transitions::new(theme.timing).view()
        };
        let screen = Screen::new(args.options.0.title.clone(), false);
        let snapshot = Snapshot::new(view, Arc::new(theme));
        let mut timeline = Self { options: &args.options.0, screen, snapshot };
        // One long frame, in which the bar and all that fades in arrive.
        timeline.advance(Duration::ZERO, LEAD_IN);
        let steps = args.time.min(LEAD_IN).div_duration_f32(FRAME) as u32;
        (0..=steps)
            .rev()
            .for_each(|left| timeline.advance(args.time.saturating_sub(left * FRAME), FRAME));
        timeline
    }

    fn advance(&mut self, time: Duration, elapsed: Duration) {
        let mut input = FrameInput::offscreen(time, elapsed, self.options.size);
        input.reduced_motion = self.options.reduced_motion;
        self.screen.advance(&self.snapshot, input);
    }
}

enum FrameRenderer {
    Cpu(Box<Cpu>),
    Gpu(Box<Offscreen>),
}

impl FrameRenderer {
    fn new(renderer: Renderer, scene: &Scene) -> anyhow::Result<Self> {
        if renderer == Renderer::Cpu || (renderer == Renderer::Auto && scene.shading.is_none()) {
            return Ok(Self::Cpu(Box::default()));
        }
        let gpu = Offscreen::new()
            .context("cannot use a GPU; `--renderer cpu` draws a shader's fallback instead")?;
        Ok(Self::Gpu(Box::new(gpu)))
    }

    fn draw(&mut self, scene: &Scene) -> anyhow::Result<RgbImage> {
        let [width, height] = scene.size;
        let pixels = match self {
            Self::Gpu(gpu) => gpu.draw(scene)?,
            Self::Cpu(cpu) => {
                let mut pixels = vec![0; width as usize * height as usize];
                cpu.draw(scene, 0, &mut pixels);
                pixels
            }
        };
        let bytes =
            pixels.iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1)).collect();
        RgbImage::from_raw(width, height, bytes).context("the frame has the wrong size")
    }
}
