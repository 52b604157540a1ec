//! The one list of the kinds of simulated thing, in the order in which they take their turns.

use crate::kind::Kind;
use crate::particles::Particles;

#[derive(Clone, Default)]
pub struct Kinds {
    pub particles: Particles,
}

impl Kinds {
    pub const COUNT: usize = 1;

    pub fn iter(&self) -> impl Iterator<Item = &dyn Kind> {
        let Self { particles } = self;
        let all: [&dyn Kind; Self::COUNT] = [particles];
        all.into_iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn Kind> {
        let Self { particles } = self;
        [particles as &mut dyn Kind].into_iter()
    }
}
