//! Which slots are in use, which colliders belong to which body, and how many there are of each sort.

use bytemuck::Zeroable;

use super::collider::HullPlacement;
use super::mass::{GivenMass, GivenSpread};
use crate::common::{SharedVec, Slots};
use crate::physics::{self, ColliderFlags, Lengths, NONE, Per, Scene, ShapeType, WorldCollider};
use crate::simd::Scalar;
use crate::state::WorldCounts;
use crate::{BodyId, BodyKind, ColliderId, Result};

#[derive(Clone, Default)]
pub struct Registry {
    pub bodies: Slots,
    pub colliders: Slots,
    /// By body slot, its first and last collider. The other two link the rest, by collider slot.
    collider_lists: SharedVec<[u32; 2]>,
    next_collider: SharedVec<u32>,
    previous_collider: SharedVec<u32>,
    /// By body slot, any mass that was set outright. `densities` goes by collider slot.
    pub masses: SharedVec<Option<f32>>,
    pub densities: SharedVec<f32>,
    /// Sparse, by body slot and by collider slot.
    pub spreads: SharedVec<GivenSpread>,
    pub placements: SharedVec<Option<HullPlacement>>,
    pub counts: WorldCounts,
    moving: u32,
    fixed: u32,
    immovable: u32,
    spheres: u32,
    moving_cuboids: u32,
    sensors: u32,
    reporters: u32,
    /// The greatest radius that a sphere has had, and the half extents of the smallest cuboid.
    largest_sphere: f32,
    smallest_cuboid: Option<[f32; 3]>,
}

#[derive(Clone, Copy)]
pub enum Count {
    In = 1,
    Out = -1,
}

impl Registry {
    /// The registry of a saved scene. `order` has each living collider once, those of a body in their order.
    pub fn of_scene(
        scene: &Scene,
        [bodies, colliders]: [Slots; 2],
        order: &[u32],
        masses: Vec<Option<f32>>,
        densities: Vec<f32>,
    ) -> Self {
        let collider_lists = scene.poses.iter().map(|_| [NONE; 2]).collect();
        let (masses, densities) = (masses.into_iter().collect(), densities.into_iter().collect());
        let mut registry = Self { bodies, colliders, collider_lists, masses, densities, ..Self::default() };
        for &slot in order {
            let collider = &scene.colliders[slot as usize];
            registry.append(collider.body, slot);
            registry.count_collider(
                BodyKind::of(&scene.poses[collider.body as usize]),
                collider,
                &scene.collider_filters[slot as usize],
                Count::In,
            );
        }
        registry
    }

    pub fn check(&self, id: BodyId) -> Result<()> {
        self.bodies.check_body(id)
    }

    pub fn given_mass(&self, body: u32) -> GivenMass {
        GivenMass { mass: self.masses[body as usize], spread: self.spreads.get_or_default(body as usize) }
    }

    pub fn set_given_mass(&mut self, body: u32, given: GivenMass) {
        self.masses.put(body as usize, given.mass);
        self.spreads.set_sparse(body as usize, given.spread);
    }

    pub fn add(&mut self, mass: GivenMass) -> BodyId {
        let (slot, generation) = self.bodies.take();
        self.collider_lists.put(slot as usize, [NONE; 2]);
        self.set_given_mass(slot, mass);
        BodyId { slot, generation }
    }

    /// Adds a collider to the end of a body's list.
    pub fn link(&mut self, body: u32) -> ColliderId {
        let (slot, generation) = self.colliders.take();

        self.append(body, slot);
        ColliderId { slot, generation }
    }

    fn append(&mut self, body: u32, slot: u32) {
        self.next_collider.put(slot as usize, NONE);
        let [first, last] = &mut self.collider_lists[body as usize];
        self.counts.has_compounds |= *last != NONE;
        self.previous_collider.put(slot as usize, *last);
        *self.next_collider.get_mut(std::mem::replace(last, slot) as usize).unwrap_or(first) = slot;
    }

    pub fn unlink(&mut self, body: u32, slot: u32) {
        let before = self.previous_collider[slot as usize];
        let [first, last] = &mut self.collider_lists[body as usize];
        let after = self.next_collider[slot as usize];
        *self.next_collider.get_mut(before as usize).unwrap_or(first) = after;
        *self.previous_collider.get_mut(after as usize).unwrap_or(last) = before;
        self.colliders.release(slot);
    }

