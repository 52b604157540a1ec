//! What can be set at creation can be read, and changed later.

use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

fn wedge() -> Collider {
    Collider::convex_hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(1.0, 0.0, 1.0)])
}

fn of_body(body: BodyRef) -> String {
    let mass = (body.mass(), body.local_center_of_mass(), body.inertia(), body.locked_axes());
    format!("{mass:?} {:?}", (body.constant_force(), body.constant_torque(), body.is_enabled(), body.user_data()))
}

fn of_collider(each: ColliderRef) -> String {
    let shape = (each.shape(), each.offset(), each.rotation(), each.half_extents(), each.scale(), each.is_two_sided());
    let rules =
        (each.friction_combine(), each.restitution_combine(), each.rolling_resistance(), each.surface_velocity());
    format!(
        "{shape:?} {rules:?} {:?}",
        (each.is_sensor(), each.one_way(), each.water(), each.impact_events(), each.draw_key())
    )
}

fn of_joint(joint: JointRef) -> String {
    let limits =
        (joint.limits(), joint.cone_limit(), joint.twist_limits(), joint.motor(), joint.spring(), joint.rest());
    format!(
        "{limits:?} {:?}",
        (joint.break_force(), joint.break_torque(), joint.collide_connected(), joint.local_frames())
    )
}

fn readings(world: &World) -> Vec<String> {
    let colliders = world.bodies().flat_map(|body| body.colliders()).map(|id| of_collider(world.collider(id).unwrap()));
    world.bodies().map(of_body).chain(colliders).chain(world.joints().map(of_joint)).collect()
}

#[test]
fn setters_make_the_world_that_builders_do_and_a_snapshot_keeps_it() {
    let (turn, scale) = (Quat::from_rotation_z(0.3), Vec3::new(2.0, -1.0, 0.5));
    let mut built = Sim::cpu(config());
    let ground = level_mesh(9.0, 2).two_sided(true).scale(Vec3::splat(2.0)).one_way(Vec3::Y).surface_velocity(Vec3::X);
    let ground = built.add(fixed(Vec3::ZERO, ground.friction_combine(Combine::Max).restitution_combine(Combine::Min)));
    let hull = wedge().scale(scale).offset(Vec3::X * 0.1).rotation(turn).rolling_resistance(0.01).impact_events(3.0);
    let prop = built.add(still(Vec3::Y * 1.5, hull.draw_key(7)).lock_axes(Axes::ROTATION_X).user_data(u64::MAX - 1));
    let top = still(Vec3::X * 3.0, Collider::capsule(0.3, 0.2))
        .center_of_mass(Vec3::Y * 0.1)
        .inertia(Vec3::new(1.0, 2.0, 2.5), turn);
    built.add(top.mass(9.0).constant_force(Vec3::Z).constant_torque(Vec3::Y));
    built.add(fixed(Vec3::X * 3.0, Collider::sphere(1.0).water(900.0, 1.0)));
    built.add(ball(Vec3::ZERO).enabled(false));
    let joint = Joint::distance(ground, prop, Vec3::ZERO, Vec3::Y).local_frames(Vec3::Y, turn, Vec3::X, turn).rest(2.0);
    built.add_joint(joint.spring(1.0, 0.5).collide_connected(true).break_torque(1e9)).unwrap();
    let expected = readings(&built);
    built.run(30);

    on_both(config(), |sim| {
        let bodies = [
            fixed(Vec3::ZERO, level_mesh(9.0, 2)),
            still(Vec3::Y * 1.5, wedge().sensor(true)).mass(5.0),
            ball(Vec3::X * 3.0),
            fixed(Vec3::X * 3.0, Collider::sphere(1.0)),
            ball(Vec3::ZERO),
        ];
        let ids = sim.add_bodies(&bodies).unwrap();
        let parts: Vec<ColliderId> = ids.iter().flat_map(|id| sim.get(*id).colliders()).collect();
        let joint = Joint::distance(ids[0], ids[1], Vec3::ZERO, Vec3::Y).motor(1.0, 1.0).break_force(1.0);
        let joint = sim.add_joint(joint).unwrap();
        let mut change = || -> Result<()> {
            let mut ground = sim.collider_mut(parts[0])?;
            ground.set_scale(Vec3::splat(2.0))?;
            ground.set_two_sided(true)?;
            ground.set_one_way(Vec3::Y * 2.0)?;
            ground.set_surface_velocity(Vec3::X)?;
            ground.set_friction_combine(Combine::Max)?;
            ground.set_restitution_combine(Combine::Min)?;
            let mut hull = sim.collider_mut(parts[1])?;
            hull.set_sensor(false)?;
            hull.set_offset(Vec3::X * 0.1)?;
            hull.set_rotation(turn)?;
            hull.set_scale(scale)?;
            hull.set_rolling_resistance(0.01)?;
            hull.set_impact_events(3.0)?;
            hull.set_draw_key(7)?;
            let mut prop = sim.body_mut(ids[1])?;
            prop.reset_mass()?;
            prop.set_locked_axes(Axes::ROTATION_X)?;
            prop.set_user_data(u64::MAX - 1)?;
            sim.collider_mut(parts[2])?.set_shape(&Collider::capsule(0.3, 0.2))?;
            let mut top = sim.body_mut(ids[2])?;
            top.set_center_of_mass(Vec3::Y * 0.1)?;
            top.set_inertia(Vec3::new(1.0, 2.0, 2.5), turn)?;
            top.set_mass(9.0)?;
            top.set_constant_force(Vec3::Z)?;
            top.set_constant_torque(Vec3::Y)?;
            sim.collider_mut(parts[3])?.set_water(900.0, 1.0)?;
            sim.body_mut(ids[4])?.set_enabled(false)?;
            let mut joint = sim.joint_mut(joint)?;
            joint.set_local_frames(Vec3::Y, turn, Vec3::X, turn)?;
            joint.set_rest(2.0)?;
            joint.clear_motor()?;
            joint.set_spring(1.0, 0.5)?;
            joint.set_collide_connected(true)?;
            joint.clear_breaking()?;
            joint.set_break_torque(1e9)
        };
        change().unwrap();
        assert_eq!(readings(sim), expected);
        let hash = sim.hash();
        let saved = Snapshot::from_bytes(&sim.snapshot().unwrap().to_bytes()).unwrap();
        sim.restore(&saved).unwrap();
        assert_eq!((readings(sim), sim.hash()), (expected.clone(), hash));
        // What was set outright is remembered, and outlasts a change of the colliders.
        sim.collider_mut(parts[2]).unwrap().set_density(5.0).unwrap();
        sim.collider_mut(parts[1]).unwrap().set_rotation(turn).unwrap();
        assert_eq!(readings(sim), expected);
        sim.run(30);
        assert!(sim.bodies().zip(built.bodies()).all(|(ours, theirs)| ours.position() == theirs.position()));
    });
}

