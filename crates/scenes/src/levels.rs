//! The scenes with terrain and joints.

use vulkan_physics::glam::{Quat, Vec2, Vec3};

use crate::Random;
use crate::layout::{BallLimits, BodyDef, JointDef, JointType, Layout, Partner, grid};
use crate::shapes::ShapeDef;

pub fn terrain(count: u32) -> Layout {
    const LAYERS: u32 = 4;
    let mut random = Random(5);
    let (side, cells) = grid(count.div_ceil(LAYERS), Vec2::splat(1.6));
    let reach = (0.8 * side as f32) as u32 + 12;
    let def = |(index, cell): (u32, Vec3)| {
        let shape = match random.word() % 5 {
            0 => ShapeDef::Sphere(0.45),
            1 => ShapeDef::Cuboid(Vec3::new(0.45, 0.35, 0.4)),
            2 => ShapeDef::Capsule { half_height: 0.35, radius: 0.3 },
            3 => ShapeDef::Cylinder { half_height: 0.4, radius: 0.4 },
            _ => ShapeDef::Rock { seed: (random.word() % 4) as u32, points: 14, radii: Vec3::new(0.6, 0.45, 0.5) },
        };
        let place = cell + random.vector(0.05).with_y(4.5 + 1.6 * (index / (side * side)) as f32);
        BodyDef { rotation: random.rotation(), ..BodyDef::new(shape, place) }
    };
    let fixed = vec![BodyDef::new(ShapeDef::Hills { reach }, Vec3::ZERO)];
    let dynamic = (0..count).zip(cells).map(def).collect();
    Layout::new(fixed, dynamic, Vec2::splat(reach as f32))
}

pub const RAGDOLL_PARTS: u32 = 11;

/// A ragdoll that stands on the origin: each part's ends and radius, the part that it hangs from, and that joint.
fn skeleton() -> Vec<([Vec3; 2], f32, usize, JointType)> {
    let ball = |cone, twist| JointType::Ball { limits: Some(BallLimits { cone, twist }) };
    let hinge = |axis| JointType::Hinge { axis, limits: Some((0.0, 2.3)), motor: None };
    let mut parts = vec![
        ([Vec3::Y * 0.85, Vec3::Y * 1.1], 0.12, 0, ball(0.0, 0.0)),
        ([Vec3::Y * 1.1, Vec3::Y * 1.5], 0.15, 0, ball(0.5, 0.4)),
        ([Vec3::Y * 1.5, Vec3::Y * 1.76], 0.11, 1, ball(0.7, 0.7)),
    ];
    for side in [-1.0, 1.0] {
        let at = |x: f32, y: f32| Vec3::new(side * x, y, 0.0);
        parts.push(([at(0.16, 1.4), at(0.48, 1.4)], 0.06, 1, ball(1.4, 0.6)));
        parts.push(([at(0.48, 1.4), at(0.84, 1.4)], 0.055, parts.len() - 1, hinge(Vec3::NEG_Y * side)));
        parts.push(([at(0.11, 0.88), at(0.11, 0.45)], 0.085, 0, ball(1.0, 0.4)));
        parts.push(([at(0.11, 0.45), at(0.11, 0.0)], 0.07, parts.len() - 1, hinge(Vec3::X)));
    }
    parts
}

pub(crate) fn add_ragdoll(middle: Vec3, turn: Quat, defs: &mut Vec<BodyDef>, joints: &mut Vec<JointDef>) {
    let first = defs.len();
    for (part, (ends, radius, parent, kind)) in skeleton().into_iter().enumerate() {
        let [start, end] = ends.map(|end| middle + turn * (end - Vec3::Y * 0.9));
        let shape = ShapeDef::Capsule { half_height: (start.distance(end) / 2.0 - radius).max(0.0), radius };
        defs.push(BodyDef {
            rotation: Quat::from_rotation_arc(Vec3::Y, (end - start).normalize()),
            ..BodyDef::new(shape, start.midpoint(end))
        });
        let kind = if let JointType::Hinge { axis, limits, motor } = kind {
            JointType::Hinge { axis: turn * axis, limits, motor }
        } else {
            kind
        };
        if part > 0 {
            joints.push(JointDef { a: Partner::Dynamic(first + parent), b: first + part, anchor: start, kind });
        }
    }
}

