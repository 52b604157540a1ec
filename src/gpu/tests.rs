//! Keeps the benchmark's count of bytes true to the layouts, and within its budget.

#[allow(dead_code)]
#[path = "../../examples/gpu_benchmark/traffic.rs"]
mod traffic;

use super::kernels::Slot::*;
use crate::scenes::{self, Scene};
use crate::{Stage, World};

#[test]
fn counted_sizes_are_those_of_the_buffers() {
    let bodies = [Poses, Velocities, SolverMotions, Drives, Progresses, BodyColours, ColliderBounds, Leaves];
    let contacts = [PointContacts, PointManifolds, PointAxes, PointArms, PatchImpulses, PatchCouplings, PatchExtras];
    let large =
        [BodyProperties, Colliders, Placements, PatchOrigins, PatchPoints, PatchFrames, PatchSpokes, PatchStates];
    let tiny = [Pairs, PointPushes, PointGrips];
    for (slots, size) in
        [(&bodies[..], traffic::SMALL), (&contacts, traffic::SMALL), (&large, traffic::LARGE), (&tiny, traffic::TINY)]
    {
        slots.iter().for_each(|slot| assert_eq!(slot.element_size(), size, "{slot:?}"));
    }
}

#[test]
fn step_of_a_settled_sphere_pile_moves_under_16_kilobytes_a_body() {
    let mut world = World::cpu(scenes::config()).unwrap();
    let bodies = Scene::SpherePile.layout(10_000).add_to(&mut world).unwrap().len();
    world.step_many(scenes::DT, 300).unwrap();
    let bytes = Stage::ALL.iter().map(|stage| traffic::bytes(*stage, bodies, &world.profile()) / bodies as u64);
    assert!(bytes.clone().sum::<u64>() <= 16_000, "{:?}", bytes.collect::<Vec<_>>());
}