#[test]
fn given_centre_of_mass_and_inertia_decide_how_a_body_turns() {
    on_both(weightless(), |sim| {
        let frame = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
        let body = sim.add(cube(Vec3::ZERO).mass(4.0).center_of_mass(Vec3::X).inertia(Vec3::new(2.0, 5.0, 4.0), frame));
        assert_eq!((sim.get(body).local_center_of_mass(), sim.get(body).center_of_mass()), (Vec3::X, Vec3::X));
        sim.body_mut(body).unwrap().apply_angular_impulse(Vec3::Y * std::f32::consts::TAU).unwrap();
        sim.step_many(DT, 60).unwrap();
        // Half a turn about the centre of mass.
        assert_close(sim.get(body).position(), Vec3::X * 2.0, 0.01);
    });
}

#[test]
fn moments_that_no_real_body_has_keep_their_energy_and_spin_nothing_up() {
    on_both(weightless(), |sim| {
        let moments = [[1e3, 1.0, 2.0], [1e9, 1.0, 2.0], [1e9, 1.0, 1.01], [1e9, 2e9, 1.0], [1e21, 0.04, 0.04]];
        let spin = Vec3::new(1.0, 3.0, 4.0);
        let mut ids = Vec::new();
        for (row, moments) in moments.map(Vec3::from).into_iter().enumerate() {
            let body = cube(Vec3::X * 3.0 * row as f32).inertia(moments, Quat::IDENTITY);
            ids.push((sim.add(body.angular_damping(0.0).angular_velocity(spin)), moments));
        }
        sim.run(300);
        for (id, moments) in ids {
            let own = sim.get(id).rotation().inverse() * sim.get(id).angular_velocity();
            assert_near(moments.dot(own * own) / moments.dot(spin * spin), 1.0, 0.005);
            assert!(own.length() < 1.5 * spin.length(), "{moments}: {own}");
        }
    });
}

#[test]
fn cone_has_a_cones_mass_and_stands_on_its_base() {
    on_both(WorldConfig::default(), |sim| {
        sim.add_ground();
        let cone = sim.add(still(Vec3::Y * 0.7, Collider::cone(0.6, 0.5)).rotation(Quat::from_rotation_x(0.1)));
        let mass = 1000.0 * std::f32::consts::PI * 0.25 * 1.2 / 3.0;
        assert_near(sim.get(cone).mass(), mass, 0.004 * mass);
        assert_close(sim.get(cone).local_center_of_mass(), Vec3::NEG_Y * 0.3, 1e-4);
        assert_near(sim.get(cone).inertia().0.max_element(), mass * (0.15 * 0.25 + 0.0375 * 1.44), 0.3);
        sim.step_many(DT, 120).unwrap();
        assert!(sim.get(cone).is_sleeping());
        assert_near(sim.get(cone).position().y, 0.6, 2e-3);
    });
}

