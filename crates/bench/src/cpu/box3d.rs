//! Box3D at its defaults with four substeps, less sleeping.

use std::ffi::{CStr, c_char};

use anyhow::{Result, ensure};
use boxddd_sys::ffi::*;
use vulkan_physics::glam::{Quat, Vec3};

use super::worker::{Engine, RAY_LENGTH};
use scenes::{BodyDef, JointDef, JointType, Layout, Part};

const SUBSTEPS: i32 = 4;
const HULL_POINTS: i32 = 32;

/// A world, which lasts as long as its process, as do the hulls and meshes that it borrows.
pub struct Box3d {
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
}

/// Keeps Box3D's warnings out of standard output, which carries a worker's answers.
unsafe extern "C" fn warn(message: *const c_char) {
    // SAFETY: Box3D passes a string that ends in a zero.
    eprintln!("box3d: {}", unsafe { CStr::from_ptr(message) }.to_string_lossy());
}

fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn transform(position: Vec3, rotation: Quat) -> b3Transform {
    b3Transform { p: vector(position), q: b3Quat { v: vector(rotation.xyz()), s: rotation.w } }
}

/// # Safety
/// `body` must be live.
unsafe fn add_part(body: b3BodyId, shape: &b3ShapeDef, part: Part) -> Result<()> {
    // SAFETY: each pointer is to as many items as the count beside it says, and Box3D copies them.
    unsafe {
        let add_hull = |hull: *const b3HullData| {
            ensure!(!hull.is_null(), "Box3D refuses a hull");
            Ok(b3CreateHullShape(body, shape, hull))
        };
        match part {
            Part::Sphere(radius) => b3CreateSphereShape(body, shape, &b3Sphere { center: vector(Vec3::ZERO), radius }),
            Part::Cuboid(Vec3 { x, y, z }) => add_hull(std::ptr::from_ref(&b3MakeBoxHull(x, y, z)).cast())?,
            Part::Capsule { half_height, radius } => {
                let [center1, center2] = [-half_height, half_height].map(|end| vector(Vec3::Y * end));
                b3CreateCapsuleShape(body, shape, &b3Capsule { center1, center2, radius })
            }
            Part::Cylinder { half_height, radius } => {
                add_hull(b3CreateCylinder(2.0 * half_height, radius, -half_height, HULL_POINTS / 2))?
            }
            Part::Hull(points) => {
                let points: Vec<_> = points.into_iter().map(vector).collect();
                let hull = b3CreateHull(points.as_ptr(), points.len() as i32, HULL_POINTS);
                add_hull(hull)?
            }
            Part::Mesh(vertices, mut triangles) => {
                let mut vertices: Vec<_> = vertices.into_iter().map(vector).collect();
                let def = b3MeshDef {
                    vertices: vertices.as_mut_ptr(),
                    vertexCount: vertices.len() as i32,
                    indices: triangles.as_mut_ptr().cast(),
                    triangleCount: triangles.len() as i32,
                    identifyEdges: true,
                    ..std::mem::zeroed()
                };
                let mesh = b3CreateMesh(&def, std::ptr::null_mut(), 0);
                ensure!(!mesh.is_null(), "Box3D refuses a mesh");
                b3CreateMeshShape(body, shape, mesh, vector(Vec3::ONE))
            }
        };
    }
    Ok(())
}

/// # Safety
/// `world` must be live.
unsafe fn add_body(world: b3WorldId, kind: b3BodyType, def: &BodyDef) -> Result<b3BodyId> {
    let b3Transform { p: position, q: rotation } = transform(def.position, def.rotation);
    // SAFETY: the body is the one just made.
    unsafe {
        let body = b3CreateBody(world, &b3BodyDef { type_: kind, position, rotation, ..b3DefaultBodyDef() });
        let mut shape = b3ShapeDef { density: 1000.0, ..b3DefaultShapeDef() };
        shape.baseMaterial.friction = 0.5;
        if !def.collides {
            shape.filter.maskBits = 0;
        }
        for part in def.shape.parts() {
            add_part(body, &shape, part)?;
        }
        if let Some(mass) = def.mass {
            let mut data = b3Body_GetMassData(body);
            for column in [&mut data.inertia.cx, &mut data.inertia.cy, &mut data.inertia.cz] {
                *column = vector(Vec3::new(column.x, column.y, column.z) * (mass / data.mass));
            }
            b3Body_SetMassData(body, b3MassData { mass, ..data });
        }
        b3Body_SetLinearVelocity(body, vector(def.velocity));
        b3Body_SetAngularVelocity(body, vector(def.spin));
        Ok(body)
    }
}

