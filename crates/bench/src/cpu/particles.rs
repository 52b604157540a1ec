//! The attractor against three plain passes, against streaming its arrays, and split into many systems.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use vulkan_physics::World;
use vulkan_physics::glam::Vec3;

use scenes::DT;
use scenes::particles::*;

const CHUNK: usize = 4096;

type Stepper = Box<dyn FnMut() -> Result<()>>;

pub fn run() -> Result<()> {
    for threads in [1, 2] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| -> Result<()> {
            for count in [500_000, 1_000_000] {
                race(
                    &format!("{count}, {threads} thread(s): three scalar passes"),
                    600,
                    [three_passes(count), ours(1, count)?],
                )?;
            }
            race(
                &format!("10000000, {threads} thread(s): ours, over streaming"),
                100,
                [ours(1, 10_000_000)?, streaming(10_000_000)],
            )?;
            race(
                &format!("500000, {threads} thread(s): 1,000 systems, over one"),
                600,
                [ours(1000, 500)?, ours(1, 500_000)?],
            )
        })?;
    }
    Ok(())
}

fn race(name: &str, steps: u32, mut sides: [Stepper; 2]) -> Result<()> {
    const STEPS_PER_TURN: u32 = 10;
    sides.iter_mut().try_for_each(|step| step())?;
    let mut seconds = [0.0; 2];
    let mut ratios = Vec::new();
    for _ in 0..steps / STEPS_PER_TURN {
        let mut turn = [0.0; 2];
        for (side, step) in sides.iter_mut().enumerate() {
            let start = Instant::now();
            (0..STEPS_PER_TURN).try_for_each(|_| step())?;
            turn[side] = start.elapsed().as_secs_f64();
            seconds[side] += turn[side];
        }
        ratios.push(turn[0] / turn[1]);
    }
    ratios.sort_by(f64::total_cmp);
    let [first, second] = seconds.map(|sum| 1000.0 * sum / f64::from(steps));
    let low = ratios[ratios.len() / 4];
    let high = ratios[ratios.len() * 3 / 4];
    println!(
        "attractor {name}: {:.2}x the time (quartiles {low:.2} to {high:.2}); {first:.3} against {second:.3} ms",
        first / second
    );
    Ok(())
}

fn ours(systems: u32, each: u32) -> Result<Stepper> {
    let mut world = World::cpu(scenes::config())?;
    let ids = (0..systems).map(|_| attractor(each, &mut world)).collect::<Result<Vec<_>, _>>()?;
    Ok(Box::new(move || {
        world.step(DT)?;
        ids.iter().try_for_each(|id| Ok(_ = black_box(world.particle_stats(*id)?)))
    }))
}

struct Plain {
    position: Vec3,
    velocity: Vec3,
    force: Vec3,
    mass: f32,
    radius: f32,
}

/// A scalar baseline: forces, then motion, then statistics, over an array of structs.
fn three_passes(count: u32) -> Stepper {
    let plain = |(position, velocity, mass, radius)| Plain { position, velocity, force: Vec3::ZERO, mass, radius };
    let mut particles: Vec<Plain> = attracted(count).map(plain).collect();
    let decay = (-ATTRACTOR_DAMPING * DT).exp();
    Box::new(move || {
        particles.par_chunks_mut(CHUNK).flatten_iter().for_each(|particle| {
            let distance = particle.position.length().max(0.1);
            let pull = -particle.position / distance * (ATTRACTOR_STRENGTH / (distance * distance));
            particle.force = pull + Vec3::NEG_Y * 9.81 * particle.mass;
        });
        particles.par_chunks_mut(CHUNK).flatten_iter().for_each(|particle| {
            particle.velocity = particle.velocity * decay + particle.force / particle.mass * DT;
            particle.position += particle.velocity * DT;
            let reach = ATTRACTOR_REACH - particle.radius;
            for axis in 0..3 {
                if particle.position[axis].abs() > reach {
                    particle.position[axis] = reach.copysign(particle.position[axis]);
                    particle.velocity[axis] *= -ATTRACTOR_RESTITUTION;
                }
            }
        });
        let both = |a: (f32, f32), b: (f32, f32)| (a.0 + b.0, a.1.max(b.1));
        let motion =
            |particle: &Plain| (0.5 * particle.mass * particle.velocity.length_squared(), particle.velocity.length());
        black_box(
            particles
                .par_chunks(CHUNK)
                .map(|chunk| chunk.iter().map(motion).fold((0.0, 0.0), both))
                .reduce(|| (0.0, 0.0), both),
        );
        Ok(())
    })
}

/// Reads the eight arrays that the scene needs, and writes the six that change.
fn streaming(count: usize) -> Stepper {
    let mut arrays = [(); 8].map(|()| vec![1f32; count]);
    Box::new(move || {
        let [a, b, c, d, e, f, g, h] = arrays.each_mut().map(|array| array.par_chunks_mut(16 * CHUNK));
        (a, b, c, d, e, f, g, h).into_par_iter().for_each(|(a, b, c, d, e, f, masses, radii)| {
            for (written, read) in [([a, b, c], masses), ([d, e, f], radii)] {
                let [x, y, z] = written;
                for (((x, y), z), read) in x.iter_mut().zip(y).zip(z).zip(read) {
                    (*x, *y, *z) = (*x + *read, *y + *read, *z + *read);
                }
            }
        });
        Ok(())
    })
}
