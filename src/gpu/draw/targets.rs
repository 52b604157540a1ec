//! Keeping the shared buffers large enough, and writing the rigid bodies into them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ash::vk;
use bytemuck::Zeroable;

use super::buffers::{BufferRange, COMMAND_BYTES, DrawBuffers};
use super::config::{DrawConfig, MeshRange};
use super::forces::KeptForces;
use crate::gpu::Storage;
use crate::gpu::kernels::{self, items};
use crate::physics::{KeyPass, KindTables, Per, PhysicsKey, PhysicsLists, Scene, Table};
use crate::state::WorldCounts;
use crate::vulkan::{Recorder, SetLayout, SharedBuffer, Sharing};
use crate::{Result, Shape};

/// What the renderer's descriptor set has at each binding. New outputs go at the end.
pub const SHARED_SET: [Table; 18] = [
    Table::DrawnBodies,
    Table::DrawnInstances,
    Table::DrawLists,
    Table::Wrenches,
    Table::DrawnParticles,
    Table::DrawnSystems,
    Table::RayHits,
    Table::DrawnKeys,
    Table::KeyEntries,
    Table::DrawnBodyFlags,
    Table::DrawnInstanceFlags,
    Table::QueryResults,
    Table::QueryOverlaps,
    Table::DrawnWheels,
    Table::DrawnSoftVertices,
    Table::DrawnSoftBodies,
    Table::DrawnSoftIndices,
    Table::DebugVertices,
];

/// Where the state to be drawn lives.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Device(&'a Storage),
    Host(&'a Scene, &'a KindTables),
}

/// The shared buffers. A clone shares them, and is what a discarded frame goes back to.
#[derive(Clone, Default)]
pub struct DrawTargets {
    generation: u64,
    buffers: BTreeMap<Table, SharedBuffer>,
    has_forces: bool,
    body_slots: u32,
    key_count: u32,
    has_wheels: bool,
    instances_are_current: bool,
    /// Whether they hold a world that a restore has replaced.
    is_undone: bool,
}

impl DrawTargets {
    /// Makes room for the world, and for so many records of the other outputs. An output that
    /// nothing asks for gets one word.
    pub fn cover(
        &mut self,
        recorder: &mut Recorder,
        counts: &WorldCounts,
        config: &DrawConfig,
        outputs: &[(Table, u32)],
    ) -> Result<()> {
        static GENERATIONS: AtomicU64 = AtomicU64::new(1);
        let body_slots = counts.lengths[Per::Body];
        self.instances_are_current &= self.body_slots == body_slots;
        self.body_slots = body_slots;
        if std::mem::replace(&mut self.has_forces, config.forces) != config.forces {
            self.buffers.remove(&Table::Wrenches);
        }
        let before = self.buffers.clone();

        self.fit_records(recorder, Table::DrawnBodies, body_slots, counts.reserved_bodies)?;
        self.fit_records(recorder, Table::DrawnInstances, counts.lengths[Per::Collider], counts.reserved_bodies)?;
        let entries = Shape::ALL.len() as u64 * u64::from(self.room(Table::DrawnInstances));
        self.fit(recorder, Table::DrawLists, size_of::<PhysicsLists>() as u64 + 4 * entries)?;
        self.fit(recorder, Table::DrawCommands, Shape::ALL.len() as u64 * COMMAND_BYTES)?;
        self.fit(recorder, Table::DrawnBodyFlags, Table::DrawnBodyFlags.bytes(self.room(Table::DrawnBodies)))?;
        let instances = self.room(Table::DrawnInstances);
        self.fit(recorder, Table::DrawnInstanceFlags, Table::DrawnInstanceFlags.bytes(instances))?;
        self.key_count = config.keyed_meshes.len() as u32;
        if self.key_count > 0 {
            self.fit_records(recorder, Table::DrawnKeys, self.key_count, 0)?;
            self.fit(recorder, Table::KeyEntries, Table::KeyEntries.bytes(instances))?;
        }
        self.has_wheels = counts.has_wheels;
        if self.has_wheels {
            self.fit_records(recorder, Table::DrawnWheels, counts.lengths[Per::Controller], 0)?;
            self.fit(recorder, Table::WheelCommand, COMMAND_BYTES)?;
        }
        let forces = if config.forces { self.room(Table::DrawnBodies) } else { 1 };
        self.buffers.retain(|table, buffer| *table != Table::Wrenches || buffer.size == table.bytes(forces));
        self.fit(recorder, Table::Wrenches, Table::Wrenches.bytes(forces))?;
        outputs.iter().try_for_each(|(table, records)| self.fit_records(recorder, *table, *records, 0))?;
        SHARED_SET.into_iter().try_for_each(|table| self.fit(recorder, table, 4))?;

        let is_new = |table: Table| before.get(&table).is_none_or(|old| old.handle != self.get(table).handle);
        if is_new(Table::Wrenches) {
            let old = before.get(&Table::Wrenches);
            let new = self.get(Table::Wrenches);
            let kept = old.map_or(0, |old| old.size.min(new.size));
            if let Some(old) = old {
                recorder.copy(old, new, kept);
            }
            if kept < new.size {
                recorder.zero_from(new, kept);
            }
        }
        if self.is_undone {
            recorder.zero_from(self.get(Table::Wrenches), 0);
        }
        for table in [Table::DrawnBodies, Table::DrawnBodyFlags].into_iter().filter(|table| is_new(*table)) {
            recorder.zero_from(self.get(table), 0);
        }
        if self.buffers.keys().copied().any(is_new) {
            self.generation = GENERATIONS.fetch_add(1, Relaxed);
            self.instances_are_current = false;
        }
        Ok(())
    }

