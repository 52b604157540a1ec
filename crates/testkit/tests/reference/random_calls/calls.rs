//! The calls that a script can make.

use std::collections::BTreeSet;
use std::fmt::Debug;

use scenes::Random;
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

use super::arguments::Arguments;

/// A family of calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    AddBody,
    RemoveBody,
    ChangeBody,
    ChangeBodies,
    ChangeCollider,
    AddJoint,
    ChangeJoint,
    UseCharacters,
    UseVehicles,
    UseParticles,
    UseSoftBodies,
    Query,
    ChangeWorld,
    Save,
    Restore,
    StepMany,
    Step,
}

impl Action {
    /// Each action, with how often it comes in 102 calls.
    pub const WEIGHTS: [(usize, Self); 17] = [
        (14, Self::AddBody),
        (4, Self::RemoveBody),
        (12, Self::ChangeBody),
        (3, Self::ChangeBodies),
        (4, Self::ChangeCollider),
        (4, Self::AddJoint),
        (4, Self::ChangeJoint),
        (5, Self::UseCharacters),
        (5, Self::UseVehicles),
        (6, Self::UseParticles),
        (9, Self::UseSoftBodies),
        (8, Self::Query),
        (2, Self::ChangeWorld),
        (1, Self::Save),
        (1, Self::Restore),
        (2, Self::StepMany),
        (18, Self::Step),
    ];
}

/// One line of a script. Its seed decides the call and its arguments, so it stays valid when others are removed.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub action: Action,
    pub seed: u64,
}

