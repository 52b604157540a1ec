//! The settings of a device.

use std::fmt;
use std::sync::Arc;

use crate::vulkan::DeviceOptions;

#[derive(Clone, Default, PartialEq)]
struct SavedPipelines(Arc<[u8]>);

impl fmt::Debug for SavedPipelines {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} bytes", self.0.len())
    }
}

/// Settings for a [`GpuPhysics`](crate::GpuPhysics). None of them changes a result.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct GpuConfig {
    pub(super) max_bodies: Option<u32>,
    pub(super) contacts_per_collider: u32,
    timestamps: bool,
    validation: bool,
    saved_pipelines: SavedPipelines,
}

impl Default for GpuConfig {
    fn default() -> Self {
        Self {
            max_bodies: None,
            contacts_per_collider: 4,
            timestamps: false,
            validation: false,
            saved_pipelines: SavedPipelines::default(),
        }
    }
}

impl GpuConfig {
    pub(super) fn device_options(&self) -> DeviceOptions<'_> {
        DeviceOptions {
            timestamps: self.timestamps,
            validation: self.validation,
            saved_pipelines: &self.saved_pipelines.0,
            ..DeviceOptions::default()
        }
    }

    /// The most bodies, of every kind, to step on the device; a larger world moves to the CPU.
    /// Default: one for each 5.5 KiB of the device's free memory, or of half its memory if the driver does not
    /// say what is free.
    pub fn max_bodies(self, bodies: u32) -> Self {
        Self { max_bodies: Some(bodies), ..self }
    }

    /// How many contacts to make room for in advance, for each moving collider. Buffers grow when
    /// they must, so fewer saves memory in sparse worlds and costs a repeated step now and then in
    /// dense ones. Default: 4, enough for a pile.
    pub fn contacts_per_collider(self, contacts: u32) -> Self {
        Self { contacts_per_collider: contacts, ..self }
    }

    /// Times each stage on the device, for [`Profile::time`](crate::Profile::time), if the queue
    /// can. Default: off.
    pub fn timestamps(self, enabled: bool) -> Self {
        Self { timestamps: enabled, ..self }
    }

    /// Turns on Vulkan's validation layer, with synchronization validation, for a headless device.
    /// Its messages go to the `log` crate under the target `vulkan`, and a missing layer is an
    /// error. Default: off.
    pub fn validation(self, enabled: bool) -> Self {
        Self { validation: enabled, ..self }
    }

    /// Starts the device's pipeline cache with what
    /// [`GpuPhysics::pipeline_cache_data`](crate::GpuPhysics::pipeline_cache_data) gave in an earlier run. Bytes that
    /// are damaged or from another driver are ignored, and so are any for a device that is [lent a
    /// cache](crate::SharedDevice::pipeline_cache). Default: none.
    pub fn pipeline_cache_data(self, bytes: &[u8]) -> Self {
        Self { saved_pipelines: SavedPipelines(bytes.into()), ..self }
    }
}
