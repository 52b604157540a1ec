//! Contacts against `parry3d`, an independent library.

use vulkan_physics::glam::Vec3;
use vulkan_physics::{BodyId, Contact};

use crate::solids::{SHAPES, Solid};
use scenes::Random;
use testkit::harness::*;

/// How far two solids overlap along a direction from `a` to `b`.
fn overlap(a: &Solid, b: &Solid, normal: Vec3) -> f32 {
    a.reach_along(a.position, normal) + b.reach_along(a.position, -normal)
}

/// Parry's depth, which is negative if the solids are apart, and the normal from `a` to `b`.
fn parry_contact(a: &Solid, b: &Solid) -> (f32, Vec3) {
    // Parry gives up on a few poses that are exactly aligned, but not on their close neighbours.
    let nudged = |nudge: f32| {
        parry3d::query::contact(
            &a.pose(a.position),
            &*a.theirs,
            &b.pose(a.position + Vec3::new(1.0, 2.0, 3.0) * nudge),
            &*b.theirs,
            100.0,
        )
        .unwrap()
    };
    let contact = [0.0, 2e-5, -5e-5, 1e-4].into_iter().find_map(nudged).unwrap();
    (-contact.dist, contact.normal1.to_array().into())
}

/// Every pair of shapes in mixed sizes, each in a place of its own, from just apart to deep.
fn pairs(seed: u64) -> Vec<[Solid; 2]> {
    let mut random = Random(seed);
    let pair = |index: usize| {
        let place = Vec3::new((index % 16) as f32, (index / 16 % 16) as f32, (index / 256) as f32) * 22.0 - 165.0;
        let sizes = [(); 2].map(|()| 0.1 * 15f32.powf(random.between(0.0, 1.0)));
        let aligned = (index / 30).is_multiple_of(4);
        let a = Solid::new(&mut random, SHAPES[index % 6], sizes[0], place, aligned);
        let mut direction =
            if aligned && index % 7 < 3 { Vec3::AXES[index % 7] } else { random.vector(1.0).normalize() };
        if a.name == "triangle" {
            direction = (a.rotation * Vec3::Y + 0.5 * direction).normalize();
        }
        let mut b = Solid::new(
            &mut random,
            SHAPES[index / 6 % 5],
            sizes[1],
            place + direction * 4.0 * (sizes[0] + sizes[1]),
            aligned,
        );
        let (depth, normal) = parry_contact(&a, &b);
        let least = sizes[0].min(sizes[1]);
        let aside = if aligned { Vec3::ZERO } else { normal.cross(random.vector(0.3 * least)) };
        b.position += normal
            * (depth - random.between(-0.4, if a.name == "triangle" { 0.6 } else { 1.0 }).powi(3) * least)
            + aside;
        [a, b]
    };
    (0..4096).map(pair).collect()
}

/// Metres by which a depth may err. The narrow phase prefers a face's own normal while that is within a thousandth of
/// the shape's size of the best, and these shapes reach about two metres.
const TOLERANCE: f32 = 2e-3;

/// Whether a contact, or the lack of one, is what parry finds.
fn agrees(a: &Solid, b: &Solid, contact: Option<&Contact>) -> bool {
    let (their_depth, their_normal) = parry_contact(a, b);
    let Some(contact) = contact else { return their_depth < TOLERANCE };

    // The depth is the least overlap along any direction. Normals can tie, so ours is right if it overlaps no
    // more than parry's does.
    let our_overlap = overlap(a, b, contact.normal);
    let normal_is_best = contact.normal.is_normalized() && our_overlap < overlap(a, b, their_normal) + TOLERANCE;
    let depth_is_the_overlap = (contact.depth - our_overlap).abs() < TOLERANCE;
    // Parry's EPA stops early on capsules and cylinders, and its depth there can be centimetres
    // off. The two tests above use only support points, which are exact.
    let is_curved = [a, b].iter().any(|solid| matches!(solid.name, "capsule" | "cylinder"));
    let depths_match = is_curved || (contact.depth - their_depth).abs() < TOLERANCE;
    let point_is_between = a.distance_to(contact.point).max(b.distance_to(contact.point)) < contact.depth + 0.01;
    normal_is_best && depth_is_the_overlap && depths_match && point_is_between
}

#[test]
fn contacts_agree_with_parry() {
    let pairs = pairs(7);
    on_both(weightless(), |sim| {
        let ids: Vec<[BodyId; 2]> =
            pairs.iter().map(|pair| pair.each_ref().map(|solid| sim.add(solid.body()))).collect();
        sim.advance(1e-6, 1);
        let contacts = sim.contacts().unwrap();
        assert!((2000..3500).contains(&contacts.len()), "{}", contacts.len());
        let mut faults = Vec::new();
        for (index, ([a, b], ids)) in pairs.iter().zip(ids).enumerate() {
            let mut of_pair = contacts.iter().filter(|contact| [contact.a, contact.b] == ids);
            let front = a.rotation * Vec3::Y;
            // A triangle has a front, and never pushes anything out of its back.
            if a.name == "triangle" && parry_contact(a, b).1.dot(front) < -0.25 {
                assert!(of_pair.all(|contact| contact.normal.dot(front) > -0.3));
                continue;
            }
            let contact = of_pair.next();
            if !agrees(a, b, contact) {
                let ours = contact.map(|contact| (contact.depth, contact.normal, overlap(a, b, contact.normal)));
                faults.push(format!("{index}, {} and {}: {ours:?} against {:?}", a.name, b.name, parry_contact(a, b)));
            }
        }
        assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    });
}