/// The call's source text, and the text of what it returned.
pub type Answer = Result<(&'static str, Result<String>)>;

/// Makes one of the calls, chosen at random.
macro_rules! one_of {
    ($args:ident: $($call:expr),+ $(,)?) => {{
        let texts = [$(stringify!($call)),+];
        let chosen = $args.below(texts.len() as u64) as usize;
        let mut indices = 0..;
        let result = $(if indices.next() == Some(chosen) { text_of($call) } else)+ { unreachable!() };
        Ok((texts[chosen], result))
    }};
}

/// The text of a result, less the sign of any zero, which is not part of it.
pub fn text_of(result: Result<impl Debug>) -> Result<String> {
    result.map(|value| format!("{value:?}").replace("-0.0", "0.0"))
}

impl Call {
    /// `saved` is shared by both worlds, so each restores snapshots that the other took.
    pub fn make(self, world: &mut World, saved: &mut Option<Snapshot>, awaited: &mut BTreeSet<u64>) -> Answer {
        let args = &mut Arguments { random: Random(self.seed), awaited };
        match self.action {
            Action::AddBody => one_of!(args: world.add_body(args.body())),
            Action::RemoveBody => {
                let id = args.body_id(world);
                one_of!(args: world.remove_body(id), world.at_step(args.step(world))?.remove_body(id))
            }
            Action::ChangeBody => change_body(world, args),
            Action::ChangeBodies => change_bodies(world, args),
            Action::ChangeCollider => change_collider(world, args),
            Action::AddJoint => one_of!(args: world.add_joint(args.joint(world))),
            Action::ChangeJoint => change_joint(world, args),
            Action::UseCharacters => use_characters(world, args),
            Action::UseVehicles => use_vehicles(world, args),
            Action::UseParticles => use_particles(world, args),
            Action::UseSoftBodies => use_soft_bodies(world, args),
            Action::Query => query(world, args),
            Action::ChangeWorld => change_world(world, args),
            Action::Save => one_of!(args: save(world, saved, args.one_in(2))),
            Action::Restore => one_of!(args: saved.iter().try_for_each(|saved| world.restore(saved))),
            Action::StepMany => one_of!(args: world.step_many(args.noted_length(world, 0.05), args.below(25) as u32)),
            Action::Step => one_of!(args: world.step(args.step_length(world))),
        }
    }
}

/// Keeps a snapshot as it was read from bytes, or as the CPU made it, which that can go back to in place.
fn save(world: &mut World, saved: &mut Option<Snapshot>, as_bytes: bool) -> Result<()> {
    let snapshot = world.snapshot()?;
    let read = Snapshot::from_bytes(&snapshot.to_bytes()).expect("a world's own snapshot can be read");
    if as_bytes || world.backend() == Backend::Cpu {
        *saved = Some(if as_bytes { read } else { snapshot });
    }
    Ok(())
}

fn change_body(world: &mut World, args: &mut Arguments) -> Answer {
    const KINDS: [BodyKind; 3] = [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed];
    let id = args.body_id(world);
    let mut body = if args.one_in(4) { world.at_step(args.step(world))?.body_mut(id) } else { world.body_mut(id) }?;
    let [vector, point] = [(); 2].map(|()| args.vector(4.0));
    let number = args.number(0.1, 3.0);
    one_of! { args:
        body.set_position(vector),
        body.set_rotation(args.rotation()),
        body.set_linear_velocity(vector),
        body.set_linear_velocity_along(args.axes(), vector),
        body.set_angular_velocity(vector),
        body.set_kind(KINDS[args.below(3) as usize]),
        body.apply_force(vector * 1e3),
        body.apply_torque(vector * 1e3),
        body.apply_impulse(vector * 1e2),
        body.apply_angular_impulse(vector),
        body.apply_force_at(vector * 1e3, point),
        body.apply_impulse_at(vector * 1e2, point),
        body.move_to(vector, args.rotation()),
        body.add_collider(args.collider()),
        body.set_mass(number),
        body.set_linear_damping(number),
        body.set_angular_damping(number),
        body.set_gravity_scale(number),
        body.set_groups(args.groups().0, args.groups().1),
        body.wake(),
        body.set_enabled(!args.one_in(3)),
        body.move_over(vector, args.rotation(), 0.1 * number),
        body.apply_impulse_at_local(vector * 1e2, point),
        body.set_constant_force(vector * 1e2),
        body.set_constant_torque(vector),
        body.set_center_of_mass(point * 0.1),
        body.set_inertia(vector.abs() + 4.0, args.rotation()),
        body.reset_mass(),
        body.set_locked_axes(args.axes()),
        body.set_user_data(args.below(9)),
    }
}

fn change_bodies(world: &mut World, args: &mut Arguments) -> Answer {
    let count = args.below(4);
    let ids = Vec::from_iter((0..count).map(|_| args.body_id(world)));
    let vectors = Vec::from_iter((0..count + u64::from(args.one_in(20))).map(|_| args.vector(4.0)));
    let rotations = Vec::from_iter((0..count).map(|_| args.rotation()));
    let poses = Vec::from_iter(vectors.iter().copied().zip(rotations.iter().copied()));
    one_of! { args:
        world.add_bodies(&Vec::from_iter((0..count).map(|_| args.body()))),
        world.edit_bodies(&ids, BulkEdit::Positions(&vectors)),
        world.edit_bodies(&ids, BulkEdit::Rotations(&rotations)),
        world.edit_bodies(&ids, BulkEdit::LinearVelocities(&vectors)),
        world.edit_bodies(&ids, BulkEdit::AngularVelocities(&vectors)),
        world.edit_bodies(&ids, BulkEdit::Forces(&vectors)),
        world.edit_bodies(&ids, BulkEdit::Torques(&vectors)),
        world.edit_bodies(&ids, BulkEdit::Impulses(&vectors)),
        world.edit_bodies(&ids, BulkEdit::AngularImpulses(&vectors)),
        world.edit_bodies(&ids, BulkEdit::Targets(&poses)),
        world.at_step(args.step(world))?.edit_bodies(&ids, BulkEdit::Impulses(&vectors)),
        world.apply_radial_impulse(args.vector(3.0), args.number(0.5, 5.0), args.number(-500.0, 500.0)),
        world.at_step(args.step(world))?.apply_radial_impulse(args.vector(3.0), 4.0, 300.0),
    }
}

fn change_collider(world: &mut World, args: &mut Arguments) -> Answer {
    let id = args.id(world.bodies().flat_map(|body| body.colliders()), ColliderId::from_bits);
    let step = args.step(world);
    let mut collider = if args.one_in(4) { world.at_step(step)?.collider_mut(id) } else { world.collider_mut(id) }?;
    let vector = args.vector(2.0);
    let number = args.number(0.0, 1.0);
    one_of! { args:
        collider.set_friction(number),
        collider.set_restitution(number),
        collider.set_density(number * 1e3),
        collider.set_groups(args.groups().0, args.groups().1),
        collider.set_events(args.one_in(2)),
        collider.set_sensor(args.one_in(2)),
        collider.set_offset(vector * 0.3),
        collider.set_rotation(args.rotation()),
        collider.set_scale(vector),
        collider.set_two_sided(!args.one_in(3)),
        collider.set_friction_combine(args.combine()),
        collider.set_restitution_combine(args.combine()),
        collider.set_rolling_resistance(number * 0.1),
        collider.set_surface_velocity(vector),
        collider.set_one_way(Some(vector).filter(|_| !args.one_in(3))),
        collider.set_water(number * 2e3, number),
        collider.clear_water(),
        collider.set_impact_events(Some(number * 9.0).filter(|_| !args.one_in(3))),
        collider.set_draw_key(args.below(4) as u16),
        collider.set_shape(&args.collider()),
        world.remove_collider(id),
        world.at_step(step)?.remove_collider(id),
    }
}

fn change_joint(world: &mut World, args: &mut Arguments) -> Answer {
    let id = args.id(world.joints().map(|joint| joint.id()), JointId::from_bits);
    let step = args.step(world);
    let mut joint = if args.one_in(4) { world.at_step(step)?.joint_mut(id) } else { world.joint_mut(id) }?;
    let low = args.number(-1.0, 1.0);
    let high = args.number(0.5, 3.0);
    one_of! { args:
        joint.set_limits(low, high),
        joint.set_twist_limits(low, high),
        joint.set_cone_limit(high),
        joint.clear_limits(),
        joint.set_motor(low, high * 1e3),
        joint.set_spring(high, low),
        joint.set_break_force(high * 1e3),
        joint.set_break_torque(high * 1e3),
        joint.set_rest(low),
        joint.clear_motor(),
        joint.clear_spring(),
        joint.clear_breaking(),
        joint.set_collide_connected(args.one_in(2)),
        joint.set_local_frames(args.vector(1.0), args.rotation(), args.vector(1.0), args.rotation()),
        joint.set_drive(args.rotation(), 9.0 * high, high, high * 1e3),
        joint.set_drive_target(args.rotation()),
        joint.clear_drive(),
        joint.set_free(args.axes()),
        joint.set_range(args.like_axes(), low, high),
        joint.set_soft_range(args.like_axes(), low, high, args.spring()),
        joint.set_axis_drive(args.like_axes(), low, high, args.spring(), high * 1e3),
        joint.set_ratio(high),
        world.set_drive_targets(&[id], &[args.rotation()]),
        world.at_step(step)?.set_drive_targets(&[id], &[args.rotation()]),
        world.remove_joint(id),
        world.at_step(step)?.remove_joint(id),
    }
}

fn use_characters(world: &mut World, args: &mut Arguments) -> Answer {
    if args.one_in(3) {
        return one_of!(args: world.add_character(args.character()));
    }
    let id = args.id(world.characters().map(|character| character.id()), CharacterId::from_bits);
    let mut character =
        if args.one_in(4) { world.at_step(args.step(world))?.character_mut(id) } else { world.character_mut(id) }?;
    one_of! { args:
        character.set_walk_velocity(args.vector(6.0)),
        character.set_walk_velocity(args.vector(30.0)),
        character.jump(args.number(0.0, 6.0)),
        character.set_height(args.number(0.5, 3.0)),
        character.teleport(args.vector(2.0) + Vec3::Y),
        world.character(id).map(|read| (read.position(), read.velocity(), read.height(), read.ground_hit())),
        world.remove_character(id),
    }
}

fn use_vehicles(world: &mut World, args: &mut Arguments) -> Answer {
    if args.one_in(2) {
        return one_of!(args: world.add_vehicle(args.vehicle(world)));
    }
    let id = args.id(world.vehicles().map(|vehicle| vehicle.id()), VehicleId::from_bits);
    let step = args.step(world);
    let mut vehicle = if args.one_in(4) { world.at_step(step)?.vehicle_mut(id) } else { world.vehicle_mut(id) }?;
    let [drive, brake, steering] =
        [(-900.0, 900.0), (0.0, 300.0), (-1.0, 1.0)].map(|(low, high)| args.number(low, high));
    let of_wheel =
        |wheel: WheelRef| (wheel.position(), wheel.rotation(), wheel.load(), wheel.slip(), wheel.ground_hit());
    one_of! { args:
        vehicle.set_controls(drive, brake, steering),
        vehicle.set_wheel_controls(args.below(4) as usize, drive, brake, steering),
        vehicle.set_handbrake(brake),
        world.vehicle(id).map(|read| Vec::from_iter(read.wheels().map(of_wheel))),
        world.remove_vehicle(id),
        world.at_step(step)?.remove_vehicle(id),
    }
}

fn use_particles(world: &mut World, args: &mut Arguments) -> Answer {
    if args.below(7) < 2 {
        return one_of!(args: world.add_particle_system(args.particle_system(world)));
    }
    let id = args.id(world.particle_systems(), ParticleSystemId::from_bits);
    // A system has one field and one emitter, so 1 is out of range.
    let index = usize::from(args.one_in(9));
    one_of! { args:
        world.remove_particle_system(id),
        world.spawn_particles(id, &[(); 3].map(|()| args.particle())),
        world.fill_particles(id, &args.collider(), args.vector(2.0)),
        world.drain_particles(id, &args.collider(), args.vector(2.0)),
        world.set_force_field(id, index, args.field()),
        world.set_emitter(id, index, args.emitter(world)),
        world.read_particles(id).map(|particles| (particles, world.particle_stats(id))),
    }
}

fn use_soft_bodies(world: &mut World, args: &mut Arguments) -> Answer {
    if args.one_in(4) {
        return one_of!(args: world.add_soft_body(args.soft_body(world)));
    }
    let id = args.id(world.soft_bodies().map(|body| body.id()), SoftBodyId::from_bits);
    let (body, (memberships, filter)) = (args.body_id(world), args.groups());
    let (vertex, vector) = (args.below(9) as u32, args.vector(2.0));
    let totals = |body: SoftBodyRef| (body.center_of_mass(), body.volume(), body.is_sleeping(), body.attachment(0));
    let mut soft = world.soft_body_mut(id)?;
    one_of! { args:
        soft.pin([vertex, 1]),
        soft.move_pins([(args.below(2) as u32, vector)]),
        soft.attach([vertex], body),
        soft.release(0..vertex),
        soft.apply_impulse(vector),
        soft.apply_vertex_impulses([(vertex, vector * 0.1), (1, vector * 0.01)]),
        soft.teleport(vector),
        soft.rotate_about(vector, args.rotation()),
        soft.set_wind(vector * 9.0),
        soft.set_groups(memberships, filter),
        soft.set_self_collision(args.one_in(2)),
        soft.set_thickness(args.number(0.002, 0.2)),
        soft.set_bend(args.number(0.0, 1.0)),
        soft.set_pressure(args.number(0.0, 300.0)),
        soft.set_density(args.number(0.1, 300.0)),
        world.soft_body(id).map(totals),
        world.read_soft_body(id),
        world.cast_soft_ray(args.ray(world)),
        world.remove_soft_body(id),
    }
}

fn query(world: &mut World, args: &mut Arguments) -> Answer {
    let of_joint = |joint: JointRef| (joint.angle(), joint.travel(), joint.force(), joint.torque(), joint.is_broken());
    let of_body = |body: BodyRef| (body.center_of_mass(), body.angular_velocity(), body.is_sleeping(), body.step());
    one_of! { args:
        world.cast_ray(args.ray(world)),
        world.cast_shape(&args.collider(), args.rotation(), args.ray(world)),
        world.overlaps(&args.collider(), args.vector(3.0), args.rotation(), args.filter(world)),
        world.nearest(args.vector(5.0), args.number(0.0, 9.0), args.filter(world)),
        world.cast_rays(&args.ray_batch(world)),
        world.contacts(),
        world.debug_lines(DebugLines::new(DebugLayers::ALL).within(args.vector(3.0), args.number(0.0, 4.0))),
        Ok(world.joints().map(of_joint).collect::<Vec<_>>()),
        Ok(world.bodies().map(of_body).collect::<Vec<_>>()),
    }
}

fn change_world(world: &mut World, args: &mut Arguments) -> Answer {
    if args.one_in(3) {
        return one_of!(args: world.set_gpu_enabled(!args.one_in(4)));
    }
    one_of! { args:
        world.set_gravity(args.vector(3.0) - Vec3::Y * 5.0),
        world.at_step(args.step(world))?.set_gravity(args.vector(3.0) - Vec3::Y * 5.0),
        world.set_bounce_threshold(args.number(0.0, 2.0)),
        world.set_max_pairs(args.limit(100_000)),
        world.set_substeps(args.below(5) as u32),
        world.set_fine_steps(args.below(4) as u32),
        world.set_continuous(!args.one_in(3)),
        world.reserve(args.below(300) as u32, if args.one_in(4) { u32::MAX } else { 500 }),
        world.set_max_gpu_bodies(args.limit(1000)),
    }
}