    /// A body's collider slots, in the order in which they were added.
    pub fn colliders_of(&self, body: u32) -> impl Iterator<Item = u32> {
        let present = |slot: u32| (slot != NONE).then_some(slot);
        let first = self.collider_lists.get(body as usize).and_then(|[first, _]| present(*first));
        std::iter::successors(first, move |slot| present(self.next_collider[*slot as usize]))
    }

    /// Lowers the peak counts to the present ones. Those of sensors and reporters stay, since an event may be owed.
    pub fn forget_peaks(&mut self) {
        let counts = &mut self.counts;
        (counts.moving_colliders, counts.fixed_colliders) = (self.moving, self.fixed);
        counts.immovable_colliders = self.immovable;
        (counts.spheres, counts.moving_cuboids) = (self.spheres, self.moving_cuboids);
    }

    /// Lowers the peak counts to this many colliders, but never to none, since an event may be owed.
    pub fn limit_peaks(&mut self, colliders: u32) {
        let WorldCounts { moving_colliders, fixed_colliders, spheres, moving_cuboids, sensors, reporters, .. } =
            &mut self.counts;
        for peak in [moving_colliders, fixed_colliders, spheres, moving_cuboids, sensors, reporters] {
            *peak = colliders.max(1).min(*peak);
        }
    }

    /// Follows a scene that has shrunk to these lengths.
    pub fn shrink(&mut self, lengths: &Lengths) {
        self.collider_lists.truncate(lengths[Per::Body] as usize);
        self.masses.truncate(lengths[Per::Body] as usize);
        self.next_collider.truncate(lengths[Per::Collider] as usize);
        self.previous_collider.truncate(lengths[Per::Collider] as usize);
        self.densities.truncate(lengths[Per::Collider] as usize);
        self.spreads.truncate(lengths[Per::Body] as usize);
        self.placements.truncate(lengths[Per::Collider] as usize);
    }

    /// Adds the colliders of a body of this kind to the counts, or subtracts them.
    pub fn count(&mut self, body: u32, kind: BodyKind, scene: &Scene, way: Count) {
        for slot in self.colliders_of(body).collect::<Vec<_>>() {
            self.count_collider(kind, &scene.colliders[slot as usize], &scene.collider_filters[slot as usize], way);
        }
    }

    fn note_shape(&mut self, collider: &physics::Collider) {
        let size = physics::squared_length::<Scalar>;
        match collider.shape_type() {
            ShapeType::Sphere => self.largest_sphere = self.largest_sphere.max(collider.radius),
            ShapeType::Cuboid => {
                let smaller = self.smallest_cuboid.filter(|smallest| size(*smallest) < size(collider.half_extents));
                self.smallest_cuboid = smaller.or(Some(collider.half_extents));
            }
            _ => self.counts.has_convex_pairs = true,
        }
        self.counts.has_convex_pairs |= self.smallest_cuboid.is_some_and(|half_extents| {
            physics::is_vast_radius::<Scalar>(
                self.largest_sphere,
                &WorldCollider { half_extents, ..Zeroable::zeroed() },
            )
        });
    }

    pub fn count_collider(
        &mut self,
        kind: BodyKind,
        collider: &physics::Collider,
        filter: &physics::ColliderFilter,
        way: Count,
    ) {
        let moves = kind != BodyKind::Fixed;
        self.counts.has_restitution |= collider.restitution > 0.0;
        self.counts.collider_flags |= filter.flags();
        self.note_shape(collider);
        for (now, most, counts) in [
            (&mut self.moving, &mut self.counts.moving_colliders, moves),
            (&mut self.sensors, &mut self.counts.sensors, filter.flags().contains(ColliderFlags::SENSOR)),
            (
                &mut self.reporters,
                &mut self.counts.reporters,
                filter.flags().intersects(ColliderFlags::REPORTS | ColliderFlags::REPORTS_IMPACTS),
            ),
            (&mut self.fixed, &mut self.counts.fixed_colliders, !moves),
            (&mut self.immovable, &mut self.counts.immovable_colliders, kind != BodyKind::Dynamic),
            (&mut self.spheres, &mut self.counts.spheres, collider.shape_type() == ShapeType::Sphere),
            (
                &mut self.moving_cuboids,
                &mut self.counts.moving_cuboids,
                moves && collider.shape_type() == ShapeType::Cuboid,
            ),
        ] {
            *now = now.wrapping_add_signed(i32::from(counts) * way as i32);
            *most = (*now).max(*most);
        }
    }
}
