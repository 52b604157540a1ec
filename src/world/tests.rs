//! The broad phase against brute force, which needs a look at the pairs themselves.

#[allow(dead_code)]
#[path = "../../tests/common/jumble.rs"]
mod jumble;

use glam::Vec3;

use crate::gpu::Extent;
use crate::physics::{self, Bounds, CONTACT_MARGIN, KIND_DYNAMIC, KIND_NONE};
use crate::{Backend, Body, Collider, World, WorldConfig, testing};

/// Each collider's tight box, with half the margin, worked out apart from the engine's code.
fn tight_boxes(world: &World) -> Vec<Option<[Vec3; 2]>> {
    let scene = &world.engine.view;
    let tight = |collider: &physics::Collider| {
        let pose = &scene.poses[collider.body as usize];
        let turn = glam::Quat::from_array(pose.rotation);
        let center = Vec3::from(pose.position) + turn * Vec3::from(collider.offset);
        let axes = glam::Mat3::from_quat(turn * glam::Quat::from_array(collider.rotation)).abs();
        let reach = axes * Vec3::from(collider.half_extents) + collider.radius + 0.4 * CONTACT_MARGIN;
        [center - reach, center + reach]
    };
    scene.colliders.iter().map(|collider| (collider.shape != physics::SHAPE_NONE).then(|| tight(collider))).collect()
}

fn brute_force(bounds: &[Bounds]) -> Vec<[u32; 2]> {
    let meet = |a: &Bounds, b: &Bounds| (0..3).all(|axis| a.low[axis] <= b.high[axis] && b.low[axis] <= a.high[axis]);
    let live = || (0..).zip(bounds).filter(|(_, bounds)| bounds.kind != KIND_NONE);
    let all = live().flat_map(|a| live().filter(move |b| a.0 < b.0).map(move |b| (a, b)));
    let pairs = all.filter(|((_, a), (_, b))| a.body != b.body && a.kind.max(b.kind) == KIND_DYNAMIC && meet(a, b));
    pairs.map(|((a, _), (b, _))| [a, b]).collect()
}

fn assert_pairs_equal_brute_force(steps: u64, reach: f32, build: impl Fn(&mut World)) {
    let gpu = World::with_gpu(WorldConfig::default(), testing::gpu()).unwrap();
    for (mut world, backend) in [(World::cpu(WorldConfig::default()).unwrap(), Backend::Cpu), (gpu, Backend::Gpu)] {
        build(&mut world);
        for step in 0..steps {
            jumble::edit(&mut world, step, reach);
            let boxes = tight_boxes(&world);
            world.step(1.0 / 60.0).unwrap();
            assert_eq!(world.backend(), backend);

            let mut state = world.fetch("a test", Extent::Everything).unwrap();
            let view = world.view_of(&mut state);
            for ([low, high], bounds) in
                boxes.iter().zip(&view.caches.bounds).filter_map(|(tight, bounds)| Some(((*tight)?, bounds)))
            {
                let rounding = 1e-6 * low.abs();
                assert!(
                    Vec3::from(bounds.low).cmple(low + rounding).all()
                        && Vec3::from(bounds.high).cmpge(high - rounding).all()
                );
            }
            let mut found: Vec<[u32; 2]> =
                view.pair_keys().iter().map(|pair| [pair.a.min(pair.b), pair.a.max(pair.b)]).collect();
            found.sort_unstable();
            assert!(step > 0 || !found.is_empty());
            assert!(found == brute_force(&view.caches.bounds), "{backend}, step {step}");
        }
    }
}

#[test]
fn pairs_equal_brute_force_at_every_size_of_tree() {
    for (bodies, reach) in [(6, 0.5), (17, 1.5), (260, 5.0), (1100, 9.0)] {
        assert_pairs_equal_brute_force(12, reach, |world| jumble::fill(world, bodies.into(), bodies, reach));
    }
}

#[test]
fn pairs_equal_brute_force_with_giants_and_outliers() {
    assert_pairs_equal_brute_force(4, 15.0, |world| {
        jumble::fill(world, 3, 4500, 15.0);
        for blank in [Body::dynamic(), Body::kinematic(), Body::fixed()] {
            world.add_body(blank.clone().collider(Collider::sphere(12.0))).unwrap();
            world.add_body(blank.clone().collider(Collider::cuboid(Vec3::new(500.0, 0.2, 500.0)))).unwrap();
            world.add_body(blank.position(Vec3::splat(9e5)).collider(Collider::sphere(1.0))).unwrap();
        }
        // Fixed specks, which make the dynamic giants' searches long.
        let mut random = crate::random::Random(4);
        for _ in 0..1500 {
            world.add_body(Body::fixed().position(random.vector(12.0)).collider(Collider::sphere(0.01))).unwrap();
        }
    });
}
