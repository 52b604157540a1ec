//! The host's mirror of the rigid bodies: the state as last read, with the journal's edits applied on top. On
//! the CPU with nothing waiting, it is the state itself.

use std::sync::{PoisonError, RwLock};

use super::journal::{Entry, Journal};
use super::slot_map::SlotMap;
use crate::gpu::{Changed, Changes, Download};
use crate::physics::{
    BodyEdit, BodyMotion, ControllerState, ControllerType, DirtySet, EditAction, EventType, Properties, RawEvent,
    Scene, Status, Table, Velocity, table,
};
use crate::query::QueryBvh;

/// A body's velocity before the impulses that the mirror has added up, and the step that the first preceded.
struct BeforeImpulses {
    velocity: Velocity,
    step: u64,
}

#[derive(Default)]
pub struct Mirror {
    pub scene: Scene,
    /// The first query after a change brings it up to date.
    bvh: RwLock<QueryBvh>,
    /// The step that the bodies are from, but for those in `read_apart`.
    read_at: u64,
    read_apart: SlotMap<u64>,
    /// For the bodies on a device that are not read back: steps there spend impulses that the mirror keeps.
    before_impulses: SlotMap<BeforeImpulses>,
}

impl Mirror {
    pub fn bvh(&self) -> &RwLock<QueryBvh> {
        &self.bvh
    }

