//! Writes particles out for the renderer.

use bytemuck::Zeroable;

use super::gpu::for_each_page;
use crate::Result;
use crate::gpu::Storage;
use crate::gpu::draw::{DrawTargets, MeshRange, Source};
use crate::gpu::kernels::{self, items};
use crate::physics::{self, KindTables, Per, Table};
use crate::simd::Scalar;
use crate::vulkan::Recorder;

pub fn publish(recorder: &mut Recorder, source: Source, targets: &DrawTargets, mesh: Option<MeshRange>) -> Result<()> {
    match (source, mesh) {
        (Source::Device(storage), Some(mesh)) if storage.lengths[Per::ParticleSystem] > 0 => {
            from_device(recorder, storage, targets, mesh)
        }
        (Source::Host(_, tables), Some(mesh)) if !tables.particle_systems.is_empty() => {
            from_host(recorder, tables, targets, mesh)
        }
        _ => {
            recorder.zero_from(targets.get(Table::DrawnSystems), 0);
            Ok(())
        }
    }
}

fn from_device(recorder: &mut Recorder, storage: &Storage, targets: &DrawTargets, mesh: MeshRange) -> Result<()> {
    for table in [Table::DrawnParticles, Table::DrawnSystems] {
        recorder.bind(table, targets.get(table));
    }
    for_each_page(recorder, storage, |first_page, pages| kernels::PublishParticles { first_page, pages }.into())?;
    let kernel = kernels::PublishSystems {
        systems: storage.lengths[Per::ParticleSystem],
        drawn_slots: targets.room(Table::DrawnSystems),
        index_count: mesh.index_count,
        first_index: mesh.first_index,
        vertex_offset: mesh.vertex_offset as u32,
    };
    recorder.dispatch(kernel, items(kernel.drawn_slots))
}

fn from_host(recorder: &mut Recorder, tables: &KindTables, targets: &DrawTargets, mesh: MeshRange) -> Result<()> {
    let mesh = [mesh.index_count, mesh.first_index, mesh.vertex_offset as u32];
    let mut particles = Vec::new();
    let mut systems = vec![Zeroable::zeroed(); targets.room(Table::DrawnSystems) as usize];
    for (slot, system) in tables.live_systems() {
        systems[slot] =
            physics::drawn_system::<Scalar>(system, &tables.system_states[slot], mesh, particles.len() as u32);
        particles.extend(
            tables
                .living(system)
                .map(|each| physics::drawn_particle(&each.particle, each.lifetime, each.extras.heat, each.slot)),
        );
    }
    recorder.upload(&particles, targets.get(Table::DrawnParticles))?;
    recorder.upload(&systems, targets.get(Table::DrawnSystems))
}
