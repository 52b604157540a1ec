//! The user's changes between steps, and applying them on the host.
//!
//! Most overwrite one record. Those to a body's pose, velocity, mass or load depend on the body as it then is,
//! so they run in order through the shared `apply_edit`. The two sorts touch different tables.

use std::collections::BTreeMap;

use bytemuck::Pod;
use glam::{Quat, Vec3};

use crate::physics::{
    self, Blast, BodyEdit, BodyType, EditAction, EditedBody, HostTables, Lengths, Per, Properties, Scene, TINY, Table,
    TableOf,
};
use crate::simd::Scalar;

/// A change to one body.
#[derive(Clone, Copy)]
pub enum BodyChange {
    Properties(Properties),
    /// Leaves the body at rest.
    Spawn {
        body_type: BodyType,
        position: Vec3,
        rotation: Quat,
    },
    Remove,
    BodyType(BodyType),
    Position(Vec3),
    Rotation(Quat),
    LinearVelocity(Vec3),
    /// `kept` is 1 on each axis that keeps its velocity, where `velocity` is zero, and 0 on the others.
    LinearVelocityAlong {
        velocity: Vec3,
        kept: Vec3,
    },
    AngularVelocity(Vec3),
    Force {
        force: Vec3,
        torque: Vec3,
    },
    ForceAt {
        force: Vec3,
        point: Vec3,
    },
    Impulse {
        linear: Vec3,
        angular: Vec3,
    },
    ImpulseAt {
        impulse: Vec3,
        point: Vec3,
    },
    ImpulseAtLocal {
        impulse: Vec3,
        point: Vec3,
    },
    /// With zero `seconds`, for the end of the next step.
    Target {
        position: Vec3,
        rotation: Quat,
        seconds: f32,
    },
    Enabled(bool),
    /// Whether it has a constant load.
    Propelled(bool),
    /// Has its pairs found anew.
    Refresh,
    Wake,
}

impl BodyChange {
    /// The edit refers to the first of the properties that come with it.
    #[inline]
    pub fn encode(&self, slot: u32) -> (BodyEdit, &[Properties]) {
        let vector = |vector: Vec3| vector.extend(0.0).to_array();
        let none = [0.0; 4];
        let (action, first, second) = match *self {
            Self::Properties(_) => (EditAction::Properties, none, none),
            Self::Spawn { position, rotation, .. } => (EditAction::Spawn, vector(position), rotation.to_array()),
            Self::Remove => (EditAction::Remove, none, none),
            Self::BodyType(_) => (EditAction::BodyType, none, none),
            Self::Position(position) => (EditAction::Position, vector(position), none),
            Self::Rotation(rotation) => (EditAction::Rotation, rotation.to_array(), none),
            Self::LinearVelocity(velocity) => (EditAction::LinearVelocity, vector(velocity), none),
            Self::LinearVelocityAlong { velocity, kept } => {
                (EditAction::LinearVelocity, vector(velocity), vector(kept))
            }
            Self::AngularVelocity(velocity) => (EditAction::AngularVelocity, vector(velocity), none),
            Self::Force { force, torque } => (EditAction::Force, vector(force), vector(torque)),
            Self::ForceAt { force, point } => (EditAction::ForceAt, vector(force), vector(point)),
            Self::Impulse { linear, angular } => (EditAction::Impulse, vector(linear), vector(angular)),
            Self::ImpulseAt { impulse, point } => (EditAction::ImpulseAt, vector(impulse), vector(point)),
            Self::ImpulseAtLocal { impulse, point } => (EditAction::ImpulseAtLocal, vector(impulse), vector(point)),
            Self::Target { position, rotation, seconds } => {
                (EditAction::Target, position.extend(seconds).to_array(), rotation.to_array())
            }
            Self::Enabled(enabled) => (if enabled { EditAction::Enable } else { EditAction::Disable }, none, none),
            Self::Propelled(propelled) => (EditAction::Propel, [f32::from(propelled), 0.0, 0.0, 0.0], none),
            Self::Refresh => (EditAction::Refresh, none, none),
            Self::Wake => (EditAction::Wake, none, none),
        };
        let body_type = match *self {
            Self::Spawn { body_type, .. } | Self::BodyType(body_type) => body_type,
            _ => BodyType::None,
        };
        let [first, second] = [first, second].map(|operand| physics::flush_to_zero4::<Scalar>(operand, TINY));
        let edit = BodyEdit { slot, action: action.word(), body_type: body_type.word(), properties: 0, first, second };
        (edit, if let Self::Properties(properties) = self { std::slice::from_ref(properties) } else { &[] })
    }
}

/// Whole records to overwrite, in order.
#[derive(Clone, Default)]
pub struct RecordWrites {
    places: Vec<(Table, u32)>,
    words: Vec<u32>,
}

/// By table and index, where a write's words start.
#[derive(Clone, Default)]
pub struct WriteStarts(BTreeMap<(Table, u32), usize>);

impl RecordWrites {
    pub fn push<T: Pod>(&mut self, table: TableOf<T>, index: u32, record: &T) {
        self.places.push((table.table, index));
        self.words.extend_from_slice(bytemuck::cast_slice(std::slice::from_ref(record)));
    }

