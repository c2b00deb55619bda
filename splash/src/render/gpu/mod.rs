//! A scene on wgpu.

mod layers;
mod offscreen;
mod shading;
mod tunnel;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Context, ensure};
use layers::Layers;
pub use offscreen::Offscreen;
use shading::{ShadingPass, Tools};
use tunnel::TunnelPass;
use wgpu::{
    Adapter, Backends, Device, Instance, InstanceDescriptor, Queue, Surface, TextureFormat,
};

use super::{Background, Colour, Layer, Raster, Scene};

/// The back ends to try, best first, by the names that `WGPU_BACKEND` takes. Each is started alone,
/// because every one loads drivers of its own.
pub(crate) fn backends() -> impl Iterator<Item = (&'static str, Backends)> {
    let allowed =
        Instance::enabled_backend_features() & Backends::from_env().unwrap_or(Backends::all());
    let all = [
        ("metal", Backends::METAL),
        ("dx12", Backends::DX12),
        ("vulkan", Backends::VULKAN),
        ("gl", Backends::GL),
    ];
    all.into_iter().filter(move |(_, backend)| allowed.contains(*backend))
}

pub(crate) fn instance(backends: Backends, descriptor: InstanceDescriptor) -> Instance {
    Instance::new(InstanceDescriptor { backends, ..descriptor })
}

/// The frugal adapter: the game wants the big one.
pub(crate) fn request_adapter(
    instance: &Instance,
    surface: Option<&Surface<'_>>,
) -> anyhow::Result<Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::LowPower,
        compatible_surface: surface,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).context("no graphics adapter")
}

/// A device, and what it needs to draw scenes into textures of one format.
pub(crate) struct Gpu {
    tools: Tools,
    /// A frame's only upload: the uniforms of the tunnel and of a shader, then each layer's instance.
    bytes: Vec<u8>,
    tunnel: TunnelPass,
    shading: ShadingPass,
    layers: Layers,
    broken: Arc<AtomicBool>,
}

/// Room for one set of uniforms. Two start the frame's buffer.
const UNIFORMS: usize = 256;
/// Layers past this many are left out.
const LAYERS: usize = 4096;

impl Gpu {
    /// Opens a device and compiles the pipelines, which can take seconds. `format` must not be an
    /// sRGB one: the picture's values are display values already.
    pub(crate) fn new(adapter: &Adapter, format: TextureFormat) -> anyhow::Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults()
                .using_resolution(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let broken = Arc::new(AtomicBool::new(false));
        let (on_error, on_loss) = (broken.clone(), broken.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            if !on_error.swap(true, Relaxed) {
                log::warn!("the GPU reported an error: {error}");
            }
        }));
        device.set_device_lost_callback(move |_, _| on_loss.store(true, Relaxed));

        let frame = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("frame"),
            size: (2 * UNIFORMS + LAYERS * size_of::<layers::Instance>()) as u64,
            usage: wgpu::BufferUsages::UNIFORM
                | wgpu::BufferUsages::VERTEX
                | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let (tunnel, layers) = (TunnelPass::new(&device, format), Layers::new(&device, format));
        let tools = Tools { device, queue, format, frame };
        Ok(Self {
            tools,
            bytes: Vec::new(),
            tunnel,
            shading: ShadingPass::default(),
            layers,
            broken,
        })
    }

    pub(crate) fn device(&self) -> &Device {
        &self.tools.device
    }

    pub(crate) fn queue(&self) -> &Queue {
        &self.tools.queue
    }

    /// Whether the device was lost or reported an error. It is of no more use then.
    pub(crate) fn is_broken(&self) -> bool {
        self.broken.load(Relaxed)
    }

    /// Draws `scene` once where nobody sees it. Drivers put off much of their compiling and
    /// uploading until the first draw, which must not be one that the player waits for.
    pub(crate) fn warm_up(&mut self, scene: &Scene) -> anyhow::Result<()> {
        let mut scene = Scene { size: [16, 16], ..scene.clone() };
        scene.layers.push(Layer::new(&Raster::solid(Colour::WHITE), 0, 0));
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let descriptor = texture_descriptor(scene.size, 1, self.tools.format, usage);
        self.draw(&scene, &self.device().create_texture(&descriptor), true);
        self.finish()
    }

    /// Waits for all that was submitted.
    fn finish(&self) -> anyhow::Result<()> {
        self.device().poll(wgpu::PollType::wait_indefinitely())?;
        ensure!(!self.is_broken(), "the GPU failed to draw");
        Ok(())
    }

    /// Submits `scene`, drawn into `target`. If `live`, it does not wait for a shader to compile.
    pub(crate) fn draw(&mut self, scene: &Scene, target: &wgpu::Texture, live: bool) {
        let Tools { device, queue, frame, .. } = &self.tools;
        let shading = scene.shading.as_ref().and_then(|shading| {
            Some((shading, self.shading.prepare(&self.tools, &shading.shader, live)?))
        });
        let is_replaced = shading.is_some_and(|(_, (_, presence))| presence == 1.0);

        self.bytes.clear();
        let (clear, tunnel) = match &scene.background {
            _ if is_replaced => (Colour::BLACK, None),
            Background::Colour(colour) => (colour.faded(scene.opacity), None),
            Background::Tunnel(tunnel) => {
                let values = tunnel.uniforms(scene.time, scene.size, scene.opacity);
                self.bytes.extend(bytemuck::bytes_of(&values));
                let pass = self.tunnel.prepare(device, queue, uniforms(frame, 0), tunnel);
                (Colour::BLACK, Some(pass))
            }
        };
        self.bytes.resize(UNIFORMS, 0);
        if let Some((shading, (_, presence))) = shading {
            self.bytes.extend(bytemuck::bytes_of(&shading::uniforms(scene, shading, presence)));
        }
        self.bytes.resize(2 * UNIFORMS, 0);
        let layers = &scene.layers[..scene.layers.len().min(LAYERS)];
        for layer in layers {
            self.bytes.extend(bytemuck::bytes_of(&layers::Instance::new(layer, scene)));
        }
        queue.write_buffer(frame, 0, &self.bytes);
        self.layers.prepare(device, queue, layers);

        let [_, r, g, b] = clear.packed().to_be_bytes().map(|byte| f64::from(byte) / 255.0);
        let (instances, hidden) =
            (frame.slice(2 * UNIFORMS as u64..), shading.map_or(0, |(shading, _)| shading.hides));
        submit(device, queue, target, wgpu::Color { r, g, b, a: 1.0 }, |pass| {
            tunnel.inspect(|tunnel| fill(pass, *tunnel));
            self.layers.draw(pass, instances, layers, 0..if is_replaced { 0 } else { hidden });
            shading.inspect(|(_, ((pipeline, group), _))| fill(pass, (pipeline, group)));
            self.layers.draw(pass, instances, layers, hidden..layers.len());
        });
    }
}