    fn fit_records(&mut self, recorder: &mut Recorder, table: Table, records: u32, reserved: u32) -> Result<()> {
        let most = u64::from(recorder.device().limits().max_storage_buffer_range) / table.bytes(1);
        // Rounding up to a coarse grid makes growth geometric.
        let wanted = u64::from(records.max(reserved).max(64));
        let room = wanted.next_multiple_of(wanted.next_power_of_two() / 4).min(most).max(records.into());
        self.fit(recorder, table, room * table.bytes(1))
    }

    fn fit(&mut self, recorder: &mut Recorder, table: Table, bytes: u64) -> Result<()> {
        if self.buffers.get(&table).is_none_or(|buffer| buffer.size < bytes) {
            self.buffers.insert(table, recorder.new_buffer(table.info().name, bytes, Sharing::WithRenderer)?);
        }
        Ok(())
    }

    /// One of the buffers that `cover` has made.
    pub fn get(&self, table: Table) -> &SharedBuffer {
        &self.buffers[&table]
    }

    /// How many records a buffer holds.
    pub fn room(&self, table: Table) -> u32 {
        (self.get(table).size / table.bytes(1)) as u32
    }

    pub fn is_allocated(&self) -> bool {
        !self.buffers.is_empty()
    }

    /// Lets go of every buffer but that of the forces, whose contents the next `cover` carries over.
    pub fn release_memory(&mut self) {
        self.buffers.retain(|table, _| *table == Table::Wrenches);
    }

    pub fn forget_instances(&mut self) {
        self.instances_are_current = false;
    }

    /// Has the next frame start from empty buffers.
    pub fn forget_contents(&mut self) {
        self.is_undone = true;
        self.forget_instances();
    }

    /// Zeroes the forces written for the bodies that held these slots before.
    pub fn clear_forces(&self, recorder: &mut Recorder, slots: impl Iterator<Item = u32>) {
        let mut slots: Vec<u32> = slots.filter(|slot| self.has_forces && *slot < self.room(Table::Wrenches)).collect();
        slots.sort_unstable();
        slots.dedup();
        let bytes = |run: &[u32]| Table::Wrenches.bytes(run[0])..Table::Wrenches.bytes(run[0] + run.len() as u32);
        recorder.zero(self.get(Table::Wrenches), slots.chunk_by(|a, b| a + 1 == *b).map(bytes));
    }

    /// Moves the forces written so far into a copy, and leaves zeros.
    pub fn take_forces(&self, recorder: &mut Recorder, for_host: bool) -> Result<KeptForces> {
        let bytes = Table::Wrenches.bytes(self.body_slots);
        let buffer = if for_host { recorder.readback_buffer(bytes)? } else { recorder.temporary(bytes)? };
        recorder.copy(self.get(Table::Wrenches), &buffer, bytes);
        recorder.zero_from(self.get(Table::Wrenches), 0);
        Ok(KeptForces { buffer, slots: self.body_slots })
    }

