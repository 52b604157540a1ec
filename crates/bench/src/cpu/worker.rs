//! An engine in a process of its own, so that its memory can be told apart, and both ends of the
//! pipe to it. It gets a number of steps or a seed for rays, and answers with seconds. Asked for its poses, it gives
//! those, and after no steps its memory too.

use std::fmt;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use vulkan_physics::glam::{Quat, Vec3};

use scenes::Random;
use scenes::{Layout, Scene};

pub const RAYS_PER_TURN: usize = 50_000;
pub const RAY_LENGTH: f32 = 100.0;

pub trait Engine: Sized {
    fn new(layout: &Layout) -> Result<Self>;
    fn step(&mut self) -> Result<()>;
    /// The poses of the dynamic bodies in the layout's order, and then of its characters.
    fn poses(&self) -> Vec<(Vec3, Quat)>;
    /// Casts one ray after another, each for its distance and normal. Returns how many hit.
    fn cast(&self, rays: &[[Vec3; 2]]) -> Result<usize>;
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum EngineName {
    Ours,
    #[cfg(feature = "peers")]
    Box3d,
    #[cfg(feature = "peers")]
    Rapier,
}

impl fmt::Display for EngineName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct Job {
    pub scene: Scene,
    pub bodies: u32,
    pub threads: usize,
}

fn status_bytes(field: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").context("measuring memory needs Linux")?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)).context("no such field")?;
    Ok(1024.0 * line.trim_end_matches("kB").trim().parse::<f64>()?)
}

/// Origins and directions of rays, from near random bodies and in any direction.
fn rays_among(layout: &Layout, mut random: Random) -> Vec<[Vec3; 2]> {
    let ray = |_| {
        [
            layout.dynamic[random.word() as usize % layout.dynamic.len()].position + random.vector(2.0),
            random.rotation() * Vec3::X,
        ]
    };
    (0..RAYS_PER_TURN).map(ray).collect()
}

/// A line for each, and then an empty one.
fn print_poses(engine: &impl Engine) {
    let line = |(Vec3 { x, y, z }, rotation): (Vec3, Quat)| {
        format!("{x} {y} {z} {} {} {} {}\n", rotation.x, rotation.y, rotation.z, rotation.w)
    };
    println!("{}", engine.poses().into_iter().map(line).collect::<String>());
}

impl Job {
    pub fn serve<E: Engine>(self) -> Result<()> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build()?.install(|| {
            let layout = self.scene.layout(self.bodies);
            let before = status_bytes("VmRSS:")?;
            let mut engine = E::new(&layout)?;
            println!("{}", layout.dynamic.len());
            for line in std::io::stdin().lines() {
                let line = line?;
                if let Some(seed) = line.strip_prefix("rays ") {
                    let rays = rays_among(&layout, Random(seed.parse()?));
                    let start = Instant::now();
                    let hits = engine.cast(&rays)?;
                    println!("{}\n{hits}", start.elapsed().as_secs_f64());
                    continue;
                }
                if line == "poses" {
                    print_poses(&engine);
                    continue;
                }
                let steps = line.parse::<u32>()?;
                let start = Instant::now();
                if steps == 0 {
                    break;
                }
                (0..steps).try_for_each(|_| engine.step())?;
                println!("{}", start.elapsed().as_secs_f64());
            }
            println!("{}", (status_bytes("VmHWM:")? - before) / (layout.dynamic.len() + layout.walkers.len()) as f64);
            print_poses(&engine);
            Ok(())
        })
    }

    /// Starts a worker, and returns once it has built its scene.
    pub fn start(self, program: &Path, engine: EngineName) -> Result<Worker> {
        let arguments = format!("work {} {} {} {engine}", self.scene, self.bodies, self.threads);
        let mut child =
            Command::new(program).args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let mut worker = Worker { child, input, output: BufReader::new(output).lines() };
        worker.answer()?;
        Ok(worker)
    }
}

pub struct Worker {
    child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Worker {
    fn answer(&mut self) -> Result<f64> {
        Ok(self.output.next().context("a worker died")??.parse()?)
    }

    /// Has the worker take steps, and returns the seconds that they took.
    pub fn steps(&mut self, count: u32) -> Result<f64> {
        writeln!(self.input, "{count}")?;
        self.answer()
    }

    /// Has the worker cast a turn's rays. Returns the seconds that they took, and how many hit.
    #[cfg(feature = "peers")]
    pub fn rays(&mut self, seed: u32) -> Result<[f64; 2]> {
        writeln!(self.input, "rays {seed}")?;
        Ok([self.answer()?, self.answer()?])
    }

    #[cfg(feature = "peers")]
    pub fn poses(&mut self) -> Result<Vec<(Vec3, Quat)>> {
        writeln!(self.input, "poses")?;
        self.read_poses()
    }

    fn read_poses(&mut self) -> Result<Vec<(Vec3, Quat)>> {
        let mut poses = Vec::new();
        for line in self.output.by_ref().take_while(|line| !line.as_ref().is_ok_and(String::is_empty)) {
            let numbers = line?.split(' ').map(str::parse).collect::<Result<Vec<f32>, _>>()?;
            poses.push((Vec3::from_slice(&numbers), Quat::from_slice(&numbers[3..])));
        }
        Ok(poses)
    }

    /// Ends the worker. Returns its peak memory in bytes a body, and the poses.
    pub fn finish(mut self) -> Result<(f64, Vec<(Vec3, Quat)>)> {
        let bytes = self.steps(0)?;
        let poses = self.read_poses()?;
        self.child.wait()?;
        Ok((bytes, poses))
    }
}
