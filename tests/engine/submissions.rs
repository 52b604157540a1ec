//! What submissions hold: never enough for a driver's watchdog to end them, and no more than the work needs.

use std::time::Duration;

use scenes::{Scene, SceneSet};
use testkit::device;
use testkit::harness::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::testing::{Adapter, Tuning};
use vulkan_physics::{Backend, Body, Collider, GpuConfig, GpuPhysics, Joint, World, WorldConfig};

/// Returns how many submissions and dispatches the GPU took for these steps, which must end as on the CPU.
fn cost_of_steps(gpu: &mut Sim, cpu: &mut Sim, dt: f32, steps: u32) -> (u64, u64) {
    let before = gpu.profile();
    gpu.step_many(dt, steps).unwrap();
    cpu.step_many(dt, steps).unwrap();
    let after = gpu.profile();
    assert_eq!(after.steps, cpu.profile().steps);
    assert_same(gpu, cpu);
    (after.submissions - before.submissions, after.dispatches - before.dispatches)
}

#[test]
fn submission_has_at_most_8000_dispatches_even_within_one_long_step() {
    let config = config().substeps(64);
    let cramped = GpuConfig::default().contacts_per_collider(0).timestamps(true);
    let unfused = device::disguised_gpu(cramped, |Adapter { tuning, .. }| {
        *tuning = Tuning { fused_work: 0, least_idle: 0, ..*tuning };
    });
    let mut sims = [Sim::new(World::with_gpu(config.clone(), unfused).unwrap(), Backend::Gpu), Sim::cpu(config)];
    for sim in &mut sims {
        sim.add_ground();
        for x in [-3.0, 0.0, 3.0] {
            sim.add(
                Body::dynamic().position(Vec3::new(x, 8.0, 0.0)).collider(Collider::cuboid(Vec3::ONE).restitution(0.5)),
            );
        }
    }
    let [gpu, cpu] = &mut sims;
    // The boxes land, and so outgrow the buffers, late in the long step.
    for (dt, steps) in [(DT, 30), (0.9, 1)] {
        let (submissions, dispatches) = cost_of_steps(gpu, cpu, dt, steps);
        assert!(dispatches > 8000 && dispatches <= 8000 * submissions, "{dispatches} in {submissions}");
    }
    assert!(gpu.profile().overflows > 0);
}

#[test]
fn submission_has_at_most_2048_substeps_although_they_share_dispatches() {
    let mut sims = [Sim::gpu(config().substeps(64)), Sim::cpu(config().substeps(64))];
    for sim in &mut sims {
        sim.add_ground();
        // Room for so many contacts splits a step's substeps among dispatches, on a software driver.
        sim.reserve(2, 1500).unwrap();
        sim.add(cube(Vec3::Y).collider(Collider::sphere(0.6).restitution(0.5)));
    }
    let [gpu, cpu] = &mut sims;
    assert_eq!(cost_of_steps(gpu, cpu, DT, 33).0, 2);
}

#[test]
fn submission_has_at_most_512_substeps_that_may_be_refined() {
    let mut sims = [Sim::gpu(config().substeps(64)), Sim::cpu(config().substeps(64))];
    for sim in &mut sims {
        sim.add(ball(Vec3::ZERO).mass(1.0));
        sim.add(ball(Vec3::Y * 5.0).mass(1000.0));
    }
    let [gpu, cpu] = &mut sims;
    assert_eq!([8, 9].map(|steps| cost_of_steps(gpu, cpu, DT, steps).0), [1, 2]);
}

#[test]
fn blocking_submissions_are_sized_by_the_time_that_the_last_one_took() {
    // Until it has been timed, a submission takes a sixteenth of the most work: here two steps of 4 substeps.
    const SLOTS: u64 = 8;
    for (time, expected) in [(Duration::from_nanos(1), 1 + 38), (Duration::from_secs(3600), 1 + 2)] {
        let device = device::tuned_gpu(move |tuning| {
            tuning.submission_time = Some(time);
            tuning.submission_work = 16 * 2 * 4 * SLOTS;
        });
        let mut sims = [Sim::new(World::with_gpu(config(), device).unwrap(), Backend::Gpu), Sim::cpu(config())];
        for sim in &mut sims {
            (0..SLOTS).for_each(|index| _ = sim.add(ball(Vec3::X * 2.0 * index as f32)));
        }
        let [gpu, cpu] = &mut sims;
        assert_eq!(cost_of_steps(gpu, cpu, DT, 40).0, expected);
    }
}

