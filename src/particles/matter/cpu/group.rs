//! What a group of lanes keeps of its particles for a substep. Its lists have a row for each entry of the longest lane's.

use std::cell::Cell;

use bytemuck::Zeroable;

use crate::physics::{
    GRAIN_CONTACTS, GRIPS_PER_GRAIN, Grip, MatterPoint, MatterRecord, MatterWall, Substance, Velocity, WallMotion,
};
use crate::simd::{Lanes, MAX_WIDTH, each_lane, lane_of, lane_words};

/// Beyond the world, and near enough for squares of distances to stay finite.
const FAR: f32 = 1e9;
/// These stand in the rows that a lane has no entry for. They do nothing to any particle.
pub const FAR_POINT: MatterPoint = MatterPoint { position: [FAR; 3], tag: 0, velocity: [0.0; 3], bulk: 0.0 };
pub const FAR_WALL: MatterWall = MatterWall {
    point: [0.0, -FAR, 0.0],
    weight: 0.0,
    normal: [0.0, 1.0, 0.0],
    give: 0.0,
    body: crate::physics::NONE,
    friction: 0.0,
    identity: 0,
    unused: 0,
};

#[derive(Clone, Copy)]
pub struct WallRow<L: Lanes> {
    pub wall: MatterWall<L>,
    pub motion: WallMotion<L>,
    pub stretch: [L::F; 3],
    /// The changes of velocity in the latest fine step, by `wall_push` and by `hold_off`.
    pub changes: [[L::F; 3]; 2],
}

/// A wall that has a body.
pub struct MovingWall {
    pub row: usize,
    pub lane: usize,
    pub wall: MatterWall,
    /// The particle's.
    pub mass: f32,
}

pub struct Group<L: Lanes> {
    pub record: MatterRecord<L>,
    pub own: Substance<L>,
    /// See `tension_of`.
    pub tension: [L::F; 3],
    pub neighbours: Vec<L::U>,
    /// Each contact's other grain, its identity, and their grip.
    pub contacts: Vec<L::U>,
    pub identities: Vec<L::U>,
    pub stretches: Vec<[L::F; 3]>,
    pub walls: Vec<WallRow<L>>,
    pub moving_walls: Vec<MovingWall>,
    /// The latest fine step's changes of bodies' velocities.
    pub reactions: Vec<(u32, Velocity)>,
    /// A bit for each lane that has a grain; and by lane, its first grip and its number of contacts.
    pub grains: u32,
    pub first_grips: [u32; MAX_WIDTH],
    pub contact_counts: [u32; MAX_WIDTH],
}

impl<L: Lanes> Group<L> {
    pub fn new() -> Self {
        Self {
            record: Zeroable::zeroed(),
            own: Zeroable::zeroed(),
            tension: Zeroable::zeroed(),
            neighbours: Vec::new(),
            contacts: Vec::new(),
            identities: Vec::new(),
            stretches: Vec::new(),
            walls: Vec::new(),
            moving_walls: Vec::new(),
            reactions: Vec::new(),
            grains: 0,
            first_grips: [0; _],
            contact_counts: [0; _],
        }
    }

    /// Writes the grains' grips to their table.
    pub fn remember_grips(&self, grips: &[Cell<Grip>]) {
        for lane in each_lane(self.grains) {
            let own = &grips[self.first_grips[lane] as usize..][..GRIPS_PER_GRAIN as usize];
            own.iter().for_each(|grip| grip.set(Zeroable::zeroed()));
            let (on_grains, on_walls) = own.split_at(GRAIN_CONTACTS as usize);
            let contacts = self.stretches.iter().zip(&self.identities).take(self.contact_counts[lane] as usize);
            for (grip, (stretch, identities)) in on_grains.iter().zip(contacts) {
                grip.set(Grip {
                    stretch: lane_of::<L, _, _>(stretch, lane),
                    partner: lane_words::<L>(identities)[lane],
                });
            }
            for (grip, row) in on_walls.iter().zip(&self.walls) {
                let partner = lane_words::<L>(&row.wall.identity)[lane];
                grip.set(Grip { stretch: lane_of::<L, _, _>(&row.stretch, lane), partner });
            }
        }
    }
}

/// What some of a grain's grips remember of a partner.
#[inline(always)]
pub fn remembered_stretch(grips: &[Grip], partner: u32) -> [f32; 3] {
    let mut stretch = [0.0; 3];
    for grip in grips.iter().filter(|grip| grip.partner == partner) {
        stretch = [0, 1, 2].map(|axis| stretch[axis] + grip.stretch[axis]);
    }
    stretch
}
