//! Turning Vulkan's results into errors.

use ash::vk;

use crate::{Error, Result};

/// Names the Vulkan call in its error.
pub trait During<T> {
    fn during(self, call: &'static str) -> Result<T>;
}

impl<T> During<T> for std::result::Result<T, vk::Result> {
    fn during(self, call: &'static str) -> Result<T> {
        self.map_err(|result| match result {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost { steps_lost: 0 },
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Error::OutOfMemory(call.into())
            }
            _ => Error::Vulkan { call, result },
        })
    }
}
