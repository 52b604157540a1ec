//! The one list of the kinds of simulated thing, in the order in which they take their turns.

use crate::kind::Kind;
use crate::particles::Particles;
use crate::soft::SoftBodies;

#[derive(Clone, Default)]
pub struct Kinds {
    pub particles: Particles,
    pub soft_bodies: SoftBodies,
}

impl Kinds {
    pub const COUNT: usize = 2;

    pub fn iter(&self) -> impl Iterator<Item = &dyn Kind> {
        let Self { particles, soft_bodies } = self;
        let all: [&dyn Kind; Self::COUNT] = [particles, soft_bodies];
        all.into_iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn Kind> {
        let Self { particles, soft_bodies } = self;
        [particles as &mut dyn Kind, soft_bodies].into_iter()
    }
}
