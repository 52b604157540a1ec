//! Ids: a slot, and which of its occupants is meant.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) slot: u32,
            pub(crate) generation: u32,
        }

        impl $name {
            /// The id's index in the buffers that a renderer reads. A slot is reused after a removal.
            pub fn slot(self) -> u32 {
                self.slot
            }

            /// The id as one number: the slot in the low half, and its generation in the high half.
            pub fn to_bits(self) -> u64 {
                u64::from(self.generation) << 32 | u64::from(self.slot)
            }

            /// The id that `to_bits` gave these bits for. Any other bits give an id that is stale.
            pub fn from_bits(bits: u64) -> Self {
                Self { slot: bits as u32, generation: (bits >> 32) as u32 }
            }
        }
    };
}

id! {
    /// Names a body. Once the body is removed the id is stale for good, even if its slot is reused.
    ///
    /// No id records its world, so that it holds in every world that is restored from one snapshot or given the same
    /// calls. In any other it may name something else.
    BodyId
}

id! {
    /// Names one collider of a body.
    ColliderId
}

id! {
    /// Names a particle system.
    ParticleSystemId
}

id! {
    /// Names a joint.
    JointId
}

id! {
    /// Names a character.
    CharacterId
}

id! {
    /// Names a vehicle.
    VehicleId
}

id! {
    /// Names a soft body.
    SoftBodyId
}
