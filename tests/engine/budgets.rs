//! Keeps room in the limits that every device is sure to offer.

use vulkan_physics::GpuPhysics;

#[test]
fn kernels_leave_room_below_24_storage_buffers() {
    assert!((1..=20).contains(&GpuPhysics::requirements().storage_buffers));
}