    /// Like `push`, but replaces an earlier write to the same record. `starts` must have seen every write.
    pub fn replace<T: Pod>(&mut self, starts: &mut WriteStarts, table: TableOf<T>, index: u32, record: &T) {
        let start = *starts.0.entry((table.table, index)).or_insert(self.words.len());
        match self.words.get_mut(start..start + table.table.record_words()) {
            Some(earlier) => earlier.copy_from_slice(bytemuck::cast_slice(std::slice::from_ref(record))),
            None => self.push(table, index, record),
        }
    }

    /// Each write's table, its index there, and its words.
    pub fn iter(&self) -> impl Iterator<Item = (Table, u32, &[u32])> {
        let mut words = &self.words[..];
        self.places
            .iter()
            .filter_map(move |&(table, index)| Some((table, index, words.split_off(..table.record_words())?)))
    }

    pub fn touch(&self, table: Table) -> bool {
        self.places.iter().any(|(each, _)| *each == table)
    }

    /// Grows the tables once, as far as the writes reach, and then makes them.
    pub fn apply_to(&self, tables: &mut impl HostTables) {
        let mut ends = Lengths::default();
        for (table, index) in &self.places {
            ends[table.info().per] = ends[table.info().per].max(index + 1);
        }
        let is_short =
            |(table, words): &(Table, &[u32])| words.len() < ends[table.info().per] as usize * table.record_words();
        let short: Vec<Per> = tables.columns().filter(is_short).map(|(table, _)| table.info().per).collect();
        short.into_iter().for_each(|per| tables.resize(per, ends[per] as usize));
        self.iter().for_each(|(table, index, record)| tables.write(table, index, record));
    }
}

/// The edits to bodies, colliders and joints between two steps.
#[derive(Default)]
pub struct EditBatch {
    pub body_edits: Vec<BodyEdit>,
    /// What the body edits' `properties` index.
    pub properties: Vec<Properties>,
    pub writes: RecordWrites,
    /// These come after the rest, so the batch takes no other edits once it has one.
    pub blasts: Vec<Blast>,
    /// Whether a fixed collider comes, goes or moves.
    pub touches_fixed: bool,
}

impl EditBatch {
    pub fn push(&mut self, edit: BodyEdit, properties: &[Properties]) {
        self.body_edits.push(BodyEdit { properties: self.properties.len() as u32, ..edit });
        self.properties.extend_from_slice(properties);
    }

    /// Whether a collider may come, go or jump.
    pub fn places_colliders(&self) -> bool {
        use EditAction::{BodyType, Disable, Enable, Position, Spawn};
        self.writes.touch(Table::Colliders)
            || self
                .body_edits
                .iter()
                .any(|edit| matches!(edit.action(), Spawn | BodyType | Position | Enable | Disable))
    }

    /// Whether the colliders must be written out for the renderer again.
    pub fn changes_draws(&self) -> bool {
        self.writes.touch(Table::Colliders)
            || self.writes.touch(Table::ColliderMaterials)
            || self.body_edits.iter().any(|edit| matches!(edit.action(), EditAction::Enable | EditAction::Disable))
    }

    pub fn apply_to(&self, scene: &mut Scene) {
        self.writes.iter().for_each(|(table, slot, record)| scene.write_record(table, slot, record));
        self.body_edits.iter().for_each(|edit| scene.edit_body(edit, &self.properties));
        self.blasts.iter().for_each(|blast| scene.blast(blast));
    }
}

impl Scene {
    /// Grows the scene if the slot is a new one.
    pub fn write_record(&mut self, table: Table, slot: u32, record: &[u32]) {
        self.write(table, slot, record);
        match table.info().per {
            Per::Body => self.dirty_bodies.insert(slot as usize),
            Per::Collider => self.dirty_colliders.insert(slot as usize),
            Per::Joint | Per::Fitting => self.dirty_joints.insert(slot as usize),
            Per::Controller => self.dirty_controllers.insert(slot as usize),
            _ => {}
        }
    }

    /// Grows the scene if the slot is a new one.
    pub fn edit_body(&mut self, edit: &BodyEdit, properties: &[Properties]) {
        let slot = edit.slot as usize;
        if slot >= self.poses.len() {
            self.resize(Per::Body, slot + 1);
        }
        self.change_body(slot, |body| physics::apply_edit(properties, body, edit));
    }

    pub fn blast(&mut self, blast: &Blast) {
        for slot in 0..self.poses.len() {
            let impulse = physics::blast_impulse(blast, &self.poses[slot], &self.body_properties[slot]);
            if impulse != [0.0; 3] {
                self.change_body(slot, |body| physics::strike(body, impulse));
            }
        }
    }

    #[inline]
    fn change_body(&mut self, slot: usize, change: impl FnOnce(&mut EditedBody)) {
        let mut body = EditedBody {
            pose: self.poses[slot],
            velocity: self.velocities[slot],
            properties: self.body_properties[slot],
            load: self.loads[slot],
        };
        change(&mut body);
        let EditedBody { pose, velocity, properties, load } = body;
        self.poses[slot] = pose;
        self.velocities[slot] = velocity;
        self.body_properties[slot] = properties;
        self.loads[slot] = load;
        self.dirty_bodies.insert(slot);
    }
}
