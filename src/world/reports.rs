//! A world's events, contacts, statistics and state hash.

use glam::Vec3;

use super::World;
use crate::common::mix;
use crate::engine::{Extent, Fetched};
use crate::physics::{self, BodyType, ShapeType, Statistics, Status, WorldCollider};
use crate::simd::Scalar;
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
        let points = cache.point_contacts.iter().zip(&cache.point_manifolds).filter_map(|(contact, manifold)| {
            let [a, _] = self.still_touching(contact, manifold.separation)?;
            let offset = physics::sphere_contact_offset::<Scalar>(&a, manifold);
            Some(self.report(
                contact,
                manifold.normal,
                Vec3::from(a.position) + Vec3::from(offset),
                manifold.separation,
            ))
        });
        let manifolds = cache.manifolds().filter_map(|physics::ManifoldContact { ref contact, ref manifold }| {
            let [a, b] = self.still_touching(contact, manifold.origin.separation)?;
            let separations = physics::manifold_separations::<Scalar>(
                &manifold.origin,
                &manifold.points,
                &physics::relative_pose(&a, &b),
            );
            let offset =
                physics::rotate::<Scalar>(b.rotation, physics::manifold_center::<Scalar>(manifold, separations));
            let normal = physics::rotate::<Scalar>(b.rotation, manifold.origin.normal);
            let mesh = self.geometries.of(&self.engine.scene().colliders[contact.collider_b as usize]);
            let triangle =
                mesh.and_then(|mesh| mesh.triangle_number(physics::manifold_triangle::<Scalar>(&manifold.origin)));
            Some(Contact {
                triangle,
                ..self.report(contact, normal, Vec3::from(a.position) + Vec3::from(offset), manifold.origin.separation)
            })
        });
        let mut contacts: Vec<Contact> = points.chain(manifolds).collect();
        contacts.sort_unstable_by_key(|contact| {
            (contact.a, contact.b, contact.collider_a, contact.collider_b, contact.triangle)
        });
        Ok(contacts)
    }

    fn still_touching(&self, contact: &physics::Contact, separation: f32) -> Option<[WorldCollider; 2]> {
        let scene = self.engine.scene();
        let place = |collider: u32, body: u32| {
            let pose = &scene.poses[body as usize];
            let undisturbed = !pose.status().intersects(Status::FRESH | Status::TELEPORTED);
            let is_there = scene.colliders[collider as usize].shape_type() != ShapeType::None
                && scene.colliders[collider as usize].body == body;
            (undisturbed && is_there && pose.body_type() != BodyType::None).then(|| {
                physics::world_collider_of(
                    &scene.colliders[collider as usize],
                    pose,
                    &scene.body_properties[body as usize],
                )
            })
        };
        if !physics::is_touching::<Scalar>(contact, separation) {
            return None;
        }
        Some([place(contact.collider_a, contact.body_a)?, place(contact.collider_b, contact.body_b)?])
    }

    fn report(&self, contact: &physics::Contact, normal: [f32; 3], point: Vec3, separation: f32) -> Contact {
        let mut sides = [(contact.body_a, contact.collider_a), (contact.body_b, contact.collider_b)];
        let direction = if sides.is_sorted() { 1.0 } else { -1.0 };
        sides.sort_unstable();
        let [(a, collider_a), (b, collider_b)] = sides
            .map(|(slot, collider)| (self.engine.scene().body_id(slot), self.engine.scene().collider_id(collider)));
        let depth = if separation < 0.0 { -separation } else { 0.0 };
        Contact {
            a,
            b,
            collider_a,
            collider_b,
            triangle: None,
            normal: Vec3::from(normal) * direction,
            point,
            depth,
            impulse: contact.impulse,
        }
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
            ("sleeping", self.config.sleeping.into()),
            ("continuous", self.config.continuous.into()),
            ("time since the last look for islands", clock.since_sleep_check.to_bits().into()),
            ("last gravity", clock.last_gravity.iter().fold(0, |hash, part| mix(hash, part.to_bits().into()))),
            ("gravity.x", gravity[0]),
            ("gravity.y", gravity[1]),
            ("gravity.z", gravity[2]),
            ("body ids", self.registry.bodies.hash()),
            ("joint ids", self.joints.slots.hash()),
            ("geometry", self.geometries.hash()),
            ("collider ids", self.registry.colliders.hash()),
        ];
        bookkeeping.extend(self.engine.kinds().iter().map(|kind| kind.id_hash()));
        let kinds = self.engine.kinds().iter().flat_map(|kind| kind.listings(kind_tables)).collect();
        Comparable { bookkeeping, scene, contacts: &fetched.contacts, kinds }
    }
}
