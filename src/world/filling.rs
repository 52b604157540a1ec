//! Filling a shape with a liquid or with grains, and emptying one.

use glam::Vec3;

use super::World;
use crate::common::limits;
use crate::particles::{Occupancy, Particle, Region};
use crate::physics::{self, ParticleFlags};
use crate::query::QueryFilter;
use crate::rigid::Collider;
use crate::simd::Scalar;
use crate::{Error, ParticleSystemId, Result};

/// In spacings. A place this near a collider is occupied. It is a little less than a half, so that rounding does not
/// take the outer layer from a tank that is filled exactly.
const COLLIDER_CLEARANCE: f32 = 0.45;
/// In spacings. Grains are shaken this far sideways off their lattice, in which friction would hold them as columns.
const SHAKE: f32 = 0.25;

impl World {
    /// Fills a convex shape with a system's liquid or grains, at rest, and returns how many particles that took.
    ///
    /// The shape lies as if on a body at `position`. The particles form a cubic lattice that starts half a spacing
    /// inside it; grains are shaken a little off it. Places are skipped that lie in a solid collider, outside the
    /// system's bounds, or where a liquid or grains are already. More than the system has room for is an error. On a
    /// GPU this waits for a download.
    pub fn fill_particles(&mut self, id: ParticleSystemId, shape: &Collider, position: Vec3) -> Result<usize> {
        let system = self.engine.kinds().particles.get(id)?;
        if !system.has(ParticleFlags::MATTER) {
            return Err(Error::WrongSystem { field: "fill_particles", kind: "particles that have no spacing" });
        }
        let region = Region::new(shape, position)?;
        let lattice = region.lattice(system.spacing)?;
        let occupancy = self.occupancy(&region, system.spacing)?;
        let room = self.engine.kinds().particles.room(id)?;
        let clearance = COLLIDER_CLEARANCE * system.spacing;
        let is_free = |place: Vec3| {
            let is_in_bounds = place.cmpge(Vec3::from(system.low) + clearance).all()
                && place.cmple(Vec3::from(system.high) - clearance).all();
            is_in_bounds
                && !occupancy.is_taken(place)
                && self.nearest(place, clearance, QueryFilter::default()) == Ok(None)
        };
        let mut particles = Vec::new();
        let mut stream = 0;
        for mut place in lattice.filter(|place| is_free(*place)) {
            for axis in [0, 2].into_iter().filter(|_| system.has(ParticleFlags::GRAINS)) {
                let shaken = place
                    + Vec3::AXES[axis]
                        * system.spacing
                        * physics::random_within::<Scalar>(&mut stream, [-SHAKE, SHAKE]);
                if region.depth(shaken.into()) >= clearance && is_free(shaken) {
                    place = shaken;
                }
            }
            particles.push(Particle::new(place));
            limits::count("the number of particles so far to fill with", particles.len() as u64, 0..=room)?;
        }
        self.spawn_particles(id, &particles)?;
        Ok(particles.len())
    }

    /// Removes those particles of any system whose centres lie in a convex shape, and returns how many there were. The
    /// shape lies as if on a body at `position`. On a GPU this waits for a download.
    pub fn drain_particles(&mut self, id: ParticleSystemId, shape: &Collider, position: Vec3) -> Result<usize> {
        let region = Region::new(shape, position)?;
        let living = self.read_living("drain_particles", id, |each| each)?;
        Ok(self.engine.kinds_mut().particles.drain(id, &living, |each| region.depth(each.particle.position) >= 0.0))
    }

    /// Where liquids and grains leave no room in a region for more of this spacing.
    fn occupancy(&mut self, region: &Region, spacing: f32) -> Result<Occupancy> {
        let mut occupancy = Occupancy::new(spacing);
        for id in self.particle_systems().collect::<Vec<_>>() {
            let other = self.engine.kinds().particles.get(id)?;
            if other.has(ParticleFlags::MATTER) {
                let places = self.read_living("fill_particles", id, |each| each.particle.position)?;
                let near = places.into_iter().filter(|place| region.depth(*place) > -other.spacing);
                near.for_each(|place| occupancy.take(place.into(), other.spacing));
            }
        }
        Ok(occupancy)
    }
}
