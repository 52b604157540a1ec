//! The air and the gas, a node at a time. See `shaders/shared/soft/air.glsl`.

use rayon::prelude::*;

use super::NODES_PER_TASK;
use super::cluster::Awake;
use crate::cpu::least_per_task;
use crate::physics::{self, KindTables, NodeAir, Step};
use crate::simd::Scalar;

/// Leaves each node's whole acceleration by the air in its `acceleration`.
pub fn find(airs: &mut Vec<NodeAir>, awake: &[Awake], tables: &KindTables, step: &Step, is_threaded: bool) {
    let pace = &physics::soft_pace_of::<Scalar>(step, 0);
    let KindTables { soft_holds, soft_motions, soft_nodes, soft_rings, .. } = tables;
    let shared = physics::NodeAirTables { soft_motions, soft_nodes, soft_rings };
    for &Awake { slot, .. } in awake {
        let (layout, material) = (&tables.soft_layouts[slot], &tables.soft_materials[slot]);
        if !physics::feels_air(material) {
            continue;
        }
        airs.resize(soft_nodes.len(), bytemuck::Zeroable::zeroed());
        let airs = &mut airs[layout.nodes.range()];
        let least = least_per_task(is_threaded).max(NODES_PER_TASK);
        airs.par_iter_mut().zip(layout.nodes.range()).with_min_len(least).for_each(|(air, node)| {
            let inverse_mass = physics::node_inverse_mass(&soft_nodes[node], material, &soft_holds[node]);
            *air = physics::node_air(
                &shared,
                layout,
                material,
                tables.soft_states[slot].center,
                node as u32,
                inverse_mass,
                step,
            );
        });
        let volume = airs.iter().fold(0, |sum: u32, air| sum.wrapping_add(air.volume_units));
        let pressure = physics::gas_pressure(layout, material, volume, step, pace);
        airs.iter_mut().for_each(|air| air.acceleration = physics::air_acceleration(air, pressure));
    }
}
