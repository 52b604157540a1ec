//! What a group of lanes keeps of its particles for a substep. Its lists have a row for each entry of the longest lane's.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::members::Members;
use crate::physics::{
    GRAIN_CONTACTS, GRIPS_PER_GRAIN, Grip, MatterPoint, MatterRecord, MatterWall, Substance, Velocity, WallMotion,
};
use crate::simd::{LaneLists, Lanes, MAX_WIDTH, each_lane, lane_of, lane_words, prefetch};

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

#[repr(align(64))]
struct Lines<const BYTES: usize>([u8; BYTES]);

pub type Points<L> = LaneLists<L, MatterPoint>;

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
    pub members: Members<L>,
    pub record: MatterRecord<L>,
    pub own: Substance<L>,
    /// The positions at the substep's start.
    pub start: [L::F; 3],
    /// See `tension_of`.
    pub tension: [L::F; 3],
    pub neighbours: Points<L>,
    /// Each contact's other grain, its identity, and their grip.
    pub contacts: Points<L>,
    pub identities: Vec<L::U>,
    pub stretches: Vec<[L::F; 3]>,
    pub walls: Vec<WallRow<L>>,
    /// A bit for each lane that has as many walls as it can.
    pub full_of_walls: u32,
    pub moving_walls: Vec<MovingWall>,
    /// The latest fine step's changes of bodies' velocities.
    pub reactions: Vec<(u32, Velocity)>,
    /// A bit for each lane that has a grain; and by lane, its first grip and its number of contacts.
    pub grains: u32,
    pub first_grips: [u32; MAX_WIDTH],
    pub contact_counts: L::U,
}

impl<L: Lanes> Group<L> {
    pub fn new() -> Self {
        Self {
            members: Members::new(0, |_| 0),
            record: Zeroable::zeroed(),
            own: Zeroable::zeroed(),
            start: Zeroable::zeroed(),
            tension: Zeroable::zeroed(),
            neighbours: Points::new(),
            contacts: Points::new(),
            identities: Vec::new(),
            stretches: Vec::new(),
            walls: Vec::new(),
            full_of_walls: 0,
            moving_walls: Vec::new(),
            reactions: Vec::new(),
            grains: 0,
            first_grips: [0; _],
            contact_counts: Zeroable::zeroed(),
        }
    }

    /// The motion of all its walls, unless any has a body. That spares reading each one's own from memory.
    #[inline(always)]
    pub fn still(&self) -> Option<&'static WallMotion<L>> {
        static ZEROS: Lines<{ size_of::<WallMotion>() * MAX_WIDTH }> = Lines([0; _]);
        self.moving_walls.is_empty().then(|| bytemuck::from_bytes(&ZEROS.0[..size_of::<WallMotion<L>>()]))
    }

    /// Starts to bring in a word of each lane's record and of one of its walls. All at once would stall the processor.
    #[inline(always)]
    pub fn prefetch_part(&self, part: usize) {
        const WALL_WORDS: usize = size_of::<MatterWall>() / 4;
        if part < size_of::<MatterRecord>() / 4 {
            prefetch((&raw const self.record).cast::<L::U>().wrapping_add(part));
        }
        if let Some(row) = self.walls.get(part / WALL_WORDS) {
            prefetch((&raw const row.wall).cast::<L::U>().wrapping_add(part % WALL_WORDS));
        }
    }

    /// Writes the grains' grips to their table.
    pub fn remember_grips(&self, grips: &[Cell<Grip>]) {
        for lane in each_lane(self.grains) {
            let own = &grips[self.first_grips[lane] as usize..][..GRIPS_PER_GRAIN as usize];
            own.iter().for_each(|grip| grip.set(Zeroable::zeroed()));
            let (on_grains, on_walls) = own.split_at(GRAIN_CONTACTS as usize);
            let contacts =
                self.stretches.iter().zip(&self.identities).take(lane_words::<L>(&self.contact_counts)[lane] as usize);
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
