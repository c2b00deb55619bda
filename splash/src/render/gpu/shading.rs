//! A user's shader: compiled on a thread of its own, then faded in over its fallback.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
    time::Instant,
};

use wgpu::{BindGroup, Buffer, Device, Queue, RenderPipeline, TextureFormat};

use crate::render::{Scene, Shader, Shading};

/// Seconds in which it appears.
const ARRIVING: f32 = 0.3;

type Compiled = (RenderPipeline, BindGroup);

#[derive(Default)]
pub struct ShadingPass {
    current: Option<(Arc<Shader>, Arc<OnceLock<Compiled>>)>,
    arrived: Option<Instant>,
}

/// What compiling takes.
#[derive(Clone)]
pub struct Tools {
    pub device: Device,
    pub queue: Queue,
    pub format: TextureFormat,
    pub frame: Buffer,
}

impl ShadingPass {
    /// The pipeline and how far it has faded in, once it is ready. Unless `live`, that is at once.
    pub fn prepare(
        &mut self,
        tools: &Tools,
        shader: &Arc<Shader>,
        live: bool,
    ) -> Option<(&Compiled, f32)> {
        self.current.take_if(|(current, _)| !Arc::ptr_eq(current, shader));
        let (_, slot) = self.current.get_or_insert_with(|| {
            self.arrived = None;
            let slot = Arc::new(OnceLock::new());
            let (tools, own, filled) = (tools.clone(), shader.clone(), slot.clone());
            let work = move || match compile(&tools, &own) {
                Ok(compiled) => drop(filled.set(compiled)),
                Err(error) => log::error!("the GPU cannot run the theme's shader: {error}"),
            };
            // With no thread, the fallback stays.
            if live {
                drop(crate::threads::spawn("shader", work))
            } else {
                work()
            }
            (shader.clone(), slot)
        });
        let compiled = slot.get()?;
        let age = self.arrived.get_or_insert_with(Instant::now).elapsed().as_secs_f32();
        Some((compiled, if live { (age / ARRIVING).min(1.0) } else { 1.0 }))
    }
}

/// `Splash` in `after.wgsl`, and its twin in `before.glsl`.
pub fn uniforms(scene: &Scene, shading: &Shading, presence: f32) -> [f32; 6] {
    let [width, height] = scene.size.map(|side| side as f32);
    [width, height, scene.time as f32, shading.progress, scene.opacity, presence]
}

fn compile(
    Tools { device, queue, format, frame }: &Tools,
    shader: &Shader,
) -> Result<Compiled, wgpu::Error> {
    // Scopes, so that a shader that this driver refuses costs the shader and not the device.
    let scopes = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation]
        .map(|filter| device.push_error_scope(filter));
    let source = wgpu::ShaderSource::Naga(Cow::Owned(shader.module.clone()));
    let fragment =
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let vertex = super::module(device, shaders::FULLSCREEN);
    let pipeline = super::pipeline(device, [&vertex, &fragment], *format, None);
    let group = super::bind(device, &pipeline, [super::uniforms(frame, 1)]);

    // Drivers put off much of their compiling until the first draw.
    let descriptor =
        super::texture_descriptor([1, 1], 1, *format, wgpu::TextureUsages::RENDER_ATTACHMENT);
    super::submit(device, queue, &device.create_texture(&descriptor), wgpu::Color::BLACK, |pass| {
        super::fill(pass, (&pipeline, &group));
    });
    // A device that has been lost is noticed by the thread that draws.
    let _ = device.poll(wgpu::PollType::wait_indefinitely());
    let errors = scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop()));
    errors.fold(None, Option::or).map_or(Ok((pipeline, group)), Err)
}
