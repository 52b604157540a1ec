//! A glTF scene on both backends. The importer's own tests are in `crates/gltf`.

use testkit::harness::*;
use vulkan_physics::{Event, Snapshot, WorldConfig};
use vulkan_physics_gltf::{Options, load_bytes};

#[test]
fn yard_has_the_same_bits_on_both_backends_and_after_a_snapshot() {
    let [mut on_cpu, mut on_gpu] = [Sim::cpu(WorldConfig::default()), Sim::gpu(WorldConfig::default())];
    let [yard, _] = [&mut on_cpu, &mut on_gpu].map(|sim| {
        let placed = load_bytes(sim, include_bytes!("../../examples/yard.gltf"), &Options::default()).unwrap();
        sim.run(45);
        placed
    });
    assert_same(&mut on_cpu, &mut on_gpu);
    let saved = on_gpu.snapshot().unwrap().to_bytes();
    on_cpu.restore(&Snapshot::from_bytes(&saved).unwrap()).unwrap();
    [&mut on_cpu, &mut on_gpu].into_iter().for_each(|sim| sim.run(45));
    assert_same(&mut on_cpu, &mut on_gpu);

    let has_landed = |event: &Event| match *event {
        Event::SensorEntered { sensor_collider, .. } => {
            yard.node_of_collider(sensor_collider).and_then(|node| node.name()) == Some("In the tray")
        }
        _ => false,
    };
    assert!(on_gpu.drain_events().iter().any(has_landed));
}
