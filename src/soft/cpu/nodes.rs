//! The nodes, a lane for each. A group is a run of the tables, and keeps its nodes' velocities through a substep.

use bytemuck::Zeroable;

use super::shared::{Anchors, Reactions, Shared};
use crate::physics::{
    self, BodyProxy, HUGE, HoldType, KindTables, NONE, NodeAir, SoftContact, SoftMotion, SoftPace, SoftTether,
    SurfaceMotion, TetherBody, TetherEnd, TetherRow,
};
use crate::simd::{
    LaneRefs, Lanes, Scalar, Vectors, added, each_lane, first_lanes, gather, insert, lane_of, lane_words,
    least_of_lanes, load_run, mask_of, set_lane, splat, store_run, vectorized, words_from,
};

struct ContactRow<L: Lanes> {
    contact: SoftContact<L>,
    surface: SurfaceMotion<L>,
    push: [L::F; 3],
}

/// A contact with a body that is awake.
struct MovingContact {
    row: usize,
    lane: usize,
    contact: SoftContact,
}

#[repr(C)]
pub struct Group<L: Lanes> {
    velocity: [L::F; 3],
    before: [L::F; 3],
    drive: [L::F; 4],
    pub first: usize,
    pub count: usize,
    /// Each of these has a bit for each lane.
    frames: u32,
    attached: u32,
    on_threads: u32,
    several_contacts: u32,
    /// Those that look for colliders.
    pub probing: u32,
    /// The rows of the sides on which any node has a tether.
    tethers: Vec<TetherRow<L>>,
    contacts: Vec<ContactRow<L>>,
    moving: Vec<MovingContact>,
    /// What the last fine step did to bodies.
    pub reactions: Reactions,
    pub owners: L::U,
    inverse_mass: L::F,
    damping: L::F,
    pub radius: L::F,
}

/// What ends a fine step.
pub struct Finish<'a> {
    pub shared: &'a Shared<'a>,
    pub pace: &'a SoftPace,
    pub is_last: bool,
    /// Whether touches read `befores`, and leave `sums`.
    pub has_touches: bool,
}

impl<L: Lanes> Group<L> {
    /// The groups of these bodies, which are in the order of their nodes.
    pub fn all(tables: &KindTables, slots: &[usize]) -> Vec<Self> {
        let nodes = |slot: &usize| tables.soft_layouts[*slot].nodes.range();
        let runs = slots
            .chunk_by(|a, b| nodes(a).end == nodes(b).start)
            .map(|run| nodes(&run[0]).start..nodes(&run[run.len() - 1]).end);
        let groups =
            runs.flat_map(|run| run.clone().step_by(L::WIDTH).map(move |first| (first, L::WIDTH.min(run.end - first))));
        groups.map(|(first, count)| Self::new(tables, first, count)).collect()
    }

    fn new(tables: &KindTables, first: usize, count: usize) -> Self {
        let (velocity, before, drive, owners, inverse_mass, damping, radius) = Zeroable::zeroed();
        let mut group = Self {
            velocity,
            before,
            drive,
            first,
            count,
            frames: 0,
            attached: 0,
            on_threads: 0,
            several_contacts: 0,
            probing: 0,
            tethers: Vec::new(),
            contacts: Vec::new(),
            moving: Vec::new(),
            reactions: Vec::new(),
            owners,
            inverse_mass,
            damping,
            radius,
        };
        for lane in 0..L::WIDTH {
            let index = first + lane.min(count - 1);
            let (node, hold) = (&tables.soft_nodes[index], &tables.soft_holds[index]);
            let material = &tables.soft_materials[node.owner as usize];
            set_lane::<L, _, _>(&mut group.owners, lane, &node.owner);
            set_lane::<L, _, _>(&mut group.inverse_mass, lane, &physics::node_inverse_mass(node, material, hold));
            set_lane::<L, _, _>(&mut group.damping, lane, &material.damping);
            set_lane::<L, _, _>(&mut group.radius, lane, &physics::soft_radius(material));
            let bit = |holds: bool| u32::from(holds && lane < count) << lane;
            group.frames |= bit(physics::is_frame(node));
            group.attached |= bit(physics::is_attached(hold));
            group.on_threads |= bit(hold.kind() == HoldType::Free && tables.soft_tethers[index].holders != [0; 2]);
            group.probing |= bit(physics::has_own_contacts(node, hold) && physics::has_partners(material));
        }
        group
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.count
    }

    pub fn owner(&self, lane: usize) -> usize {
        lane_words::<L>(&self.owners)[lane] as usize
    }

    pub fn clear_contacts(&mut self) {
        self.contacts.clear();
        self.moving.clear();
        self.several_contacts = 0;
    }

