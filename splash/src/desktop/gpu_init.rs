//! Starting wgpu on a worker while the CPU draws, and drawing with it once it is ready.

use std::{
    env,
    io::{self, Read},
    process::{Command, Stdio},
    sync::{
        Arc, OnceLock,
        mpsc::{self, Receiver, Sender, TryRecvError},
    },
};

use anyhow::{Context, bail, ensure};
use wgpu::{Backends, CurrentSurfaceTexture, Instance, InstanceDescriptor, Surface, TextureFormat};
use winit::{event_loop::OwnedDisplayHandle, window::Window};

use super::{Renderer, backend};
use crate::{
    notes::{self, note},
    os::Exit,
    render::{self, Gpu, Scene},
};

type SurfaceResult = Result<Surface<'static>, wgpu::CreateSurfaceError>;

/// What the worker tells the main thread.
enum InitStep {
    /// Only the main thread may make a surface.
    NeedsSurface(Instance, Sender<SurfaceResult>),
    Ready(Box<GpuSurface>),
}

pub enum GpuInit {
    Waiting(Renderer, OwnedDisplayHandle),
    Working(Worker),
}

pub struct Worker(Receiver<InitStep>);

impl GpuInit {
    /// `None` if the CPU is to stay.
    pub fn new(renderer: Renderer, display: OwnedDisplayHandle) -> Option<Self> {
        matches!(renderer, Renderer::Auto | Renderer::Gpu)
            .then_some(Self::Waiting(renderer, display))
    }

    /// Takes the next step, without waiting. In the end it gives the GPU, or none.
    pub fn poll(&mut self, window: &Arc<Window>, scene: &Scene) -> Option<Option<GpuSurface>> {
        match self {
            Self::Waiting(Renderer::Auto, _) if !scene.wants_gpu() => None,
            Self::Waiting(renderer, display) => {
                let (steps, receiver) = mpsc::channel();
                let (renderer, display, scene) = (*renderer, display.clone(), scene.clone());
                // If it cannot start, `steps` is dropped, which reads as having found no GPU.
                let _ =
                    crate::threads::spawn("gpu", move || work(renderer, &display, &scene, &steps));
                *self = Self::Working(Worker(receiver));
                None
            }
            Self::Working(Worker(steps)) => match steps.try_recv() {
                Ok(InitStep::NeedsSurface(instance, reply)) => {
                    let _ = reply.send(instance.create_surface(window.clone()));
                    None
                }
                Ok(InitStep::Ready(surface)) => Some(Some(*surface)),
                Err(TryRecvError::Empty) => None,
                Err(TryRecvError::Disconnected) => Some(None),
            },
        }
    }
}

fn work(renderer: Renderer, display: &OwnedDisplayHandle, scene: &Scene, steps: &Sender<InitStep>) {
    let candidates = match renderer {
        Renderer::Gpu => render::backends().map(|(_, backend)| backend).collect(),
        _ => Vec::from_iter(hardware_backend()),
    };
    let mut why = anyhow::anyhow!("there is no hardware adapter");
    for backend in candidates {
        match GpuSurface::prepare(backend, renderer == Renderer::Gpu, display, scene, steps) {
            Ok(surface) => return drop(steps.send(InitStep::Ready(Box::new(surface)))),
            Err(error) => why = error,
        }
    }
    note(notes::RENDERER, format_args!("staying on the CPU: {why:#}"));
    if renderer == Renderer::Gpu {
        log::warn!("cannot draw on the GPU: {why:#}");
    }
}

/// The first back end with a hardware adapter. A short-lived process finds that out, because a
/// software driver's 90 MB would stay in this one, and because a driver may crash.
fn hardware_backend() -> Option<Backends> {
    static FOUND: OnceLock<Option<Backends>> = OnceLock::new();
    let ask = || {
        let mut command = Command::new(env::current_exe().ok()?);
        command.arg("probe").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        platform::without_new_console(&mut command);
        let mut child = command.spawn().ok()?;
        let _open_while_this_process_lives = child.stdin.take();
        let name = child.wait_with_output().ok()?.stdout;
        render::backends()
            .find(|(known, _)| name.trim_ascii().ends_with(known.as_bytes()))
            .map(|(_, backend)| backend)
    };
    *FOUND.get_or_init(|| backend::may_have_gpu().then(ask).flatten())
}

/// `splash probe`: prints the first back end that has a hardware adapter.
pub fn probe() -> Exit {
    // If a driver hangs, this process still ends with the one that asked.
    let _ = crate::threads::spawn("lifeline", || {
        let _ = io::stdin().read(&mut [0]);
        Exit::Cancelled.now()
    });
    let is_hardware = |backend| {
        let instance = render::instance(backend, InstanceDescriptor::new_without_display_handle());
        render::request_adapter(&instance, None)
            .is_ok_and(|adapter| adapter.get_info().device_type != wgpu::DeviceType::Cpu)
    };
    if let Some((name, _)) = render::backends().find(|(_, backend)| is_hardware(*backend)) {
        println!("{name}");
    }
    Exit::Done
}

pub struct GpuSurface {
    surface: Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    gpu: Gpu,
    /// The adapter's name, until the first frame has been drawn with it.
    unannounced: Option<String>,
}

impl GpuSurface {
    fn prepare(
        backend: Backends,
        accept_software: bool,
        display: &OwnedDisplayHandle,
        scene: &Scene,
        steps: &Sender<InitStep>,
    ) -> anyhow::Result<Self> {
        let descriptor = InstanceDescriptor::new_with_display_handle(Box::new(display.clone()));
        let instance = render::instance(backend, descriptor);
        let (reply, surface) = mpsc::channel();
        let _ = steps.send(InitStep::NeedsSurface(instance.clone(), reply));
        let surface = surface.recv().context("the window has gone")??;
        let adapter = render::request_adapter(&instance, Some(&surface))?;
        let info = adapter.get_info();
        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        ensure!(accept_software || !is_software, "{} is software", info.name);

        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .context("the adapter cannot draw to the window")?;
        let formats = surface.get_capabilities(&adapter).formats;
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let format = plain.into_iter().find(|format| formats.contains(format));
        config.format = format.context("the window has no 8-bit format")?;
        config.present_mode = wgpu::PresentMode::Fifo;
        let mut gpu = Gpu::new(&adapter, config.format)?;
        gpu.warm_up(scene)?;
        Ok(Self { surface, config, configured: false, gpu, unannounced: Some(info.name) })
    }

    /// After an error this is of no more use.
    pub fn present(&mut self, scene: &Scene, window: &Window) -> anyhow::Result<()> {
        if !self.configured || [self.config.width, self.config.height] != scene.size {
            [self.config.width, self.config.height] = scene.size;
            self.surface.configure(self.gpu.device(), &self.config);
            self.configured = true;
        }
        // Asking a surface for a texture after its first `configure` has failed would panic.
        ensure!(!self.gpu.is_broken(), "the GPU was lost");
        let texture = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture)
            | CurrentSurfaceTexture::Suboptimal(texture) => texture,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(()),
            CurrentSurfaceTexture::Outdated => {
                self.configured = false;
                return Ok(());
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                bail!("the GPU's surface was lost")
            }
        };
        self.gpu.draw(scene, &texture.texture, true);
        window.pre_present_notify();
        self.gpu.queue().present(texture);
        if let Some(adapter) = self.unannounced.take() {
            note(notes::RENDERER, format_args!("drawing on the GPU: {adapter}"));
        }
        Ok(())
    }
}