/// # Safety
/// `world` and both bodies must be live.
unsafe fn add_joint(world: b3WorldId, joint: &JointDef, ids: [b3BodyId; 2], defs: [&BodyDef; 2]) {
    let base = |blank: b3JointDef, axis: Vec3| {
        let frames = defs.map(|def| {
            let inverse = def.rotation.inverse();
            transform(inverse * (joint.anchor - def.position), inverse * Quat::from_rotation_arc(Vec3::Z, axis))
        });
        b3JointDef { bodyIdA: ids[0], bodyIdB: ids[1], localFrameA: frames[0], localFrameB: frames[1], ..blank }
    };
    // SAFETY: the caller vouches for the ids.
    unsafe {
        match joint.kind {
            JointType::Ball { limits } => {
                let mut ball = b3DefaultSphericalJointDef();
                ball.base = base(ball.base, (defs[1].position - joint.anchor).normalize());
                if let Some(limits) = limits {
                    (ball.enableConeLimit, ball.coneAngle) = (true, limits.cone);
                    (ball.enableTwistLimit, ball.lowerTwistAngle, ball.upperTwistAngle) =
                        (true, -limits.twist, limits.twist);
                }
                b3CreateSphericalJoint(world, &ball)
            }
            // No scene that is raced has a motor.
            JointType::Hinge { axis, limits, .. } => {
                let mut hinge = b3DefaultRevoluteJointDef();
                hinge.base = base(hinge.base, axis);
                if let Some((lower, upper)) = limits {
                    (hinge.enableLimit, hinge.lowerAngle, hinge.upperAngle) = (true, lower, upper);
                }
                b3CreateRevoluteJoint(world, &hinge)
            }
        };
    }
}

impl Engine for Box3d {
    fn new(layout: &Layout) -> Result<Self> {
        // SAFETY: nothing is ever destroyed, so every id is live, here and below.
        unsafe {
            b3SetLogFcn(Some(warn));
            let world = b3CreateWorld(&b3WorldDef {
                gravity: vector(Vec3::NEG_Y * 9.81),
                enableSleep: false,
                workerCount: rayon::current_num_threads() as u32,
                ..b3DefaultWorldDef()
            });
            let add_all =
                |kind, defs: &[BodyDef]| defs.iter().map(|def| add_body(world, kind, def)).collect::<Result<Vec<_>>>();
            let fixed = add_all(b3BodyType_b3_staticBody, &layout.fixed)?;
            add_all(b3BodyType_b3_kinematicBody, &layout.kinematic)?;
            let bodies = add_all(b3BodyType_b3_dynamicBody, &layout.dynamic)?;
            for joint in &layout.joints {
                let ids = [*joint.a.among(&fixed, &bodies), bodies[joint.b]];
                add_joint(world, joint, ids, layout.bodies_of(joint));
            }
            Ok(Self { world, bodies })
        }
    }

    fn step(&mut self) -> Result<()> {
        // SAFETY: as above.
        unsafe { b3World_Step(self.world, scenes::DT, SUBSTEPS) };
        Ok(())
    }

    fn cast(&self, rays: &[[Vec3; 2]]) -> Result<usize> {
        // SAFETY: as above.
        let hits = |[origin, direction]: &&[Vec3; 2]| unsafe {
            b3World_CastRayClosest(self.world, vector(*origin), vector(*direction * RAY_LENGTH), b3DefaultQueryFilter())
                .hit
        };
        Ok(rays.iter().filter(hits).count())
    }

    fn poses(&self) -> Vec<(Vec3, Quat)> {
        // SAFETY: as above.
        let poses = self.bodies.iter().map(|body| unsafe { b3Body_GetTransform(*body) });
        poses
            .map(|b3Transform { p, q }| (Vec3::new(p.x, p.y, p.z), Quat::from_xyzw(q.v.x, q.v.y, q.v.z, q.s)))
            .collect()
    }
}