/// The set of uniforms with this `index` in the frame's buffer.
fn uniforms(buffer: &wgpu::Buffer, index: u64) -> wgpu::BindingResource<'_> {
    let size = UNIFORMS as u64;
    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer,
        offset: index * size,
        size: wgpu::BufferSize::new(size),
    })
}

fn submit(
    device: &Device,
    queue: &Queue,
    target: &wgpu::Texture,
    clear: wgpu::Color,
    draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
) {
    let mut encoder = device.create_command_encoder(&Default::default());
    draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    }));
    queue.submit([encoder.finish()]);
}

/// Draws a background's one triangle.
fn fill(
    pass: &mut wgpu::RenderPass<'_>,
    (pipeline, group): (&wgpu::RenderPipeline, &wgpu::BindGroup),
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, 0..1);
}

fn module(device: &Device, wgsl: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

/// A pipeline that blends premultiplied strips, from modules with one entry point for each stage.
fn pipeline(
    device: &Device,
    [vertex, fragment]: [&wgpu::ShaderModule; 2],
    format: TextureFormat,
    instances: Option<wgpu::VertexBufferLayout<'_>>,
) -> wgpu::RenderPipeline {
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: vertex,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: instances.map(Some).as_slice(),
        },
        fragment: Some(wgpu::FragmentState {
            module: fragment,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend,
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn texture_descriptor(
    size: [u32; 2],
    levels: u32,
    format: TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// A texture of four bytes a texel, from all its `levels`, largest first.
fn upload(
    device: &Device,
    queue: &Queue,
    size: [u32; 2],
    levels: u32,
    texels: &[u8],
) -> wgpu::TextureView {
    use wgpu::util::DeviceExt;

    let usage = wgpu::TextureUsages::TEXTURE_BINDING;
    let descriptor = texture_descriptor(size, levels, TextureFormat::Rgba8Unorm, usage);
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), texels);
    texture.create_view(&Default::default())
}

/// Binds `resources` to `pipeline`'s group 0, numbered from 0.
fn bind<'a>(
    device: &Device,
    pipeline: &wgpu::RenderPipeline,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    let layout = &pipeline.get_bind_group_layout(0);
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
