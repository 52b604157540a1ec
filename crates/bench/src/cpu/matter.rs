//! Liquids against SPlisHSPlasH, and mutual gravity against REBOUND, on one thread. Each peer is a Python program in
//! `peers/`, which takes a step for each line of its input.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use scenes::matter::{DAM_PARTICLES, SPACING, dam};
use scenes::{DT, stars};
use vulkan_physics::glam::{DVec3, Vec3};
use vulkan_physics::{Gravitation, Particle, ParticleSystem, World};

use super::race::{Runner, in_process, race, timed_step};

const STARS: u32 = 100_000;
const SOFTENING: f32 = 0.01;

#[derive(clap::Args)]
pub struct Options {
    /// A Python that has pysplishsplash and rebound [default: no races against them]
    #[arg(long)]
    python: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        race("dam, ten times the particles", 60, [our_dam(10 * DAM_PARTICLES, 4)?, our_dam(DAM_PARTICLES, 4)?])?;
        race("plummer, ten times the stars", 5, [our_cluster(10 * STARS, 0.7)?, our_cluster(STARS, 0.7)?])?;
        let Some(python) = &options.python else { return Ok(()) };
        // Its fastest settings for about our default's compression, and its usual ones.
        for (rate, tolerance, fine_steps) in [("180", "0.3", 4), ("180", "0.3", 5), ("240", "0.1", 8)] {
            let theirs = peer(python, "splish.py", &[rate, tolerance], DAM_PARTICLES)?;
            let name = format!("dam, DFSPH at {rate} Hz against {fine_steps} fine steps");
            race(&name, 60, [theirs, our_dam(DAM_PARTICLES, fine_steps)?])?;
        }
        let file = std::env::temp_dir().join(format!("plummer-{}", std::process::id()));
        let doubles = stars::plummer(STARS).flat_map(|(position, _)| position.as_dvec3().to_array());
        std::fs::write(&file, doubles.flat_map(f64::to_ne_bytes).collect::<Vec<u8>>())?;
        // At one opening angle its error is the greater. So each side in turn takes the angle that evens them.
        let raced = [("0.55", 0.7), ("0.7", 0.8)].into_iter().try_for_each(|(their_angle, our_angle)| {
            let arguments = [&*file.to_string_lossy(), &SOFTENING.to_string(), their_angle];
            let sides = [peer(python, "rebound_tree.py", &arguments, STARS)?, our_cluster(STARS, our_angle)?];
            race(&format!("plummer, REBOUND at an angle of {their_angle} against {our_angle}"), 8, sides)
        });
        std::fs::remove_file(file)?;
        raced
    })
}

fn peer(python: &Path, program: &str, arguments: &[&str], particles: u32) -> Result<Runner> {
    let mut command = Command::new(python);
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(program)).args(arguments);
    command.env("OMP_NUM_THREADS", "1");
    in_process(command, particles)
}

/// Its error is the mean compression, which is the pressure over the bulk modulus of `docs/liquids.md`.
fn our_dam(count: u32, fine_steps: u32) -> Result<Runner> {
    let mut world = World::cpu(scenes::config().fine_steps(fine_steps))?;
    let id = dam(count, &mut world)?;
    let sound = f64::from(0.8 * SPACING * (world.substeps() * fine_steps) as f32 / DT);
    Ok(Box::new(move || {
        let seconds = timed_step(&mut world)?;
        let drops = world.read_particles(id)?;
        let pressure = drops.iter().map(|each| f64::from(each.pressure)).sum::<f64>() / drops.len() as f64;
        Ok([seconds, pressure / (1000.0 * sound * sound)])
    }))
}

/// The stars start at rest. Its error is the median of those of a thousand stars' first accelerations.
fn our_cluster(count: u32, opening_angle: f32) -> Result<Runner> {
    let mut world = World::cpu(scenes::config().gravity(Vec3::ZERO))?;
    let id = world.add_particle_system(
        ParticleSystem::new(count)
            .mutual_gravity(Gravitation::new(1.0).softening(SOFTENING).opening_angle(opening_angle)),
    )?;
    let places: Vec<Vec3> = stars::plummer(count).map(|(position, _)| position).collect();
    let star = |place: &Vec3| Particle::new(*place).mass(1.0 / count as f32);
    world.spawn_particles(id, &places.iter().map(star).collect::<Vec<_>>())?;
    world.step(DT)?;
    let error_of = |(place, star): (&Vec3, &vulkan_physics::ParticleState)| {
        let offsets = places.iter().map(|other| (*other - *place).as_dvec3());
        let pull_of = |offset: DVec3| offset / (offset.length_squared() + f64::from(SOFTENING).powi(2)).sqrt().powi(3);
        let exact = offsets.map(pull_of).sum::<DVec3>() / f64::from(count);
        (star.velocity / DT).as_dvec3().distance(exact) / exact.length()
    };
    let mut errors: Vec<f64> =
        places.iter().zip(&world.read_particles(id)?).step_by(count as usize / 1000).map(error_of).collect();
    errors.sort_by(f64::total_cmp);
    Ok(Box::new(move || Ok([timed_step(&mut world)?, errors[errors.len() / 2]])))
}
