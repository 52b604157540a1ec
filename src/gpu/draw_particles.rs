//! Writes particles out for the renderer.

use super::kernels::{Kernel, Slot};
use super::memory::SharedBuffer;
use super::recorder::{Recorder, Size};
use super::storage::Storage;
use super::{MeshRange, particles};
use crate::Result;
use crate::physics::{self, PhysicsParticleSystem};
use crate::simd::Scalar;
use crate::state::Particles;

pub struct ParticleCanvas<'a> {
    pub particles: &'a SharedBuffer,
    pub systems: &'a SharedBuffer,
    pub mesh: MeshRange,
}

impl ParticleCanvas<'_> {
    fn mesh_words(&self) -> [u32; 3] {
        [self.mesh.index_count, self.mesh.first_index, self.mesh.vertex_offset as u32]
    }

    fn system_room(&self) -> u32 {
        (self.systems.size / size_of::<PhysicsParticleSystem>() as u64) as u32
    }

    pub fn publish_from_device(&self, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
        recorder.bind(Slot::DrawnParticles, self.particles);
        recorder.bind(Slot::DrawnSystems, self.systems);
        particles::for_each_page(recorder, storage, Kernel::PublishParticles.into())?;
        let (room, [count, first, offset]) = (self.system_room(), self.mesh_words());
        recorder.dispatch(Kernel::PublishSystems, Size::Items(room), [room, count, first, offset])
    }

    pub fn publish_from_host(&self, recorder: &mut Recorder, particles: &Particles) -> Result<()> {
        let (mut drawn, mut systems) = (Vec::new(), vec![bytemuck::Zeroable::zeroed(); self.system_room() as usize]);
        for (slot, system) in particles.live_systems() {
            systems[slot] =
                physics::drawn_system::<Scalar>(system, &particles.states[slot], self.mesh_words(), drawn.len() as u32);
            drawn.extend(
                particles
                    .living(system)
                    .map(|(slot, particle, lifetime)| physics::drawn_particle(&particle, lifetime, slot)),
            );
        }
        recorder.upload(&drawn, self.particles)?;
        recorder.upload(&systems, self.systems)
    }
}
