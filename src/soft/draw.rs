//! Writes soft bodies out for the renderer.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::reading::Reading;
use crate::Result;
use crate::gpu::draw::{DrawTargets, Source};
use crate::gpu::kernels::{self, items};
use crate::physics::{self, KindTables, Per, Table};
use crate::vulkan::Recorder;

const VERTICES_PER_TASK: usize = 4096;

pub fn publish(recorder: &mut Recorder, source: Source, targets: &DrawTargets) -> Result<()> {
    match source {
        Source::Device(storage) if storage.lengths[Per::SoftBody] > 0 => {
            for table in [Table::DrawnSoftBodies, Table::DrawnSoftVertices, Table::DrawnSoftIndices] {
                recorder.bind(table, targets.get(table));
            }
            let [slots, vertices, indices] =
                [Per::SoftBody, Per::SoftVertex, Per::SoftIndex].map(|per| storage.lengths[per]);
            let drawn_slots = targets.room(Table::DrawnSoftBodies);
            let size = items(drawn_slots.max(vertices).max(indices));
            recorder.dispatch(kernels::PublishSoftBodies { slots, drawn_slots, vertices, indices }, size)
        }
        Source::Host(_, tables) if !tables.soft_layouts.is_empty() => from_host(recorder, tables, targets),
        _ => {
            if targets.room(Table::DrawnSoftBodies) > 0 {
                recorder.zero_from(targets.get(Table::DrawnSoftBodies), 0);
            }
            Ok(())
        }
    }
}

fn from_host(recorder: &mut Recorder, tables: &KindTables, targets: &DrawTargets) -> Result<()> {
    let mut bodies = vec![Zeroable::zeroed(); targets.room(Table::DrawnSoftBodies) as usize];
    let mut vertices = vec![Zeroable::zeroed(); tables.soft_vertices.len()];
    for (slot, layout) in tables.live_soft_bodies() {
        bodies[slot] = physics::drawn_soft_body(layout, &tables.soft_materials[slot], &tables.soft_states[slot]);
        let reading = Reading::in_tables(tables, slot);
        let own = vertices[layout.vertices.range()].par_iter_mut().enumerate().with_min_len(VERTICES_PER_TASK);
        own.for_each(|(vertex, drawn)| *drawn = reading.vertex(vertex as u32));
    }
    recorder.upload(&bodies, targets.get(Table::DrawnSoftBodies))?;
    recorder.upload(&vertices, targets.get(Table::DrawnSoftVertices))?;
    recorder.upload(&tables.soft_indices, targets.get(Table::DrawnSoftIndices))
}
