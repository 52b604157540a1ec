//! One walk over the whole state, for its hash and for finding where two states differ.

use std::borrow::Cow;
use std::fmt;

use bytemuck::Zeroable;

use crate::Stage;
use crate::common::mix;
use crate::physics::{
    self, BodyType, Contact, ContactCache, ControllerType, HostTables, JointFlags, JointType, Lifetime, Load,
    ManifoldOrigin, Pair, Per, PointManifold, Scene, ShapeType, Status, Table,
};
use crate::simd::{Record, Scalar, WordKind};

/// The first place at which two worlds' states differ; see [`World::first_difference`](crate::World::first_difference).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The earliest stage of the step whose output differs, or `None` if the worlds were given
    /// different bodies, settings or steps.
    pub stage: Option<Stage>,
    /// The slot of the body concerned, if one is. For a pair or a contact, that of its first body.
    pub body: Option<u32>,
    /// Which value differs, such as `velocity.linear[1]`. For people: the wording may change.
    pub field: String,
    /// The value in this world and in the other.
    pub values: [String; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.stage {
            Some(stage) => write!(formatter, "stage {stage}")?,
            None => write!(formatter, "the input")?,
        }
        if let Some(body) = self.body {
            write!(formatter, ", body {body}")?;
        }
        write!(formatter, ", field {}: {} against {}", self.field, self.values[0], self.values[1])
    }
}

/// A record's slot, or that of its body, and its words.
type Numbered<'a> = (u32, Cow<'a, [u32]>);

/// Records of one type that are hashed and compared together.
pub struct Listing<'a> {
    stage: Option<Stage>,
    name: &'static str,
    /// What the records are a part of, such as `system[2]`, unless that is a body.
    owner: Option<String>,
    fields: &'static [(&'static str, WordKind)],
    records: Box<dyn Iterator<Item = Numbered<'a>> + 'a>,
}

impl<'a> Listing<'a> {
    /// Records of a table, as they are.
    pub fn of_table(stage: Option<Stage>, table: Table, records: impl Iterator<Item = Numbered<'a>> + 'a) -> Self {
        let info = table.info();
        Self { stage, name: info.record_name, owner: None, fields: info.words, records: Box::new(records) }
    }

    pub fn of<T: Record>(
        stage: Option<Stage>,
        name: &'static str,
        records: impl Iterator<Item = (u32, T)> + 'a,
    ) -> Self {
        let records = Box::new(records.map(|(slot, record)| (slot, words_of(&record))));
        Self { stage, name, owner: None, fields: T::WORDS, records }
    }

    pub fn owned_by(self, owner: &str) -> Self {
        Self { owner: Some(owner.into()), ..self }
    }

    fn first_difference(mut self, mut other: Self) -> Option<Difference> {
        let differing_word = |ours: &[u32], theirs: &[u32]| {
            ours.iter().zip(theirs).position(|(ours, theirs)| unsigned_zero(*ours) != unsigned_zero(*theirs))
        };
        let records = loop {
            match [self.records.next(), other.records.next()] {
                [None, None] => return None,
                [Some(ours), Some(theirs)] if ours.0 == theirs.0 && differing_word(&ours.1, &theirs.1).is_none() => {}
                records => break records,
            }
        };
        let slot = records.iter().flatten().next().map_or(0, |(slot, _)| *slot);
        let (body, name) = match &self.owner {
            Some(owner) => (None, format!("{owner}.{}[{slot}]", self.name)),
            None => (Some(slot), self.name.into()),
        };
        if let [Some((_, ours)), Some((_, theirs))] = &records
            && let Some(word) = differing_word(ours, theirs)
        {
            let (field, kind) = match self.fields.get(word) {
                Some((path, kind)) => (format!("{name}.{path}"), *kind),
                None => (name, WordKind::Uint),
            };
            let show = |bits: u32| match kind {
                WordKind::Float => format!("{:?} ({bits:#010x})", f32::from_bits(bits)),
                WordKind::Uint => bits.to_string(),
            };
            return Some(Difference { stage: self.stage, body, field, values: [ours[word], theirs[word]].map(show) });
        }
        let values = records.map(|record| record.map_or("none".into(), |(slot, _)| format!("one in slot {slot}")));
        Some(Difference { stage: self.stage, body, field: name, values })
    }
}