    /// Writes the bodies and colliders out, through the same kernels wherever they live.
    pub fn publish(&mut self, recorder: &mut Recorder, source: Source, config: &DrawConfig) -> Result<()> {
        // Not sooner: the renderer may be drawing from them while the steps run.
        if std::mem::take(&mut self.is_undone) {
            let is_drawn = |table: &Table| {
                !matches!(table, Table::Wrenches | Table::RayHits | Table::QueryResults | Table::QueryOverlaps)
            };
            self.buffers
                .iter()
                .filter(|(table, _)| is_drawn(table))
                .for_each(|(_, buffer)| recorder.zero_from(buffer, 0));
        }
        let (bodies, colliders) = match source {
            Source::Device(storage) => {
                storage.bind(recorder);
                (storage.lengths[Per::Body], storage.lengths[Per::Collider])
            }
            Source::Host(scene, _) => {
                stage_scene(recorder, scene, !self.instances_are_current)?;
                (scene.poses.len() as u32, scene.colliders.len() as u32)
            }
        };
        self.bind(recorder, [Table::DrawnBodies, Table::DrawnBodyFlags]);
        recorder.dispatch(kernels::PublishBodies { bodies, drawn_slots: self.body_slots }, items(self.body_slots))?;
        if !std::mem::replace(&mut self.instances_are_current, true) {
            self.publish_instances(recorder, colliders, config)?;
            self.publish_keys(recorder, colliders, config)?;
        }
        self.publish_controllers(recorder, source, config)
    }

    fn publish_controllers(&self, recorder: &mut Recorder, source: Source, config: &DrawConfig) -> Result<()> {
        if self.has_wheels {
            recorder.upload(&empty_draw(config.meshes[Shape::Cylinder.index()]), self.get(Table::WheelCommand))?;
        }
        let count = match source {
            Source::Device(storage) => storage.lengths[Per::Controller],
            Source::Host(scene, _) => scene.controllers.len() as u32,
        };
        if count == 0 {
            return Ok(());
        }
        if let Source::Host(scene, _) = source {
            let [controllers, states] =
                [recorder.stage(&scene.controllers)?, recorder.stage(&scene.controller_states)?];
            recorder.bind(Table::Controllers, &controllers);
            recorder.bind(Table::ControllerStates, &states);
        }
        let command =
            if self.has_wheels { self.get(Table::WheelCommand).clone() } else { recorder.temporary(COMMAND_BYTES)? };
        recorder.bind(Table::WheelCommand, &command);
        self.bind(recorder, [Table::DrawnInstances, Table::DrawnWheels]);
        recorder.dispatch(kernels::PublishControllers { count }, items(count))
    }

    fn publish_instances(&self, recorder: &mut Recorder, colliders: u32, config: &DrawConfig) -> Result<()> {
        let drawn_slots = self.room(Table::DrawnInstances);
        let mut lists: PhysicsLists =
            PhysicsLists { body_slots: self.body_slots, collider_slots: colliders, ..Zeroable::zeroed() };
        for shape in Shape::ALL {
            lists.starts[shape.code() as usize] = shape.index() as u32 * drawn_slots;
        }

        recorder.upload(&[lists], self.get(Table::DrawLists))?;
        recorder.upload(&config.meshes.map(empty_draw), self.get(Table::DrawCommands))?;
        self.bind(recorder, [Table::DrawnInstances, Table::DrawnInstanceFlags, Table::DrawLists, Table::DrawCommands]);
        recorder.dispatch(kernels::PublishInstances { colliders, drawn_slots }, items(drawn_slots))
    }

