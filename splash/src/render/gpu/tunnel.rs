//! The tunnel's pipeline and textures.

use std::sync::Arc;

use shaders::Tunnel;
use wgpu::{AddressMode, BindGroup, BindingResource, Device, Queue, RenderPipeline, Sampler};

pub struct TunnelPass {
    pipeline: RenderPipeline,
    /// One that repeats, and one that clamps along the depth.
    samplers: [Sampler; 2],
    bound: Option<(Arc<Tunnel>, BindGroup)>,
}

impl TunnelPass {
    pub fn new(device: &Device, format: wgpu::TextureFormat) -> Self {
        let sampler = |address_mode_v| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: AddressMode::Repeat,
                address_mode_v,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                // The smallest levels blur along the depth too, and would darken the centre.
                lod_max_clamp: 4.0,
                ..Default::default()
            })
        };
        let module = super::module(device, shaders::TUNNEL);
        Self {
            pipeline: super::pipeline(device, [&module; 2], format, None),
            samplers: [AddressMode::Repeat, AddressMode::ClampToEdge].map(sampler),
            bound: None,
        }
    }

    /// Uploads `tunnel`'s textures, unless they are there already.
    pub fn prepare(
        &mut self,
        device: &Device,
        queue: &Queue,
        uniforms: BindingResource<'_>,
        tunnel: &Arc<Tunnel>,
    ) -> (&RenderPipeline, &BindGroup) {
        self.bound.take_if(|(bound, _)| !Arc::ptr_eq(bound, tunnel));
        let (_, group) = self.bound.get_or_insert_with(|| {
            let views = tunnel.textures.all().map(|texture| {
                let (width, height) = texture.size();
                let texels: Vec<_> =
                    (0..texture.levels()).flat_map(|level| texture.rgba(level)).collect();
                let (size, levels) = ([width as u32, height as u32], texture.levels() as u32);
                super::upload(device, queue, size, levels, texels.as_flattened())
            });
            let resources = [uniforms]
                .into_iter()
                .chain(self.samplers.iter().map(BindingResource::Sampler))
                .chain(views.iter().map(BindingResource::TextureView));
            (tunnel.clone(), super::bind(device, &self.pipeline, resources))
        });
        (&self.pipeline, group)
    }
}