pub fn words_of<'a, T: Record>(record: &T) -> Cow<'a, [u32]> {
    bytemuck::cast_slice(std::slice::from_ref(record)).to_vec().into()
}

/// Maps -0.0 to 0.0, since drivers do not keep the sign of zero.
fn unsigned_zero(word: u32) -> u32 {
    if word == (-0.0f32).to_bits() { 0 } else { word }
}

/// A whole state, ready to be hashed or compared.
pub struct Comparable<'a> {
    /// The clock, the settings and the id allocators.
    pub bookkeeping: Vec<(&'static str, u64)>,
    pub scene: &'a Scene,
    /// The contacts, sorted.
    pub contacts: &'a ContactCache,
    pub kinds: Vec<Listing<'a>>,
}

impl Comparable<'_> {
    pub fn hash(self) -> u64 {
        let mut hash = self.bookkeeping.iter().fold(0, |hash, (_, value)| mix(hash, *value));
        for listing in rigid_tables(self.scene, self.contacts).chain(self.kinds) {
            for (slot, words) in listing.records {
                hash = mix(hash, slot.into());
                for two in words.chunks(2) {
                    hash = mix(hash, two.iter().fold(0, |both, word| both << 32 | u64::from(unsigned_zero(*word))));
                }
            }
            hash = mix(hash, u64::MAX);
        }
        hash
    }

    pub fn first_difference(self, other: Self) -> Option<Difference> {
        let differing = self.bookkeeping.iter().zip(&other.bookkeeping).find(|(ours, theirs)| ours != theirs);
        if let Some(((name, ours), (_, theirs))) = differing {
            let values = [ours, theirs].map(u64::to_string);
            return Some(Difference { stage: None, body: None, field: (*name).into(), values });
        }
        // In the order in which a step produces them, so that the first difference is the cause.
        let [ours, theirs] = [self, other].map(|state| {
            let mut listings = early_results(state.scene, state.contacts);
            listings.extend(rigid_tables(state.scene, state.contacts));
            listings.sort_by_key(|listing| listing.stage.map(|stage| stage as usize));
            listings.into_iter().chain(state.kinds)
        });
        ours.zip(theirs).find_map(|(ours, theirs)| ours.first_difference(theirs))
    }
}

/// Every table of the rigid bodies. One that is named nowhere here counts whole, in each slot that is in use.
fn rigid_tables<'a>(scene: &'a Scene, contacts: &'a ContactCache) -> impl Iterator<Item = Listing<'a>> {
    scene.columns().chain(contacts.columns()).map(move |(table, words)| {
        let record = move |(index, words): (usize, &'a [u32])| {
            let body = body_of(scene, contacts, table, index)?;
            Some((body, if table == Table::Loads { words_of(&pending_load(scene, index)) } else { words.into() }))
        };
        Listing::of_table(stage_of(table), table, words.chunks(table.record_words()).enumerate().filter_map(record))
    })
}

/// The stage that last writes a table, or `None` if only the user does.
fn stage_of(table: Table) -> Option<Stage> {
    match (table, table.info().per) {
        (Table::FatAabbs, _) => Some(Stage::BroadPhase),
        (Table::Pairs | Table::ManifoldPoints, _) => Some(Stage::NarrowPhase),
        (Table::JointStates, _) | (_, Per::PointContact | Per::Manifold) => Some(Stage::Resolve),
        (Table::Poses | Table::Velocities, _) => Some(Stage::Integrate),
        _ => (table.info().lifetime == Lifetime::Cached).then_some(Stage::Integrate),
    }
}

