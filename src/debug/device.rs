//! Putting a frame's debug lines into the renderer's buffers.

use bytemuck::Zeroable;

use super::host::Traced;
use super::plan::{Pass, Plan, Triangles};
use crate::Result;
use crate::gpu::draw::DrawTargets;
use crate::gpu::kernels::{self, items};
use crate::gpu::{Storage, dispatch_over_pairs};
use crate::physics::{DebugCommand, Figure, Quadword, Scene, Table};
use crate::vulkan::{Recorder, SharedBuffer};

/// How many of a frame's lines had no room, which is known once it has completed.
#[derive(Default)]
pub struct LinesLeftOut {
    known: u64,
    /// A copy of the command that the device has counted into.
    counted: Option<SharedBuffer>,
}

impl LinesLeftOut {
    pub fn count(&self) -> u32 {
        let command: DebugCommand = self.counted.as_ref().map_or(Zeroable::zeroed(), |counted| counted.read(1)[0]);
        let on_device = command.lines.saturating_sub(command.vertex_count / 2);
        (self.known + u64::from(on_device)).try_into().unwrap_or(u32::MAX)
    }
}

fn command(lines: u32) -> DebugCommand {
    DebugCommand { vertex_count: 2 * lines, instance_count: 1, first_vertex: 0, first_instance: 0, lines }
}

impl Traced {
    pub fn upload(&self, recorder: &mut Recorder, targets: &DrawTargets) -> Result<LinesLeftOut> {
        recorder.upload(&self.vertices, targets.get(Table::DebugVertices))?;
        recorder.update(targets.get(Table::DebugCommands), &command(self.vertices.len() as u32 / 2));
        Ok(LinesLeftOut { known: self.left_out, counted: None })
    }
}

impl Plan {
    /// Traces a state that is on the device. `mirror` and `geometry` only say which colliders have triangles.
    pub fn record(
        &self,
        recorder: &mut Recorder,
        storage: &Storage,
        targets: &DrawTargets,
        mirror: &Scene,
        geometry: &[Quadword],
    ) -> Result<LinesLeftOut> {
        let commands = targets.get(Table::DebugCommands);
        recorder.update(commands, &command(0));
        let view = recorder.stage(&[self.view])?;
        storage.bind(recorder);
        recorder.bind(Table::DebugViews, &view);
        recorder.bind(Table::DebugCommands, commands);
        recorder.bind(Table::DebugVertices, targets.get(Table::DebugVertices));
        recorder.bind(Table::TriangleRuns, storage.placeholder());
        let trace = |recorder: &mut Recorder, figure, count, runs| match count {
            0 => Ok(()),
            _ => recorder.dispatch(kernels::TraceFigures { figure, count, runs }, items(count)),
        };
        let mut known = 0;
        for pass in self.passes() {
            match pass {
                Pass::Slots(figure, per) => trace(recorder, figure, storage.lengths[per], 0)?,
                Pass::Contacts => {
                    dispatch_over_pairs(recorder, storage, |of_sleepers| kernels::TraceContacts { of_sleepers })?
                }
                Pass::Triangles => {
                    let Triangles { runs, count, passed_over } = Triangles::of(mirror, geometry, &storage.lengths);
                    let staged = recorder.stage(&runs)?;
                    recorder.bind(Table::TriangleRuns, &staged);
                    trace(recorder, Figure::Triangle, count, runs.len() as u32)?;
                    known += passed_over;
                }
            }
        }
        Ok(LinesLeftOut { known, counted: Some(recorder.download(commands, Table::DebugCommands.bytes(1))?) })
    }
}
