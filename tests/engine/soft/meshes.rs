//! Meshes as users bring them, and what is refused.

use scenes::soft::{block, globe};
use testkit::harness::*;
use testkit::soft::*;
use vulkan_physics::glam::{UVec3, Vec3};
use vulkan_physics::*;

const SQUARE: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::new(1.0, 0.0, 1.0)];
const TRIANGLES: [[u32; 3]; 2] = [[0, 2, 1], [1, 2, 3]];

#[test]
fn split_unused_and_repeated_parts_change_nothing_and_keep_their_numbers() {
    let mut sim = Sim::cpu(config());
    let clean = sim.add_soft_body(SoftBody::cloth(&SQUARE, &TRIANGLES).groups(0, 0).pin([0, 1])).unwrap();
    let stray = Vec3::splat(900.0);
    let vertices =
        [stray, SQUARE[0], SQUARE[2], SQUARE[1], SQUARE[1] * Vec3::new(1.0, -1.0, -1.0), SQUARE[2], SQUARE[3]];
    let triangles = [[1, 2, 3], [4, 5, 6], [4, 5, 6], [6, 5, 4]];
    let messy = sim.add_soft_body(SoftBody::cloth(&vertices, &triangles).groups(0, 0).pin([0, 1, 4])).unwrap();
    sim.run(20);
    let [clean, messy] = [clean, messy].map(|id| sim.read_soft_body(id).unwrap());
    assert_eq!((messy.positions[0], messy.normals[0], &messy.triangles[..]), (stray, Vec3::ZERO, &triangles[..]));
    for (own, of_clean) in (1..).zip([0, 2, 1, 1, 2, 3]) {
        assert_eq!((messy.positions[own], messy.normals[own]), (clean.positions[of_clean], clean.normals[of_clean]));
    }
    assert!(clean.positions[3].y < -0.3);
}

#[test]
fn globe_with_seams_poles_and_flipped_triangles_is_closed() {
    let (vertices, mut triangles) = globe(Vec3::ZERO, 1.0, 16);
    triangles.iter_mut().step_by(3).for_each(|corners| corners.swap(0, 1));
    let mut sim = Sim::cpu(config());
    let id = sim.add_soft_body(SoftBody::cloth(&vertices, &triangles).pressure(10.0)).unwrap();
    assert_near(sim.soft_body(id).unwrap().volume(), 4.19, 0.08);
    assert_near(sim.soft_body(id).unwrap().mass(), 0.3 * 12.57, 0.04);
    let state = sim.read_soft_body(id).unwrap();
    state.positions.iter().zip(state.normals).for_each(|(position, normal)| assert_close(normal, *position, 0.04));
}

#[test]
fn filled_mesh_has_its_own_vertices_volume_and_mass_and_rests_on_its_skin() {
    let (vertices, triangles) = globe(Vec3::Y * 0.55, 0.5, 12);
    let mut sim = Sim::long(config());
    sim.add_ground();
    let id = sim
        .add_soft_body(SoftBody::solid_from_mesh(&vertices, &triangles, 0.125).young_modulus(1e6).damping(6.0))
        .unwrap();
    let state = sim.read_soft_body(id).unwrap();
    state.positions.iter().zip(&vertices).for_each(|(now, given)| assert_close(*now, *given, 1e-5));
    state
        .normals
        .iter()
        .zip(&vertices)
        .for_each(|(normal, given)| assert_close(*normal, 2.0 * (*given - Vec3::Y * 0.55), 0.06));
    assert_near(sim.soft_body(id).unwrap().volume(), 0.509, 0.003);
    assert_near(sim.soft_body(id).unwrap().mass(), 509.0, 3.0);
    sim.run(60);
    assert_near(positions(&mut sim, id).iter().map(|each| each.y).fold(9.0, f32::min), 0.0, 0.025);
}

