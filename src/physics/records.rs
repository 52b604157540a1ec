//! Typed accessors for the packed words of records.

use super::generated::{
    self as shared, Aabb, BodyType, Collider, Contact, JointState, Pair, PairState, Pose, Report, ShapeType, Status,
    WorldCollider,
};
use crate::simd::Scalar;

/// One record of the geometry table.
pub type Quadword = [u32; 4];

impl Pose {
    #[inline]
    pub fn body_type(&self) -> BodyType {
        BodyType::from_word(shared::body_type_of::<Scalar>(self))
    }

    pub fn mark(&mut self, status: Status) {
        self.status |= status.word();
    }
}

impl Collider {
    #[inline]
    pub fn shape_type(&self) -> ShapeType {
        ShapeType::from_word(shared::shape_of::<Scalar>(self.shape))
    }

    /// For a hull or a mesh, the index of its first quadword in the geometry table.
    pub fn geometry_start(&self) -> Option<u32> {
        (self.shape_type() >= ShapeType::Hull).then(|| shared::geometry_of::<Scalar>(self.shape))
    }
}

impl WorldCollider {
    #[inline]
    pub fn shape_type(&self) -> ShapeType {
        ShapeType::from_word(shared::shape_of::<Scalar>(self.shape))
    }
}

impl ShapeType {
    /// A collider's `shape`, for geometry that starts at this quadword.
    pub fn with_geometry_at(self, start: u32) -> u32 {
        start << shared::SHAPE_BITS | self.word()
    }
}

impl Aabb {
    #[inline]
    pub fn body_type(&self) -> BodyType {
        BodyType::from_word((self.kind() & shared::ProxyFlags::BODY_TYPE).word())
    }
}

impl Pair {
    /// A pair with no contact.
    pub fn apart(a: u32, b: u32, axis: u32) -> Self {
        Self { a, b, state_and_contact: PairState::Apart.word(), axis }
    }

    #[inline]
    pub fn state(&self) -> PairState {
        PairState::from_word(shared::state_of::<Scalar>(self))
    }

    /// The pair in another state. `index` is that of its contact, or its clearance.
    pub fn with_state(self, state: PairState, index: u32) -> Self {
        Self { state_and_contact: shared::tagged::<Scalar>(state.word(), index), ..self }
    }

    #[inline]
    pub fn clearance(&self) -> u32 {
        shared::clearance_of::<Scalar>(self)
    }
}

impl Contact {
    pub fn bodies(&self) -> [u32; 2] {
        [self.body_a, self.body_b]
    }
}

impl JointState {
    pub fn is_broken(&self) -> bool {
        self.broken != 0
    }
}

impl Report {
    /// The raw events of the frame's steps that were not cancelled.
    pub fn event_count(&self) -> u32 {
        if self.halted_at == 0 { self.events } else { self.kept_events }
    }

    pub fn touching_contacts(&self) -> usize {
        let advice = shared::MANY_IMPACTS | shared::MANY_SEARCHED | shared::MANY_IDLE | shared::MANY_LINGERING;
        (self.touching & !advice) as usize
    }

    pub fn had_many_impacts(&self) -> bool {
        self.touching & shared::MANY_IMPACTS != 0
    }

    pub fn had_many_searched(&self) -> bool {
        self.touching & shared::MANY_SEARCHED != 0
    }

    pub fn had_many_idle(&self) -> bool {
        self.touching & shared::MANY_IDLE != 0
    }

    pub fn had_many_lingering(&self) -> bool {
        self.touching & shared::MANY_LINGERING != 0
    }
}

impl shared::ContactCounts {
    pub fn plus(self, other: Self) -> Self {
        Self {
            pairs: self.pairs + other.pairs,
            points: self.points + other.points,
            manifolds: self.manifolds + other.manifolds,
        }
    }

    pub fn fits(self, room: Self) -> bool {
        self.pairs <= room.pairs && self.points <= room.points && self.manifolds <= room.manifolds
    }
}
