//! The broad phase against brute force, which needs a look at the pairs themselves.

#[allow(dead_code)]
#[path = "../../tests/common/jumble.rs"]
pub mod jumble;

use glam::Vec3;

use crate::gpu::Extent;
use crate::physics::{self, Bounds, CONTACT_MARGIN, KIND_DYNAMIC, KIND_FIXED, KIND_NONE, SENSOR_BOUNDS};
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

/// Each pair of colliders, with its triangle counted from one if it has one.
fn brute_force(world: &World, view: &crate::state::View, frames: &[physics::Placed], broken: &[bool]) -> Vec<[u32; 3]> {
    let (scene, geometry) = (view.scene, &world.engine.journal.geometry);
    let meet = |a: &Bounds, b: &Bounds| (0..3).all(|axis| a.low[axis] <= b.high[axis] && b.low[axis] <= a.high[axis]);
    let jointed = |a: u32, b: u32| {
        let holds = |slot: &usize| !broken[*slot] && scene.joint_settings[*slot].traits & physics::JOINT_COLLIDES == 0;
        (0..broken.len())
            .filter(holds)
            .map(|slot| [scene.joint_frames[slot].body_a, scene.joint_frames[slot].body_b])
            .any(|bodies| bodies == [a, b] || bodies == [b, a])
    };
    let live = || view.caches.bounds.iter().enumerate().filter(|(_, bounds)| bounds.kind != KIND_NONE);
    let mut pairs = Vec::new();
    for ((a, of_a), (b, of_b)) in live().flat_map(|a| live().filter(move |b| a.0 < b.0).map(move |b| (a, b))) {
        let [(in_a, with_a), (in_b, with_b)] =
            [a, b].map(|slot| (scene.traits[slot].memberships, scene.traits[slot].partners));
        let (sensors, liveliest) = (
            of_a.kind / SENSOR_BOUNDS + of_b.kind / SENSOR_BOUNDS,
            (of_a.kind % SENSOR_BOUNDS).max(of_b.kind % SENSOR_BOUNDS),
        );
        let allowed = of_a.body != of_b.body
            && ((sensors == 0 && liveliest == KIND_DYNAMIC) || (sensors == 1 && liveliest != KIND_FIXED))
            && in_a & with_b != 0
            && in_b & with_a != 0;
        if allowed && meet(of_a, of_b) && !jointed(of_a.body, of_b.body) {
            pairs.push([a as u32, b as u32, 0]);
            for (mesh, other) in [(&frames[a], of_b), (&frames[b], of_a)]
                .into_iter()
                .filter(|(mesh, _)| physics::is_whole_mesh(*mesh, 0))
            {
                let near = (1..=physics::triangle_count(geometry, mesh.shape))
                    .filter(|triangle| physics::keeps_triangle(geometry, mesh, other, *triangle));
                pairs.extend(near.map(|triangle| [a as u32, b as u32, triangle]));
            }
        }
    }
    pairs
}

fn assert_pairs_equal_brute_force(steps: u64, reach: f32, build: impl Fn(&mut World)) {
    let gpu = World::with_gpu(WorldConfig::default(), testing::gpu()).unwrap();
    for (mut world, backend) in [(World::cpu(WorldConfig::default()).unwrap(), Backend::Cpu), (gpu, Backend::Gpu)] {
        build(&mut world);
        for step in 0..steps {
            jumble::edit(&mut world, step, reach);
            let boxes = tight_boxes(&world);
            let scene = &world.engine.view;
            let place = |collider: &physics::Collider| {
                physics::place(
                    collider,
                    &scene.poses[collider.body as usize],
                    &scene.properties[collider.body as usize],
                )
            };
            let frames: Vec<physics::Placed> = scene.colliders.iter().map(place).collect();
            let broken: Vec<bool> = scene.joint_states.iter().map(|state| state.broken != 0).collect();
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
            let triangle =
                |pair: &physics::Pair| if physics::is_whole_mesh(&frames[pair.b as usize], 0) { pair.axis } else { 0 };
            let mut found: Vec<[u32; 3]> =
                view.pair_keys().iter().map(|pair| [pair.a.min(pair.b), pair.a.max(pair.b), triangle(pair)]).collect();
            found.sort_unstable();
            assert!(step > 0 || !found.is_empty());
            assert!(found == brute_force(&world, &view, &frames, &broken), "{backend}, step {step}");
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
