//! The changes to soft bodies between two steps. Edits are never merged, so no result depends on when a batch closes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bytemuck::Zeroable;

use super::body::{Body, Progress};
use crate::Result;
use crate::gpu::kernels::{self, groups, items};
use crate::gpu::{self, Storage};
use crate::physics::{
    self, KindTables, Lengths, NodeKick, SoftAction, SoftEdit, SoftHold, SoftLayout, SoftMaterial, SoftState,
    SoftTether, Table,
};
use crate::simd::Scalar;
use crate::vulkan::Recorder;

/// Edits that can be made at once: to whole bodies, then to holds, and then to velocities. A node is named by its
/// body's slot and its index in the tables.
#[derive(Clone, Default)]
struct Round {
    edits: BTreeMap<u32, SoftEdit>,
    holds: BTreeMap<(u32, u32), SoftHold>,
    kicks: BTreeMap<(u32, u32), NodeKick>,
}

/// Each map is by slot.
#[derive(Clone, Default)]
pub struct Batch {
    /// Those that the tables must have.
    pub lengths: Lengths,
    /// With `None` for a slot that is emptied.
    replaced: BTreeMap<u32, Option<Arc<(Body, Progress)>>>,
    described: BTreeMap<u32, (SoftLayout, SoftMaterial)>,
    /// By slot, and the first node of a rope or a strand.
    tethers: BTreeMap<(u32, u32), Vec<SoftTether>>,
    rounds: Vec<Round>,
    /// How many rounds there were when each body last had a part in one.
    depths: BTreeMap<u32, usize>,
    woken: BTreeSet<u32>,
}

fn forget<T>(map: &mut BTreeMap<(u32, u32), T>, slot: u32) {
    map.extract_if((slot, 0)..=(slot, u32::MAX), |_, _| true).for_each(drop);
}

fn words<T: bytemuck::Pod>(record: &T) -> &[u32] {
    bytemuck::cast_slice(std::slice::from_ref(record))
}

impl Batch {
    pub fn replace(&mut self, slot: u32, body: Option<(Body, Progress)>) {
        self.replaced.insert(slot, body.map(Arc::new));
        self.described.remove(&slot);
        self.woken.remove(&slot);
        forget(&mut self.tethers, slot);
        for round in &mut self.rounds[..self.depths.remove(&slot).unwrap_or(0)] {
            round.edits.remove(&slot);
            forget(&mut round.holds, slot);
            forget(&mut round.kicks, slot);
        }
    }

    pub fn describe(&mut self, slot: u32, body: &Body) {
        self.described.insert(slot, (body.layout, body.material));
        self.woken.insert(slot);
    }

    pub fn tether(&mut self, slot: u32, first_node: u32, tethers: Vec<SoftTether>) {
        self.tethers.insert((slot, first_node), tethers);
    }

    /// The last round in which a body has a part, or the next if that `is_taken`.
    fn round(&mut self, slot: u32, is_taken: impl Fn(&Round) -> bool) -> &mut Round {
        self.woken.insert(slot);
        let depth = self.depths.entry(slot).or_default();
        *depth += usize::from(*depth == 0 || is_taken(&self.rounds[*depth - 1]));
        self.rounds.resize_with(self.rounds.len().max(*depth), Round::default);
        &mut self.rounds[*depth - 1]
    }

    pub fn edit(&mut self, edit: SoftEdit) {
        self.round(edit.slot, |_| true).edits.insert(edit.slot, edit);
    }

    pub fn hold(&mut self, slot: u32, node: u32, hold: SoftHold) {
        self.round(slot, |_| false).holds.insert((slot, node), hold);
    }

    pub fn kick(&mut self, slot: u32, kick: NodeKick) {
        let key = (slot, kick.node);
        self.round(slot, |round| round.kicks.contains_key(&key)).kicks.insert(key, kick);
    }

    fn wake(slot: u32) -> SoftEdit {
        SoftEdit { slot, action: SoftAction::Wake.word(), ..Zeroable::zeroed() }
    }

    /// What this batch makes of a body's last known state.
    pub fn foresee(&self, slot: u32, known: SoftState) -> SoftState {
        let first =
            |body: &Option<Arc<(Body, Progress)>>| body.as_ref().map_or(Zeroable::zeroed(), |body| body.1.state);
        let mut state = self.replaced.get(&slot).map_or(known, first);
        let rounds = &self.rounds[..self.depths.get(&slot).copied().unwrap_or(0)];
        let edits = rounds.iter().filter_map(|round| round.edits.get(&slot).copied());
        for edit in edits.chain(self.woken.get(&slot).copied().map(Self::wake)) {
            physics::edit_soft_state(&mut state, &edit);
        }
        state
    }

