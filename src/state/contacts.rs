//! Pairs and contacts as they pass between the backends.

use crate::physics::{
    self, Aabb, Contact, ContactCache, ContactCounts, ContactReport, Manifold, ManifoldContact, ManifoldHeader, Pair,
    PairState, PointContact, Quadword, Scene,
};
use crate::simd::Scalar;

impl ContactCache {
    /// `apart` is the pairs that have no contact. The others are made from their contacts.
    pub fn new(
        fat_aabbs: Vec<Aabb>,
        apart: Vec<Pair>,
        points: Vec<PointContact>,
        manifolds: &[ManifoldContact],
    ) -> Self {
        let mut pairs = apart;
        pairs.extend((0..).zip(&points).map(|(index, point)| point.pair().with_state(PairState::Point, index)));
        pairs.extend((0..).zip(manifolds).map(|(index, each)| each.pair().with_state(PairState::Manifold, index)));
        let header =
            |each: &ManifoldContact| ManifoldHeader { contact: each.contact, impulses: each.manifold.impulses };
        Self {
            fat_aabbs,
            pairs,
            point_contacts: points.iter().map(|point| point.contact).collect(),
            point_manifolds: points.iter().map(|point| point.manifold).collect(),
            manifold_headers: manifolds.iter().map(header).collect(),
            manifold_origins: manifolds.iter().map(|each| each.manifold.origin).collect(),
            manifold_points: manifolds.iter().map(|each| each.manifold.points).collect(),
        }
    }

    /// The same pairs and contacts in an order that depends on neither backend.
    pub fn sorted(self) -> Self {
        let mut apart: Vec<Pair> = self.apart().collect();
        apart.sort_unstable_by_key(Pair::key);
        let mut manifolds: Vec<ManifoldContact> = self.manifolds().collect();
        manifolds.sort_unstable_by_key(|each| each.pair().key());
        let mut points: Vec<PointContact> = self.points().collect();
        points.sort_unstable_by_key(|point| point.pair().key());
        Self::new(self.fat_aabbs, apart, points, &manifolds)
    }

    /// The pairs that have no contact, those of sensors among them.
    pub fn apart(&self) -> impl Iterator<Item = Pair> {
        self.pairs.iter().filter(|pair| !physics::has_contact::<Scalar>(pair)).copied()
    }

    pub fn points(&self) -> impl Iterator<Item = PointContact> {
        self.point_contacts
            .iter()
            .zip(&self.point_manifolds)
            .map(|(&contact, &manifold)| PointContact { contact, manifold })
    }

    pub fn manifolds(&self) -> impl Iterator<Item = ManifoldContact> {
        let parts = self.manifold_headers.iter().zip(&self.manifold_origins).zip(&self.manifold_points);
        parts.map(|((&ManifoldHeader { contact, impulses }, &origin), &points)| ManifoldContact {
            contact,
            manifold: Manifold { origin, points, impulses },
        })
    }

    /// Every contact, of either type.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        let points = self.point_contacts.iter().copied();
        points.chain(self.manifold_headers.iter().map(|header| header.contact))
    }

    pub fn counts(&self) -> ContactCounts {
        ContactCounts {
            pairs: self.pairs.len() as u32,
            points: self.point_contacts.len() as u32,
            manifolds: self.manifold_headers.len() as u32,
        }
    }

    /// Zeroes the points that manifolds lack. A device does not store them, and a snapshot may hold anything there.
    pub fn clear_missing_points(&mut self) {
        for (origin, points) in self.manifold_origins.iter().zip(&mut self.manifold_points) {
            let missing = points.at.iter_mut().skip(physics::point_count::<Scalar>(origin) as usize);
            missing.for_each(|point| *point = bytemuck::Zeroable::zeroed());
        }
    }

    /// The contacts that touch, as the user is told of them.
    pub fn reports(&self, scene: &Scene, geometry: &[Quadword]) -> Vec<ContactReport> {
        let Scene { body_properties, colliders, identities, poses, .. } = scene;
        let is_listed = |contact: &Contact, separation| {
            physics::is_still_touching(&physics::IsStillTouchingTables { colliders, poses }, contact, separation)
        };
        let of_points = physics::PointReportTables { body_properties, colliders, identities, poses };
        let of_manifolds = physics::ManifoldReportTables { body_properties, colliders, geometry, identities, poses };
        let points = self.points().filter(|point| is_listed(&point.contact, point.manifold.separation));
        let manifolds = self.manifolds().filter(|each| is_listed(&each.contact, each.manifold.origin.separation));
        points
            .map(|point| physics::point_report(&of_points, &point.contact, &point.manifold))
            .chain(manifolds.map(|each| physics::manifold_report(&of_manifolds, &each.contact, &each.manifold)))
            .collect()
    }

    /// The number of contacts whose surfaces met in the last step.
    pub fn touching(&self) -> usize {
        let points = self.point_manifolds.iter().map(|manifold| manifold.separation);
        let separations = points.chain(self.manifold_origins.iter().map(|origin| origin.separation));
        self.contacts().zip(separations).filter(|(contact, gap)| physics::is_touching::<Scalar>(contact, *gap)).count()
    }
}

impl Pair {
    /// What pairs are sorted by. No two have the same.
    pub fn key(&self) -> (u32, u32, u32) {
        (self.a, self.b, self.axis)
    }
}

impl PointContact {
    /// Its pair, as that would be without it.
    pub fn pair(&self) -> Pair {
        Pair::apart(self.contact.collider_a, self.contact.collider_b, 0)
    }
}

impl ManifoldContact {
    /// Its pair, as that would be without it.
    pub fn pair(&self) -> Pair {
        let triangle = physics::manifold_triangle::<Scalar>(&self.manifold.origin);
        Pair::apart(self.contact.collider_a, self.contact.collider_b, triangle)
    }
}
