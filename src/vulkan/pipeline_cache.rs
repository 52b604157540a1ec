//! A pipeline cache, and its contents as bytes that are safe to store.
//!
//! Drivers crash on damaged contents, and some on those of their other versions. So the bytes start with a checksum
//! of both the contents and the driver, and any that do not match are ignored.

use ash::vk;

use super::adapter::Adapter;
use super::check::During;
use crate::Result;

pub struct PipelineCache {
    pub handle: vk::PipelineCache,
    is_lent: bool,
    /// A checksum that has taken in the driver's identity.
    driver: crc32fast::Hasher,
}

impl PipelineCache {
    /// The cache that is `lent`, unless that is null; then one of our own, with what fits the driver of `saved`.
    pub fn new(vulkan: &ash::Device, adapter: &Adapter, lent: vk::PipelineCache, saved: &[u8]) -> Result<Self> {
        let properties = &adapter.properties;
        let mut driver = crc32fast::Hasher::new();
        driver.update(bytemuck::bytes_of(&[properties.vendor_id, properties.device_id, properties.driver_version]));
        driver.update(&properties.pipeline_cache_uuid);
        let mut cache = Self { handle: lent, is_lent: lent != vk::PipelineCache::null(), driver };
        if !cache.is_lent {
            let fitting =
                saved.split_first_chunk().filter(|(checksum, contents)| **checksum == cache.checksum(contents));
            if fitting.is_none() && !saved.is_empty() {
                log::info!("ignoring a saved pipeline cache that is damaged, or is not from this driver");
            }
            let info =
                vk::PipelineCacheCreateInfo::default().initial_data(fitting.map_or(&[], |(_, contents)| contents));
            // SAFETY: the contents are none, or those that this driver gave.
            cache.handle = unsafe { vulkan.create_pipeline_cache(&info, None) }.during("vkCreatePipelineCache")?;
        }
        Ok(cache)
    }

    fn checksum(&self, contents: &[u8]) -> [u8; 4] {
        let mut hasher = self.driver.clone();
        hasher.update(contents);
        hasher.finalize().to_le_bytes()
    }

    pub fn save(&self, vulkan: &ash::Device) -> Result<Vec<u8>> {
        // SAFETY: the cache is this device's, and is internally synchronized.
        let contents = unsafe { vulkan.get_pipeline_cache_data(self.handle) }.during("vkGetPipelineCacheData")?;
        Ok([&self.checksum(&contents)[..], &contents].concat())
    }

    /// # Safety
    /// Nothing may be compiling through the cache, or use it afterwards.
    pub unsafe fn destroy(&mut self, vulkan: &ash::Device) {
        if !self.is_lent {
            // SAFETY: the caller's promise.
            unsafe { vulkan.destroy_pipeline_cache(self.handle, None) };
        }
    }
}