    pub fn changed_slots(&self) -> BTreeSet<u32> {
        self.replaced.keys().chain(&self.woken).copied().collect()
    }

    /// Calls `write` with the records of the slots that are replaced.
    fn write_bodies(&self, mut write: impl FnMut(Table, u32, Vec<u32>)) {
        for (&slot, replacement) in &self.replaced {
            let (layout, material, state) = replacement.as_deref().map_or(Zeroable::zeroed(), |(body, progress)| {
                body.write_spans(slot, progress, &mut write);
                (body.layout, body.material, progress.state)
            });
            write(Table::SoftLayouts, slot, words::<SoftLayout>(&layout).to_vec());
            write(Table::SoftMaterials, slot, words::<SoftMaterial>(&material).to_vec());
            write(Table::SoftStates, slot, words::<SoftState>(&state).to_vec());
        }
    }

    fn descriptions(&self) -> impl Iterator<Item = (Table, u32, &[u32])> {
        let described = self.described.iter().flat_map(|(slot, (layout, material))| {
            [(Table::SoftLayouts, *slot, words(layout)), (Table::SoftMaterials, *slot, words(material))]
        });
        let tethers =
            self.tethers.iter().map(|((_, first), run)| (Table::SoftTethers, *first, bytemuck::cast_slice(run)));
        described.chain(tethers)
    }

    pub fn apply_on_cpu(&self, tables: &mut KindTables) {
        tables.grow_soft_tables(&self.lengths);
        self.write_bodies(|table, first, words| tables.write_run(table, first, &words));
        self.descriptions().for_each(|(table, first, words)| tables.write_run(table, first, words));
        let KindTables { soft_layouts, soft_states, soft_nodes, soft_motions, soft_memories, soft_holds, .. } = tables;
        for round in &self.rounds {
            for (slot, edit) in &round.edits {
                physics::edit_soft_state(&mut soft_states[*slot as usize], edit);
                for node in soft_layouts[*slot as usize].nodes.range() {
                    let (motion, memory) = (&mut soft_motions[node], &mut soft_memories[node]);
                    physics::edit_soft_node(motion, memory, &mut soft_holds[node], &soft_nodes[node], edit);
                }
            }
            round.holds.iter().for_each(|((_, node), hold)| soft_holds[*node as usize] = *hold);
            for NodeKick { node, change } in round.kicks.values() {
                let velocity = &mut soft_motions[*node as usize].velocity;
                *velocity = physics::kicked::<Scalar>(*velocity, *change);
            }
        }
        self.woken
            .iter()
            .for_each(|slot| physics::edit_soft_state(&mut soft_states[*slot as usize], &Self::wake(*slot)));
    }

    pub fn apply_on_gpu(&self, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
        let mut writes = Vec::new();
        self.write_bodies(|table, first, words| writes.push((table, first, words)));
        let writes = writes.iter().filter(|(.., words)| !words.is_empty());
        gpu::write_records(recorder, storage, writes.map(|(table, first, words)| (*table, *first, &words[..])))?;
        gpu::write_records(recorder, storage, self.descriptions())?;
        for round in &self.rounds {
            edit_bodies(recorder, &Vec::from_iter(round.edits.values().copied()))?;
            let holds = round.holds.iter().map(|((_, node), hold)| (Table::SoftHolds, *node, words(hold)));
            gpu::write_records(recorder, storage, holds)?;
            if !round.kicks.is_empty() {
                let (staged, count) =
                    (recorder.stage(&Vec::from_iter(round.kicks.values().copied()))?, round.kicks.len() as u32);
                recorder.bind(Table::NodeKicks, &staged);
                recorder.dispatch(kernels::KickSoftNodes { count }, items(count))?;
            }
        }
        edit_bodies(recorder, &Vec::from_iter(self.woken.iter().copied().map(Self::wake)))
    }
}

fn edit_bodies(recorder: &mut Recorder, edits: &[SoftEdit]) -> Result<()> {
    if edits.is_empty() {
        return Ok(());
    }
    let (staged, count) = (recorder.stage(edits)?, edits.len() as u32);
    recorder.bind(Table::SoftEdits, &staged);
    recorder.dispatch(kernels::EditSoftBodies { count }, groups(count))
}