#[test]
fn what_cannot_be_simulated_is_refused_by_name() {
    let cloth = || SoftBody::cloth(&SQUARE, &TRIANGLES);
    let with = |extra: Vec3, triangle| {
        SoftBody::cloth(&[&SQUARE[..], &[extra]].concat(), &[TRIANGLES[0], TRIANGLES[1], triangle])
    };
    let (cube, tetrahedra) = block(Vec3::ZERO, Vec3::ONE, UVec3::ONE);
    let cases = [
        (with(Vec3::Y, [0, 1, 9]), "triangle 2 names vertex 9"),
        (with(Vec3::X * 2.0, [0, 1, 4]), "triangle 2 is flat"),
        (with(Vec3::Y, [4, 4, 1]), "triangle 2 is flat"),
        (with(Vec3::Y, [1, 2, 4]), "triangle 2 is the third at the edge from vertex 1 to 2"),
        (with(Vec3::NAN, [0, 1, 4]), "vertex 4: "),
        (SoftBody::cloth(&SQUARE, &[]), "the number of triangles"),
        (SoftBody::cloth_grid(Vec3::ZERO, Vec3::X, Vec3::Z, 60_000, 60_000), "the number of vertices"),
        (SoftBody::solid(&cube, &[tetrahedra[0], [0, 1, 2, 3]]), "tetrahedron 1 is flat"),
        (SoftBody::solid_from_mesh(&SQUARE, &TRIANGLES, 0.1), "the mesh is open at the edge from vertex 0 to 1"),
        (SoftBody::rope(&[Vec3::ZERO, Vec3::X, Vec3::X]), "the segment from vertex 1 is 0 m long"),
        (SoftBody::strands(&line(Vec3::ZERO, Vec3::X, 4), 2), "5 points are not a whole number of strands of 2"),
        (cloth().pressure(9.0), "the cloth cannot hold a pressure, since it is open at the edge"),
        (cloth().young_modulus(9.0), "young_modulus is not for cloth"),
        (SoftBody::solid(&cube, &tetrahedra).bend(1.0), "bend is not for a solid"),
        (SoftBody::solid(&cube, &tetrahedra).poisson_ratio(0.5), "poisson_ratio is 0.5"),
        (cloth().density(-1.0), "density is -1"),
        (cloth().pin([4]), "there is no vertex 4"),
        (cloth().attach([0], BodyId::from_bits(5)), "BodyId"),
    ];
    let mut sim = Sim::cpu(config());
    let id = sim.add_soft_body(cloth().pin([0])).unwrap();
    let before = sim.hash();
    cases.into_iter().for_each(|(body, message)| assert_names(sim.add_soft_body(body), message));
    assert_names(sim.soft_body_mut(id).unwrap().move_pins([(0, Vec3::Y), (1, Vec3::Y)]), "vertex 1 is not pinned");
    assert_names(sim.soft_body_mut(id).unwrap().pin(0..), "there is no vertex 4");
    assert_eq!(sim.hash(), before);
    sim.remove_soft_body(id).unwrap();
    assert_eq!(sim.read_soft_body(id), Err(Error::StaleSoftBody(id)));
}

#[test]
fn rays_find_the_nearest_triangle_or_thread() {
    on_both(weightless(), |sim| {
        let cloth = sim
            .add_soft_body(SoftBody::cloth(&SQUARE, &TRIANGLES).groups(1, 1).linear_velocity(Vec3::Y * 6.0))
            .unwrap();
        let rope =
            SoftBody::rope(&line(Vec3::new(0.0, 1.0, 0.9), Vec3::new(1.0, 1.0, 0.9), 4)).thickness(0.1).groups(2, 2);
        let rope = sim.add_soft_body(rope).unwrap();
        sim.run(1);
        let down = Ray::new(Vec3::new(0.8, 3.0, 0.9), Vec3::NEG_Y);
        for (ray, body, distance, triangle) in [(down, rope, 1.95, None), (down.groups(1, 1), cloth, 2.9, Some(1))] {
            let hit = sim.cast_soft_ray(ray).unwrap().unwrap();
            assert_eq!((hit.body, hit.triangle, hit.vertex), (body, triangle, 3));
            assert_near(hit.distance, distance, 1e-4);
            assert_close(hit.normal, Vec3::Y, 1e-3);
        }
        assert_eq!((sim.cast_soft_ray(down.max_distance(1.9)), sim.cast_ray(down)), (Ok(None), Ok(None)));
    });
}
