//! Random shapes, as this engine and as `parry3d` have them.

use std::f32::consts::FRAC_PI_2;

use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::SharedShape;
use vulkan_physics::glam::{EulerRot, Quat, Vec3};
use vulkan_physics::{Body, Collider};

use scenes::Random;

pub const SHAPES: [&str; 6] = ["sphere", "cuboid", "capsule", "cylinder", "hull", "triangle"];

pub fn to_parry(vector: Vec3) -> Vector {
    vector.to_array().into()
}

pub struct Solid {
    pub name: &'static str,
    pub ours: Collider,
    pub theirs: SharedShape,
    pub position: Vec3,
    pub rotation: Quat,
}

impl Solid {
    pub fn new(random: &mut Random, name: &'static str, size: f32, position: Vec3, aligned: bool) -> Self {
        let half @ Vec3 { x, y, z } = (Vec3::ONE + random.vector(0.6)) * size;
        let cloud: Vec<Vec3> = (0..20).map(|_| random.vector(size)).collect();
        let (ours, theirs) = match name {
            "sphere" => (Collider::sphere(size), SharedShape::ball(size)),
            "cuboid" => (Collider::cuboid(half), SharedShape::cuboid(x, y, z)),
            "capsule" => (Collider::capsule(y, x), SharedShape::capsule_y(y, x)),
            "cylinder" => (Collider::cylinder(y, x), SharedShape::cylinder(y, x)),
            "hull" => (
                Collider::convex_hull(&cloud),
                SharedShape::convex_hull(&cloud.iter().copied().map(to_parry).collect::<Vec<_>>()).unwrap(),
            ),
            _ => {
                let [a, b, c] = [Vec3::new(-x, 0.0, -z), Vec3::new(0.0, 0.0, 2.0 * z), Vec3::new(2.0 * x, 0.0, 0.0)];
                (Collider::mesh(&[a, b, c], &[[0, 1, 2]]), SharedShape::triangle(to_parry(a), to_parry(b), to_parry(c)))
            }
        };
        let [x, y, z] = [(); 3].map(|()| (random.word() % 4) as f32 * FRAC_PI_2);
        Self {
            name,
            ours,
            theirs,
            position,
            rotation: if aligned { Quat::from_euler(EulerRot::XYZ, x, y, z) } else { random.rotation() },
        }
    }

    pub fn body(&self) -> Body {
        let blank = if self.name == "triangle" { Body::fixed() } else { Body::dynamic() };
        blank.position(self.position).rotation(self.rotation).collider(self.ours.clone())
    }

    pub fn pose(&self, origin: Vec3) -> Pose {
        Pose::from_parts(to_parry(self.position - origin), Rotation::from_array(self.rotation.to_array()))
    }

    pub fn reach_along(&self, origin: Vec3, direction: Vec3) -> f32 {
        self.theirs
            .as_support_map()
            .unwrap()
            .support_point(&self.pose(origin), to_parry(direction))
            .dot(to_parry(direction))
    }

    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.theirs.distance_to_point(&self.pose(point), Vector::ZERO, true)
    }
}
