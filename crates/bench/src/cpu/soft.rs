//! Soft bodies on one thread: how their time grows, and races against Rapier.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use scenes::{SceneSet, SoftScene, soft};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{SoftBody, SoftBodyId, World};

use super::race::{Runner, in_process, race, serve, timed_step};
use super::soft_cases::Case;

#[derive(clap::Args)]
pub struct Options {
    /// A build of this program with its peers [default: no races against Rapier]
    #[arg(long)]
    peers: Option<PathBuf>,
}

fn on_one_thread(work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(work)
}

pub fn run(options: &Options) -> Result<()> {
    on_one_thread(|| {
        for &case in Case::value_variants() {
            let steps = if case == Case::Jellies { 90 } else { 120 };
            let name = case.to_possible_value().map_or(String::new(), |value| value.get_name().into());
            if let Some(peers) = &options.peers {
                let mut command = Command::new(peers);
                command.args(["soft-peer", &name]);
                let sides = [in_process(command, case.vertices())?, ours(case, case.vertices())?];
                race(&format!("{name}, Rapier against ours"), steps, sides)?;
            }
            if case != Case::Fold {
                let sides = [ours(case, 10 * case.vertices())?, ours(case, case.vertices())?];
                race(&format!("{name}, ten times the vertices"), steps / 3, sides)?;
            }
        }
        race("a thousand curtains against one", 30, [curtains(1000, 7)?, curtains(1, 252)?])
    })
}

/// Is the other side of a race.
#[cfg_attr(not(feature = "peers"), expect(dead_code))]
pub fn serve_peer(case: Case, runner: fn(Case) -> Runner) -> Result<()> {
    on_one_thread(|| serve(runner(case), case.vertices()))
}

fn ours(case: Case, count: u32) -> Result<Runner> {
    let mut world = World::cpu(scenes::config())?;
    match case {
        Case::Drape | Case::DrapeWithSelfCollision => _ = soft::drape(count, case != Case::Drape, &mut world)?,
        Case::Fold => SoftScene::Fold.build(count, &mut world)?,
        Case::Jellies => SoftScene::Jellies.build(count, &mut world)?,
        Case::Ropes => SoftScene::Ropes.build(count, &mut world)?,
    }
    let ids: Vec<SoftBodyId> = world.soft_bodies().map(|body| body.id()).collect();
    let meshes = case.meshes(count);
    Ok(Box::new(move || {
        let seconds = timed_step(&mut world)?;
        let errors = ids.iter().zip(&meshes).map(|(id, mesh)| Ok(mesh.error(&world.read_soft_body(*id)?.positions)));
        Ok([seconds, errors.sum::<Result<f64>>()? / ids.len() as f64])
    }))
}

/// Square curtains that swing from level, and could collide with each other.
fn curtains(count: u32, cells: u32) -> Result<Runner> {
    let mut world = World::cpu(scenes::config())?;
    let side = 0.05 * cells as f32;
    let curtain = SoftBody::cloth_grid(Vec3::ZERO, Vec3::X * side, Vec3::Z * side, cells, cells).pin(0..=cells);
    for index in 0..count {
        world.add_soft_body(curtain.clone().offset(Vec3::new((index % 32) as f32, 0.0, (index / 32) as f32)))?;
    }
    Ok(Box::new(move || Ok([timed_step(&mut world)?, 0.0])))
}
