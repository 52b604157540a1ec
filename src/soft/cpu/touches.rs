//! The contacts of faces and of particles, and the pairs, a lane for each. Tasks work them out, and one thread sums
//! what they come to.

use bytemuck::Zeroable;

use super::contacts::FaceContact;
use super::matter_search::ListedContact;
use super::shared::{Reactions, Shared};
use super::{for_each_task, four_at};
use crate::physics::{
    self, Axes, MatterContact, MatterPoint, NONE, PairGap, SoftContact, SoftPace, SoftPair, SoftTouch, Substance,
    SurfaceMotion,
};
use crate::simd::{
    LaneRefs, Lanes, Vectors, cells, each_lane, first_lanes, gather, insert, lane_of, lane_words, set_lane, splat,
    vectorized, words_from,
};

const LANES_PER_TASK: usize = 1024;

/// What contacts and pairs have in common. Spare lanes repeat another's nodes.
struct Block<L: Lanes> {
    nodes: [L::U; 4],
    lanes: u32,
    pushing: u32,
    touch: SoftTouch<L>,
    inverse_masses: [L::F; 4],
    burdens: [L::U; 4],
    push: [L::F; 3],
    /// By corner and lane, what it adds to a node's sums.
    units: [[L::U; 4]; 4],
}

struct ContactBlock<L: Lanes> {
    block: Block<L>,
    contact: SoftContact<L>,
    surface: SurfaceMotion<L>,
    /// The lanes whose bodies are awake.
    moving: u32,
}

struct MatterBlock<L: Lanes> {
    block: Block<L>,
    contact: MatterContact<L>,
    particles: L::U,
    start: [L::F; 3],
    count: L::F,
    sunk: L::F,
}

#[repr(C)]
pub struct PairBlock<L: Lanes> {
    jammed: u32,
    limited: u32,
    block: Block<L>,
    pair: SoftPair<L>,
    /// At the fine step's start.
    edges: Axes<L>,
    gap: PairGap<L>,
    allowances: [L::F; 4],
}

pub struct Touches<L: Lanes> {
    contacts: Vec<ContactBlock<L>>,
    pub pairs: Vec<PairBlock<L>>,
    /// The same contacts, one by one and in lanes.
    listed: Vec<ListedContact>,
    of_matter: Vec<MatterBlock<L>>,
}

impl<L: Lanes> Block<L> {
    fn new(nodes: [L::U; 4], count: usize) -> Self {
        let (touch, inverse_masses, burdens, push, units) = Zeroable::zeroed();
        Self { nodes, lanes: first_lanes::<L>(count), pushing: 0, touch, inverse_masses, burdens, push, units }
    }

    #[inline(always)]
    fn take(&mut self, touch: &SoftTouch<L>, moves: &physics::FourNodes<L>, pace: &SoftPace<L>) {
        self.pushing = self.lanes & L::bits(physics::is_pushing(touch));
        if self.pushing != 0 {
            self.touch = *touch;
            self.inverse_masses = physics::inverse_masses_in(moves);
            self.burdens = physics::touch_burdens(touch, pace);
        }
    }

    fn for_each_node(&self, lanes: u32, mut visit: impl FnMut(usize, usize, usize)) {
        for lane in each_lane(lanes) {
            (0..4).for_each(|corner| visit(lane_words::<L>(&self.nodes[corner])[lane] as usize, corner, lane));
        }
    }
}

impl<L: Lanes> PairBlock<L> {
    pub fn new() -> Self {
        let (nodes, pair, edges, gap, allowances) = Zeroable::zeroed();
        Self { block: Block::new(nodes, 0), pair, edges, gap, jammed: 0, limited: 0, allowances }
    }

    /// Each fine step writes the rest before it reads it.
    #[inline(always)]
    pub fn set(&mut self, nodes: [L::U; 4], pair: SoftPair<L>, count: usize) {
        (self.block.nodes, self.block.lanes, self.pair) = (nodes, first_lanes::<L>(count), pair);
    }
}

impl<L: Lanes> Touches<L> {
    const BLOCKS_PER_TASK: usize = LANES_PER_TASK / L::WIDTH;

    pub fn new() -> Self {
        Self { contacts: Vec::new(), pairs: Vec::new(), listed: Vec::new(), of_matter: Vec::new() }
    }

    pub fn has_any(&self) -> bool {
        !self.contacts.is_empty() || !self.pairs.is_empty() || !self.listed.is_empty()
    }

    pub fn set_contacts(&mut self, contacts: &[FaceContact]) {
        self.contacts.clear();
        for own in contacts.chunks(L::WIDTH) {
            let nodes = [0, 1, 2, 2].map(|corner| words_from::<L>(|lane| own[lane.min(own.len() - 1)].nodes[corner]));
            let (contact, surface) = Zeroable::zeroed();
            let mut block = ContactBlock { block: Block::new(nodes, own.len()), contact, surface, moving: 0 };
            for (lane, each) in own.iter().enumerate() {
                insert::<L, SoftContact>(&mut block.contact, lane, &each.contact);
                block.moving |= u32::from(each.contact.body != NONE) << lane;
            }
            self.contacts.push(block);
        }
    }