    pub fn add_contact(&mut self, row: usize, lane: usize, contact: SoftContact) {
        if self.contacts.len() == row {
            // A lane whose node has fewer contacts has one that is far away.
            let none = SoftContact { gap: L::from_bits(words_from::<L>(|_| HUGE.to_bits())), ..Zeroable::zeroed() };
            self.contacts.push(ContactRow { contact: none, surface: Zeroable::zeroed(), push: Zeroable::zeroed() });
        }
        insert::<L, _>(&mut self.contacts[row].contact, lane, &contact);
        self.several_contacts |= u32::from(row > 0) << lane;
        if contact.body != NONE {
            self.moving.push(MovingContact { row, lane, contact });
        }
    }

    /// Each with its soft body's slot.
    pub fn moving_contacts(&self) -> impl Iterator<Item = (usize, &SoftContact)> {
        self.moving.iter().map(|each| (self.owner(each.lane), &each.contact))
    }

    #[inline(always)]
    fn find_tethers(&mut self, tables: &KindTables, anchors: &Anchors, place: [L::F; 3]) {
        self.tethers.clear();
        if self.on_threads == 0 {
            return;
        }
        let of_body = gather::<L, TetherBody>(anchors.bodies, &self.owners);
        let lanes = L::and(mask_of::<L>(self.on_threads), L::less(L::splat(0.0), of_body.missing_stretch));
        let own = &tables.soft_tethers[self.nodes()];
        let tether: SoftTether<L> = bytemuck::must_cast(LaneRefs::<L, SoftTether, _>::run(own).load_first_quadword());
        let mut holders = physics::tether_holders(&tether, of_body.first_node);
        for holder in &mut holders {
            *holder = L::select_word(lanes, *holder, L::splat_word(0));
        }
        let ends =
            [gather::<L, TetherEnd>(anchors.ends, &holders[0]), gather::<L, TetherEnd>(anchors.ends, &holders[1])];
        for side in 0..2 {
            if L::any(L::and(lanes, L::not(L::equal_words(tether.holders[side], L::splat_word(0))))) {
                let mut row =
                    physics::tether_row(&tether, side as i32, place, &ends[side], &ends[1 - side], of_body.sag);
                row.limit = L::select(lanes, row.limit, L::splat(HUGE));
                self.tethers.push(row);
            }
        }
    }

    /// Ends a fine step whose move is `moved`, and predicts the next.
    #[inline(always)]
    fn finish(&mut self, moved: [L::F; 4], allowance: L::F, finish: &Finish, pace: &SoftPace<L>) {
        let [x, y, z, inverse_mass] = moved;
        let before = physics::finish_node(&mut self.velocity, self.before, [x, y, z], allowance, pace);
        if finish.is_last {
            let motions = &finish.shared.motions[self.nodes()];
            let mut motion = load_run::<L, SoftMotion>(motions);
            motion.place = physics::moved_place::<L>(motion.place, before, mask_of::<L>(self.frames));
            motion.velocity = self.velocity;
            return store_run::<L, SoftMotion>(motions, &motion);
        }
        self.before = before;
        if finish.has_touches || self.attached != 0 {
            Vectors(&finish.shared.befores).store::<L, _>(
                self.first,
                self.count,
                [before[0], before[1], before[2], L::splat(0.0)],
            );
        }
        let [x, y, z] = physics::predict_node(&mut self.velocity, before, self.drive, pace);
        Vectors(&finish.shared.moves).store::<L, _>(self.first, self.count, [x, y, z, inverse_mass]);
    }

    fn move_surfaces(&mut self, proxies: &[BodyProxy], pace: &SoftPace) {
        for MovingContact { row, lane, contact } in &self.moving {
            let surface = physics::surface_motion_of(proxies, contact.body, contact.arm, pace);
            insert::<L, _>(&mut self.contacts[*row].surface, *lane, &surface);
        }
    }

    fn react(&mut self, proxies: &[BodyProxy], pace: &SoftPace) {
        for MovingContact { row, lane, contact } in &self.moving {
            let push: [f32; 3] = lane_of::<L, _, _>(&self.contacts[*row].push, *lane);
            if push != [0.0; 3] && contact.responses[1] > 0.0 {
                self.reactions
                    .push((contact.body, physics::soft_reaction(proxies, contact.body, contact.arm, push, pace)));
            }
        }
    }
}