#[test]
fn collider_that_becomes_a_sensor_ends_its_contact_and_senses() {
    on_both(config(), |sim| {
        let ground = sim.add_ground();
        sim.add(still(Vec3::Y * 0.5, Collider::sphere(0.5).events(true)));
        sim.run(3);
        sim.drain_events();
        let ground = sim.get(ground).colliders().next().unwrap();
        sim.collider_mut(ground).unwrap().set_sensor(true).unwrap();
        sim.run(1);
        assert!(matches!(sim.drain_events()[..], [Event::ContactEnded { .. }, Event::SensorEntered { .. }]));
    });
}

#[test]
fn bad_settings_are_named_and_change_nothing() {
    let mut sim = Sim::cpu(config());
    let ball = || Collider::sphere(1.0);
    for (collider, name) in [
        (ball().rolling_resistance(-1.0), "rolling resistance is -1"),
        (ball().surface_velocity(Vec3::NAN), "surface velocity is NaN"),
        (ball().one_way(Vec3::ZERO), "the length of the one-way normal is 0"),
        (ball().water(-1.0, 1.0), "water density is -1"),
        (ball().water(1.0, f32::INFINITY), "water drag is inf"),
        (ball().impact_events(-1.0), "least impulse is -1"),
        (ball().scale(Vec3::splat(2.0)), "only a hull or a mesh can be scaled"),
        (wedge().scale(Vec3::X), "the magnitude of the scale is 0"),
        (Collider::cone(1.0, 0.0), "cone radius is 0"),
        (level_mesh(1.0, 1).water(1.0, 1.0), "a mesh or a heightfield has no inside"),
    ] {
        assert_names(sim.add_body(fixed(Vec3::ZERO, collider)), name);
    }
    assert_names(sim.add_body(Body::dynamic().inertia(Vec3::X, Quat::IDENTITY)), "moment of inertia is 0");
    assert_names(sim.add_body(Body::dynamic().center_of_mass(Vec3::NAN)), "centre of mass is NaN");
    assert_names(World::cpu(config().bounce_threshold(-1.0)), "bounce threshold is -1");
    let body = sim.add(still(Vec3::ZERO, wedge()));
    let lift = sim.add(Body::kinematic());
    let collider = sim.get(body).colliders().next().unwrap();
    let hash = sim.hash();
    assert_names(sim.collider_mut(collider).unwrap().set_shape(&level_mesh(1.0, 1)), "a mesh or a heightfield cannot");
    assert_names(sim.collider_mut(collider).unwrap().set_scale(Vec3::splat(1e4)), "mass is");
    assert_names(sim.body_mut(body).unwrap().set_constant_force(Vec3::NAN), "constant force is NaN");
    assert_names(sim.body_mut(lift).unwrap().move_over(Vec3::X, Quat::IDENTITY, -1.0), "the time of a move is -1");
    assert_eq!(sim.hash(), hash);
}

#[test]
fn settings_of_the_step_can_change_between_steps() {
    let mut fresh = Sim::cpu(config().substeps(2).fine_steps(3).continuous(false));
    fresh.add(ball(Vec3::ZERO));
    fresh.run(5);
    let expected = fresh.hash();
    on_both(config(), |sim| {
        assert_names(sim.set_substeps(0), "substeps");
        assert_names(sim.set_fine_steps(17), "fine steps");
        sim.set_substeps(2).and(sim.set_fine_steps(3)).and(sim.set_continuous(false)).unwrap();
        assert_eq!((sim.substeps(), sim.fine_steps(), sim.continuous()), (2, 3, false));
        sim.add(ball(Vec3::ZERO));
        sim.run(5);
        assert_eq!(sim.hash(), expected);

        // A stack stays at rest through a change, and a bullet is stopped only while collision is continuous.
        remove_all_bodies(sim);
        sim.add(Body::fixed().position(Vec3::NEG_Y * 0.01).collider(Collider::cuboid(Vec3::new(50.0, 0.01, 50.0))));
        let top = (0..3).map(|level| sim.add(cube(Vec3::Y * (0.5 + level as f32)))).last().unwrap();
        for (substeps, is_continuous) in [(8, true), (4, false)] {
            sim.run(20);
            sim.set_substeps(substeps).and(sim.set_continuous(is_continuous)).unwrap();
            let bullet = sim.add(ball(Vec3::new(9.0, 3.0, 0.0)).linear_velocity(Vec3::NEG_Y * 300.0));
            sim.run(10);
            assert_eq!(sim.get(bullet).position().y > 0.0, is_continuous);
            assert_close(sim.get(top).position(), Vec3::Y * 2.5, 0.01);
            sim.remove_body(bullet).unwrap();
        }
    });
}
