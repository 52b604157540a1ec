//! Rapier's soft bodies, with edges at 120 Hz and as thick as ours. Its solids are its corotational ones.

use std::time::Instant;

use rapier3d::math::Vector;
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, RigidBodyBuilder, SoftBodyBuilder, SoftBodyCellModel, SoftBodyMaterial,
    SpringCoefficients,
};
use scenes::{DT, soft};
use vulkan_physics::glam::Vec3;

use super::race::Runner;
use super::soft_cases::{Case, Mesh};

fn vector(vector: Vec3) -> Vector {
    vector.to_array().into()
}

fn body(case: Case, mesh: &Mesh) -> SoftBodyBuilder {
    let mut material = SoftBodyMaterial::default();
    material.edge_softness = SpringCoefficients::new(120.0, material.edge_softness.damping_ratio);
    (material.young_modulus, material.poisson_ratio) = (1e5, 0.4);
    let vertices = &mesh.vertices;
    let builder = match case.grid(case.vertices()) {
        Some(([corner, across, down], [columns, rows])) => {
            let [row, column] = [down / rows as f32, across / columns as f32].map(vector);
            let cloth = SoftBodyBuilder::cloth(vector(corner), row, column, rows as usize + 1, columns as usize + 1);
            cloth.mass(0.3 * across.cross(down).length()).self_contacts(case != Case::Drape)
        }
        None if case == Case::Ropes => {
            let rope = SoftBodyBuilder::rope(vector(vertices[0]), vector(vertices[vertices.len() - 1]), vertices.len());
            rope.mass(0.32).pinned_particles([0]).no_surface_collider()
        }
        None => {
            let middle = vertices[0].midpoint(vertices[vertices.len() - 1]);
            SoftBodyBuilder::cuboid(vector(middle), Vector::splat(0.25), 6, 6, 6)
                .mass(125.0)
                .cell_model(SoftBodyCellModel::Corotational)
        }
    };
    builder.material(material).particle_radius(0.005).can_sleep(false)
}

pub fn runner(case: Case) -> Runner {
    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = DT;
    world.insert(
        RigidBodyBuilder::fixed().translation(Vector::new(0.0, -0.5, 0.0)),
        ColliderBuilder::cuboid(200.0, 0.5, 200.0),
    );
    if matches!(case, Case::Drape | Case::DrapeWithSelfCollision) {
        let (center, radius) = soft::DRAPE_BALL;
        world.insert(RigidBodyBuilder::fixed().translation(vector(center)), ColliderBuilder::ball(radius));
    }
    let positions = |world: &PhysicsWorld, handle| -> Vec<Vec3> {
        let body: &rapier3d::prelude::SoftBody = &world.soft_bodies[handle];
        body.particle_positions().map(|position| position.to_array().into()).collect()
    };
    let mut bodies = Vec::new();
    for mut mesh in case.meshes(case.vertices()) {
        let handle = world.insert_soft_body(body(case, &mesh));
        mesh.vertices = positions(&world, handle);
        mesh.tetrahedra = world.soft_bodies[handle].cells().iter().map(|cell| cell.vertices).collect();
        bodies.push((handle, mesh));
    }
    Box::new(move || {
        let start = Instant::now();
        world.step();
        let seconds = start.elapsed().as_secs_f64();
        let errors = bodies.iter().map(|(handle, mesh)| mesh.error(&positions(&world, *handle)));
        Ok([seconds, errors.sum::<f64>() / bodies.len() as f64])
    })
}
