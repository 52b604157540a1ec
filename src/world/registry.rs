//! Which slots are in use, which colliders belong to which body, and how many there are of each sort.

use super::ids::Slots;
use crate::physics::{self, NONE};
use crate::state::{Census, Scene};
use crate::{BodyId, BodyKind, ColliderId, Error, Result};

#[derive(Clone, Default)]
pub struct Registry {
    pub bodies: Slots,
    pub colliders: Slots,
    /// By body slot, the ends of its list of colliders; and by collider slot, the links.
    collider_lists: Vec<[u32; 2]>,
    next_collider: Vec<u32>,
    /// By body slot, any mass that was set outright; and by collider slot, the density.
    pub masses: Vec<Option<f32>>,
    pub densities: Vec<f32>,
    pub census: Census,
    moving: u32,
    fixed: u32,
    spheres: u32,
    moving_cuboids: u32,
    sensors: u32,
    reporters: u32,
}

#[derive(Clone, Copy)]
pub enum Count {
    In = 1,
    Out = -1,
}

/// Sets an element, which may be the first past the end.
pub fn put<T: Clone>(table: &mut Vec<T>, slot: u32, value: T) {
    table.resize(table.len().max(slot as usize + 1), value.clone());
    table[slot as usize] = value;
}

impl Registry {
    /// That of a saved scene. `order` has each living collider once, those of a body in their order.
    pub fn of_scene(
        scene: &Scene,
        [bodies, colliders]: [Slots; 2],
        order: &[u32],
        masses: Vec<Option<f32>>,
        densities: Vec<f32>,
    ) -> Self {
        let census = Census { body_slots: bodies.total(), collider_slots: colliders.total(), ..Census::default() };
        let collider_lists = vec![[NONE; 2]; scene.poses.len()];
        let mut registry = Self { bodies, colliders, collider_lists, masses, densities, census, ..Self::default() };
        for &slot in order {
            let collider = &scene.colliders[slot as usize];
            registry.append(collider.body, slot);
            registry.count_collider(
                BodyKind::of(&scene.poses[collider.body as usize]),
                collider,
                &scene.traits[slot as usize],
                Count::In,
            );
        }
        registry
    }

    pub fn check(&self, id: BodyId) -> Result<()> {
        if self.bodies.occupant(id.slot) == Some(id.generation) { Ok(()) } else { Err(Error::StaleBody(id)) }
    }

    pub fn add(&mut self, mass: Option<f32>) -> BodyId {
        let (slot, generation) = self.bodies.take();
        put(&mut self.collider_lists, slot, [NONE; 2]);
        put(&mut self.masses, slot, mass);
        self.census.body_slots = self.bodies.total();
        BodyId { slot, generation }
    }

    /// Adds a collider to the end of a body's list.
    pub fn link(&mut self, body: u32, density: f32) -> ColliderId {
        let (slot, generation) = self.colliders.take();
        put(&mut self.densities, slot, density);
        self.append(body, slot);
        ColliderId { slot, generation }
    }

    fn append(&mut self, body: u32, slot: u32) {
        put(&mut self.next_collider, slot, NONE);
        let [first, last] = &mut self.collider_lists[body as usize];
        *self.next_collider.get_mut(std::mem::replace(last, slot) as usize).unwrap_or(first) = slot;
        self.census.collider_slots = self.colliders.total();
    }

    pub fn unlink(&mut self, body: u32, slot: u32) {
        let before = self.colliders_of(body).take_while(|each| *each != slot).last().unwrap_or(NONE);
        let ([first, last], after) = (&mut self.collider_lists[body as usize], self.next_collider[slot as usize]);
        *self.next_collider.get_mut(before as usize).unwrap_or(first) = after;
        *last = if after == NONE { before } else { *last };
        self.colliders.release(slot);
    }

    /// In the order in which they were given.
    pub fn colliders_of(&self, body: u32) -> impl Iterator<Item = u32> {
        let present = |slot: u32| (slot != NONE).then_some(slot);
        std::iter::successors(present(self.collider_lists[body as usize][0]), move |slot| {
            present(self.next_collider[*slot as usize])
        })
    }

    /// Lets the census fall to the counts that there are now. Those for events stay, since one may be owed.
    pub fn forget_peaks(&mut self) {
        let census = &mut self.census;
        (census.moving_colliders, census.fixed_colliders) = (self.moving, self.fixed);
        (census.spheres, census.moving_cuboids) = (self.spheres, self.moving_cuboids);
    }

    /// Counts a body of this kind, with the colliders that it has, in or out.
    pub fn count(&mut self, body: u32, kind: BodyKind, scene: &Scene, way: Count) {
        for slot in self.colliders_of(body).collect::<Vec<_>>() {
            self.count_collider(kind, &scene.colliders[slot as usize], &scene.traits[slot as usize], way);
        }
    }

    pub fn count_collider(
        &mut self,
        kind: BodyKind,
        collider: &physics::Collider,
        traits: &physics::ColliderTraits,
        way: Count,
    ) {
        let moves = kind != BodyKind::Fixed;
        self.census.has_restitution |= collider.restitution > 0.0;
        self.census.has_other_shapes |= collider.shape > physics::SHAPE_CUBOID;
        for (now, most, counts) in [
            (&mut self.moving, &mut self.census.moving_colliders, moves),
            (&mut self.sensors, &mut self.census.sensors, traits.flags & physics::COLLIDER_SENSOR != 0),
            (&mut self.reporters, &mut self.census.reporters, traits.flags & physics::COLLIDER_REPORTS != 0),
            (&mut self.fixed, &mut self.census.fixed_colliders, !moves),
            (&mut self.spheres, &mut self.census.spheres, collider.shape == physics::SHAPE_SPHERE),
            (
                &mut self.moving_cuboids,
                &mut self.census.moving_cuboids,
                moves && collider.shape == physics::SHAPE_CUBOID,
            ),
        ] {
            *now = now.wrapping_add_signed(i32::from(counts) * way as i32);
            *most = (*now).max(*most);
        }
    }
}
