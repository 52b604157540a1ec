//! Adding and changing many bodies in one call.

use scenes::Random;
use testkit::harness::*;
use testkit::random_world;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, BodyId, BodyMut, BulkEdit, Collider, Error, Result};

fn row_of_balls(count: usize) -> Vec<Body> {
    (0..count).map(|index| ball(Vec3::new(2.0 * (index % 100) as f32, 0.0, 2.0 * (index / 100) as f32))).collect()
}

#[test]
fn bulk_calls_do_what_single_ones_do_in_their_order() {
    let mut random = Random(1);
    let bodies = Vec::from_iter((0..300).map(|_| random_world::body(&mut random, 12.0)));
    let (mut bulk, mut single) = (Sim::gpu(config()), Sim::cpu(config()));
    let ids = bulk.add_bodies(&bodies).unwrap();
    assert_eq!(ids, Vec::from_iter(bodies.iter().map(|body| single.add(body.clone()))));
    let lift = Body::kinematic().collider(Collider::cuboid(Vec3::ONE));
    let lifts = [&mut bulk, &mut single].map(|sim| sim.add_bodies(&[lift.clone(), lift.clone()]).unwrap());

    // Out of order, and with many that come twice.
    let moving = Vec::from_iter(ids.iter().filter(|id| bulk.get(**id).kind() != vulkan_physics::BodyKind::Fixed));
    let chosen = Vec::from_iter((0..200).map(|_| *moving[random.word() as usize % moving.len()]));
    let vectors = Vec::from_iter(chosen.iter().map(|_| random.vector(9.0)));
    let rotations = Vec::from_iter(chosen.iter().map(|_| random.rotation()));
    let targets = [(Vec3::Y * 0.1, Quat::IDENTITY), (Vec3::X * 0.1, Quat::from_rotation_y(0.1))];
    type Call<'a> = &'a dyn Fn(&mut BodyMut, usize) -> Result<()>;
    let edits: [(&[BodyId], BulkEdit, Call); 9] = [
        (&chosen, BulkEdit::Positions(&vectors), &|body, at| body.set_position(vectors[at])),
        (&chosen, BulkEdit::Rotations(&rotations), &|body, at| body.set_rotation(rotations[at])),
        (&chosen, BulkEdit::LinearVelocities(&vectors), &|body, at| body.set_linear_velocity(vectors[at])),
        (&chosen, BulkEdit::AngularVelocities(&vectors), &|body, at| body.set_angular_velocity(vectors[at])),
        (&chosen, BulkEdit::Forces(&vectors), &|body, at| body.apply_force(vectors[at])),
        (&chosen, BulkEdit::Torques(&vectors), &|body, at| body.apply_torque(vectors[at])),
        (&chosen, BulkEdit::Impulses(&vectors), &|body, at| body.apply_impulse(vectors[at])),
        (&chosen, BulkEdit::AngularImpulses(&vectors), &|body, at| body.apply_angular_impulse(vectors[at])),
        (&lifts[0], BulkEdit::Targets(&targets), &|body, at| body.move_to(targets[at].0, targets[at].1)),
    ];
    for (ids, edit, call) in edits {
        bulk.edit_bodies(ids, edit).unwrap();
        ids.iter().enumerate().for_each(|(at, id)| call(&mut single.body_mut(*id).unwrap(), at).unwrap());
        bulk.run(1);
        single.run(1);
        assert_same(&mut bulk, &mut single);
    }
}

#[test]
fn refused_element_is_named_and_nothing_changes() {
    on_both(weightless(), |sim| {
        let ids = sim.add_bodies(&row_of_balls(4)).unwrap();
        sim.remove_body(ids[3]).unwrap();
        sim.run(1);
        let before = sim.hash();

        let mut bodies = row_of_balls(1000);
        bodies[900] = ball(Vec3::NAN);
        bodies[700] = ball(Vec3::ZERO).mass(-1.0);
        assert_names(sim.add_bodies(&bodies), "element 700 was refused: mass is -1");
        let impulses = [Vec3::X, Vec3::X, Vec3::INFINITY];
        assert_names(sim.edit_bodies(&ids[..3], BulkEdit::Impulses(&impulses)), "element 2 was refused: impulse is");
        assert_names(
            sim.edit_bodies(&ids[..2], BulkEdit::Impulses(&impulses)),
            "the number of values for the bodies is 3",
        );
        let stale = sim.edit_bodies(&ids, BulkEdit::Positions(&[Vec3::Y; 4]));
        assert!(matches!(stale, Err(Error::InBulk { index: 3, cause, .. }) if *cause == Error::StaleBody(ids[3])));
        assert_eq!(sim.add_bodies(&[]), Ok(Vec::new()));
        assert_eq!(sim.edit_bodies(&[], BulkEdit::Forces(&[])), Ok(()));
        assert_eq!(sim.hash(), before);
    });
}

#[test]
fn edits_cost_one_dispatch_and_48_bytes_each() {
    const BODIES: usize = 2000;
    let mut sim = Sim::gpu(weightless());
    let mut ids = sim.add_bodies(&row_of_balls(BODIES)).unwrap();
    ids.reverse();
    // Neither of the next two steps grows a buffer or sorts the tree.
    sim.run(5);
    let [plain, edited] = [0, BODIES].map(|count| {
        let before = sim.profile();
        sim.edit_bodies(&ids[..count], BulkEdit::Impulses(&vec![Vec3::Y; count])).unwrap();
        sim.run(1);
        let after = sim.profile();
        (after.dispatches - before.dispatches, after.uploaded_bytes - before.uploaded_bytes)
    });
    assert_eq!(edited, (plain.0 + 1, plain.1 + 48 * BODIES as u64));
}

#[test]
fn thousands_of_edits_to_one_body_add_up_among_those_of_others() {
    on_both(weightless(), |sim| {
        let ids = sim.add_bodies(&Vec::from_iter(row_of_balls(3).into_iter().map(|body| body.mass(1.0)))).unwrap();
        sim.run(1);
        let edited = Vec::from_iter((0..4096).map(|index| ids[[1, 0, 1, 1][index % 4]]));
        sim.edit_bodies(&edited, BulkEdit::Impulses(&[Vec3::Y / 1024.0; 4096])).unwrap();
        sim.run(1);
        for (id, speed) in ids.iter().zip([1.0, 3.0, 0.0]) {
            assert_close(sim.get(*id).linear_velocity(), Vec3::Y * speed, 1e-3);
        }
    });
}
