//! A world's events, contacts, statistics and state hash.

use glam::Vec3;

use super::World;
use crate::common::mix;
use crate::engine::{Extent, Fetched, ids};
use crate::physics::{ContactReport, NONE, Statistics};
use crate::state;
use crate::state::compare::Comparable;
use crate::{BodyId, ColliderId, Difference, Event, Profile, Result, Stats};

/// Two colliders that touched in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body with the lower slot.
    pub a: BodyId,
    /// The other body.
    pub b: BodyId,
    /// The collider of `a`.
    pub collider_a: ColliderId,
    /// The collider of `b`.
    pub collider_b: ColliderId,
    /// If one collider is a mesh, the number of its triangle. Each contact is with one triangle. On a fine mesh only
    /// those that may bear a load are listed, unless either collider asks for events.
    pub triangle: Option<u32>,
    /// The contact normal: a unit vector from `a` to `b`.
    pub normal: Vec3,
    /// The centre of the contact manifold, in world space.
    pub point: Vec3,
    /// The deepest penetration at the end of the step, in metres; zero if the colliders have separated again.
    pub depth: f32,
    /// The impulse along the normal over the whole step, in newton seconds.
    pub impulse: f32,
}

impl Contact {
    fn of(report: &ContactReport) -> Self {
        let is_in_order = report.a.body < report.b.body;
        let keys = if is_in_order { [report.a, report.b] } else { [report.b, report.a] };
        let [(a, collider_a), (b, collider_b)] = keys.map(ids);
        Self {
            a,
            b,
            collider_a,
            collider_b,
            triangle: Some(report.triangle).filter(|triangle| *triangle != NONE),
            normal: Vec3::from(report.normal) * if is_in_order { 1.0 } else { -1.0 },
            point: report.point.into(),
            depth: report.depth,
            impulse: report.impulse,
        }
    }

    /// In the order of their ids. The two sides of a triangle go by their normals.
    pub(super) fn list_of(reports: &[ContactReport]) -> Vec<Self> {
        let mut contacts: Vec<Self> = reports.iter().map(Self::of).collect();
        contacts.sort_unstable_by_key(|each| {
            let normal = each.normal.to_array().map(|part| (part + 0.0).to_bits());
            (each.a, each.b, each.collider_a, each.collider_b, each.triangle, normal)
        });
        contacts
    }
}

impl World {
    /// The events since the last call, oldest first, in the same order on every backend. Those of a
    /// recorded frame come once it has been completed.
    pub fn drain_events(&mut self) -> Vec<Event> {
        self.engine.drain_events()
    }

    /// Every pair of colliders that touched in the last step, in the order of their ids. Those of
    /// bodies that have since been removed, teleported, jointed or changed in kind or colliders are left out.
    pub fn contacts(&mut self) -> Result<Vec<Contact>> {
        let cache = self.fetch("contacts", Extent::Contacts)?.contacts;
        Ok(Contact::list_of(&cache.reports(self.engine.scene(), self.engine.journal().geometry())))
    }

    /// The world's statistics, the same on every backend. Between recorded frames, the awake bodies, energy and
    /// speed are those last [read back](crate::FrameRequest::read_stats).
    pub fn stats(&self) -> Stats {
        let recent = self.rendering.last_statistics.filter(|_| !self.engine.mirror_is_whole());
        self.stats_from(recent.unwrap_or_else(|| state::statistics(self.engine.scene())))
    }

    pub(super) fn stats_from(&self, statistics: Statistics) -> Stats {
        Stats {
            bodies: self.registry.bodies.live() as usize,
            contacts: self.engine.touching(),
            ..Stats::default().with_motion(statistics)
        }
    }

    /// Counters and timings since the world was made.
    pub fn profile(&self) -> Profile {
        let mut profile = self.engine.profile();
        profile.pipelines += self.resources.as_ref().map_or(0, |resources| resources.pipelines_compiled);
        profile
    }

    /// A hash of everything that affects later steps, edits included. Within one release it is the
    /// same on every backend and machine. It reads the whole state, so it costs more than a step.
    pub fn state_hash(&mut self) -> Result<u64> {
        let fetched = self.fetch_sorted("state_hash")?;
        Ok(self.comparable(&fetched).hash())
    }

    /// Where this world's state first differs from another's, if it does: for finding out why two
    /// hashes disagree. Compare after every step, since a difference soon spreads.
    pub fn first_difference(&mut self, other: &mut World) -> Result<Option<Difference>> {
        let ours = self.fetch_sorted("first_difference")?;
        let theirs = other.fetch_sorted("first_difference")?;
        Ok(self.comparable(&ours).first_difference(other.comparable(&theirs)))
    }

    /// Reads part of the state from the backend, after running any steps still owed.
    pub(crate) fn fetch(&mut self, call: &'static str, extent: Extent) -> Result<Fetched> {
        self.rendering.allow_in_flight(call, 0)?;
        let demand = self.demand();
        self.engine.fetch(self.resources.as_mut(), &demand, extent)
    }

    /// The whole state, with its contacts in an order that does not depend on the backend.
    pub(crate) fn fetch_sorted(&mut self, call: &'static str) -> Result<Fetched> {
        let mut fetched = self.fetch(call, Extent::Everything)?;
        fetched.contacts = std::mem::take(&mut fetched.contacts).sorted();
        Ok(fetched)
    }

    fn comparable<'a>(&'a self, fetched: &'a Fetched) -> Comparable<'a> {
        let (scene, kind_tables) = self.engine.tables_of(fetched);
        let clock = self.engine.journal().clock();
        let gravity = self.config.gravity.to_array().map(|part| part.to_bits().into());
        let mut bookkeeping = vec![
            ("steps", clock.steps),
            ("reference substep", clock.reference_substep.to_bits().into()),
            ("substeps", self.config.substeps.into()),
            ("fine steps", self.config.fine_steps.into()),
            ("sleeping", self.config.sleeping.into()),
            ("continuous", self.config.continuous.into()),
            ("time since the last look for islands", clock.since_sleep_check.to_bits().into()),
            ("last gravity", clock.last_gravity.iter().fold(0, |hash, part| mix(hash, part.to_bits().into()))),
            ("gravity.x", gravity[0]),
            ("gravity.y", gravity[1]),
            ("gravity.z", gravity[2]),
            ("bounce threshold", self.config.bounce_threshold.map_or(u64::MAX, |speed| speed.to_bits().into())),
            (
                "edits for later steps",
                self.timetable.to_words().into_iter().fold(0, |hash, word| mix(hash, word.into())),
            ),
            ("body ids", self.registry.bodies.hash()),
            ("joint ids", self.joints.slots.hash()),
            ("character and wheel ids", self.controllers.slots.hash()),
            ("geometry", self.geometries.hash()),
            ("collider ids", self.registry.colliders.hash()),
        ];
        bookkeeping.extend(self.engine.kinds().iter().map(|kind| kind.id_hash()));
        let kinds = self.engine.kinds().iter().flat_map(|kind| kind.listings(kind_tables)).collect();
        Comparable { bookkeeping, scene, contacts: &fetched.contacts, kinds }
    }
}
