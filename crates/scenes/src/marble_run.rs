//! A game whose logic never waits for the device: every edit is tied to a step, and all it reads is events.
//!
//! A conveyor drops marbles into a pool, whose current takes them to a lift. That tips them on to a ramp, from which
//! they fall among bumpers. The player catches them in a cup.

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Axes, Body, BodyId, Collider, Event, Result, World, WorldConfig};

use crate::DT;

const MARBLES: u64 = 8;
/// The game answers an event this many steps later. That is longer than any frame is in flight, so the answer comes at
/// the same step whatever the frame rate.
const REACTION: u64 = 16;
/// How many steps a marble that has been caught stays out of play.
const BENCHED: u64 = 90;
const CUP_SPEED: f32 = 5.0;
/// Where marbles are served, and how fast: on to the conveyor, and on to the ramp.
const HOPPERS: [(Vec3, Vec3); 2] =
    [(Vec3::new(-8.0, 1.4, 0.0), Vec3::ZERO), (Vec3::new(1.5, 7.0, 0.0), Vec3::new(-3.0, 0.0, 0.0))];
const LIFT_X: f32 = 3.5;
/// The lift's round: for each leg the steps that it takes, and the height and the tilt at which it ends.
const LIFT_LEGS: [(u64, f32, f32); 4] = [(150, 6.7, -0.1), (20, 6.7, 0.3), (70, 6.7, 0.3), (120, -1.0, -0.1)];

/// What the player is pressing.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Input {
    pub left: bool,
    pub right: bool,
    /// Blows air up among the bumpers.
    pub puff: bool,
}

impl Input {
    /// A player who sweeps to and fro.
    pub fn scripted(step: u64) -> Self {
        let beat = step / 15 % 16;
        Self { left: beat == 0, right: beat == 8, puff: step.is_multiple_of(200) }
    }
}

struct Marble {
    body: BodyId,
    hopper: usize,
    /// The step from which it can be caught again.
    in_play_from: u64,
}

pub struct MarbleRun {
    marbles: Vec<Marble>,
    cup: BodyId,
    lift: BodyId,
    pub score: u32,
    /// How many blows would have made a sound.
    pub clacks: u32,
}

fn plank(half_length: f32, half_height: f32) -> Collider {
    Collider::cuboid(Vec3::new(half_length, half_height, 0.6))
}

fn add_scenery(world: &mut World) -> Result<()> {
    let belt = plank(3.0, 0.15).friction(1.0).rolling_resistance(0.1).surface_velocity(Vec3::X * 2.5);
    let pool = plank(3.75, 0.8).water(1000.0, 3.0).surface_velocity(Vec3::X * 2.5);
    let bumper = Collider::cone(0.3, 0.3).restitution(0.6);
    let parts = [
        (-6.0, 0.3, belt),
        (0.75, -0.8, pool),
        (0.75, -1.75, plank(3.75, 0.15)),
        (-3.15, -0.9, plank(0.15, 1.0)),
        (4.65, 3.0, plank(0.15, 4.9)),
        (-9.15, 4.0, plank(0.15, 3.9)),
        (-2.8, 2.6, plank(0.15, 0.4)),
        (0.0, 6.05, plank(2.5, 0.1).rotation(Quat::from_rotation_z(0.08))),
        (-3.4, 4.2, bumper.clone()),
        (-7.0, 4.2, bumper),
    ];
    parts.into_iter().try_for_each(|(x, y, part)| {
        world.add_body(Body::fixed().position(Vec3::new(x, y, 0.0)).collider(part)).map(drop)
    })
}

fn cup() -> Body {
    let side = |x: f32| plank(0.08, 0.35).offset(Vec3::new(x, 0.3, 0.0));
    Body::dynamic()
        .position(Vec3::new(-5.0, 2.2, 0.0))
        .lock_axes(Axes::TRANSLATION_Y | Axes::TRANSLATION_Z | Axes::ROTATION)
        .user_data(65_535)
        .collider(plank(0.9, 0.08))
        .collider(side(-0.9))
        .collider(side(0.9))
        .collider(plank(0.7, 0.1).offset(Vec3::Y * 0.2).sensor(true))
}

