//! Draws egui's triangles over the picture.

use std::rc::Rc;

use anyhow::Result;
use egui::epaint::{ClippedPrimitive, ImageData, Primitive, Vertex};
use egui::{ColorImage, TextureId, TexturesDelta};
use vulkan_physics::ash::vk;
use vulkan_physics::gpu_allocator::MemoryLocation;

use crate::renderer::{Context, Cover, HostBuffer, Objects, Target};
use crate::shaders;

/// The buffer of one place in the ring of frames, as `panel.glsl` lays it out.
struct Page {
    buffer: HostBuffer,
    words: usize,
    layout: vk::DescriptorSetLayout,
    set: vk::DescriptorSet,
    has_font: bool,
    _objects: Objects,
}

impl Page {
    fn new(context: &Rc<Context>, words: usize) -> Result<Self> {
        let mut objects = Objects::new(context);
        let buffer = objects.host_buffer(&vec![0u32; words], MemoryLocation::CpuToGpu)?;
        let range = [vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: vk::WHOLE_SIZE }];
        let write = vk::WriteDescriptorSet::default().descriptor_type(vk::DescriptorType::STORAGE_BUFFER);
        // SAFETY: the buffer has just been made.
        let (layout, set) = unsafe { objects.descriptor_set(write.buffer_info(&range)) }?;
        Ok(Self { buffer, words, layout, set, has_font: false, _objects: objects })
    }
}

/// One frame's draws.
pub struct Drawing {
    set: vk::DescriptorSet,
    push: [u32; 4],
    /// Each with its scissor, its first vertex and its number of vertices.
    draws: Vec<(vk::Rect2D, u32, u32)>,
}

pub struct Renderer {
    /// The only texture that the panel has.
    font: ColorImage,
    pages: Vec<Page>,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    objects: Objects,
}

impl Renderer {
    pub fn new(context: &Rc<Context>, target: &Target, frames_in_flight: usize) -> Result<Self> {
        let pages: Vec<Page> = (0..frames_in_flight).map(|_| Page::new(context, 1)).collect::<Result<_>>()?;
        let mut objects = Objects::new(context);
        let layout = objects.pipeline_layout(&[pages[0].layout])?;
        let (vertex, fragment) = (shaders::PANEL_VERT, Some(shaders::PANEL_FRAG));
        let pipeline = target.covering_pipeline(&mut objects, layout, vertex, fragment, Cover::Overlay)?;
        Ok(Self { font: ColorImage::default(), pages, layout, pipeline, objects })
    }

    pub fn update_font(&mut self, changes: TexturesDelta) {
        for (_, change) in changes.set.into_iter().filter(|(id, _)| *id == TextureId::default()) {
            let ImageData::Color(image) = change.image;
            self.pages.iter_mut().for_each(|page| page.has_font = false);
            let Some([left, top]) = change.pos else {
                self.font = ColorImage::clone(&image);
                continue;
            };
            for (row, texels) in image.pixels.chunks(image.width()).enumerate() {
                let start = (top + row) * self.font.width() + left;
                self.font.pixels[start..][..texels.len()].copy_from_slice(texels);
            }
        }
    }

    /// # Safety
    /// The last frame at this `place` in the ring has run.
    pub unsafe fn prepare(
        &mut self,
        place: usize,
        primitives: &[ClippedPrimitive],
        size: vk::Extent2D,
        pixels_per_point: f32,
    ) -> Result<Drawing> {
        let screen = egui::vec2(size.width as f32, size.height as f32);
        let mut vertices: Vec<Vertex> = Vec::new();
        let mut draws = Vec::new();
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let [low, high] = [clip_rect.min, clip_rect.max]
                .map(|corner| (corner.to_vec2() * pixels_per_point).round().clamp(egui::Vec2::ZERO, screen));
            let scissor = vk::Rect2D {
                offset: vk::Offset2D { x: low.x as i32, y: low.y as i32 },
                extent: vk::Extent2D { width: (high.x - low.x) as u32, height: (high.y - low.y) as u32 },
            };
            draws.push((scissor, vertices.len() as u32, mesh.indices.len() as u32));
            vertices.extend(mesh.indices.iter().map(|index| mesh.vertices[*index as usize]));
        }

        let [texels, vertices]: [&[u32]; 2] =
            [bytemuck::cast_slice(&self.font.pixels), bytemuck::cast_slice(&vertices)];
        let page = &mut self.pages[place];
        if page.words < texels.len() + vertices.len() {
            *page = Page::new(&self.objects.context, texels.len() + 2 * vertices.len())?;
        }
        // SAFETY: the caller's promise.
        let (font_words, vertex_words) = unsafe { page.buffer.contents::<u32>() }.split_at_mut(texels.len());
        if !std::mem::replace(&mut page.has_font, true) {
            font_words.copy_from_slice(texels);
        }
        vertex_words[..vertices.len()].copy_from_slice(vertices);
        let points = screen / pixels_per_point;
        let push = [points.x.to_bits(), points.y.to_bits(), self.font.width() as u32, self.font.height() as u32];
        Ok(Drawing { set: page.set, push, draws })
    }

    /// # Safety
    /// `commands` is recording inside the pass of a target like the first, and `drawing` is its frame's.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, drawing: &Drawing) {
        let device = &self.objects.context.device;
        let point = vk::PipelineBindPoint::GRAPHICS;
        let push = bytemuck::bytes_of(&drawing.push);
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_bind_pipeline(commands, point, self.pipeline);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[drawing.set], &[]);
            device.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::ALL, 0, push);
            for &(scissor, first_vertex, vertices) in &drawing.draws {
                device.cmd_set_scissor(commands, 0, &[scissor]);
                device.cmd_draw(commands, vertices, 1, first_vertex, 0);
            }
        }
    }
}
