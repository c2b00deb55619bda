//! The layers' pipeline, and a texture for each raster for as long as the raster lives.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, BindingResource, Device, Queue, RenderPipeline};

use crate::render::{Layer, Scene};

/// `Layer` in `layer.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    rect: [f32; 4],
    clip: [f32; 4],
    gain: [f32; 4],
    turn_and_screen: [f32; 4],
}

impl Instance {
    pub fn new(layer: &Layer, scene: &Scene) -> Self {
        let (rect, clip) = (layer.rect, layer.visible(scene.size));
        let colour = layer.opacity * scene.opacity;
        Self {
            rect: [rect.x as f32, rect.y as f32, rect.width as f32, rect.height as f32],
            clip: [clip.x, clip.y, clip.right(), clip.bottom()].map(|edge| edge as f32),
            gain: [colour, colour, colour, layer.opacity],
            turn_and_screen: [
                layer.rotation.cos(),
                layer.rotation.sin(),
                scene.size[0] as f32,
                scene.size[1] as f32,
            ],
        }
    }
}

pub struct Layers {
    pipeline: RenderPipeline,
    sampler: wgpu::Sampler,
    /// By the address of the pixels, which the weak pointer keeps from being reused.
    uploaded: HashMap<usize, (Weak<[u32]>, BindGroup)>,
}

impl Layers {
    pub fn new(device: &Device, format: wgpu::TextureFormat) -> Self {
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4],
        };
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let module = super::module(device, shaders::LAYER);
        let pipeline = super::pipeline(device, [&module; 2], format, Some(instances));
        Self { pipeline, sampler, uploaded: HashMap::new() }
    }

    pub fn prepare(&mut self, device: &Device, queue: &Queue, layers: &[Layer]) {
        self.uploaded.retain(|_, (pixels, _)| pixels.strong_count() > 0);
        for layer in layers {
            self.uploaded.entry(key(layer)).or_insert_with(|| {
                let (pixels, size) = (layer.raster.pixels(), layer.raster.size());
                let view = super::upload(device, queue, size, 1, bytemuck::cast_slice(pixels));
                let resources =
                    [BindingResource::TextureView(&view), BindingResource::Sampler(&self.sampler)];
                (Arc::downgrade(pixels), super::bind(device, &self.pipeline, resources))
            });
        }
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        instances: wgpu::BufferSlice<'_>,
        layers: &[Layer],
        which: std::ops::Range<usize>,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, instances);
        for (index, layer) in (0..).zip(layers).take(which.end).skip(which.start) {
            pass.set_bind_group(0, &self.uploaded[&key(layer)].1, &[]);
            pass.draw(0..4, index..index + 1);
        }
    }
}

fn key(layer: &Layer) -> usize {
    layer.raster.pixels().as_ptr().addr()
}
