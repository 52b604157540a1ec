//! The broad phase's pairs, against a test of every collider with every other.

use scenes::Random;
use testkit::harness::*;
use testkit::random_world;
use vulkan_physics::glam::{Mat3, Quat, Vec3};
use vulkan_physics::testing::{self, BroadPhase, Proxy, SPECULATIVE_DISTANCE};
use vulkan_physics::{Body, BodyKind, Collider, Shape, World, WorldConfig};

/// What decides a collider's pairs, as the public API gives it before a step.
struct Candidate {
    slot: u32,
    body: u32,
    kind: BodyKind,
    body_position: Vec3,
    body_rotation: Quat,
    is_sensor: bool,
    is_mesh: bool,
    /// Empty unless it is a hull.
    vertices: Vec<Vec3>,
    memberships: u32,
    filter: u32,
}

impl Candidate {
    /// Every collider, in the order of their slots.
    fn all(world: &World) -> Vec<Self> {
        let mut candidates = Vec::new();
        for body in world.bodies() {
            for collider in body.colliders().map(|id| world.collider(id).unwrap()) {
                let (memberships, filter) = collider.groups();
                candidates.push(Self {
                    slot: collider.id().slot(),
                    body: body.id().slot(),
                    kind: body.kind(),
                    body_position: body.position(),
                    body_rotation: body.rotation(),
                    is_sensor: collider.is_sensor(),
                    is_mesh: collider.shape() == Shape::Mesh,
                    vertices: if collider.shape() == Shape::ConvexHull {
                        collider.triangles().concat()
                    } else {
                        Vec::new()
                    },
                    memberships,
                    filter,
                });
            }
        }
        candidates.sort_by_key(|candidate| candidate.slot);
        candidates
    }

    fn may_pair_with(&self, other: &Self) -> bool {
        let kinds = [self.kind, other.kind];
        let kinds_allow = match (self.is_sensor, other.is_sensor) {
            (false, false) => kinds.contains(&BodyKind::Dynamic),
            (true, true) => false,
            _ => kinds != [BodyKind::Fixed; 2],
        };
        let groups_allow = self.memberships & other.filter != 0 && other.memberships & self.filter != 0;
        self.body != other.body && kinds_allow && groups_allow
    }

    /// The tight AABB, with nearly half the contact margin, worked out apart from the engine's code.
    fn tight_aabb(&self, proxy: &Proxy) -> [Vec3; 2] {
        let center = self.body_position + self.body_rotation * proxy.offset;
        let axes = Mat3::from_quat(self.body_rotation * proxy.rotation);
        [-1.0, 1.0].map(|side| {
            let of_hull = self.vertices.iter().map(|vertex| axes * *vertex * side).reduce(Vec3::max);
            let reach = of_hull.unwrap_or(axes.abs() * proxy.half_extents) + proxy.radius + 0.4 * SPECULATIVE_DISTANCE;
            center + reach * side
        })
    }
}

fn overlap([low_a, high_a]: [Vec3; 2], [low_b, high_b]: [Vec3; 2]) -> bool {
    low_a.cmple(high_b).all() && low_b.cmple(high_a).all()
}

/// The pairs that the step should have found, sorted.
fn brute_force(world: &World, candidates: &[Candidate], found: &BroadPhase) -> Vec<[u32; 3]> {
    let proxy = |candidate: &Candidate| &found.proxies[candidate.slot as usize];
    let are_jointed = |a: u32, b: u32| found.jointed.contains(&[a, b]) || found.jointed.contains(&[b, a]);
    let mut pairs = Vec::new();
    for (index, a) in candidates.iter().enumerate() {
        for b in &candidates[index + 1..] {
            if !overlap(proxy(a).fat_aabb, proxy(b).fat_aabb) || !a.may_pair_with(b) || are_jointed(a.body, b.body) {
                continue;
            }
            pairs.push([a.slot, b.slot, 0]);
            for (mesh, other) in [(a, b), (b, a)].into_iter().filter(|(mesh, other)| mesh.is_mesh && !other.is_sensor) {
                let triangles = proxy(mesh).triangles_near(proxy(other), world);
                pairs.extend(triangles.into_iter().map(|triangle| [a.slot, b.slot, triangle]));
            }
        }
    }
    pairs
}

fn assert_pairs_equal_brute_force(steps: u64, reach: f32, build: impl Fn(&mut World)) {
    on_both(WorldConfig::default(), |sim| {
        build(sim);
        for step in 0..steps {
            random_world::edit(sim, step, reach);
            let candidates = Candidate::all(sim);
            let mut found = testing::step_broad_phase(sim, DT).unwrap();
            sim.assert_backend();

            for candidate in &candidates {
                let proxy = &found.proxies[candidate.slot as usize];
                let [low, high] = candidate.tight_aabb(proxy);
                let [fat_low, fat_high] = proxy.fat_aabb;
                let rounding = 1e-6 * low.abs();
                assert!(fat_low.cmple(low + rounding).all() && fat_high.cmpge(high - rounding).all());
            }
            found.pairs.sort_unstable();
            assert!(step > 0 || !found.pairs.is_empty());
            assert!(found.pairs == brute_force(sim, &candidates, &found), "{}, step {step}", sim.backend());
        }
    });
}

#[test]
fn pairs_equal_brute_force_at_every_size_of_tree() {
    for (bodies, reach) in [(6, 0.5), (17, 1.5), (260, 5.0), (1100, 9.0)] {
        assert_pairs_equal_brute_force(12, reach, |world| random_world::fill(world, bodies.into(), bodies, reach));
    }
}

#[test]
fn pairs_equal_brute_force_where_compounds_are_culled_whole() {
    assert_pairs_equal_brute_force(12, 6.0, |world| {
        random_world::fill(world, 5, 40, 6.0);
        let mut random = Random(6);
        let turning = |blank: Body| blank.angular_velocity(Vec3::new(1.0, 3.0, 2.0));
        // The first overlaps itself so often that a search on the GPU would outlast its budget.
        let large =
            [(turning(Body::dynamic()), 700, 0.3), (turning(Body::kinematic()), 40, 3.0), (Body::fixed(), 40, 3.0)];
        let small = (3..12).map(|parts| (turning(Body::dynamic()), 2 * parts, 1.5));
        for (blank, parts, spread) in large.into_iter().chain(small) {
            let mut body = blank.position(random.vector(6.0));
            for part in 0..parts {
                let ball = Collider::sphere(0.3).offset(random.vector(spread));
                body = body.collider(if part % 7 == 6 { ball.groups(1 << (part % 2), 1) } else { ball });
            }
            world.add_body(body).unwrap();
        }
    });
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn pairs_equal_brute_force_with_giants_and_outliers() {
    assert_pairs_equal_brute_force(4, 15.0, |world| {
        random_world::fill(world, 3, 4500, 15.0);
        for blank in [Body::dynamic(), Body::kinematic(), Body::fixed()] {
            world.add_body(blank.clone().collider(Collider::sphere(12.0))).unwrap();
            world.add_body(blank.clone().collider(Collider::cuboid(Vec3::new(500.0, 0.2, 500.0)))).unwrap();
            world.add_body(blank.position(Vec3::splat(9e5)).collider(Collider::sphere(1.0))).unwrap();
        }
        // Fixed specks, which make the dynamic giants' searches long.
        let mut random = Random(4);
        for _ in 0..1500 {
            world.add_body(Body::fixed().position(random.vector(12.0)).collider(Collider::sphere(0.01))).unwrap();
        }
    });
}
