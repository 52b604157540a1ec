//! Scenes of characters, cars and driven ragdolls, and the scripts that they follow.

use std::ops::Range;
use std::sync::LazyLock;

use vulkan_physics::glam::{Quat, UVec2, Vec2, Vec3, Vec3Swizzles};
use vulkan_physics::{BodyId, Character, JointId, Result, Vehicle, Wheel, World};

use crate::layout::{BodyDef, DriveDef, JointDef, JointType, Layout, Partner, grid};
use crate::levels::{self, RAGDOLL_PARTS};
use crate::shapes::ShapeDef;
use crate::{DT, Random};

/// The figures of every walker, in SI units.
pub mod walker {
    pub const HALF_HEIGHT: f32 = 0.6;
    pub const RADIUS: f32 = 0.3;
    pub const STEP_HEIGHT: f32 = 0.3;
    pub const MASS: f32 = 80.0;
}

/// The figures of every car, in SI units. The first two wheels steer, and all are driven.
pub mod car {
    use vulkan_physics::glam::Vec3;

    pub const MASS: f32 = 1200.0;
    pub const ANCHORS: [Vec3; 4] = [
        Vec3::new(1.4, -0.1, -0.8),
        Vec3::new(1.4, -0.1, 0.8),
        Vec3::new(-1.4, -0.1, -0.8),
        Vec3::new(-1.4, -0.1, 0.8),
    ];
    pub const RADIUS: f32 = 0.35;
    pub const TRAVEL: f32 = 0.3;
    pub const HERTZ: f32 = 1.5;
    pub const DAMPING_RATIO: f32 = 0.5;
}

pub(crate) fn add_walker(world: &mut World, position: Vec3) -> Result<()> {
    let shade = u64::from(position.x.to_bits() ^ position.z.to_bits()) % 65_521;
    let capsule = Character::capsule(walker::HALF_HEIGHT, walker::RADIUS).position(position).user_data(shade);
    world.add_character(capsule.step_height(walker::STEP_HEIGHT).mass(walker::MASS)).map(drop)
}

pub(crate) fn add_car(world: &mut World, chassis: BodyId) -> Result<()> {
    let wheel = |anchor: Vec3| {
        Wheel::new(anchor, car::RADIUS)
            .suspension(car::TRAVEL, car::HERTZ, car::DAMPING_RATIO)
            .steers(anchor.x > 0.0)
            .driven(true)
    };
    world.add_vehicle(car::ANCHORS.map(wheel).into_iter().fold(Vehicle::new(chassis), Vehicle::wheel)).map(drop)
}

/// Walkers on hills. Among each 25 there is a prop, and among each 100 a flight of stairs up and down.
pub fn crowd(count: u32) -> Layout {
    const PITCH: f32 = 2.5;
    let mut random = Random(8);
    let (side, cells) = grid(count, Vec2::splat(PITCH));
    let reach = (0.5 * PITCH * side as f32) as u32 + 16;
    let hills = ShapeDef::Hills { reach };
    let mut layout = Layout::new(vec![BodyDef::new(hills, Vec3::ZERO)], Vec::new(), Vec2::splat(reach as f32));
    for (index, cell) in (0..count).zip(cells) {
        let ground = cell.with_y(hills.height(cell.xz()));
        layout.walkers.push(ground + random.vector(0.1).with_y(1.25));
        let between = cell + Vec3::new(0.5, 0.0, 0.5) * PITCH;
        let between = between.with_y(hills.height(between.xz()));
        if index % 100 == 12 {
            let stair =
                |tier: f32| BodyDef::new(ShapeDef::Cuboid(Vec3::new(2.0 - 0.3 * tier, 0.2 * tier + 0.1, 0.7)), between);
            layout.fixed.extend([0.0, 1.0, 2.0, 3.0, 4.0].map(stair));
        }
        if index % 25 == 0 {
            let shape = if index % 50 == 0 { ShapeDef::Cuboid(Vec3::splat(0.35)) } else { ShapeDef::Sphere(0.35) };
            layout.dynamic.push(BodyDef { mass: Some(20.0), ..BodyDef::new(shape, between + Vec3::Y * 0.8) });
        }
    }
    layout
}

/// Cars that weave about on a mesh of waves, and now and then run into each other.
pub fn traffic(count: u32) -> Layout {
    const PITCH: f32 = 12.0;
    let mut random = Random(9);
    let (side, cells) = grid(count, Vec2::splat(PITCH));
    let reach = 0.5 * PITCH * side as f32 + 60.0;
    let waves = ShapeDef::Waves { cells: UVec2::splat(reach as u32), cell_width: 2.0 };
    let chassis = |cell: Vec3| BodyDef {
        rotation: Quat::from_rotation_y(random.between(-3.0, 3.0)),
        mass: Some(car::MASS),
        ..BodyDef::new(ShapeDef::Cuboid(Vec3::new(2.0, 0.25, 0.7)), cell.with_y(waves.height(cell.xz()) + 1.2))
    };
    let bodies = cells.take(count as usize).map(chassis).collect();
    Layout {
        cars: (0..count as usize).collect(),
        ..Layout::new(vec![BodyDef::new(waves, Vec3::ZERO)], bodies, Vec2::splat(reach))
    }
}

