//! Reading back just the bodies, joints and controllers that steps have changed.

use super::kernels::{self, items};
use super::storage::Storage;
use crate::Result;
use crate::physics::{BodyMotion, ChangeCounts, ControllerState, JointState, Per, Table};
use crate::vulkan::{Recorder, SharedBuffer};

/// Some slots of a table, and their records.
struct Listed {
    slots: SharedBuffer,
    records: SharedBuffer,
    /// The length of the table.
    room: u32,
}

impl Listed {
    fn bind(recorder: &mut Recorder, [slots, records]: [Table; 2], room: u32) -> Result<Self> {
        let mut bound = |table: Table| {
            recorder.sparse_readback_buffer(table.bytes(room)).inspect(|buffer| recorder.bind(table, buffer))
        };
        Ok(Self { slots: bound(slots)?, records: bound(records)?, room })
    }

    fn could_hold(&self, count: u32) -> bool {
        count <= self.room && self.slots.read::<u32>(count as usize).iter().all(|slot| *slot < self.room)
    }

    fn read<T: bytemuck::Pod>(&self, count: u32) -> Changed<'_, T> {
        Changed { slots: self.slots.read(count as usize), records: self.records.read(count as usize) }
    }
}

/// Records, each with its slot, in no order.
#[derive(Clone, Copy)]
pub struct Changed<'a, T> {
    pub slots: &'a [u32],
    pub records: &'a [T],
}

/// What has changed since the last such reading, or since the state came to the device. It can be read once its
/// commands have completed, and must be, since the device then forgets it.
pub struct Changes {
    counts: SharedBuffer,
    bodies: Listed,
    joints: Listed,
    controllers: Option<Listed>,
}

impl Changes {
    pub fn record(recorder: &mut Recorder, storage: &Storage) -> Result<Self> {
        let bodies =
            Listed::bind(recorder, [Table::ChangedBodies, Table::GatheredMotions], storage.lengths[Per::Body])?;
        let joints =
            Listed::bind(recorder, [Table::ChangedJoints, Table::GatheredJointStates], storage.lengths[Per::Joint])?;
        // Atomics on the host's memory would cross the bus.
        let counts = recorder.temporary(Table::ChangeCounts.bytes(1))?;
        recorder.zero_from(&counts, 0);
        recorder.bind(Table::ChangeCounts, &counts);
        recorder.dispatch(kernels::GatherChanges, items(bodies.room.max(joints.room)))?;
        let room = storage.lengths[Per::Controller];
        let tables = [Table::ChangedControllers, Table::GatheredControllerStates];
        let controllers = (room > 0).then(|| Listed::bind(recorder, tables, room)).transpose()?;
        if controllers.is_some() {
            recorder.dispatch(kernels::GatherControllers, items(room))?;
        }
        Ok(Self { counts: recorder.download(&counts, Table::ChangeCounts.bytes(1))?, bodies, joints, controllers })
    }

    fn counts(&self) -> ChangeCounts {
        self.counts.read(1)[0]
    }

    /// Whether a sound device could have written this. Nothing else may be read otherwise.
    pub fn is_sound(&self) -> bool {
        self.bodies.could_hold(self.counts().bodies)
            && self.joints.could_hold(self.counts().joints)
            && self.controllers.iter().all(|listed| listed.could_hold(self.counts().controllers))
    }

    pub fn bodies(&self) -> Changed<'_, BodyMotion> {
        self.bodies.read(self.counts().bodies)
    }

    pub fn joints(&self) -> Changed<'_, JointState> {
        self.joints.read(self.counts().joints)
    }

    pub fn controllers(&self) -> Option<Changed<'_, ControllerState>> {
        self.controllers.as_ref().map(|listed| listed.read(self.counts().controllers))
    }

    /// The bytes that the device wrote, beyond the counts.
    pub fn bytes(&self) -> u64 {
        let ChangeCounts { bodies, joints, controllers } = self.counts();
        let of_bodies = Table::ChangedBodies.bytes(bodies) + Table::GatheredMotions.bytes(bodies);
        let of_controllers =
            Table::ChangedControllers.bytes(controllers) + Table::GatheredControllerStates.bytes(controllers);
        of_bodies + of_controllers + Table::ChangedJoints.bytes(joints) + Table::GatheredJointStates.bytes(joints)
    }
}
