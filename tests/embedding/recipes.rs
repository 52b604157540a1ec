//! The recipes of `docs/gameplay.md`, with two frames in flight.

use scenes::DT;
use testkit::embedding::{Console, Player};
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// How many steps behind the next one a body's state is.
fn age_of(world: &World, id: BodyId) -> Result<u64> {
    Ok(world.next_step() - world.body(id)?.step())
}

fn walk(world: &mut World, player: BodyId, velocity: Vec3) -> Result<()> {
    world.body_mut(player)?.set_linear_velocity_along(Axes::TRANSLATION_X | Axes::TRANSLATION_Z, velocity)
}

fn jump_at(world: &mut World, player: BodyId, step: u64) -> Result<()> {
    world.at_step(step)?.body_mut(player)?.set_linear_velocity_along(Axes::TRANSLATION_Y, Vec3::Y * 5.0)
}

fn fire(request: FrameRequest, eye: Vec3, aim: Vec3) -> FrameRequest {
    request.cast_rays([Ray::new(eye, aim)]).read_hits(true)
}

/// Call it after each `complete_frame`.
fn land_shots(world: &mut World) -> Result<()> {
    for hit in world.frame_hits().to_vec().into_iter().flatten() {
        if let Ok(mut target) = world.body_mut(hit.body) {
            target.apply_impulse_at_local(hit.normal * -50.0, hit.local_point)?;
        }
    }
    Ok(())
}

/// Where to play a sound, and how loudly.
fn sound_of(event: Event) -> Option<(Vec3, f32)> {
    let Event::Impact { point, speed, .. } = event else { return None };
    Some((point, (speed / 10.0).min(1.0)))
}

/// Whether the player has collected something.
fn collect(world: &mut World, player: BodyId, event: Event) -> bool {
    let Event::SensorEntered { sensor, other, .. } = event else { return false };
    other == player && world.remove_body(sensor).is_ok()
}

fn send_lift(world: &mut World, lift: BodyId, floor: Vec3) -> Result<()> {
    world.body_mut(lift)?.move_over(floor, Quat::IDENTITY, 1.0)
}

/// Fires a bullet that was added with `enabled(false)`, and takes it back 20 steps later.
fn launch(world: &mut World, bullet: BodyId, muzzle: Vec3, velocity: Vec3) -> Result<()> {
    let mut body = world.body_mut(bullet)?;
    body.set_position(muzzle)?;
    body.set_linear_velocity(velocity)?;
    body.set_enabled(true)?;
    world.at_step(world.next_step() + 20)?.body_mut(bullet)?.set_enabled(false)
}

const BARREL: u16 = 0;

/// The model has 600 indices, which start the renderer's index buffer.
fn add_barrel(world: &mut World) -> Result<BodyId> {
    world.set_render_config(RenderConfig::default().keyed_mesh(BARREL, 600, 0, 0))?;
    world.add_body(Body::dynamic().collider(Collider::cylinder(0.5, 0.3).draw_key(BARREL)))
}

#[test]
fn the_manual_has_this_code() {
    let (manual, code) = (include_str!("../../docs/gameplay.md"), include_str!("recipes.rs"));
    let recipes: Vec<&str> = manual.split("```rust").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(!recipes.is_empty());
    recipes.into_iter().for_each(|recipe| assert!(code.contains(recipe.trim()), "{recipe}"));
}

fn player_walks_jumps_and_collects(game: &mut Player) -> Result<()> {
    game.world.add_body(fixed(Vec3::ZERO, level_mesh(20.0, 1)))?;
    game.world.add_body(fixed(Vec3::new(1.0, 1.0, 0.0), Collider::sphere(0.2).sensor(true)))?;
    let capsule = Collider::capsule(0.5, 0.3).friction(0.0).impact_events(50.0);
    let player = game.world.add_body(still(Vec3::Y * 0.8, capsule).lock_axes(Axes::ROTATION))?;
    jump_at(&mut game.world, player, 7)?;
    let (mut collected, mut sounds) = (0, Vec::new());
    for _ in 0..40 {
        walk(&mut game.world, player, Vec3::X * 3.0)?;
        game.advance(2);
        for event in game.world.drain_events() {
            collected += u32::from(collect(&mut game.world, player, event));
            sounds.extend(sound_of(event));
        }
    }
    assert_eq!(age_of(&game.world, player)?, 4);
    assert_eq!((collected, sounds.len()), (1, 1));
    // It lands 2 v / g after it jumps, at the speed at which it left.
    assert_close(sounds[0].0, Vec3::X * 3.0 * (7.0 * DT + 10.0 / G), 0.08);
    assert_near(sounds[0].1, 0.5, 0.03);
    Ok(())
}

fn shot_pushes_a_falling_target_where_it_was_hit(game: &mut Player) -> Result<()> {
    let target = game.world.add_body(cube(Vec3::ZERO).mass(10.0).linear_velocity(Vec3::NEG_Y * 30.0))?;
    game.frame(fire(FrameRequest::new(DT, 1), Vec3::new(-5.0, -0.5, 0.0), Vec3::X));
    for _ in 0..5 {
        game.advance(1);
        land_shots(&mut game.world)?;
    }
    game.finish();
    assert_near(game.world.body(target)?.linear_velocity().x, 5.0, 1e-3);
    assert_below(game.world.body(target)?.angular_velocity().length(), 0.1);
    Ok(())
}

fn lift_carries_and_a_pooled_bullet_goes_back(game: &mut Player) -> Result<()> {
    let lift = game.world.add_body(Body::kinematic().collider(Collider::cuboid(Vec3::new(2.0, 0.1, 2.0))))?;
    let rider = game.world.add_body(cube(Vec3::Y * 0.6))?;
    let bullet = game.world.add_body(ball(Vec3::ZERO).gravity_scale(0.0).enabled(false))?;
    send_lift(&mut game.world, lift, Vec3::Y)?;
    launch(&mut game.world, bullet, Vec3::Y * 9.0, Vec3::X * 30.0)?;
    (0..90).for_each(|frame| game.advance(frame % 3));
    game.finish();
    assert_eq!(game.world.body(lift)?.position(), Vec3::Y);
    assert_close(game.world.body(rider)?.position(), Vec3::Y * 1.6, 0.01);
    assert_close(game.world.body(bullet)?.position(), Vec3::new(10.0, 9.0, 0.0), 1e-3);
    Ok(())
}

fn barrel_is_drawn_by_its_key(game: &mut Player) -> Result<()> {
    add_barrel(&mut game.world)?;
    let command = game.frame(FrameRequest::new(DT, 1)).keyed_draw_command(BARREL).unwrap();
    assert_eq!(game.words(command), [600, 1, 0, 0, 0]);
    Ok(())
}

#[test]
fn recipes_do_what_the_manual_says() {
    let console = Console::for_long_runs();
    for recipe in [
        player_walks_jumps_and_collects,
        shot_pushes_a_falling_target_where_it_was_hit,
        lift_carries_and_a_pooled_bullet_goes_back,
        barrel_is_drawn_by_its_key,
    ] {
        let mut game = console.player(WorldConfig::default(), 2);
        recipe(&mut game).unwrap();
        game.finish();
    }
}
