//! Images to draw into, with their render pass.

use std::fs::File;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context as _, Result};
use vulkan_physics::ash::{Device, vk};
use vulkan_physics::gpu_allocator::MemoryLocation;

use super::{Context, Objects};

const COLOUR: vk::Format = vk::Format::R8G8B8A8_SRGB;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const ONE_SAMPLE: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_1;

#[derive(Clone, Copy, PartialEq)]
pub enum Attachments {
    /// A depth image alone, left ready to be sampled.
    Depth,
    /// Colour and depth with this many samples. The picture is left ready to be copied.
    ColourAndDepth(vk::SampleCountFlags),
}

/// What a pipeline does to what is behind it.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    Opaque,
    /// Opaque from both sides.
    TwoSided,
    /// Opaque from both sides, with no vertex buffer: as triangles, and as lines.
    Sheet,
    Lines,
    /// Blends with premultiplied alpha, and hides what is drawn behind it later.
    Translucent,
    /// The same, and hides nothing later.
    Haze,
    /// Blends over all else, from both sides and with no vertex buffer.
    Overlay,
}

/// A render target. Its depth is reversed: 1 is near, and 0 is far.
pub struct Target {
    pub size: vk::Extent2D,
    pub attachments: Attachments,
    pub picture: vk::Image,
    pub depth: vk::ImageView,
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    objects: Objects,
}

impl Target {
    pub const LAYER: vk::ImageSubresourceLayers = vk::ImageSubresourceLayers {
        aspect_mask: vk::ImageAspectFlags::COLOR,
        mip_level: 0,
        base_array_layer: 0,
        layer_count: 1,
    };

    pub fn new(context: &Rc<Context>, size: vk::Extent2D, attachments: Attachments) -> Result<Self> {
        use vk::{ImageLayout as Layout, ImageUsageFlags as Usage};
        let picture = (COLOUR, ONE_SAMPLE, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC, Layout::TRANSFER_SRC_OPTIMAL);
        let depth =
            |samples| (DEPTH, samples, Usage::DEPTH_STENCIL_ATTACHMENT, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        let plans = match attachments {
            Attachments::Depth => vec![(
                DEPTH,
                ONE_SAMPLE,
                Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
                Layout::SHADER_READ_ONLY_OPTIMAL,
            )],
            Attachments::ColourAndDepth(ONE_SAMPLE) => vec![depth(ONE_SAMPLE), picture],
            Attachments::ColourAndDepth(samples) => {
                vec![
                    depth(samples),
                    (COLOUR, samples, Usage::COLOR_ATTACHMENT, Layout::COLOR_ATTACHMENT_OPTIMAL),
                    picture,
                ]
            }
        };

        let mut objects = Objects::new(context);
        let mut picture = vk::Image::null();
        let mut views = Vec::new();
        let mut descriptions = Vec::new();
        for (format, samples, usage, layout) in plans {
            let (image, view) = objects.image(size, format, samples, usage)?;
            let description = vk::AttachmentDescription::default().format(format).samples(samples).final_layout(layout);
            descriptions.push(
                description.load_op(vk::AttachmentLoadOp::CLEAR).stencil_load_op(vk::AttachmentLoadOp::DONT_CARE),
            );
            views.push(view);
            picture = image;
        }
        let pass = render_pass(&mut objects, &descriptions)?;
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views)
            .width(size.width)
            .height(size.height);
        // SAFETY: the views were made for this pass.
        let framebuffer =
            unsafe { objects.make(Device::create_framebuffer, Device::destroy_framebuffer, info.layers(1)) }?;
        Ok(Self { size, attachments, picture, depth: views[0], pass, framebuffer, objects })
    }

    /// A pipeline from SPIR-V, for any target with the same attachments. A vertex is a position, at location 0.
    pub fn pipeline(
        &self,
        objects: &mut Objects,
        layout: vk::PipelineLayout,
        vertex: &[u8],
        fragment: Option<&[u8]>,
    ) -> Result<vk::Pipeline> {
        self.covering_pipeline(objects, layout, vertex, fragment, Cover::Opaque)
    }

