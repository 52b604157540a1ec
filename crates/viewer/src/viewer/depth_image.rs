//! A depth image that one pass draws, and a later one reads: the sun's for shadows, or a liquid's.

use std::rc::Rc;

use anyhow::Result;
use vulkan_physics::ash::{Device, vk};

use crate::renderer::{Attachments, Context, Objects, Target};

pub struct DepthImage {
    pub target: Target,
    /// A set with just the image, and its layout, which is the same for all.
    pub set: vk::DescriptorSet,
    pub layout: vk::DescriptorSetLayout,
    _objects: Objects,
}

impl DepthImage {
    /// An image for a `sampler2DShadow`.
    pub fn for_shadows(context: &Rc<Context>, side: u32) -> Result<Self> {
        let outside = vk::SamplerAddressMode::CLAMP_TO_BORDER;
        let sampler = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let sampler = sampler.address_mode_u(outside).address_mode_v(outside);
        let sampler = sampler.compare_enable(true).compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        Self::new(context, vk::Extent2D { width: side, height: side }, sampler)
    }

    /// An image whose texels are fetched as they are.
    pub fn plain(context: &Rc<Context>, size: vk::Extent2D) -> Result<Self> {
        Self::new(context, size, Default::default())
    }

    fn new(context: &Rc<Context>, size: vk::Extent2D, sampler: vk::SamplerCreateInfo) -> Result<Self> {
        let target = Target::new(context, size, Attachments::Depth)?;
        let mut objects = Objects::new(context);
        // SAFETY: the descriptions are complete, and the view is a depth image's.
        let (layout, set) = unsafe {
            let sampler = objects.make(Device::create_sampler, Device::destroy_sampler, sampler)?;
            let image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
            let image = [vk::DescriptorImageInfo { sampler, image_view: target.depth, image_layout }];
            let write = vk::WriteDescriptorSet::default().descriptor_type(vk::DescriptorType::COMBINED_IMAGE_SAMPLER);
            objects.descriptor_set(write.image_info(&image))?
        };
        Ok(Self { target, set, layout, _objects: objects })
    }
}