pub fn ragdolls(bodies: u32) -> Layout {
    const LAYERS: u32 = 4;
    let count = bodies.div_ceil(RAGDOLL_PARTS);
    let mut random = Random(6);
    let (side, cells) = grid(count.div_ceil(LAYERS), Vec2::splat(2.0));
    let mut defs = Vec::new();
    let mut joints = Vec::new();
    for (index, cell) in (0..count).zip(cells) {
        let middle = cell.with_y(1.1 + 2.0 * (index / (side * side)) as f32);
        let turn = random.rotation();
        add_ragdoll(middle, turn, &mut defs, &mut joints);
    }
    Layout { joints, ..Layout::on_ground(defs, 100.0) }
}

/// Hinged planks between two piers, and a car that drives over them; as many of both as `bodies` allows.
pub fn bridges(bodies: u32) -> Layout {
    const PLANKS: usize = 20;
    const DECK: f32 = 4.0;
    let count = bodies.div_ceil(PLANKS as u32 + 5);
    let mut defs = Vec::new();
    let mut joints = Vec::new();
    let mut piers = Vec::new();
    let hinge = |limits, motor| JointType::Hinge { axis: Vec3::NEG_Z, limits, motor };
    for lane in (0..count).map(|lane| Vec3::new(0.0, DECK, 5.0 * (lane as f32 - (count - 1) as f32 / 2.0))) {
        let joint = |index: usize| {
            let along = index as f32 - PLANKS as f32 / 2.0;
            lane + Vec3::new(0.8 * along, 0.008 * (along * along - 100.0) - 0.1, 0.0)
        };
        for index in 0..PLANKS {
            let start = joint(index);
            let end = joint(index + 1);
            let plank = BodyDef::new(ShapeDef::Cuboid(Vec3::new(0.38, 0.1, 1.8)), start.midpoint(end));
            joints.push(JointDef {
                a: if index > 0 { Partner::Dynamic(defs.len() - 1) } else { Partner::Fixed(0) },
                b: defs.len(),
                anchor: start,
                kind: hinge(None, None),
            });
            defs.push(BodyDef { rotation: Quat::from_rotation_arc(Vec3::X, (end - start).normalize()), ..plank });
        }
        joints.push(JointDef {
            a: Partner::Fixed(0),
            b: defs.len() - 1,
            anchor: joint(PLANKS),
            kind: hinge(None, None),
        });
        piers.extend([-1.0, 1.0].map(|side| {
            BodyDef::new(ShapeDef::Cuboid(Vec3::new(4.0, DECK / 2.0, 2.2)), lane.with_x(12.1 * side).with_y(DECK / 2.0))
        }));

        let chassis = defs.len();
        let middle = lane + Vec3::new(-12.0, 0.8, 0.0);
        defs.push(BodyDef { mass: Some(500.0), ..BodyDef::new(ShapeDef::Cuboid(Vec3::new(1.5, 0.25, 0.7)), middle) });
        for hub in [(-1.0, -0.9), (-1.0, 0.9), (1.0, -0.9), (1.0, 0.9)].map(|(x, z)| middle + Vec3::new(x, -0.3, z)) {
            let wheel = BodyDef::new(ShapeDef::Cylinder { half_height: 0.15, radius: 0.5 }, hub);
            joints.push(JointDef {
                a: Partner::Dynamic(chassis),
                b: defs.len(),
                anchor: hub,
                kind: hinge(None, Some((10.0, 600.0))),
            });
            defs.push(BodyDef { rotation: Quat::from_rotation_arc(Vec3::Y, Vec3::Z), mass: Some(60.0), ..wheel });
        }
    }
    let mut layout = Layout { joints, ..Layout::on_ground(defs, 400.0) };
    layout.fixed.extend(piers);
    layout
}
