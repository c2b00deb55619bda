//! Getting a scene into the window: by the CPU from the first frame, and by the GPU once it can.

use std::{
    num::NonZeroU32,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::anyhow;
use winit::{event_loop::OwnedDisplayHandle, window::Window};

use super::{
    Renderer, backend,
    gpu_init::{GpuInit, GpuSurface},
    pacing::Governor,
};
use crate::{
    notes::{self, note},
    render::{Cpu, Damage, Scene},
    threads::catch_panic,
};

/// The whole frame is sent this often, in case the window was uncovered just as a frame was asked for.
const WHOLE_INTERVAL: Duration = Duration::from_secs(1);

pub struct Output {
    gpu: Option<GpuSurface>,
    cpu: Option<CpuSurface>,
    /// Begins after the first frame, and is gone once it has succeeded or failed.
    gpu_init: Option<GpuInit>,
    window: Arc<Window>,
    /// The GPU has failed, and the CPU cannot take over in this window.
    pub needs_new_window: bool,
}

impl Output {
    pub fn new(
        window: Arc<Window>,
        display: OwnedDisplayHandle,
        renderer: Renderer,
    ) -> anyhow::Result<Self> {
        let cpu = Some(CpuSurface::new(&window)?);
        let gpu_init = GpuInit::new(renderer, display);
        Ok(Self { gpu: None, cpu, gpu_init, window, needs_new_window: false })
    }

    pub fn is_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    /// The window system has lost what the window showed.
    pub fn expose(&mut self) {
        self.cpu.iter_mut().for_each(|cpu| cpu.damage.forget());
    }

    /// Draws `scene`, which was due at `due`, with `period` as the frame interval.
    pub fn present(&mut self, scene: &Scene, due: Instant, period: Duration) -> anyhow::Result<()> {
        if let Some(gpu) = &mut self.gpu {
            // On Wayland softbuffer's and wgpu's buffers must never be attached to the window at once.
            self.cpu = None;
            match catch_panic(|| gpu.present(scene, &self.window))
                .unwrap_or_else(|| Err(anyhow!("wgpu panicked")))
            {
                Ok(()) => return Ok(()),
                Err(error) => {
                    log::warn!("drawing on the CPU from here on: {error:#}");
                    note(notes::RENDERER, format_args!("back on the CPU: {error:#}"));
                }
            }
            (self.gpu, self.needs_new_window) = (None, backend::GPU_SPOILS_WINDOW);
        }
        let cpu = match &mut self.cpu {
            Some(cpu) => cpu,
            none => none.insert(CpuSurface::new(&self.window)?),
        };
        cpu.present(scene, &self.window, due, period).map_err(|error| anyhow!("{error}"))?;

        if let Some(result) =
            self.gpu_init.as_mut().and_then(|gpu_init| gpu_init.poll(&self.window, scene))
        {
            (self.gpu_init, self.gpu) = (None, result);
        }
        Ok(())
    }
}

struct CpuSurface {
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
    renderer: Cpu,
    governor: Governor,
    damage: Damage,
    /// When the last whole frame was due.
    whole: Option<Instant>,
    needs_flush: bool,
}

impl CpuSurface {
    fn new(window: &Arc<Window>) -> anyhow::Result<Self> {
        let surface = softbuffer::Context::new(window.clone())
            .and_then(|context| softbuffer::Surface::new(&context, window.clone()))
            .map_err(|error| anyhow!("{error}"))?;
        let needs_flush = backend::is_x11(window);
        Ok(Self {
            surface,
            renderer: Cpu::default(),
            governor: Governor::default(),
            damage: Damage::default(),
            whole: None,
            needs_flush,
        })
    }

    fn present(
        &mut self,
        scene: &Scene,
        window: &Window,
        due: Instant,
        period: Duration,
    ) -> Result<(), softbuffer::SoftBufferError> {
        let (coarseness, is_first) = (self.governor.coarseness(), self.whole.is_none());
        if self.whole.is_none_or(|whole| due > whole + WHOLE_INTERVAL) {
            self.whole = Some(due);
            self.damage.forget();
        }
        let Some(changed) = self.damage.note(scene, coarseness) else { return Ok(()) };
        let side = |side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN);
        self.surface.resize(side(scene.size[0]), side(scene.size[1]))?;
        let mut buffer = self.surface.buffer_mut()?;
        if is_first {
            backend::prefault(&mut buffer);
            // On a busy machine the scheduler will make this thread wait for the CPU time that start-up
            // has used. Waiting before the first frame is better than freezing on it.
            std::thread::yield_now();
        }
        let stale = self.damage.stale(buffer.age(), scene.size);
        if catch_panic(|| self.renderer.redraw(scene, coarseness, stale, &mut buffer)).is_none() {
            self.renderer = Cpu::default();
        }
        self.governor.note(due.elapsed(), period);
        window.pre_present_notify();
        let (x, y) = (changed.x as u32, changed.y as u32);
        let (width, height) = (side(changed.width), side(changed.height));
        buffer.present_with_damage(&[softbuffer::Rect { x, y, width, height }])?;
        if self.needs_flush {
            // softbuffer leaves the request unsent until it is next asked for the buffer, which
            // would show every frame one frame late.
            self.surface.buffer_mut()?;
        }
        Ok(())
    }
}
