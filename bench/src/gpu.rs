//! Times the wgpu renderer with no display, on whatever adapter there is, and says which that was.

use std::{
    alloc::System,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use protocol::Phase;
use splash_screen::{
    Library,
    render::Offscreen,
    screen::{FrameInput, Screen, Snapshot},
    theme::Theme,
    transition::{Cue, Transitions, View},
};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const FRAME: Duration = Duration::from_micros(16_667);
/// Frames are submitted this many at a time, so that the GPU is never left waiting.
const BATCH: u32 = 20;
const BATCHES: u32 = 3;

fn main() -> anyhow::Result<()> {
    let theme = Theme::load(Path::new(Theme::DEFAULT), &Library::default())?;
    let view = View {
        phase: Phase::Shown,
        cue: Cue::Cover,
        progress: Some(0.6),
        status: "Loading textures/terrain_0042.ktx2".into(),
        ..Transitions::new(theme.timing).view()
    };
    let (snapshot, mut screen) = (Snapshot::new(view, Arc::new(theme)), Screen::new(None, false));
    // One long frame, in which the bar arrives.
    screen.advance(&snapshot, FrameInput::offscreen(Duration::ZERO, 600 * FRAME, [1920, 1080]));

    let start = Instant::now();
    let mut gpu = Offscreen::new()?;
    gpu.submit(screen.scene());
    gpu.finish()?;
    let kind = if gpu.is_software() { "a software adapter" } else { "hardware" };
    let first = 1e3 * start.elapsed().as_secs_f64();
    println!("On {}, which is {kind}, the first frame takes {first:.0} ms.\n", gpu.adapter());
    println!(
        "| For each frame | CPU, to submit | GPU | allocations for the scene | in wgpu | memory |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for size in [[1920, 1080], [3840, 2160]] {
        let mut time = Duration::ZERO;
        let mut frame = |gpu: &mut Offscreen| {
            let (start, mut region) = (thread_time(), Region::new(ALLOCATOR));
            time += FRAME;
            screen.advance(&snapshot, FrameInput::offscreen(time, FRAME, size));
            let own = region.change_and_reset().allocations;
            gpu.submit(screen.scene());
            [
                1e3 * (thread_time() - start).as_secs_f64(),
                own as f64,
                region.change().allocations as f64,
            ]
        };
        for _warming_up in 0..BATCH {
            frame(&mut gpu);
        }
        gpu.finish()?;
        let (start, mut frames) = (Instant::now(), Vec::new());
        for _ in 0..BATCHES {
            frames.extend((0..BATCH).map(|_| frame(&mut gpu)));
            gpu.finish()?;
        }
        let drawing = 1e3 * start.elapsed().as_secs_f64() / frames.len() as f64;
        let [cpu, own, wgpu] =
            [0, 1, 2].map(|which| bench::median(frames.iter().map(|frame| frame[which])));
        let memory = bench::processes::resident(std::process::id()) as f64 / 1e6;
        println!(
            "| {}×{} | {cpu:.2} ms | {drawing:.2} ms | {own} | {wgpu} | {memory:.0} MB |",
            size[0], size[1]
        );
    }
    Ok(())
}

/// A software adapter draws on other threads, which must not count as the cost of submitting.
fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