    pub fn set_matter_contacts(&mut self, listed: Vec<ListedContact>) {
        self.of_matter.clear();
        for own in listed.chunks(L::WIDTH) {
            let at = |lane: usize| &own[lane.min(own.len() - 1)];
            let nodes = [0, 1, 2, 2].map(|corner| words_from::<L>(|lane| at(lane).contact.nodes[corner]));
            let particles = words_from::<L>(|lane| at(lane).particle);
            let (contact, start, count, sunk) = Zeroable::zeroed();
            let mut block = MatterBlock { block: Block::new(nodes, own.len()), contact, particles, start, count, sunk };
            for (lane, each) in own.iter().enumerate() {
                insert::<L, MatterContact>(&mut block.contact, lane, &each.contact);
                set_lane::<L, _, _>(&mut block.start, lane, &each.start);
                set_lane::<L, _, _>(&mut block.count, lane, &(each.count as f32));
            }
            self.of_matter.push(block);
        }
        self.listed = listed;
    }

    /// Adds the nodes' pushes to their sums, gives particles theirs, and lists those of bodies.
    pub fn push(&mut self, shared: &Shared, pace: &SoftPace, is_threaded: bool, reactions: &mut Reactions) {
        self.find_touches(shared, pace, is_threaded);
        self.find_matter_touches(shared, pace, is_threaded);
        let (Self { contacts, pairs, of_matter, .. }, Shared { sums, proxies, .. }) = (&mut *self, shared);
        let of_pairs =
            pairs.iter_mut().map(|each| &mut each.block).chain(of_matter.iter_mut().map(|each| &mut each.block));
        let mut blocks: Vec<&mut Block<L>> = contacts.iter_mut().map(|each| &mut each.block).chain(of_pairs).collect();
        blocks.retain(|block| block.pushing != 0);
        for block in &blocks {
            block.for_each_node(block.pushing, |node, corner, lane| {
                let burden = &sums[node].as_array_of_cells()[3];
                burden.set(burden.get().wrapping_add(lane_words::<L>(&block.burdens[corner])[lane]));
            });
        }
        for_each_task(&mut blocks, Self::BLOCKS_PER_TASK, is_threaded, &|blocks| {
            vectorized!(L, {
                let pace = splat::<L, _>(pace);
                for block in blocks {
                    for (own, nodes) in block.burdens.iter_mut().zip(&block.nodes) {
                        *own = Vectors(sums).gather::<L, L::U>(nodes)[3];
                    }
                    block.push = physics::shared_push(&block.touch, block.inverse_masses, block.burdens, &pace);
                    for (corner, units) in block.units.iter_mut().enumerate() {
                        let (weight, inverse_mass) = (block.touch.weights[corner], block.inverse_masses[corner]);
                        let [x, y, z] = physics::push_units(block.push, weight, inverse_mass, &pace);
                        let by_lane = Vectors::<u32>(cells(bytemuck::cast_slice_mut(units)));
                        by_lane.store::<L, _>(0, L::WIDTH, [x, y, z, L::splat_word(0)]);
                    }
                }
            });
        });
        for block in &blocks {
            block.for_each_node(block.pushing, |node, corner, lane| {
                let units: [u32; 4] = bytemuck::cast_slice(&block.units[corner])[lane];
                sums[node].update(|sum| std::array::from_fn(|axis| sum[axis].wrapping_add(units[axis])));
            });
        }
        for ContactBlock { block, contact, moving, .. } in contacts.iter() {
            for lane in each_lane(block.pushing & moving) {
                let (body, arm) = (lane_of::<L, _, _>(&contact.body, lane), lane_of::<L, _, _>(&contact.arm, lane));
                let push = lane_of::<L, _, _>(&block.push, lane);
                reactions.push((body, physics::soft_reaction(proxies, body, arm, push, pace)));
            }
        }
        self.push_matter(shared, pace);
    }

    fn find_matter_touches(&mut self, shared: &Shared, pace: &SoftPace, is_threaded: bool) {
        let Shared { moves, befores, points, tables, .. } = shared;
        for_each_task(&mut self.of_matter, Self::BLOCKS_PER_TASK, is_threaded, &|blocks| {
            vectorized!(L, {
                let pace = splat::<L, _>(pace);
                for MatterBlock { block, contact, particles, start, count, sunk } in blocks {
                    let (befores, moves) = (four_at::<L>(befores, &block.nodes), four_at::<L>(moves, &block.nodes));
                    let point = LaneRefs::<L, MatterPoint, _>::at(points, particles).load();
                    let own = gather::<L, Substance>(&tables.substances, &physics::system_slot_of(&point));
                    let found = physics::matter_touch(contact, &point, &own, *start, *count, &befores, &moves, &pace);
                    block.take(&found.touch, &moves, &pace);
                    *sunk = found.sunk;
                }
            });
        });
    }

