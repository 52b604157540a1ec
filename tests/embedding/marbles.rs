//! One scripted game, however its steps are cut into frames.

use scenes::marble_run::{Input, MarbleRun};
use testkit::embedding::{Console, Player};
use testkit::props::{fixed, still};
use viewer::app::marbles::play_script;
use vulkan_physics::Collider;
use vulkan_physics::glam::Vec3;

/// Long enough for marbles to have been caught and served again, and for others to have floated to the lift and ridden it.
const WHOLE_GAME: u64 = 560;

fn play(game: &mut MarbleRun, player: &mut Player, fps: u32, last_step: u64) {
    match &mut player.frames {
        Some(frames) => play_script(game, &mut player.world, frames, fps, last_step).unwrap(),
        None => loop {
            let steps = u32::from(player.world.next_step() < last_step);
            game.update(&mut player.world, steps, Input::scripted).unwrap();
            if steps == 0 {
                break;
            }
            player.advance(steps);
        },
    }
    player.finish();
}

/// Each rate is frames a second and frames in flight.
fn assert_same_game(rates: impl IntoIterator<Item = (u32, usize)>) {
    let console = Console::for_long_runs();
    let outcome = |(fps, in_flight)| {
        let mut player = console.player(MarbleRun::config(), in_flight);
        let mut game = MarbleRun::new(&mut player.world).unwrap();
        play(&mut game, &mut player, fps, WHOLE_GAME);
        (game.score, game.clacks, player.world.state_hash().unwrap())
    };
    let blocking = outcome((60, 0));
    assert!(blocking.0 > 0 && blocking.1 > 8, "{blocking:?}");
    rates.into_iter().for_each(|rate| assert_eq!(outcome(rate), blocking, "{rate:?}"));
}

#[test]
fn game_ends_the_same_at_any_frame_rate_and_with_blocking_steps() {
    assert_same_game([(30, 3), (60, 1), (144, 2)]);
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn game_ends_the_same_at_every_pairing_of_rate_and_frames_in_flight() {
    assert_same_game([30, 60, 144].into_iter().flat_map(|fps| (1..=3).map(move |in_flight| (fps, in_flight))));
}

#[test]
fn steady_game_submits_nothing_and_moves_no_more_bytes_beside_sleepers() {
    let console = Console::for_long_runs();
    let [alone, crowded] = [0, 500].map(|sleepers| {
        let mut player = console.player(MarbleRun::config(), 2);
        let mut game = MarbleRun::new(&mut player.world).unwrap();
        player.world.add_body(fixed(Vec3::new(0.0, -20.5, 0.0), Collider::cuboid(Vec3::new(600.0, 0.5, 9.0)))).unwrap();
        for at in 0..sleepers {
            player.world.add_body(still(Vec3::new(at as f32, -19.7, 0.0), Collider::sphere(0.3))).unwrap();
        }
        play(&mut game, &mut player, 60, 60);
        let before = player.world.profile();
        play(&mut game, &mut player, 60, 100);
        let after = player.world.profile();
        assert_eq!((after.submissions, after.overflows), (before.submissions, before.overflows));
        [after.uploaded_bytes - before.uploaded_bytes, after.downloaded_bytes - before.downloaded_bytes]
    });
    assert_eq!(crowded, alone);
    assert!(alone.iter().all(|bytes| bytes / 40 < 2000), "{alone:?}");
}