impl MarbleRun {
    pub fn config() -> WorldConfig {
        WorldConfig::default().bounce_threshold(0.5)
    }

    /// The corners of the table.
    pub fn landmarks() -> [Vec3; 2] {
        [Vec3::new(-9.0, -1.0, 0.0), Vec3::new(4.5, 9.0, 0.0)]
    }

    pub fn new(world: &mut World) -> Result<Self> {
        add_scenery(world)?;
        // It sinks through the marbles that wait for it, and takes them with it when it rises.
        let deck =
            Body::kinematic().position(Vec3::new(LIFT_X, -1.0, 0.0)).collider(plank(0.95, 0.08).one_way(Vec3::Y));
        let lift = world.add_body(deck.user_data(30_000))?;
        let cup = world.add_body(cup())?;
        let shape =
            Collider::sphere(0.22).density(500.0).restitution(0.3).rolling_resistance(0.002).impact_events(15.0);
        let marble = Body::dynamic().lock_axes(Axes::TRANSLATION_Z).enabled(false).collider(shape);
        let marbles = (0..MARBLES).map(|number| {
            let body = world.add_body(marble.clone().user_data(7000 * number))?;
            let mut marble = Marble { body, hopper: number as usize % HOPPERS.len(), in_play_from: 0 };
            marble.serve(world, world.next_step() + 25 * number)?;
            Ok(marble)
        });
        Ok(Self { marbles: marbles.collect::<Result<_>>()?, cup, lift, score: 0, clacks: 0 })
    }

    /// Answers the events that have come, and lays out the next `steps` steps. Call it before asking for those.
    pub fn update(&mut self, world: &mut World, steps: u32, input: impl Fn(u64) -> Input) -> Result<()> {
        for event in world.drain_events() {
            match event {
                Event::SensorEntered { step, sensor, other, .. } if sensor == self.cup => {
                    self.catch(world, other, step)?
                }
                Event::Impact { .. } => self.clacks += 1,
                _ => {}
            }
        }
        let first = world.next_step();
        (first..first + u64::from(steps)).try_for_each(|step| {
            self.steer(world, step, input(step))?;
            self.drive_lift(world, step)
        })
    }

    fn catch(&mut self, world: &mut World, body: BodyId, step: u64) -> Result<()> {
        let in_play = |marble: &&mut Marble| marble.body == body && marble.in_play_from <= step;
        let Some(marble) = self.marbles.iter_mut().find(in_play) else { return Ok(()) };
        self.score += 1;
        let taken = (step + REACTION).max(world.next_step());
        world.at_step(taken)?.body_mut(body)?.set_enabled(false)?;
        marble.serve(world, taken + BENCHED)
    }

    fn steer(&self, world: &mut World, step: u64, input: Input) -> Result<()> {
        let speed = CUP_SPEED * (f32::from(input.right) - f32::from(input.left));
        world.at_step(step)?.body_mut(self.cup)?.set_linear_velocity_along(Axes::TRANSLATION_X, Vec3::X * speed)?;
        if input.puff {
            world.at_step(step)?.apply_radial_impulse(Vec3::new(-5.0, 3.5, 0.0), 2.5, 12.0)?;
        }
        Ok(())
    }

    fn drive_lift(&self, world: &mut World, step: u64) -> Result<()> {
        let into_round = step % LIFT_LEGS.iter().map(|leg| leg.0).sum::<u64>();
        let mut start = 0;
        for (steps, height, tilt) in LIFT_LEGS {
            if into_round == start {
                let (place, rotation) = (Vec3::new(LIFT_X, height, 0.0), Quat::from_rotation_z(tilt));
                world.at_step(step)?.body_mut(self.lift)?.move_over(place, rotation, steps as f32 * DT)?;
            }
            start += steps;
        }
        Ok(())
    }
}

impl Marble {
    /// Drops it from its hopper at a step.
    fn serve(&mut self, world: &mut World, step: u64) -> Result<()> {
        self.in_play_from = step;
        let (place, velocity) = HOPPERS[self.hopper];
        let mut body = world.at_step(step)?.body_mut(self.body)?;
        body.set_position(place)?;
        body.set_linear_velocity(velocity)?;
        body.set_enabled(true)
    }
}
