//! How the time of a job grows when what it need not touch, or the job itself, is ten times as large.

use std::time::Instant;

use anyhow::Result;
use scenes::{DT, Random};
use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Body, BodyId, Collider, Joint, QueryFilter, Ray, World, WorldConfig};

use super::levels;

/// Does a job once, and returns the seconds that the part which counts has taken.
type Job = Box<dyn FnMut() -> Result<f64>>;

struct Case {
    name: &'static str,
    size: u32,
    make: fn(u32) -> Result<Job>,
}

#[derive(Clone, Copy)]
enum Still {
    Fixed,
    Asleep,
}

const CASES: [Case; 19] = [
    Case { name: "steps among fixed boxes", size: 20_000, make: |size| steps(size, Still::Fixed, step) },
    Case { name: "steps among sleepers", size: 20_000, make: |size| steps(size, Still::Asleep, step) },
    Case { name: "queries among fixed boxes", size: 10_000, make: |size| steps(size, Still::Fixed, step_and_ask) },
    Case { name: "queries among sleepers", size: 10_000, make: |size| steps(size, Still::Asleep, step_and_ask) },
    Case { name: "rollbacks among fixed boxes", size: 5_000, make: |size| steps(size, Still::Fixed, roll_back) },
    Case { name: "rollbacks among sleepers", size: 5_000, make: |size| steps(size, Still::Asleep, roll_back) },
    Case { name: "rollbacks of a shot", size: 5_000, make: |size| steps(size, Still::Fixed, roll_back_shot) },
    Case { name: "triangles in a moving sensor", size: 3_000, make: sensor_over_terrain },
    Case { name: "colliders added to one body", size: 1_000, make: |size| afresh(size, add_colliders) },
    Case { name: "colliders removed from one body", size: 1_000, make: |size| afresh(size, remove_colliders) },
    Case { name: "bodies added where there is room", size: 5_000, make: |size| afresh(size, scatter) },
    Case { name: "bodies at one point that never meet", size: 1_000, make: |size| afresh(size, crowd) },
    Case { name: "removed bodies that are jointed to one", size: 2_000, make: |size| afresh(size, remove_spokes) },
    Case { name: "unwelded triangles that cross", size: 2_000, make: |size| afresh(size, build_soup) },
    Case { name: "hulls added and removed", size: 1_000, make: |size| afresh(size, cycle_hulls) },
    Case { name: "steps among sleeping hinges", size: 5_000, make: sleeping_hinges },
    Case { name: "triangles in a glTF level", size: 100_000, make: |size| load(levels::terrain(size)) },
    Case { name: "nodes in a glTF level", size: 10_000, make: |size| load(levels::tiles(size)) },
    Case { name: "jointed bodies in a glTF scene", size: 10_000, make: |size| load(levels::chain(size)) },
];

/// Measures the cases whose names have these words.
pub fn run(words: &str) -> Result<()> {
    const TURNS: usize = 3;
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        for Case { name, size, make } in CASES.into_iter().filter(|case| case.name.contains(words)) {
            let mut jobs = [make(size)?, make(10 * size)?];
            let mut best = [f64::MAX; 2];
            for side in (0..2).cycle().take(2 * TURNS) {
                best[side] = best[side].min(jobs[side]()?);
            }
            let [small, large] = best.map(|seconds| 1000.0 * seconds);
            println!("{name}, {size} and ten times that: {:.1}x the time ({small:.3} to {large:.3} ms)", large / small);
        }
        Ok(())
    })
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

/// A job that needs a new world each time.
fn afresh(size: u32, job: fn(&mut World, u32) -> Result<f64>) -> Result<Job> {
    Ok(Box::new(move || job(&mut World::cpu(WorldConfig::default())?, size)))
}

fn load(file: Vec<u8>) -> Result<Job> {
    Ok(Box::new(move || {
        let mut world = World::cpu(WorldConfig::default())?;
        timed(|| Ok(vulkan_physics_gltf::load_bytes(&mut world, &file, &Default::default()).map(drop)?))
    }))
}