#[test]
fn many_new_hulls_take_no_more_dispatches_than_fewer() {
    let mut sims = [Sim::gpu(config()), Sim::cpu(config())];
    let mut random = scenes::Random(1);
    let mut add_hulls = |sims: &mut [Sim; 2], count: u32| {
        for index in 0..count {
            let points: Vec<Vec3> = (0..6 + index % 9).map(|_| random.vector(0.5)).collect();
            let body =
                Body::dynamic().position(random.vector(4.0) + Vec3::Y * 5.0).collider(Collider::convex_hull(&points));
            for sim in sims.iter_mut() {
                let id = sim.add(body.clone());
                // The room of a removed hull goes to later ones of other sizes.
                if index % 3 == 1 {
                    sim.remove_body(id).unwrap();
                }
            }
        }
        let [gpu, cpu] = sims;
        cost_of_steps(gpu, cpu, DT, 1).1
    };
    for sim in &mut sims {
        sim.reserve(400, 2000).unwrap();
        Scene::BoxPile.build(20, sim).unwrap();
    }
    // Both are compared in steps for which the buffers grow, so that both trees are built.
    add_hulls(&mut sims, 1);
    assert_eq!(add_hulls(&mut sims, 300), add_hulls(&mut sims, 100));
}

#[test]
fn blocking_step_reads_back_only_what_has_changed() {
    let downloads = [10, 300].map(|sleepers| {
        let mut sims = [Sim::gpu(WorldConfig::default()), Sim::cpu(WorldConfig::default())];
        let [seen, expected] = sims.each_mut().map(|sim| {
            let ground = sim.add_ground();
            for index in 0..sleepers {
                let position = Vec3::new((index % 20) as f32 * 2.0, 0.5, (index / 20) as f32 * 2.0);
                let body = sim.add(ball(position));
                sim.add_joint(Joint::ball(ground, body, position)).unwrap();
            }
            sim.step_many(DT, 60).unwrap();
            sim.add(ball(Vec3::Y * 90.0));
            sim.run(2);
            let before = sim.profile().downloaded_bytes;
            sim.run(1);
            let bodies = Vec::from_iter(sim.bodies().map(|body| (body.position(), body.is_sleeping(), body.step())));
            (sim.profile().downloaded_bytes - before, bodies)
        });
        assert!(seen.1 == expected.1);
        seen.0
    });
    // The report, three counts, and one body with its slot.
    assert_eq!(downloads, [44 + 12 + 68; 2]);
}

#[test]
fn steps_stay_within_their_budget_of_dispatches() {
    // Sorting comes round within these, and so does the search for islands that can sleep.
    const STEPS: u32 = 8;
    for (bodies, most) in [(1_000, 35), (10_000, 160), (100_000, 160)] {
        let mut sim = Sim::gpu(WorldConfig::default());
        sim.add_bodies(&[ball(Vec3::Y * 50.0).collider(Collider::sphere(0.1).restitution(0.5))]).unwrap();
        Scene::BoxPile.build(bodies, &mut sim).unwrap();
        sim.run(1);
        let before = sim.profile();
        sim.step_many(DT, STEPS).unwrap();
        let after = sim.profile();
        // Each submission has one more, for its readback.
        let dispatches = (after.dispatches - before.dispatches) - (after.submissions - before.submissions);
        assert!(dispatches <= most * u64::from(STEPS), "{bodies} bodies: {dispatches} in {STEPS} steps");
    }
}

#[test]
fn device_that_cannot_bind_the_kernel_for_whole_substeps_takes_their_phases_one_by_one() {
    let narrow = device::disguised_gpu(GpuConfig::default(), |Adapter { properties, .. }| {
        properties.limits.max_per_stage_descriptor_storage_buffers = GpuPhysics::requirements().storage_buffers;
    });
    let [fused, apart] = [device::gpu(), narrow].map(|gpu| {
        let mut sims = [Sim::new(World::with_gpu(config(), gpu).unwrap(), Backend::Gpu), Sim::cpu(config())];
        for sim in &mut sims {
            Scene::BoxPile.build(40, sim).unwrap();
            sim.add(ball(Vec3::Y).collider(Collider::sphere(0.6).restitution(0.5)));
        }
        let [gpu, cpu] = &mut sims;
        cost_of_steps(gpu, cpu, DT, 30).1
    });
    // Two for the warm start and five for each substep, less one for the first, in place of one.
    assert_eq!(apart - fused, 30 * 20);
}
