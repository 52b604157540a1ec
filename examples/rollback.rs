//! A client on the GPU and a server on the CPU, in lockstep. The client guesses the other player's input,
//! and when the true one arrives late and differs, it goes back and steps again.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use clap::Parser;
use scenes::{DT, GameScene, Random, SceneSet};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Body, BodyId, Collider, GpuConfig, Snapshot, World, WorldConfig};

const TICKS: usize = 240;
/// The ticks that the server's word takes to reach the client.
const LATENCY: usize = 5;

/// Where each player pushes their ball. The client's own comes first.
type Inputs = [Vec3; 2];

struct Game {
    world: World,
    players: [BodyId; 2],
}

impl Game {
    fn new(mut world: World) -> Result<Self> {
        GameScene::Playground.build(28, &mut world)?;
        let mut player =
            |x| world.add_body(Body::dynamic().position(Vec3::new(x, 0.5, 1.5)).collider(Collider::sphere(0.5)));
        let players = [player(0.0)?, player(6.0)?];
        Ok(Self { world, players })
    }

    /// Returns the hash of the state that it leads to.
    fn tick(&mut self, inputs: Inputs) -> Result<u64> {
        for (player, push) in self.players.into_iter().zip(inputs) {
            self.world.body_mut(player)?.apply_force(push * 5000.0)?;
        }
        self.world.step(DT)?;
        Ok(self.world.state_hash()?)
    }
}

/// A tick that the client has run and the server has yet to confirm.
struct Guess {
    before: Snapshot,
    inputs: Inputs,
    hash: u64,
}

struct Client {
    game: Game,
    guesses: VecDeque<Guess>,
    /// The other player is taken to go on as they last did.
    last_heard: Vec3,
    rollbacks: u32,
}

impl Client {
    fn predict(&mut self, own: Vec3) -> Result<()> {
        let before = self.game.world.snapshot()?;
        let inputs = [own, self.last_heard];
        self.guesses.push_back(Guess { before, inputs, hash: self.game.tick(inputs)? });
        Ok(())
    }

    /// Takes the other player's true input for the oldest tick, and returns that tick's hash.
    fn confirm(&mut self, theirs: Vec3) -> Result<Option<u64>> {
        self.last_heard = theirs;
        if let Some(wrong) = self.guesses.front().filter(|guess| guess.inputs[1] != theirs) {
            self.game.world.restore(&wrong.before)?;
            std::mem::take(&mut self.guesses).iter().try_for_each(|guess| self.predict(guess.inputs[0]))?;
            self.rollbacks += 1;
        }
        Ok(self.guesses.pop_front().map(|guess| guess.hash))
    }
}

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    gpu: viewer::GpuFlag,
}

fn main() -> Result<()> {
    let gpu = Options::parse().gpu.open(GpuConfig::default())?;
    let mut server = Game::new(World::cpu(WorldConfig::default())?)?;
    let game = Game::new(World::with_gpu(WorldConfig::default(), gpu)?)?;
    let mut client = Client { game, guesses: VecDeque::new(), last_heard: Vec3::ZERO, rollbacks: 0 };

    let mut random = Random(1);
    let mut inputs = Inputs::default();
    let mut wire = VecDeque::new();
    for tick in 0..TICKS + LATENCY {
        if tick < TICKS {
            inputs =
                inputs.map(|held| if random.word().is_multiple_of(15) { random.vector(1.0).with_y(0.0) } else { held });
            client.predict(inputs[0])?;
            wire.push_back((inputs[1], server.tick(inputs)?));
        }
        if let Some((theirs, hash)) = wire.pop_front_if(|_| tick >= LATENCY) {
            ensure!(
                client.confirm(theirs)? == Some(hash),
                "the client has parted from the server at tick {}",
                tick - LATENCY
            );
        }
    }
    let backend = client.game.world.backend();
    let rollbacks = client.rollbacks;
    let hash = server.world.state_hash()?;
    println!(
        "client on the {backend} and server on the CPU: equal at all {TICKS} ticks, after {rollbacks} rollbacks; hash {hash:016x}"
    );
    Ok(())
}