/// A job of one round on a world that lasts, timed over many.
fn rounds(mut world: World, round: fn(&mut World) -> Result<()>) -> Job {
    const ROUNDS: u32 = 30;
    Box::new(move || Ok(timed(|| (0..ROUNDS).try_for_each(|_| round(&mut world)))? / f64::from(ROUNDS)))
}

fn cube() -> Collider {
    Collider::cuboid(Vec3::splat(0.5))
}

/// The places of cubes on the ground, in a square about the origin.
fn field(count: u32) -> impl Iterator<Item = Vec3> {
    let side = count.isqrt() + 1;
    let along = move |line: u32| 3.0 * (line as f32 - (side / 2) as f32);
    (0..count).map(move |index| Vec3::new(along(index % side), 0.5, along(index / side)))
}

fn level() -> Result<World> {
    let mut world = World::cpu(WorldConfig::default())?;
    world.add_body(Body::fixed().position(Vec3::NEG_Y).collider(Collider::cuboid(Vec3::new(1000.0, 1.0, 1000.0))))?;
    Ok(world)
}

/// Lets a level fall asleep, and then sets 20 balls rolling along its aisles.
fn add_rollers(mut world: World) -> Result<World> {
    world.step_many(DT, 70)?;
    for aisle in 0..20 {
        let ball = Body::dynamic().position(Vec3::new(3.0 * aisle as f32 - 28.5, 0.3, -20.0)).linear_velocity(Vec3::Z);
        world.add_body(ball.collider(Collider::sphere(0.3)))?;
    }
    world.step_many(DT, 10)?;
    Ok(world)
}

fn steps(count: u32, still: Still, round: fn(&mut World) -> Result<()>) -> Result<Job> {
    let mut world = level()?;
    for place in field(count) {
        let body = if let Still::Fixed = still { Body::fixed() } else { Body::dynamic() };
        world.add_body(body.position(place).collider(cube()))?;
    }
    Ok(rounds(add_rollers(world)?, round))
}

fn sleeping_hinges(count: u32) -> Result<Job> {
    let mut world = level()?;
    for place in field(count) {
        let a = world.add_body(Body::dynamic().position(place).collider(cube()))?;
        let b = world.add_body(Body::dynamic().position(place + Vec3::Y).collider(cube()))?;
        world.add_joint(Joint::hinge(a, b, place + Vec3::Y * 0.5, Vec3::Y))?;
    }
    Ok(rounds(add_rollers(world)?, step))
}

fn step(world: &mut World) -> Result<()> {
    Ok(world.step(DT)?)
}

fn step_and_ask(world: &mut World) -> Result<()> {
    world.step(DT)?;
    let (ray, probe) = (Ray::new(Vec3::Y * 9.0, Vec3::NEG_Y), Collider::sphere(1.0));
    world.cast_ray(ray)?;
    world.cast_shape(&probe, Quat::IDENTITY, ray)?;
    world.overlaps(&probe, Vec3::Y, Quat::IDENTITY, QueryFilter::default())?;
    world.nearest(Vec3::Y * 3.0, f32::INFINITY, QueryFilter::default())?;
    Ok(())
}

fn roll_back(world: &mut World) -> Result<()> {
    let snapshot = world.snapshot()?;
    world.step(DT)?;
    Ok(world.restore(&snapshot)?)
}

fn roll_back_shot(world: &mut World) -> Result<()> {
    let snapshot = world.snapshot()?;
    let shot = Body::dynamic().position(Vec3::Y * 3.0).linear_velocity(Vec3::X * 50.0);
    world.add_body(shot.collider(Collider::sphere(0.1)))?;
    step_and_ask(world)?;
    Ok(world.restore(&snapshot)?)
}