/// Ragdolls that hang by the pelvis, with a drive on every joint.
pub fn puppets(bodies: u32) -> Layout {
    let count = bodies.div_ceil(RAGDOLL_PARTS);
    let (mut defs, mut joints) = (Vec::new(), Vec::new());
    for cell in grid(count, Vec2::new(2.0, 1.5)).1.take(count as usize) {
        let middle = cell.with_y(0.92);
        joints.push(JointDef {
            a: Partner::Fixed(0),
            b: defs.len(),
            anchor: middle,
            kind: JointType::Ball { limits: None },
        });
        levels::add_ragdoll(middle, Quat::IDENTITY, &mut defs, &mut joints);
    }
    let drive = Some(DriveDef { hertz: 12.0, damping_ratio: 1.0, max_torque: 400.0 });
    Layout { joints, drive, ..Layout::on_ground(defs, 100.0) }
}

/// A value from -1 to 1 that goes to and fro at this rate, with a phase and a pace of each actor's own.
fn sway(actor: usize, step: u64, radians_a_second: f32) -> Vec2 {
    let mut random = Random(actor as u64);
    let (phase, pace) = (random.between(-3.2, 3.2), random.between(0.5, 1.5));
    Vec2::from_angle(phase + pace * radians_a_second * DT * (step % 1_000_000) as f32)
}

/// Each walker goes round a circle of its own.
pub fn walk_velocity(walker: usize, step: u64) -> Vec3 {
    let heading = sway(walker, step, if walker.is_multiple_of(2) { 0.5 } else { -0.5 });
    2.0 * Vec3::new(heading.x, 0.0, heading.y)
}

/// A car's torques of drive and brake on each wheel, and its steering angle.
pub fn car_controls(car: usize, step: u64) -> [f32; 3] {
    let sway = sway(car, step, 0.8);
    let side = if car.is_multiple_of(2) { 1.0 } else { -1.0 };
    let [drive, brake] = if sway.x > -0.3 { [250.0, 0.0] } else { [0.0, 400.0] };
    [drive, brake, side * (0.3 + 0.1 * sway.y)]
}

/// For each joint of a puppet: its swing in a march, about the world's axes as it stands, and the swing's middle.
const MARCH: [(Vec3, f32); RAGDOLL_PARTS as usize] = [
    (Vec3::new(0.0, 0.2, 0.0), 0.0),
    (Vec3::new(0.0, -0.3, 0.0), 0.0),
    (Vec3::new(0.3, 0.0, 0.0), 0.0),
    (Vec3::new(0.0, 0.0, 0.5), 0.8),
    (Vec3::new(0.0, 0.6, 0.0), 1.0),
    (Vec3::new(-0.4, 0.0, 0.0), 1.0),
    (Vec3::new(0.5, 0.0, 0.0), 1.0),
    (Vec3::new(0.0, 0.0, 0.5), -0.8),
    (Vec3::new(0.0, 0.6, 0.0), -1.0),
    (Vec3::new(0.4, 0.0, 0.0), -1.0),
    (Vec3::new(-0.5, 0.0, 0.0), -1.0),
];

fn puppet_targets(joints: usize, step: u64) -> Vec<Quat> {
    static TO_PARENT: LazyLock<Vec<Quat>> = LazyLock::new(|| {
        let one = puppets(1);
        one.joints.iter().map(|joint| one.bodies_of(joint)[0].rotation.inverse()).collect()
    });
    let pose = |puppet: usize| {
        let beat = sway(puppet, step, 4.0).x;
        MARCH
            .iter()
            .zip(&*TO_PARENT)
            .map(move |((swing, middle), to_parent)| Quat::from_scaled_axis(*to_parent * *swing * (beat + middle)))
    };
    (0..).flat_map(pose).take(joints).collect()
}

/// Gives every character, vehicle and driven joint of a world its orders for these steps.
pub fn direct(world: &mut World, steps: Range<u64>) -> Result<()> {
    let characters: Vec<_> = world.characters().map(|character| character.id()).collect();
    let vehicles: Vec<_> = world.vehicles().map(|vehicle| vehicle.id()).collect();
    let joints: Vec<JointId> = world.joints().filter(|joint| joint.drive().is_some()).map(|joint| joint.id()).collect();
    for step in steps {
        let is_next = step == world.next_step();
        for (index, id) in characters.iter().enumerate() {
            let mut character =
                if is_next { world.character_mut(*id) } else { world.at_step(step)?.character_mut(*id) }?;
            character.set_walk_velocity(walk_velocity(index, step))?;
        }
        for (index, id) in vehicles.iter().enumerate() {
            let [drive, brake, steering] = car_controls(index, step);
            let mut vehicle = if is_next { world.vehicle_mut(*id) } else { world.at_step(step)?.vehicle_mut(*id) }?;
            vehicle.set_controls(drive, brake, steering)?;
        }
        if !joints.is_empty() {
            world.at_step(step)?.set_drive_targets(&joints, &puppet_targets(joints.len(), step))?;
        }
    }
    Ok(())
}
