//! A descriptor set layout that is shared with the user's shaders.

use std::sync::Arc;

use ash::vk;

use super::device::Device;
use super::pipelines::create_set_layout;
use crate::Result;

pub struct SetLayout {
    device: Arc<Device>,
    pub handle: vk::DescriptorSetLayout,
}

impl SetLayout {
    /// A layout of `count` storage buffers, which any stage may use.
    pub fn of_storage_buffers(device: &Arc<Device>, count: usize) -> Result<Self> {
        let types = std::iter::repeat_n(vk::DescriptorType::STORAGE_BUFFER, count);
        Ok(Self {
            handle: create_set_layout(&device.vulkan, types, vk::ShaderStageFlags::ALL)?,
            device: device.clone(),
        })
    }
}

impl Drop for SetLayout {
    fn drop(&mut self) {
        // SAFETY: sets are written only while their layout's owner is alive, and may outlive it.
        unsafe { self.device.vulkan.destroy_descriptor_set_layout(self.handle, None) };
    }
}