fn sensor_over_terrain(triangles: u32) -> Result<Job> {
    // The sensor covers a quarter of the ground.
    let lines = (2 * triangles).isqrt() + 1;
    let ground = Collider::heightfield(lines, lines, &vec![0.0; (lines * lines) as usize], Vec2::splat(40.0));
    let mut world = World::cpu(WorldConfig::default())?;
    world.add_body(Body::fixed().collider(ground))?;
    let sensor = Collider::cuboid(Vec3::splat(10.0)).sensor(true);
    world.add_body(Body::kinematic().linear_velocity(Vec3::X).collider(sensor))?;
    world.step(DT)?;
    Ok(rounds(world, step))
}

fn add_colliders(world: &mut World, count: u32) -> Result<f64> {
    let id = world.add_body(Body::dynamic())?;
    timed(|| Ok(field(count).try_for_each(|place| world.body_mut(id)?.add_collider(cube().offset(place)).map(drop))?))
}

fn remove_colliders(world: &mut World, count: u32) -> Result<f64> {
    let id = world.add_body(field(count).fold(Body::dynamic(), |body, place| body.collider(cube().offset(place))))?;
    let colliders: Vec<_> = world.body(id)?.colliders().collect();
    timed(|| Ok(colliders.into_iter().rev().try_for_each(|collider| world.remove_collider(collider))?))
}

fn scatter(world: &mut World, count: u32) -> Result<f64> {
    let (mut random, shape) = (Random(1), cube());
    timed(|| {
        for _ in 0..count {
            let place = random.vector(2.0 * (count as f32).cbrt());
            if world.overlaps(&shape, place, Quat::IDENTITY, QueryFilter::default())?.is_empty() {
                world.add_body(Body::dynamic().position(place).collider(shape.clone()))?;
            }
        }
        Ok(())
    })
}

fn crowd(world: &mut World, count: u32) -> Result<f64> {
    (0..count).try_for_each(|_| world.add_body(Body::dynamic().collider(cube().groups(2, 1))).map(drop))?;
    timed(|| Ok(world.step_many(DT, 10)?))
}

fn remove_spokes(world: &mut World, count: u32) -> Result<f64> {
    let hub = world.add_body(Body::dynamic().collider(cube()))?;
    let spoke = |place| {
        let id = world.add_body(Body::dynamic().position(place).collider(cube()))?;
        world.add_joint(Joint::ball(hub, id, place)).map(|_| id)
    };
    let spokes: Vec<BodyId> = field(count).map(spoke).collect::<Result<_, _>>()?;
    timed(|| Ok(spokes.into_iter().try_for_each(|id| world.remove_body(id))?))
}

fn build_soup(world: &mut World, count: u32) -> Result<f64> {
    let mut random = Random(2);
    let vertices: Vec<Vec3> = (0..3 * count).map(|_| random.vector(10.0)).collect();
    let triangles: Vec<[u32; 3]> = (0..count).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    timed(|| Ok(world.add_body(Body::fixed().collider(Collider::mesh(&vertices, &triangles))).map(drop)?))
}

/// Removes every other one of many different hulls, and adds larger ones that fit in none of the gaps.
fn cycle_hulls(world: &mut World, count: u32) -> Result<f64> {
    let mut random = Random(3);
    let mut rocks = |points: u32| -> Vec<Body> {
        let mut hull =
            || Collider::convex_hull(&(0..points).map(|_| random.vector(1.0).normalize()).collect::<Vec<_>>());
        (0..count).map(|_| Body::dynamic().collider(hull())).collect()
    };
    let (small, large) = (rocks(5), rocks(8));
    let ids: Vec<BodyId> = small.into_iter().map(|body| world.add_body(body)).collect::<Result<_, _>>()?;
    timed(|| {
        ids.into_iter().step_by(2).try_for_each(|id| world.remove_body(id))?;
        Ok(large.into_iter().try_for_each(|body| world.add_body(body).map(drop))?)
    })
}
