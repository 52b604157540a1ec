//! Contacts against `parry3d`, an independent library.

use std::f32::consts::FRAC_PI_2;

use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::SharedShape;
use vulkan_physics::glam::{EulerRot, Quat, Vec3};
use vulkan_physics::{Body, BodyId, Collider};

use crate::harness::*;
use crate::random::Random;

/// Zero extents make a sphere.
#[derive(Clone, Copy, Debug)]
struct Solid {
    radius: f32,
    half_extents: Vec3,
    position: Vec3,
    rotation: Quat,
}

impl Solid {
    fn new(random: &mut Random, size: f32, position: Vec3, aligned: bool) -> Self {
        let round = random.word().is_multiple_of(3);
        let [x, y, z] = [(); 3].map(|()| (random.word() % 4) as f32 * FRAC_PI_2);
        Self {
            radius: if round { size } else { 0.0 },
            half_extents: if round { Vec3::ZERO } else { (Vec3::ONE + random.vector(0.7)) * size },
            position,
            rotation: if aligned { Quat::from_euler(EulerRot::XYZ, x, y, z) } else { random.rotation() },
        }
    }

    fn body(&self) -> Body {
        let collider =
            if self.radius > 0.0 { Collider::sphere(self.radius) } else { Collider::cuboid(self.half_extents) };
        Body::dynamic().position(self.position).rotation(self.rotation).collider(collider)
    }

    fn parry(&self) -> (Pose, SharedShape) {
        let Vec3 { x, y, z } = self.half_extents;
        let pose =
            Pose::from_parts(Vector::from(self.position.to_array()), Rotation::from_array(self.rotation.to_array()));
        (pose, if self.radius > 0.0 { SharedShape::ball(self.radius) } else { SharedShape::cuboid(x, y, z) })
    }

    fn reach_along(&self, direction: Vec3) -> f32 {
        self.position.dot(direction) + self.radius + (self.rotation.inverse() * direction).abs().dot(self.half_extents)
    }

    fn distance_to(&self, point: Vec3) -> f32 {
        ((self.rotation.inverse() * (point - self.position)).abs() - self.half_extents).max(Vec3::ZERO).length()
            - self.radius
    }
}

/// The signed distance, and the normal from `a` to `b`.
fn parry_contact(a: &Solid, b: &Solid) -> (f32, Vec3) {
    let ((pose_a, shape_a), (pose_b, shape_b)) = (a.parry(), b.parry());
    let contact = parry3d::query::contact(&pose_a, &*shape_a, &pose_b, &*shape_b, 100.0).unwrap().unwrap();
    (contact.dist, contact.normal1.to_array().into())
}

/// Pairs of mixed sizes, each in a place of its own, from just apart to a third of the way in.
fn pairs(seed: u64) -> Vec<[Solid; 2]> {
    let mut random = Random(seed);
    let pair = |index: u32| {
        let place = Vec3::new((index % 12) as f32, (index / 12 % 12) as f32, (index / 144) as f32) * 30.0 - 165.0;
        let sizes = [(); 2].map(|()| 0.1 * 20f32.powf(random.between(0.0, 1.0)));
        let away = place + random.vector(1.0).normalize() * 3.0 * (sizes[0] + sizes[1]);
        let a = Solid::new(&mut random, sizes[0], place, index.is_multiple_of(4));
        let mut b = Solid::new(&mut random, sizes[1], away, index.is_multiple_of(4));
        let (distance, normal) = parry_contact(&a, &b);
        let depth = random.between(-0.4, 0.8).powi(3) * sizes[0].min(sizes[1]);
        b.position -= normal * (distance + depth) + normal.cross(random.vector(0.3 * sizes[0].min(sizes[1])));
        [a, b]
    };
    (0..1728).map(pair).collect()
}

#[test]
fn contacts_agree_with_parry() {
    const TOLERANCE: f32 = 2e-3;
    let pairs = pairs(7);
    on_both(weightless(), |sim| {
        let ids: Vec<[BodyId; 2]> = pairs.iter().map(|pair| pair.map(|solid| sim.add(solid.body()))).collect();
        sim.advance(1e-6, 1);
        let contacts = sim.contacts().unwrap();
        assert!((600..1400).contains(&contacts.len()), "{}", contacts.len());
        for ([a, b], ids) in pairs.iter().zip(ids) {
            let (distance, _) = parry_contact(a, b);
            let Some(contact) = contacts.iter().find(|contact| [contact.a, contact.b] == ids) else {
                assert!(distance > -TOLERANCE, "missed at {distance}: {a:?} {b:?}");
                continue;
            };
            let context = format!("{contact:?} at {distance}: {a:?} {b:?}");
            assert!((contact.depth + distance).abs() < TOLERANCE, "{context}");
            // Normals can tie, so ours is right if it parts the shapes as soon as Parry's does.
            let overlap = a.reach_along(contact.normal) + b.reach_along(-contact.normal);
            assert!((overlap + distance).abs() < TOLERANCE && contact.normal.is_normalized(), "{context}");
            assert!(a.distance_to(contact.point).max(b.distance_to(contact.point)) < contact.depth + 0.01, "{context}");
        }
    });
}
