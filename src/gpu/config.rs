//! The settings of a device.

use crate::vulkan::DeviceOptions;

/// Settings for a [`GpuPhysics`](crate::GpuPhysics). None of them changes a result.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct GpuConfig {
    pub(super) max_bodies: Option<u32>,
    pub(super) contacts_per_collider: u32,
    timestamps: bool,
    validation: bool,
}

impl Default for GpuConfig {
    fn default() -> Self {
        Self { max_bodies: None, contacts_per_collider: 4, timestamps: false, validation: false }
    }
}

impl GpuConfig {
    pub(super) fn device_options(&self) -> DeviceOptions {
        DeviceOptions { timestamps: self.timestamps, validation: self.validation }
    }

    /// The most bodies, of every kind, to step on the device; a larger world moves to the CPU.
    /// Default: what the device's limits and memory allow.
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
}
