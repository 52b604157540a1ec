//! Rapier at its defaults, less sleeping. Its collision detection also judges every engine's overlaps.

use anyhow::Result;
use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::prelude::{
    ColliderBuilder, GenericJointBuilder, InteractionGroups, JointAxesMask, JointAxis, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle,
};
use vulkan_physics::glam::{Quat, Vec3};

use super::rapier_actors::Actors;
use super::worker::{Engine, RAY_LENGTH};
use scenes::{BallLimits, BodyDef, JointDef, JointType, Layout, Part};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    actors: Actors,
}

fn vectors(points: Vec<Vec3>) -> Vec<Vector> {
    points.iter().map(|point| point.to_array().into()).collect()
}

fn pose(position: Vec3, rotation: Quat) -> Pose {
    Pose::from_parts(Vector::from(position.to_array()), Rotation::from_array(rotation.to_array()))
}

fn joint(joint_def: &JointDef, [a, b]: [&BodyDef; 2]) -> GenericJointBuilder {
    let (axis, joint) = match joint_def.kind {
        JointType::Ball { limits: None } => (Vec3::X, GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES)),
        JointType::Ball { limits: Some(BallLimits { cone, twist }) } => {
            let ball =
                GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES).limits(JointAxis::AngX, [-twist, twist]);
            (
                (b.position - joint_def.anchor).normalize(),
                ball.coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z).limits(JointAxis::AngY, [0.0, cone]),
            )
        }
        // No scene that is raced has a motor.
        JointType::Hinge { axis, limits, .. } => {
            let hinge = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
            (axis, limits.into_iter().fold(hinge, |hinge, limits| hinge.limits(JointAxis::AngX, limits.into())))
        }
    };
    let frame = |def: &BodyDef| {
        pose(def.position, def.rotation).inverse() * pose(joint_def.anchor, Quat::from_rotation_arc(Vec3::X, axis))
    };
    joint.local_frame1(frame(a)).local_frame2(frame(b)).contacts_enabled(false)
}

fn collider(part: Part) -> ColliderBuilder {
    match part {
        Part::Sphere(radius) => ColliderBuilder::ball(radius),
        Part::Cuboid(Vec3 { x, y, z }) => ColliderBuilder::cuboid(x, y, z),
        Part::Capsule { half_height, radius } => ColliderBuilder::capsule_y(half_height, radius),
        Part::Cylinder { half_height, radius } => ColliderBuilder::cylinder(half_height, radius),
        Part::Hull(points) => ColliderBuilder::convex_hull(&vectors(points)).expect("a hull has volume"),
        Part::Mesh(vertices, triangles) => {
            ColliderBuilder::trimesh(vectors(vertices), triangles).expect("the ground is a valid mesh")
        }
    }
}

fn insert(world: &mut PhysicsWorld, blank: RigidBodyBuilder, def: &BodyDef) -> RigidBodyHandle {
    let body = blank.pose(pose(def.position, def.rotation)).can_sleep(false);
    let body = world.bodies.insert(body.linvel(def.velocity.to_array().into()).angvel(def.spin.to_array().into()));
    let groups = if def.collides { InteractionGroups::all() } else { InteractionGroups::none() };
    for part in def.shape.parts() {
        let collider = collider(part).density(1000.0).friction(0.5).collision_groups(groups);
        let collider = def.mass.into_iter().fold(collider, ColliderBuilder::mass);
        world.colliders.insert_with_parent(collider, body, &mut world.bodies);
    }
    body
}

impl Engine for Rapier {
    fn new(layout: &Layout) -> Result<Self> {
        let mut world = PhysicsWorld::new();
        let mut insert_all = |blank: RigidBodyBuilder, defs: &[BodyDef]| -> Vec<_> {
            defs.iter().map(|def| insert(&mut world, blank.clone(), def)).collect()
        };
        let fixed = insert_all(RigidBodyBuilder::fixed(), &layout.fixed);
        insert_all(RigidBodyBuilder::kinematic_velocity_based(), &layout.kinematic);
        let mut bodies = insert_all(RigidBodyBuilder::dynamic(), &layout.dynamic);
        for def in &layout.joints {
            world.insert_impulse_joint(*def.a.among(&fixed, &bodies), bodies[def.b], joint(def, layout.bodies_of(def)));
        }
        let actors = Actors::new(layout, &mut world, &mut bodies);
        Ok(Self { world, bodies, actors })
    }

    fn step(&mut self) -> Result<()> {
        self.actors.update(&mut self.world);
        self.world.step();
        Ok(())
    }

    fn cast(&self, rays: &[[Vec3; 2]]) -> Result<usize> {
        let queries = self.world.query_pipeline();
        let hits = |[origin, direction]: &&[Vec3; 2]| {
            let ray = rapier3d::prelude::Ray::new(origin.to_array().into(), direction.to_array().into());
            std::hint::black_box(queries.cast_ray_and_get_normal(&ray, RAY_LENGTH, true)).is_some()
        };
        Ok(rays.iter().filter(hits).count())
    }

    fn poses(&self) -> Vec<(Vec3, Quat)> {
        let poses = self.bodies.iter().map(|handle| self.world.bodies[*handle].position());
        poses.map(|pose| (pose.translation.to_array().into(), Quat::from_array(pose.rotation.to_array()))).collect()
    }
}

/// The depth of every pair that overlaps in this layout, least first.
pub fn overlaps(layout: &Layout) -> Result<Vec<f32>> {
    let mut world = Rapier::new(layout)?.world;
    world.detect_collisions(&(), &());
    let deepest = world.narrow_phase.contact_pairs().filter_map(|pair| pair.find_deepest_contact());
    let mut depths: Vec<f32> = deepest.map(|(_, point)| -point.dist).filter(|depth| *depth > 0.0).collect();
    depths.sort_by(f32::total_cmp);
    Ok(depths)
}