    fn bvh_mut(&mut self) -> &mut QueryBvh {
        self.bvh.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The step that most bodies are from.
    pub fn read_at(&self) -> u64 {
        self.read_at
    }

    pub fn step_of(&self, body: u32) -> u64 {
        self.read_apart.get(body).copied().unwrap_or(self.read_at)
    }

    pub fn write_record(&mut self, table: Table, slot: u32, record: &[u32]) {
        self.scene.write_record(table, slot, record);
        if table == Table::Colliders {
            self.bvh_mut().note_rewritten_collider(slot as usize);
        }
    }

    pub fn edit_body(&mut self, edit: &BodyEdit, properties: &[Properties], journal: &Journal) {
        self.scene.edit_body(edit, properties);
        match edit.action() {
            EditAction::Position | EditAction::Rotation | EditAction::Enable | EditAction::Disable => {
                self.bvh_mut().note_body(edit.slot)
            }
            EditAction::Spawn if journal.steps_asked() != self.read_at => {
                self.read_apart.insert(edit.slot, journal.steps_asked())
            }
            _ => {}
        }
    }

    /// Call it before `edit_body`, for an edit that a device will run after this many steps or more.
    pub fn note_impulse(&mut self, edit: &BodyEdit, step: u64) {
        match edit.action() {
            EditAction::Impulse | EditAction::ImpulseAt | EditAction::ImpulseAtLocal
                if self.before_impulses.get(edit.slot).is_none() =>
            {
                let velocity = self.scene.velocities[edit.slot as usize];
                self.before_impulses.insert(edit.slot, BeforeImpulses { velocity, step });
            }
            EditAction::LinearVelocity | EditAction::BodyType | EditAction::Remove => {
                self.before_impulses.remove(edit.slot)
            }
            _ => {}
        }
    }

    /// Takes a scene that is as of the journal's first entry.
    pub fn read_scene(&mut self, scene: &Scene, journal: &Journal) {
        self.scene.clone_from(scene);
        journal.batches().for_each(|batch| batch.apply_to(&mut self.scene));
    }

    /// Takes all that steps on a device have changed. The rest is as it was.
    pub fn read_changes(&mut self, changes: &Changes, journal: &Journal) {
        self.read_motions(changes.bodies(), journal);
        let Changed { slots, records } = changes.joints();
        slots.iter().zip(records).for_each(|(slot, state)| self.scene.joint_states[*slot as usize] = *state);
        self.redo_writes(Table::JointStates, journal);
        changes.controllers().into_iter().for_each(|states| self.read_controllers(states, journal));
        self.note_stepped(journal);
    }

    /// Takes some controllers' states from a device. A character's collider follows its height.
    pub fn read_controllers(&mut self, Changed { slots, records }: Changed<ControllerState>, journal: &Journal) {
        slots.iter().zip(records).for_each(|(slot, state)| self.scene.controller_states[*slot as usize] = *state);
        self.redo_writes(Table::ControllerStates, journal);
        for slot in slots.iter().map(|slot| *slot as usize) {
            let Scene { controllers, controller_states, colliders, .. } = &mut self.scene;
            if controllers[slot].kind() == ControllerType::Character {
                let capsule = &mut colliders[controllers[slot].character.collider as usize];
                capsule.half_extents[1] = controller_states[slot].character.half_height;
            }
        }
    }

    /// Takes some bodies' poses and velocities from a device.
    pub fn read_bodies(&mut self, bodies: Changed<BodyMotion>, journal: &Journal) {
        self.read_motions(bodies, journal);
        for slot in bodies.slots {
            self.before_impulses.remove(*slot);
            self.read_apart.insert(*slot, journal.clock().steps.max(self.step_of(*slot)));
        }
    }

    /// Writes these motions, and over them the edits that the device has yet to run.
    fn read_motions(&mut self, Changed { slots, records }: Changed<BodyMotion>, journal: &Journal) {
        for (slot, motion) in slots.iter().zip(records) {
            self.bvh_mut().note_body(*slot);
            self.scene.poses[*slot as usize] = motion.pose;
            self.scene.velocities[*slot as usize] = motion.velocity;
        }
        if journal.batches().next().is_none() {
            return;
        }
        let mut read = DirtySet::default();
        slots.iter().for_each(|slot| read.insert(*slot as usize));
        for batch in journal.batches() {
            for edit in batch.body_edits.iter().filter(|edit| read.contains(edit.slot as usize)) {
                self.scene.edit_body(edit, &batch.properties);
            }
        }
    }

    /// Writes again what the device has yet to write to a table.
    fn redo_writes(&mut self, read: Table, journal: &Journal) {
        for (table, slot, record) in journal.batches().flat_map(|batch| batch.writes.iter()) {
            if table == read {
                self.scene.write_record(table, slot, record);
            }
        }
    }

    /// Takes the joints' states from a device if they came back, and else just which joints have broken.
    pub fn read_joints(&mut self, download: &Download, events: &[RawEvent], journal: &Journal) {
        if download.has(Table::JointStates) {
            let states = download.records(table::JOINT_STATES);
            self.scene.joint_states[..states.len()].copy_from_slice(states);
            self.redo_writes(Table::JointStates, journal);
        }
        for RawEvent { a: joint, .. } in events.iter().filter(|event| event.kind() == EventType::JointBroke) {
            if self.scene.joint_settings[joint.collider as usize].generation == joint.collider_generation {
                self.scene.joint_states[joint.collider as usize].broken = true.into();
            }
        }
    }

    /// The scene for steps to work on in place, and the BVH that they must tell of what they move.
    pub fn for_steps(&mut self) -> (&mut Scene, &mut QueryBvh) {
        (&mut self.scene, self.bvh.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// Every body is now from the last step known to have run, and any may have moved.
    pub fn note_all_read(&mut self, journal: &Journal) {
        if self.read_at != journal.clock().steps {
            self.bvh_mut().note_all();
        }
        self.note_stepped(journal);
    }

    /// The same, where the BVH has been told which.
    pub fn note_stepped(&mut self, journal: &Journal) {
        let steps = journal.clock().steps;
        self.before_impulses.clear();
        self.read_at = steps;
        self.read_apart.retain(|step| *step > steps);
    }

    /// A restore has changed these slots in place.
    pub fn note_rewound(&mut self, bodies: &DirtySet, colliders: &DirtySet) {
        self.read_apart.clear();
        self.bvh_mut().note_bodies(bodies);
        colliders.iter().for_each(|slot| self.bvh_mut().note_rewritten_collider(slot));
    }

    /// Frees what can be made again. The scene must be read anew.
    pub fn release_memory(&mut self) {
        self.scene = Scene::default();
        *self.bvh_mut() = QueryBvh::default();
        self.read_apart.shrink_to_fit();
        self.before_impulses.shrink_to_fit();
    }

    /// The steps that some bodies were waiting for will never run.
    pub fn forget_steps_asked(&mut self) {
        self.read_apart.clear();
    }

    /// The edits before the journal's first step that give a body a force or a target, each with its mark.
    pub fn waiting_loads(journal: &Journal) -> Vec<(BodyEdit, Status)> {
        let entries = journal.numbered().map(|(_, entry)| entry).take_while(|entry| !matches!(entry, Entry::Step(_)));
        let batches = entries.filter_map(|entry| if let Entry::Edits(batch) = entry { Some(batch) } else { None });
        let marked = |edit: &BodyEdit| match edit.action() {
            EditAction::Force | EditAction::ForceAt => Some((*edit, Status::LOADED)),
            EditAction::Target => Some((*edit, Status::TARGETED)),
            _ => None,
        };
        batches.flat_map(|batch| &batch.body_edits).filter_map(marked).collect()
    }

    /// Gives up the scene, to stand in for a state that was lost after this many steps. It loses the impulses
    /// and loads that steps have spent, and keeps these `waiting_loads`.
    pub fn take_scene(&mut self, steps: u64, waiting_loads: &[(BodyEdit, Status)]) -> Scene {
        let mut scene = std::mem::take(&mut self.scene);
        if self.read_at != steps {
            for (body, before) in self.before_impulses.iter().filter(|(_, before)| before.step < steps) {
                scene.velocities[*body as usize] = before.velocity;
            }
        }
        let marks: Vec<Status> = scene.poses.iter().map(|pose| pose.status()).collect();
        for (pose, load) in scene.poses.iter_mut().zip(&scene.loads) {
            // A move that takes time goes on, with all of that time ahead of it.
            pose.status &= !(Status::LOADED | Status::TARGETED.when(load.target.seconds == 0.0)).word();
        }
        for (edit, _) in waiting_loads.iter().filter(|(edit, mark)| marks[edit.slot as usize].contains(*mark)) {
            scene.edit_body(edit, &[]);
        }
        scene.forget_steps();
        scene
    }
}