    fn publish_keys(&self, recorder: &mut Recorder, colliders: u32, config: &DrawConfig) -> Result<()> {
        let keys = self.key_count;
        if keys == 0 {
            return Ok(());
        }
        let empty_key = |mesh: &MeshRange| {
            let [index_count, _, first_index, vertex_offset, _] = empty_draw(*mesh);
            PhysicsKey { index_count, first_index, vertex_offset, ..Zeroable::zeroed() }
        };
        let empty: Vec<PhysicsKey> = config.keyed_meshes.iter().map(empty_key).collect();
        recorder.upload(&empty, self.get(Table::DrawnKeys))?;
        let cursors = recorder.temporary(Table::KeyCursors.bytes(keys + 1))?;
        recorder.zero_from(&cursors, 0);
        recorder.bind(Table::KeyCursors, &cursors);
        self.bind(recorder, [Table::DrawnKeys, Table::KeyEntries]);
        KeyPass::ALL.into_iter().try_for_each(|pass| {
            let count = if pass == KeyPass::Place { keys } else { colliders };
            recorder.dispatch(kernels::PublishKeys { pass, colliders, keys }, items(count))
        })
    }

    fn bind(&self, recorder: &mut Recorder, tables: impl IntoIterator<Item = Table>) {
        tables.into_iter().for_each(|table| recorder.bind(table, self.get(table)));
    }

    /// The buffers and a descriptor set of them, which live as long as the recorder's commands.
    pub fn share(
        &self,
        recorder: &mut Recorder,
        layout: &SetLayout,
        has_debug_lines: bool,
    ) -> Result<(DrawBuffers, vk::DescriptorSet)> {
        let whole = |table| BufferRange::whole(self.get(table));
        let buffers = DrawBuffers {
            generation: self.generation,
            bodies: whole(Table::DrawnBodies),
            instances: whole(Table::DrawnInstances),
            lists: whole(Table::DrawLists),
            forces: self.has_forces.then(|| whole(Table::Wrenches)),
            particles: whole(Table::DrawnParticles),
            particle_systems: whole(Table::DrawnSystems),
            ray_hits: whole(Table::RayHits),
            keys: whole(Table::DrawnKeys),
            key_entries: whole(Table::KeyEntries),
            body_flags: whole(Table::DrawnBodyFlags),
            instance_flags: whole(Table::DrawnInstanceFlags),
            query_results: whole(Table::QueryResults),
            overlaps: whole(Table::QueryOverlaps),
            wheels: whole(Table::DrawnWheels),
            soft_vertices: whole(Table::DrawnSoftVertices),
            soft_bodies: whole(Table::DrawnSoftBodies),
            soft_indices: whole(Table::DrawnSoftIndices),
            debug_vertices: whole(Table::DebugVertices),
            debug_command: has_debug_lines.then(|| BufferRange {
                size: size_of::<vk::DrawIndirectCommand>() as u64,
                ..whole(Table::DebugCommands)
            }),
            wheel_command: self.has_wheels.then(|| whole(Table::WheelCommand)),
            key_count: self.key_count,
            commands: self.get(Table::DrawCommands).handle,
        };
        recorder.hold(self.get(Table::DrawCommands));
        self.buffers.get(&Table::WheelCommand).into_iter().for_each(|command| recorder.hold(command));
        Ok((buffers, recorder.descriptor_set(layout, &SHARED_SET.map(|table| self.get(table)))?))
    }
}

/// A `VkDrawIndexedIndirectCommand` with no instances.
fn empty_draw(mesh: MeshRange) -> [u32; 5] {
    [mesh.index_count, 0, mesh.first_index, mesh.vertex_offset as u32, 0]
}

/// Binds staging copies of the host's tables in place of the device's.
fn stage_scene(recorder: &mut Recorder, scene: &Scene, with_colliders: bool) -> Result<()> {
    let colliders = ..if with_colliders { scene.colliders.len() } else { 0 };
    let long_step_poses = if scene.took_long_step() { &scene.long_step_poses[..] } else { &[] };
    for (table, buffer) in [
        (Table::LongStepPoses, recorder.stage(long_step_poses)?),
        (Table::Poses, recorder.stage(&scene.poses)?),
        (Table::PreviousPoses, recorder.stage(&scene.previous_poses)?),
        (Table::Velocities, recorder.stage(&scene.velocities)?),
        (Table::Identities, recorder.stage(&scene.identities)?),
        (Table::Colliders, recorder.stage(&scene.colliders[colliders])?),
        (Table::ColliderFilters, recorder.stage(&scene.collider_filters[colliders])?),
        (Table::ColliderMaterials, recorder.stage(&scene.collider_materials[colliders])?),
    ] {
        recorder.bind(table, &buffer);
    }
    Ok(())
}