    fn push_matter(&self, Shared { points, tables, .. }: &Shared, pace: &SoftPace) {
        let mut pushes = self.of_matter.iter().flat_map(|MatterBlock { block, sunk, .. }| {
            (0..L::WIDTH).map(|lane| {
                let push =
                    if block.pushing >> lane & 1 != 0 { lane_of::<L, _, _>(&block.push, lane) } else { [0.0; 3] };
                (push, lane_of::<L, _, f32>(sunk, lane))
            })
        });
        for contacts in self.listed.chunk_by(|a, b| a.particle == b.particle) {
            let stored = &points[contacts[0].particle as usize];
            let (mut point, mut lift) = (stored.get(), [0.0; 3]);
            let own = &tables.substances[physics::system_slot_of(&point) as usize];
            for (each, (push, sunk)) in contacts.iter().zip(&mut pushes) {
                physics::push_matter(&mut point, &mut lift, own, &each.contact, push, sunk, pace);
            }
            stored.set(point);
        }
    }

    fn find_touches(&mut self, shared: &Shared, pace: &SoftPace, is_threaded: bool) {
        let Shared { moves, befores, proxies, .. } = shared;
        for_each_task(&mut self.contacts, Self::BLOCKS_PER_TASK, is_threaded, &|blocks| {
            for ContactBlock { contact, surface, moving, .. } in blocks.iter_mut() {
                for lane in each_lane(*moving) {
                    let (body, arm) = (lane_of::<L, _, _>(&contact.body, lane), lane_of::<L, _, _>(&contact.arm, lane));
                    insert::<L, _>(surface, lane, &physics::surface_motion_of(proxies, body, arm, pace));
                }
            }
            vectorized!(L, {
                let pace = splat::<L, _>(pace);
                for ContactBlock { block, contact, surface, .. } in blocks {
                    let (befores, moves) = (four_at::<L>(befores, &block.nodes), four_at::<L>(moves, &block.nodes));
                    block.take(&physics::face_touch(contact, surface, &befores, &moves, &pace), &moves, &pace);
                }
            });
        });
        for_each_task(&mut self.pairs, Self::BLOCKS_PER_TASK, is_threaded, &|blocks| {
            vectorized!(L, {
                let pace = splat::<L, _>(pace);
                for PairBlock { block, pair, edges, gap, .. } in blocks {
                    let (befores, moves) = (four_at::<L>(befores, &block.nodes), four_at::<L>(moves, &block.nodes));
                    *edges = physics::moved_edges(&pair.edges, &befores);
                    *gap = physics::pair_gap(pair, edges);
                    block.take(
                        &physics::pair_touch(pair, gap, &physics::strides_between(&befores, &moves), &pace),
                        &moves,
                        &pace,
                    );
                }
            });
        });
    }

    /// Lowers the allowances of the nodes whose bodies are jammed, and returns whether any is. No node's stride is
    /// longer than `stride`.
    pub fn truncate(&mut self, shared: &Shared, stride: f32, is_threaded: bool) -> bool {
        let Shared { moves, befores, allowances, tables, .. } = shared;
        for_each_task(&mut self.pairs, Self::BLOCKS_PER_TASK, is_threaded, &|blocks| {
            vectorized!(L, {
                for PairBlock { block, pair, edges, gap, jammed, limited, allowances } in blocks {
                    (*jammed, *limited) = (0, 0);
                    if !L::any(physics::may_be_limited(pair, gap, L::splat(stride))) {
                        continue;
                    }
                    let (befores, moves) = (four_at::<L>(befores, &block.nodes), four_at::<L>(moves, &block.nodes));
                    let closing = physics::pair_closing(pair, edges, gap, &physics::strides_between(&befores, &moves));
                    if L::any(physics::is_limited(&closing)) {
                        *jammed = block.lanes & L::bits(physics::is_jammed(&closing));
                        *limited = block.lanes & L::bits(physics::is_limited(&closing));
                        *allowances = physics::pair_allowances(pair, &closing);
                    }
                }
            });
        });
        let owner = |node: usize| tables.soft_nodes[node].owner;
        let mut jammed = Vec::new();
        for each in &self.pairs {
            each.block.for_each_node(each.jammed, |node, _, _| jammed.push(owner(node)));
        }
        jammed.sort_unstable();
        jammed.dedup();
        for each in self.pairs.iter().filter(|_| !jammed.is_empty()) {
            each.block.for_each_node(each.limited, |node, corner, lane| {
                if jammed.binary_search(&owner(node)).is_ok() {
                    allowances[node].update(|least| least.min(lane_of::<L, _, _>(&each.allowances[corner], lane)));
                }
            });
        }
        !jammed.is_empty()
    }
}