    /// The same, for what need not be opaque.
    pub fn covering_pipeline(
        &self,
        objects: &mut Objects,
        layout: vk::PipelineLayout,
        vertex: &[u8],
        fragment: Option<&[u8]>,
        cover: Cover,
    ) -> Result<vk::Pipeline> {
        let mut stages = vec![objects.shader(vk::ShaderStageFlags::VERTEX, vertex)?];
        stages.extend(fragment.map(|spirv| objects.shader(vk::ShaderStageFlags::FRAGMENT, spirv)).transpose()?);
        let bindings = [vk::VertexInputBindingDescription::default().stride(12)];
        let attributes = [vk::VertexInputAttributeDescription::default().format(vk::Format::R32G32B32_SFLOAT)];
        let pulls_vertices = matches!(cover, Cover::Sheet | Cover::Lines | Cover::Overlay);
        let mut input = vk::PipelineVertexInputStateCreateInfo::default();
        if !pulls_vertices {
            input = input.vertex_binding_descriptions(&bindings).vertex_attribute_descriptions(&attributes);
        }
        let topology =
            if cover == Cover::Lines { vk::PrimitiveTopology::LINE_LIST } else { vk::PrimitiveTopology::TRIANGLE_LIST };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let culled =
            if pulls_vertices || cover == Cover::TwoSided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK };
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().cull_mode(culled).line_width(1.0);
        let samples = if let Attachments::ColourAndDepth(samples) = self.attachments { samples } else { ONE_SAMPLE };
        let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(cover != Cover::Overlay);
        let depth = depth.depth_write_enable(cover != Cover::Haze).depth_compare_op(vk::CompareOp::GREATER);
        let colour = (self.attachments != Attachments::Depth).then(|| {
            vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)
                .blend_enable(matches!(cover, Cover::Translucent | Cover::Haze | Cover::Overlay))
                .src_color_blend_factor(vk::BlendFactor::ONE)
                .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
                .dst_alpha_blend_factor(vk::BlendFactor::ONE)
        });
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(colour.as_slice());
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let info = vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout).render_pass(self.pass);
        let info = info.vertex_input_state(&input).input_assembly_state(&assembly).viewport_state(&viewport);
        let info = info.rasterization_state(&raster).multisample_state(&multisample).depth_stencil_state(&depth);
        let infos = [info.color_blend_state(&blend).dynamic_state(&dynamic)];
        // SAFETY: the description is complete, and outlives the call.
        objects.keep_pipeline(unsafe {
            self.objects.context.device.create_graphics_pipelines(Default::default(), &infos, None)
        })
    }

    /// Clears the target, and has `draw` record into its pass. Y points up.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, background: [f32; 4], draw: impl FnOnce()) {
        let colour = vk::ClearValue { color: vk::ClearColorValue { float32: background } };
        let clears = [vk::ClearValue::default(), colour, colour];
        let info = vk::RenderPassBeginInfo::default().render_pass(self.pass).framebuffer(self.framebuffer);
        let device = &self.objects.context.device;
        let width = self.size.width as f32;
        let height = self.size.height as f32;
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_begin_render_pass(
                commands,
                &info.render_area(self.size.into()).clear_values(&clears),
                vk::SubpassContents::INLINE,
            );
            device.cmd_set_viewport(
                commands,
                0,
                &[vk::Viewport { y: height, width, height: -height, max_depth: 1.0, ..Default::default() }],
            );
            device.cmd_set_scissor(commands, 0, &[self.size.into()]);
            draw();
            device.cmd_end_render_pass(commands);
        }
    }

    /// Writes the picture that was last drawn as a PNG file.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut objects = Objects::new(&self.objects.context);
        let vk::Extent2D { width, height } = self.size;
        let mut pixels = objects.host_buffer(&vec![0u32; (width * height) as usize], MemoryLocation::GpuToCpu)?;
        let region = [vk::BufferImageCopy::default().image_subresource(Self::LAYER).image_extent(self.size.into())];
        // SAFETY: the pass left the picture in this layout, and the copy is waited for.
        let pixels: &[[u8; 4]] = unsafe {
            objects.run_once(|device, commands| {
                device.cmd_copy_image_to_buffer(
                    commands,
                    self.picture,
                    vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
                    pixels.handle,
                    &region,
                );
            })?;
            pixels.contents()
        };
        let mut encoder = png::Encoder::new(
            File::create(path).with_context(|| format!("writing {}", path.display()))?,
            width,
            height,
        );
        encoder.set_color(png::ColorType::Rgb);
        let opaque: Vec<u8> = pixels.iter().flat_map(|pixel| &pixel[..3]).copied().collect();
        Ok(encoder.write_header()?.write_image_data(&opaque)?)
    }
}

/// A pass whose attachments are depth, then any colour, then any that it is resolved into.
fn render_pass(objects: &mut Objects, attachments: &[vk::AttachmentDescription]) -> Result<vk::RenderPass> {
    let depth = vk::AttachmentReference { attachment: 0, layout: vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL };
    let colours = [1, 2]
        .map(|attachment| vk::AttachmentReference { attachment, layout: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL });
    let subpass = vk::SubpassDescription::default().depth_stencil_attachment(&depth);
    let subpasses = [match attachments.len() {
        1 => subpass,
        2 => subpass.color_attachments(&colours[..1]),
        _ => subpass.color_attachments(&colours[..1]).resolve_attachments(&colours[1..]),
    }];
    let inside = (0, vk::PipelineStageFlags::ALL_GRAPHICS);
    let outside = (vk::SUBPASS_EXTERNAL, vk::PipelineStageFlags::ALL_COMMANDS);
    let dependencies = [(outside, inside), (inside, outside)].map(|(before, after)| vk::SubpassDependency {
        src_subpass: before.0,
        dst_subpass: after.0,
        src_stage_mask: before.1,
        dst_stage_mask: after.1,
        src_access_mask: vk::AccessFlags::MEMORY_WRITE,
        dst_access_mask: vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE,
        ..Default::default()
    });
    let info =
        vk::RenderPassCreateInfo::default().attachments(attachments).subpasses(&subpasses).dependencies(&dependencies);
    // SAFETY: the description is complete.
    unsafe { objects.make(Device::create_render_pass, Device::destroy_render_pass, info) }
}
