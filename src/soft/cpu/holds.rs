//! The nodes that are held, one at a time. See `shaders/shared/soft/holds.glsl`.

use bytemuck::Zeroable;

use super::shared::{Anchors, Reactions, Shared};
use crate::cpu::StepContext;
use crate::physics::{self, HoldType, KindTables, NONE, SoftAnchor, SoftPace, SoftTraits, TetherBody, TetherEnd};
use crate::simd::Scalar;

struct Held {
    node: usize,
    slot: usize,
    inverse_mass: f32,
    anchor: SoftAnchor,
    /// Whether it has a link with the one before it in this substep.
    is_linked: bool,
}

#[derive(Default)]
pub struct Holds {
    /// In the order of their nodes.
    held: Vec<Held>,
    /// By slot and by node. Both are empty unless a rope or a strand is held.
    bodies: Vec<TetherBody>,
    ends: Vec<TetherEnd>,
}

impl Holds {
    pub fn of(tables: &KindTables, slots: &[usize]) -> Self {
        let mut holds = Self::default();
        for &slot in slots {
            let (layout, material) = (&tables.soft_layouts[slot], &tables.soft_materials[slot]);
            for node in layout.nodes.range().filter(|node| tables.soft_holds[*node].kind() != HoldType::Free) {
                let inverse_mass =
                    physics::node_inverse_mass(&tables.soft_nodes[node], material, &tables.soft_holds[node]);
                holds.held.push(Held { node, slot, inverse_mass, anchor: Zeroable::zeroed(), is_linked: false });
                if physics::is_thread(layout) {
                    holds.bodies.resize(tables.soft_layouts.len(), Zeroable::zeroed());
                    holds.ends.resize(tables.soft_nodes.len(), Zeroable::zeroed());
                }
            }
        }
        holds
    }

    pub fn anchors(&self) -> Anchors<'_> {
        Anchors { bodies: &self.bodies, ends: &self.ends }
    }

    pub fn begin_step(&self, tables: &mut KindTables, context: &StepContext) {
        let KindTables { soft_holds, soft_motions, soft_nodes, soft_states, .. } = tables;
        for &Held { node, slot, .. } in &self.held {
            let (hold, motion) = (&mut soft_holds[node], &mut soft_motions[node]);
            physics::begin_hold(
                &context.scene.poses,
                hold,
                motion,
                &soft_nodes[node],
                soft_states[slot].origin,
                context.step,
            );
        }
    }

    /// Finds the anchors, and counts the touches of attachments and links.
    pub fn begin_substep(&mut self, tables: &mut KindTables, context: &mut StepContext, pace: &SoftPace) {
        let KindTables {
            soft_holds,
            soft_layouts,
            soft_materials,
            soft_motions,
            soft_nodes,
            soft_states,
            soft_tethers,
            ..
        } = tables;
        let physics::Scene { body_properties, poses, .. } = context.scene;
        let mut earlier = SoftAnchor::zeroed();
        let mut last_slot = None;
        for Held { node, slot, inverse_mass, anchor, is_linked } in &mut self.held {
            let shared = physics::AnchorOfTables { body_properties, poses, proxies: context.coupling.proxies() };
            let (state, motion) = (&soft_states[*slot], &mut soft_motions[*node]);
            *anchor =
                physics::anchor_of(&shared, &soft_holds[*node], motion, &soft_nodes[*node], state.origin, context.step);
            if let Some(end) = self.ends.get_mut(*node) {
                *end = physics::tether_end_of(anchor);
                if last_slot.replace(*slot) != Some(*slot) {
                    self.bodies[*slot] =
                        physics::tether_body_of(&soft_layouts[*slot], &soft_materials[*slot], context.step, pace);
                }
            }
            *is_linked = soft_tethers[*node].holders[0] != 0
                && self.bodies[*slot].missing_stretch > 0.0
                && physics::is_link(&earlier, anchor);
            let mut touch = |anchor: &SoftAnchor, inverse_mass: f32| {
                if anchor.body != NONE {
                    let give = physics::give_against::<Scalar>(inverse_mass, anchor.response);
                    context.coupling.touch_softly(anchor.body, give, !physics::is_restless(state));
                }
            };
            touch(anchor, *inverse_mass);
            if *is_linked {
                touch(anchor, earlier.response);
                touch(&earlier, anchor.response);
            }
            earlier = *anchor;
        }
    }

    /// Solves the attachments and the links of the body in a slot.
    pub fn solve(&self, slot: usize, shared: &Shared, pace: &SoftPace, reactions: &mut Reactions) {
        let Shared { tables, proxies, motions, moves, befores, .. } = shared;
        let layout = &tables.soft_layouts[slot];
        if !layout.traits().contains(SoftTraits::ATTACHED) {
            return;
        }
        let mut react = |anchor: &SoftAnchor, push: [f32; 3]| {
            if anchor.body != NONE {
                reactions.push((anchor.body, physics::soft_reaction(proxies, anchor.body, anchor.arm, push, pace)));
            }
        };
        let first = self.held.partition_point(|held| held.node < layout.nodes.first as usize);
        let own = (first..).zip(&self.held[first..]).take_while(|(_, held)| held.slot == slot);
        for (index, &Held { node, inverse_mass, ref anchor, is_linked, .. }) in own {
            if inverse_mass > 0.0 {
                let (mut moved, [x, y, z, _]) = (moves[node].get(), befores[node].get());
                let [place @ .., _] = motions[node].get().place;
                react(anchor, physics::solve_attachment(proxies, &mut moved, place, [x, y, z], anchor, pace));
                moves[node].set(moved);
            }
            if is_linked {
                let (earlier, length) = (&self.held[index - 1].anchor, tables.soft_tethers[node].lengths[0]);
                let pull =
                    physics::link_push(proxies, earlier, anchor, length, self.bodies[slot].missing_stretch, pace);
                react(anchor, pull.map(|part| -part));
                react(earlier, pull);
            }
        }
    }

    /// The slots of the bodies that are attached to an awake rigid body in this substep, some more than once.
    pub fn on_awake_bodies(&self) -> impl Iterator<Item = usize> {
        self.held.iter().filter(|held| held.anchor.body != NONE).map(|held| held.slot)
    }
}
