//! Random passive scenes under steps of any length: energy does not rise, momentum is kept, and nothing leaves a room.
//!
//! `PASSIVE_SEEDS=start..end` runs other seeds than the usual ones.

mod scene;

use std::ops::Range;

use scene::{Builder, REACH, pick, spread};
use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{BodyKind, WorldConfig};

const SECONDS: f32 = 3.0;
const MAX_STEPS: u32 = 400;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("PASSIVE_SEEDS") else { return usual };
    let (start, end) = text.split_once("..").expect("PASSIVE_SEEDS is start..end");
    start.parse().unwrap()..end.parse().unwrap()
}

/// Runs one scene, and says what went wrong in it.
fn fault(seed: u64, make: fn(WorldConfig) -> Sim) -> Result<u64, String> {
    let mut random = Random(seed);
    let walls = pick(&mut random, &[Some(Walls::Boxes), Some(Walls::Triangles), None]);
    let has_gravity = walls.is_some() && !random.word().is_multiple_of(4);
    let mut sim = make(WorldConfig::default().gravity(if has_gravity { Vec3::NEG_Y * G } else { Vec3::ZERO }));
    walls.into_iter().for_each(|walls| add_room(&mut sim, REACH, walls, |wall| wall));
    Builder { sim: &mut sim, random: &mut random, has_anchors: walls.is_some() }.build();

    let (first_energy, first_momentum) = (energy(&sim, -REACH), momenta(&sim)[0]);
    let mass: f64 = sim.bodies().map(|body| f64::from(body.mass())).sum();
    let odd_steps = pick(&mut random, &[0.0, 0.1, 1.0]);
    let mut time = 0.0;
    for step in 0..MAX_STEPS {
        let dt = if random.between(0.0, 1.0) < odd_steps { spread(&mut random, 1e-6, 1.0) } else { DT };
        sim.step(dt).unwrap();
        let fail = |what: String| Err(format!("seed {seed}, step {step}: {what}"));
        let now = energy(&sim, -REACH);
        if now > 1.05 * first_energy {
            return fail(format!("energy is {} of the first", now / first_energy));
        }
        let drift = momenta(&sim)[0].distance(first_momentum);
        if walls.is_none() && drift > 1e-3 * (2.0 * mass * first_energy).sqrt() {
            return fail(format!("momentum is off by {drift}"));
        }
        let mut loose = sim.bodies().filter(|body| walls.is_some() && body.kind() == BodyKind::Dynamic);
        if let Some(body) = loose.find(|body| body.center_of_mass().abs().max_element() > REACH + 0.05) {
            return fail(format!("{:?} has left a room of {walls:?}", body.id()));
        }
        time += dt;
        if time > SECONDS {
            break;
        }
    }
    Ok(sim.hash())
}

#[test]
fn passive_scenes_keep_the_laws_of_mechanics() {
    let faults: Vec<String> = seeds(0..300).filter_map(|seed| fault(seed, Sim::cpu).err()).collect();
    assert!(faults.is_empty(), "{} scenes:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn rare_passive_scenes_keep_them_too() {
    let undamped_springs = [28_882, 29_469, 37_666, 42_618];
    let light_links = [31_502, 33_286, 44_342, 55_046, 59_121];
    let spinning_needles = [32_298, 38_988, 52_663];
    let hull_needles_on_triangles = [40_999, 41_235, 44_967, 67_197];
    let discs_in_corners = [206_148, 213_927, 237_299];
    let narrow_cones = [513_196, 515_741];
    let strained_joints = [514_953, 545_954, 548_807, 554_691, 581_412, 588_727];
    let shapes = [&spinning_needles[..], &hull_needles_on_triangles, &discs_in_corners].concat();
    let joints = [&undamped_springs[..], &light_links, &narrow_cones, &strained_joints].concat();
    for seed in [shapes, joints].concat() {
        fault(seed, Sim::cpu).unwrap();
    }
}

#[test]
fn passive_scenes_are_the_same_on_the_gpu() {
    for seed in seeds(0..6) {
        assert_eq!(fault(seed, Sim::gpu), fault(seed, Sim::cpu), "seed {seed}");
    }
}
