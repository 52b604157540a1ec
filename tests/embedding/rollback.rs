//! Snapshots that frames take, and restores while frames are in flight.

use scenes::{DT, GameScene, SceneSet};
use testkit::embedding::Console;
use testkit::harness::assert_same;
use vulkan_physics::{FrameRequest, GpuConfig, Snapshot, World};

fn build(world: &mut World) {
    GameScene::Fairground.build(14, world).unwrap();
    GameScene::Playground.build(7, world).unwrap();
    GameScene::Workshop.build(7, world).unwrap();
}

#[test]
fn frames_snapshots_are_those_of_their_steps_through_overflows_and_on_the_cpu() {
    let console = Console::new(GpuConfig::default().contacts_per_collider(0));
    let [mut recorded, mut blocking] = [3, 0].map(|in_flight| console.player(GameScene::config(), in_flight));
    [&mut recorded.world, &mut blocking.world].into_iter().for_each(build);
    testkit::random_world::fill(&mut recorded.world, 1, 150, 4.0);
    testkit::random_world::fill(&mut blocking.world, 1, 150, 4.0);
    let mut hashes = Vec::new();
    for frame in 0..36 {
        recorded.world.set_gpu_enabled(!(15..22).contains(&frame)).unwrap();
        recorded.frame(FrameRequest::new(DT, frame % 3).snapshot(frame < 28));
        blocking.advance(frame % 3);
        hashes.push((blocking.world.next_step(), blocking.world.state_hash().unwrap()));
    }
    recorded.finish();
    assert!(recorded.world.profile().overflows > 0);
    let snapshots = recorded.world.drain_snapshots();
    assert_eq!(snapshots.len(), 28);
    for (snapshot, expected) in snapshots.iter().zip(hashes) {
        let mut world = World::cpu(GameScene::config()).unwrap();
        world.restore(&Snapshot::from_bytes(&snapshot.to_bytes()).unwrap()).unwrap();
        assert_eq!((snapshot.step(), world.state_hash().unwrap()), expected);
    }
}

#[test]
fn rollback_with_frames_in_flight_submits_nothing_and_keeps_its_buffers() {
    let console = Console::new(GpuConfig::default());
    let [mut recorded, mut blocking] = [2, 0].map(|in_flight| console.player(GameScene::config(), in_flight));
    [&mut recorded.world, &mut blocking.world].into_iter().for_each(build);
    (0..4).for_each(|_| recorded.advance(2));
    let before = recorded.world.profile();
    let mut events = Vec::new();
    for _ in 0..6 {
        let generation = recorded.frame(FrameRequest::new(DT, 4).snapshot(true)).generation;
        (0..2).for_each(|_| recorded.advance(1));
        let [snapshot] = &recorded.world.drain_snapshots()[..] else { panic!("its frame has been completed") };
        events.extend(recorded.world.drain_events());
        recorded.world.restore(snapshot).unwrap();
        assert_eq!(recorded.world.next_step(), snapshot.step());
        assert_eq!(recorded.frame(FrameRequest::new(DT, 1)).generation, generation);
    }
    recorded.finish();
    events.extend(recorded.world.drain_events());
    let after = recorded.world.profile();
    assert_eq!((after.submissions, after.device_bytes), (before.submissions, before.device_bytes));
    blocking.advance(8 + 6 * 5);
    assert_same(&mut recorded.world, &mut blocking.world);
    assert_eq!(events, blocking.world.drain_events());
}
