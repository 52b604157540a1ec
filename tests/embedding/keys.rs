//! Draw lists by key, and the flags beside them.

use scenes::DT;
use testkit::embedding::Console;
use testkit::props::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

#[test]
fn keys_list_their_colliders_and_flags_mark_sleepers_sensors_and_the_disabled() {
    const SLEEPING: u32 = 1;
    const DISABLED: u32 = 2;
    const SENSOR: u32 = 4;
    const WATER: u32 = 8;
    let console = Console::new(GpuConfig::default());
    for on_gpu in [true, false] {
        let mut player = console.player(WorldConfig::default(), 2);
        player.world.set_gpu_enabled(on_gpu).unwrap();
        let config = RenderConfig::default().keyed_mesh(0, 30, 0, 0).keyed_mesh(2, 90, 30, 7);
        player.world.set_render_config(config).unwrap();
        let coin = |x: f32| still(Vec3::new(x, 0.15, 0.0), scenes::coin(0.5).draw_key(2));
        let bodies = [
            fixed(Vec3::ZERO, level_mesh(20.0, 1).draw_key(0)),
            coin(0.0),
            coin(2.0),
            coin(4.0).enabled(false),
            fixed(Vec3::Y * 9.0, Collider::sphere(1.0).sensor(true).draw_key(3)),
            fixed(Vec3::Y * 20.0, Collider::sphere(1.0).water(1000.0, 1.0)),
        ];
        let ids = player.world.add_bodies(&bodies).unwrap();
        let check = |player: &mut testkit::embedding::Player, steps, coins: &[u32], flags: [u32; 3]| {
            let buffers = player.frame(FrameRequest::new(DT, steps));
            let (keys, entries) = (player.words(buffers.keys), player.words(buffers.key_entries));
            let listed = |key: usize| {
                let mut slots = entries[keys[8 * key + 5] as usize..][..keys[8 * key + 1] as usize].to_vec();
                slots.sort_unstable();
                slots
            };
            assert_eq!([listed(0), listed(1), listed(2)], [&[0], &[][..], coins]);
            assert_eq!(player.words(buffers.keyed_draw_command(2).unwrap()), [90, coins.len() as u32, 30, 7, 0]);
            assert_eq!(buffers.keyed_draw_command(3), None);
            assert_eq!(player.words(buffers.body_flags)[1..4], flags);
            assert_eq!(player.words(buffers.instance_flags)[3..6], [0, SENSOR, SENSOR | WATER]);
        };
        check(&mut player, 1, &[1, 2], [0, 0, DISABLED]);
        (0..8).for_each(|_| player.advance(10));
        check(&mut player, 1, &[1, 2], [SLEEPING, SLEEPING, DISABLED]);
        player.world.body_mut(ids[1]).unwrap().set_enabled(false).unwrap();
        player.world.body_mut(ids[3]).unwrap().set_enabled(true).unwrap();
        check(&mut player, 0, &[2, 3], [DISABLED, SLEEPING, 0]);
        let collider = player.world.body(ids[2]).unwrap().colliders().next().unwrap();
        player.world.collider_mut(collider).unwrap().set_draw_key(None).unwrap();
        check(&mut player, 0, &[3], [DISABLED, SLEEPING, 0]);
    }
}