/// The body that a record belongs to, or `None` if the record affects no later step.
fn body_of(scene: &Scene, contacts: &ContactCache, table: Table, index: usize) -> Option<u32> {
    let (counts, body) = match (table, table.info().per) {
        (Table::PreviousPoses | Table::LongStepPoses, _) => (false, 0),
        (Table::SleepTimers, _) => (scene.poses[index].status().contains(Status::SLEEP_TIMER_VALID), index as u32),
        (Table::Islands, _) => (scene.islands[index] != 0, index as u32),
        (Table::FatAabbs, _) => (!contacts.fat_aabbs[index].kind().is_empty(), contacts.fat_aabbs[index].body),
        (_, Per::Body) => (scene.poses[index].body_type() != BodyType::None, index as u32),
        (_, Per::Collider) => (scene.colliders[index].shape_type() != ShapeType::None, scene.colliders[index].body),
        (_, Per::Joint) => (scene.joint_settings[index].kind() != JointType::None, scene.joint_frames[index].body_a),
        (_, Per::Fitting) => match scene.joint_settings.get(index) {
            Some(settings) => (settings.flags().contains(JointFlags::FITTED), scene.joint_frames[index].body_a),
            None => (false, 0),
        },
        (_, Per::Controller) => {
            (scene.controllers[index].kind() != ControllerType::None, scene.controllers[index].body)
        }
        (_, Per::Pair) => (true, scene.colliders[contacts.pairs[index].a as usize].body),
        (_, Per::PointContact) => (true, contacts.point_contacts[index].body_a),
        (_, Per::Manifold) => (true, contacts.manifold_headers[index].contact.body_a),
        _ => (true, index as u32),
    };
    counts.then_some(body)
}

/// A load's parts count only while the body's status says so.
fn pending_load(scene: &Scene, slot: usize) -> Load {
    let (status, load) = (scene.poses[slot].status(), scene.loads[slot]);
    Load {
        wrench: if status.contains(Status::LOADED) { load.wrench } else { Zeroable::zeroed() },
        target: if status.contains(Status::TARGETED) { load.target } else { Zeroable::zeroed() },
    }
}

/// The parts of pairs and contacts that the broad and narrow phases write, without what later stages add.
fn early_results<'a>(scene: &'a Scene, contacts: &'a ContactCache) -> Vec<Listing<'a>> {
    let (broad, narrow) = (Some(Stage::BroadPhase), Some(Stage::NarrowPhase));
    let pairs = pair_keys(scene, contacts).into_iter().map(|pair| (scene.colliders[pair.a as usize].body, pair));
    let unsolved = contacts.contacts().map(|contact| {
        (contact.body_a, Contact { colour: 0, impulse: 0.0, bits: contact.bits & !physics::CONTACT_BEGUN, ..contact })
    });
    let normals = contacts.points().map(|point| {
        (point.contact.body_a, PointManifold::<Scalar> { normal: point.manifold.normal, ..Zeroable::zeroed() })
    });
    let origins = contacts
        .manifolds()
        .map(|each| (each.contact.body_a, ManifoldOrigin { separation: 0.0, ..each.manifold.origin }));
    vec![
        Listing::of(broad, "pair", pairs),
        Listing::of(narrow, "contact", unsolved),
        Listing::of(narrow, "point", normals),
        Listing::of(narrow, "manifold", origins),
    ]
}

/// Every pair as if it were apart, in order. Only pairs with a mesh have an `axis`, which is their triangle.
pub fn pair_keys(scene: &Scene, contacts: &ContactCache) -> Vec<Pair> {
    let key = |pair: &Pair| {
        let is_mesh = scene.colliders[pair.b as usize].shape_type() == ShapeType::Mesh;
        Pair::apart(pair.a, pair.b, if is_mesh { pair.axis } else { 0 })
    };
    let mut keys: Vec<Pair> = contacts.pairs.iter().map(key).collect();
    keys.sort_unstable_by_key(|pair| (pair.a, pair.b, pair.axis));
    keys
}
