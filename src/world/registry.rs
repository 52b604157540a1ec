//! Which slots are in use, which colliders belong to which body, and how many there are of each sort.

use super::ids::Slots;
use crate::physics::{self, NONE};
use crate::state::Census;
use crate::{BodyId, BodyKind, Error, Result};

#[derive(Default)]
pub struct Registry {
    pub bodies: Slots,
    pub colliders: Slots,
    /// By body slot, and then by collider slot: a list of each body's colliders.
    first_collider: Vec<u32>,
    next_collider: Vec<u32>,
    pub census: Census,
    moving: u32,
    fixed: u32,
    spheres: u32,
    moving_cuboids: u32,
    pub moving_bodies: u32,
}

#[derive(Clone, Copy)]
pub enum Count {
    In = 1,
    Out = -1,
}

impl Registry {
    pub fn check(&self, id: BodyId) -> Result<()> {
        if self.bodies.occupant(id.slot) == Some(id.generation) { Ok(()) } else { Err(Error::StaleBody(id)) }
    }

    /// Returns the body's id, and fills in each collider's body and generation.
    pub fn add(&mut self, colliders: &mut [physics::Collider]) -> BodyId {
        let (slot, generation) = self.bodies.take();
        self.first_collider.resize(self.bodies.total() as usize, NONE);
        self.first_collider[slot as usize] = NONE;
        let mut last = None;
        for collider in colliders {
            let (collider_slot, generation) = self.colliders.take();
            (collider.body, collider.generation) = (slot, generation);
            self.next_collider.resize(self.colliders.total() as usize, NONE);
            self.next_collider[collider_slot as usize] = NONE;
            match last.replace(collider_slot) {
                Some(last) => self.next_collider[last as usize] = collider_slot,
                None => self.first_collider[slot as usize] = collider_slot,
            }
        }
        (self.census.body_slots, self.census.collider_slots) = (self.bodies.total(), self.colliders.total());
        BodyId { slot, generation }
    }

    /// In the order in which they were given.
    pub fn colliders_of(&self, body: u32) -> impl Iterator<Item = u32> {
        let present = |slot: u32| (slot != NONE).then_some(slot);
        std::iter::successors(present(self.first_collider[body as usize]), move |slot| {
            present(self.next_collider[*slot as usize])
        })
    }

    /// Lets the census fall to the counts that there are now.
    pub fn forget_peaks(&mut self) {
        let census = &mut self.census;
        (census.moving_colliders, census.fixed_colliders) = (self.moving, self.fixed);
        (census.spheres, census.moving_cuboids) = (self.spheres, self.moving_cuboids);
    }

    /// Counts a body of this kind, with its colliders, in or out.
    pub fn count(&mut self, body: u32, kind: BodyKind, colliders: &[physics::Collider], way: Count) {
        let (mut all, mut spheres) = (0, 0);
        for collider in self.colliders_of(body).map(|slot| &colliders[slot as usize]).collect::<Vec<_>>() {
            all += 1;
            spheres += i32::from(collider.shape == physics::SHAPE_SPHERE);
            self.census.has_restitution |= collider.restitution > 0.0;
        }
        let moves = i32::from(kind != BodyKind::Fixed);
        self.moving_bodies = self.moving_bodies.wrapping_add_signed(moves * way as i32);
        for (now, most, change) in [
            (&mut self.moving, &mut self.census.moving_colliders, all * moves),
            (&mut self.fixed, &mut self.census.fixed_colliders, all * (1 - moves)),
            (&mut self.spheres, &mut self.census.spheres, spheres),
            (&mut self.moving_cuboids, &mut self.census.moving_cuboids, (all - spheres) * moves),
        ] {
            *now = now.wrapping_add_signed(change * way as i32);
            *most = (*now).max(*most);
        }
    }
}
