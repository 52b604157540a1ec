//! The faces' contacts and the pairs, a lane for each. Tasks work them out, and one thread sums what they come to.

use bytemuck::Zeroable;

use super::contacts::FaceContact;
use super::{for_each_task, four_at};
use crate::cpu::Coupling;
use crate::physics::{self, Axes, NONE, PairGap, SoftContact, SoftNode, SoftPace, SoftPair, SoftTouch, SurfaceMotion};
use crate::simd::{
    Disjoint, Lanes, Vectors, each_lane, first_lanes, insert, lane_of, lane_words, splat, vectorized, words_from,
};

const LANES_PER_TASK: usize = 1024;

/// The nodes' moves, and their moves before.
type Moves<'a> = [&'a Disjoint<'a, [f32; 4]>; 2];

/// What contacts and pairs have in common. Spare lanes repeat another's nodes.
struct Block<L: Lanes> {
    nodes: [L::U; 4],
    lanes: u32,
    pushing: u32,
    touch: SoftTouch<L>,
    inverse_masses: [L::F; 4],
    burdens: [L::U; 4],
    push: [L::F; 3],
    units: [[L::U; 3]; 4],
}

struct ContactBlock<L: Lanes> {
    block: Block<L>,
    contact: SoftContact<L>,
    surface: SurfaceMotion<L>,
    /// The lanes whose bodies are awake.
    moving: u32,
}

pub struct PairBlock<L: Lanes> {
    block: Block<L>,
    pair: SoftPair<L>,
    /// At the fine step's start.
    edges: Axes<L>,
    gap: PairGap<L>,
    jammed: u32,
    limited: u32,
    allowances: [L::F; 4],
}

pub struct Touches<L: Lanes> {
    contacts: Vec<ContactBlock<L>>,
    pub pairs: Vec<PairBlock<L>>,
    /// By node, as on a device.
    pub sums: Vec<[u32; 4]>,
    allowances: Vec<f32>,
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
    pub fn new(nodes: [L::U; 4], pair: SoftPair<L>, count: usize) -> Self {
        let (edges, gap, allowances) = Zeroable::zeroed();
        Self { block: Block::new(nodes, count), pair, edges, gap, jammed: 0, limited: 0, allowances }
    }
}

impl<L: Lanes> Touches<L> {
    const BLOCKS_PER_TASK: usize = LANES_PER_TASK / L::WIDTH;

    pub fn new() -> Self {
        Self { contacts: Vec::new(), pairs: Vec::new(), sums: Vec::new(), allowances: Vec::new() }
    }

    pub fn has_any(&self) -> bool {
        !self.contacts.is_empty() || !self.pairs.is_empty()
    }

    pub fn set_contacts(&mut self, contacts: &[FaceContact], nodes: usize) {
        self.sums.resize(nodes, [0; 4]);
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

    /// Leaves the nodes' pushes in `sums`, and gives bodies theirs.
    pub fn push(&mut self, moves: Moves, coupling: &mut Coupling, pace: &SoftPace, is_threaded: bool) {
        self.find_touches(moves, coupling.proxies(), pace, is_threaded);
        let Self { contacts, pairs, sums, .. } = self;
        let of_pairs = pairs.iter_mut().map(|each| &mut each.block);
        let mut blocks: Vec<&mut Block<L>> = contacts.iter_mut().map(|each| &mut each.block).chain(of_pairs).collect();
        blocks.retain(|block| block.pushing != 0);
        sums.fill([0; 4]);
        for block in &blocks {
            block.for_each_node(block.pushing, |node, corner, lane| {
                sums[node][3] = sums[node][3].wrapping_add(lane_words::<L>(&block.burdens[corner])[lane]);
            });
        }
        // Tasks only read them.
        let burdens = Disjoint::new(sums);
        for_each_task(&mut blocks, Self::BLOCKS_PER_TASK, is_threaded, &|blocks| {
            vectorized!(L, {
                let pace = splat::<L, _>(pace);
                for block in blocks {
                    for (own, nodes) in block.burdens.iter_mut().zip(&block.nodes) {
                        *own = Vectors(&burdens).gather::<L, L::U>(nodes)[3];
                    }
                    block.push = physics::shared_push(&block.touch, block.inverse_masses, block.burdens, &pace);
                    for (corner, units) in block.units.iter_mut().enumerate() {
                        *units = physics::push_units(
                            block.push,
                            block.touch.weights[corner],
                            block.inverse_masses[corner],
                            &pace,
                        );
                    }
                }
            });
        });
        for block in &blocks {
            block.for_each_node(block.pushing, |node, corner, lane| {
                let units: [u32; 3] = lane_of::<L, _, _>(&block.units[corner], lane);
                sums[node].iter_mut().zip(units).for_each(|(sum, units)| *sum = sum.wrapping_add(units));
            });
        }
        for ContactBlock { block, contact, moving, .. } in contacts.iter() {
            for lane in each_lane(block.pushing & moving) {
                let (body, arm) = (lane_of::<L, _, _>(&contact.body, lane), lane_of::<L, _, _>(&contact.arm, lane));
                let change =
                    physics::soft_reaction(coupling.proxies(), body, arm, lane_of::<L, _, _>(&block.push, lane), pace);
                coupling.push(body, &change);
            }
        }
    }

    fn find_touches(
        &mut self,
        [moves, befores]: Moves,
        proxies: &[physics::BodyProxy],
        pace: &SoftPace,
        is_threaded: bool,
    ) {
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

    /// Returns each node's allowance, or none if no body is jammed.
    pub fn truncate(&mut self, [moves, befores]: Moves, nodes: &[SoftNode], is_threaded: bool) -> &[f32] {
        for_each_task(&mut self.pairs, Self::BLOCKS_PER_TASK, is_threaded, &|blocks| {
            vectorized!(L, {
                for PairBlock { block, pair, edges, gap, jammed, limited, allowances } in blocks {
                    let strides = physics::strides_between(
                        &four_at::<L>(befores, &block.nodes),
                        &four_at::<L>(moves, &block.nodes),
                    );
                    let closing = physics::pair_closing(pair, edges, gap, &strides);
                    *jammed = block.lanes & L::bits(physics::is_jammed(&closing));
                    *allowances = physics::pair_allowances(pair, &closing);
                    let [a, b, c, d] = *allowances;
                    let least = L::exact_min(L::exact_min(a, b), L::exact_min(c, d));
                    *limited = block.lanes & L::bits(L::less(least, L::splat(1.0)));
                }
            });
        });
        let mut jammed = Vec::new();
        for each in &self.pairs {
            each.block.for_each_node(each.jammed, |node, _, _| {
                let owner = nodes[node].owner as usize;
                jammed.resize(jammed.len().max(owner + 1), false);
                jammed[owner] = true;
            });
        }
        self.allowances.clear();
        if !jammed.is_empty() {
            self.allowances.resize(nodes.len(), 1.0);
            for each in &self.pairs {
                each.block.for_each_node(each.limited, |node, corner, lane| {
                    if jammed.get(nodes[node].owner as usize) == Some(&true) {
                        self.allowances[node] =
                            self.allowances[node].min(lane_of::<L, _, _>(&each.allowances[corner], lane));
                    }
                });
            }
        }
        &self.allowances
    }
}
