//! Races of two sides that take their steps in turn.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use scenes::DT;
use vulkan_physics::World;

/// Takes a step, and returns its seconds and a measure of its error.
pub type Runner = Box<dyn FnMut() -> Result<[f64; 2]>>;

pub fn race(name: &str, steps: u32, mut sides: [Runner; 2]) -> Result<()> {
    let mut means = [[0.0; 2]; 2];
    for _ in 0..steps {
        for (side, mean) in sides.iter_mut().zip(&mut means) {
            mean.iter_mut().zip(side()?).for_each(|(mean, value)| *mean += value / f64::from(steps));
        }
    }
    let [[first, first_error], [second, second_error]] = means;
    println!(
        "{name}: {:.2}x the time; {:.1} against {:.1} ms, at errors of {:.3}% and {:.3}%",
        first / second,
        1000.0 * first,
        1000.0 * second,
        100.0 * first_error,
        100.0 * second_error
    );
    Ok(())
}

/// A side that runs as another program. That prints its `count` of particles or vertices, and then a step's two numbers
/// for each line of its input.
pub fn in_process(mut command: Command, count: u32) -> Result<Runner> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = child.stdin.take().context("no input")?;
    let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines();
    let mut answer = move || anyhow::Ok(lines.next().context("the peer has stopped")??);
    ensure!(answer()? == count.to_string(), "{command:?} has not {count} of them");
    Ok(Box::new(move || {
        writeln!(input)?;
        let line = answer()?;
        let (seconds, error) = line.split_once(' ').context("the peer's answer is not two numbers")?;
        Ok([seconds.parse()?, error.parse()?])
    }))
}

/// Is that program.
pub fn serve(mut runner: Runner, count: u32) -> Result<()> {
    println!("{count}");
    std::io::stdin().lines().try_for_each(|_| runner().map(|[seconds, error]| println!("{seconds} {error}")))
}

pub fn timed_step(world: &mut World) -> Result<f64> {
    let start = Instant::now();
    world.step(DT)?;
    Ok(start.elapsed().as_secs_f64())
}