/// Finds the groups' drives and tethers, and predicts their first fine step.
pub fn begin_substep<L: Lanes>(groups: &mut [Group<L>], shared: &Shared) {
    let Shared { tables, step, airs, mass_shares, anchors, motions, moves, befores, .. } = shared;
    let pace = physics::soft_pace_of::<Scalar>(step, 0);
    vectorized!(L, {
        let (pace, zero) = (splat::<L, _>(&pace), L::splat(0.0));
        for group in groups {
            let motion = load_run::<L, SoftMotion>(&motions[group.nodes()]);
            let is_point = L::not(mask_of::<L>(group.frames));
            let mut acceleration = [zero; 3];
            for (own, gravity) in acceleration.iter_mut().zip(step.gravity) {
                *own = L::or_zero(is_point, L::splat(gravity));
            }
            if !airs.is_empty() {
                let feels_air = |lane: &usize| physics::feels_air(&tables.soft_materials[group.owner(*lane)]);
                let in_air =
                    each_lane(first_lanes::<L>(group.count)).filter(feels_air).fold(0, |lanes, lane| lanes | 1 << lane);
                if in_air != 0 {
                    let mut air = load_run::<L, NodeAir>(&airs[group.nodes()]).acceleration;
                    for part in &mut air {
                        *part = L::or_zero(mask_of::<L>(in_air), *part);
                    }
                    acceleration = added::<L>(acceleration, air);
                }
            }
            let mut inverse_mass = group.inverse_mass;
            if !mass_shares.is_empty() {
                let share = L::from_bits(words_from::<L>(|lane| mass_shares[group.owner(lane)].to_bits()));
                inverse_mass = L::mul(inverse_mass, share);
                acceleration.iter_mut().for_each(
                    #[inline(always)]
                    |part| *part = L::mul(*part, share),
                );
            }
            group.drive = physics::node_drive(acceleration, group.damping, inverse_mass, &pace);
            (group.velocity, group.before) = (motion.velocity, [zero; 3]);
            let [x, y, z] = physics::predict_node(&mut group.velocity, group.before, group.drive, &pace);
            Vectors(moves).store::<L, _>(group.first, group.count, [x, y, z, inverse_mass]);
            befores[group.nodes()].iter().for_each(|before| before.set([0.0; 4]));
            group.find_tethers(tables, anchors, [motion.place[0], motion.place[1], motion.place[2]]);
        }
    });
}

/// Takes up the sums, and solves tethers and contacts. Unless pairs may yet truncate the moves, it `finishes` too.
/// Otherwise it returns the square of the longest stride.
pub fn correct<L: Lanes>(groups: &mut [Group<L>], finish: &Finish, finishes: bool) -> f32 {
    let Shared { proxies, sums, .. } = finish.shared;
    groups.iter_mut().for_each(|group| group.move_surfaces(proxies, finish.pace));
    let longest = vectorized!(L, {
        let pace = splat::<L, _>(finish.pace);
        let mut longest = L::splat(0.0);
        for group in &mut *groups {
            let mut moved = Vectors(&finish.shared.moves).load::<L, L::F>(group.first, group.count);
            if finish.has_touches {
                let [x, y, z, _] = Vectors(sums).load::<L, L::U>(group.first, group.count);
                sums[group.nodes()].iter().for_each(|sum| sum.set([0; 4]));
                let [x, y, z] = added::<L>([moved[0], moved[1], moved[2]], physics::summed_move([x, y, z], &pace));
                moved = [x, y, z, moved[3]];
            }
            for row in &group.tethers {
                physics::solve_tether(&mut moved, group.before, row, &pace);
            }
            for row in &mut group.contacts {
                row.push = physics::solve_node_contact(&mut moved, group.before, &row.contact, &row.surface, &pace);
            }
            if group.several_contacts != 0 {
                let once = moved;
                for row in &group.contacts {
                    physics::hold_node_off(&mut moved, group.before, &row.contact, &row.surface, &pace);
                }
                for (again, once) in moved.iter_mut().zip(once) {
                    *again = L::select(mask_of::<L>(group.several_contacts), *again, once);
                }
            }
            if finishes {
                group.finish(moved, L::splat(1.0), finish, &pace);
            } else {
                Vectors(&finish.shared.moves).store::<L, _>(group.first, group.count, moved);
                let ([x, y, z, _], [u, v, w]) = (moved, group.before);
                longest =
                    L::exact_max(longest, physics::squared_length::<L>([L::sub(x, u), L::sub(y, v), L::sub(z, w)]));
            }
        }
        least_of_lanes::<L>(L::neg(longest)).abs()
    });
    groups.iter_mut().for_each(|group| group.react(proxies, finish.pace));
    longest
}

/// Ends a fine step in an island with pairs. If any of its bodies `is_jammed`, the allowances are used and put back to
/// 1.
pub fn truncate<L: Lanes>(groups: &mut [Group<L>], is_jammed: bool, finish: &Finish) {
    vectorized!(L, {
        let pace = splat::<L, _>(finish.pace);
        for group in groups {
            let moved = Vectors(&finish.shared.moves).load::<L, L::F>(group.first, group.count);
            let mut allowance = L::splat(1.0);
            if is_jammed {
                let stored = &finish.shared.allowances[group.nodes()];
                let own = words_from::<L>(|lane| stored[lane.min(stored.len() - 1)].get().to_bits());
                stored.iter().for_each(|each| each.set(1.0));
                allowance = L::select(L::less(L::splat(0.0), moved[3]), L::from_bits(own), allowance);
            }
            group.finish(moved, allowance, finish, &pace);
        }
    });
}
