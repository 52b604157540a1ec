//! Undoing the torque that elements give a balloon. See `shaders/shared/soft/unwinding.glsl`.

use super::shared::Shared;
use crate::physics::{self, WINDING_PARTS, Winding};
use crate::simd::Scalar;

/// A balloon, with its nodes' moves before its elements are solved.
pub struct Predicted {
    slot: usize,
    moves: Vec<[f32; 4]>,
}

impl Predicted {
    /// `None` unless the body in this slot is a balloon.
    pub fn of(slot: usize, Shared { tables, moves, .. }: &Shared) -> Option<Self> {
        let own = || moves[tables.soft_layouts[slot].nodes.range()].iter().map(|each| each.get()).collect();
        (tables.soft_materials[slot].pressure > 0.0).then(|| Self { slot, moves: own() })
    }

    pub fn unwind(&self, Shared { tables, step, motions, moves, .. }: &Shared) {
        let (layout, center) = (&tables.soft_layouts[self.slot], tables.soft_states[self.slot].center);
        let per_measure = physics::reciprocal::<Scalar>(layout.measure);
        let arm = |node: usize| std::array::from_fn(|axis| motions[node].get().place[axis] - center[axis]);
        let of_node = |node: usize| {
            let [predicted @ .., _] = self.moves[node - layout.nodes.first as usize];
            let weight = tables.soft_nodes[node].share * per_measure;
            physics::winding_of::<Scalar>(weight, arm(node), predicted, moves[node].get())
        };
        let of_part = |part| sum(physics::part_of(&layout.nodes, part, WINDING_PARTS).range().map(of_node));
        let whole = sum((0..WINDING_PARTS).map(of_part));
        let turn = physics::unwinding_turn(&whole, step);
        for node in layout.nodes.range() {
            let [moved @ .., inverse_mass] = moves[node].get();
            let [x, y, z] = physics::unwound_move(moved, arm(node), &whole, turn);
            moves[node].set([x, y, z, inverse_mass]);
        }
    }
}

fn sum(parts: impl Iterator<Item = Winding>) -> Winding {
    parts.fold(physics::no_winding::<Scalar>(), |sum, part| physics::both_windings(&sum, &part))
}
