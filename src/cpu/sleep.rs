//! Waking islands, and putting them to sleep. See `shaders/shared/step/islands.glsl`.

use bytemuck::Zeroable;

use super::pages::Pages;
use crate::physics::{self, NONE, Scene, Step, Wrench};
use crate::simd::Scalar;

#[derive(Default)]
pub struct Islands {
    /// By island root, whether the island has been disturbed.
    wake_flags: Vec<bool>,
    /// By body, whether it woke in this step.
    woken: Vec<bool>,
    /// The union-find forest.
    parents: Vec<u32>,
}

/// The indices of the flags that are set, found quickly if they are few.
pub fn each_set(flags: &[bool]) -> impl Iterator<Item = usize> {
    const RUN: usize = 64;
    let runs =
        (0..).step_by(RUN).zip(flags.chunks(RUN)).filter(|(_, run)| run.iter().fold(false, |any, flag| any | flag));
    runs.flat_map(|(first, run)| (first..).zip(run).filter(|(_, flag)| **flag).map(|(index, _)| index))
}

pub fn any_asleep(scene: &Scene) -> bool {
    scene.islands.chunks(256).any(|run| run.iter().fold(0, |any, island| any | island) != 0)
}

impl Islands {
    /// Wakes the disturbed islands. Returns a flag for each body that says whether it woke, or `None` if none did.
    pub fn wake(
        &mut self,
        scene: &mut Scene,
        pages: &Pages,
        step: &Step,
        wrenches: &[Wrench],
        any_asleep: bool,
    ) -> Option<&[bool]> {
        let pushed: Vec<usize> = (0..wrenches.len().min(scene.poses.len()))
            .filter(|slot| physics::is_pushed_by(&scene.poses[*slot], &wrenches[*slot]))
            .collect();
        let any_wakes = any_asleep && physics::island_wakes::<Scalar>(step, self.set_wake_flags(scene, pages, &pushed));
        let Scene { poses, islands, dirty_bodies, .. } = scene;
        let mut disturb = |slot: usize| {
            poses[slot].status = physics::disturbed::<Scalar>(poses[slot].status);
            dirty_bodies[slot] = true;
        };
        pushed.into_iter().for_each(&mut disturb);
        if !any_wakes {
            return None;
        }
        let wakes =
            |island: &u32| *island != 0 && physics::island_wakes::<Scalar>(step, self.wake_flags[*island as usize - 1]);
        self.woken.clear();
        self.woken.extend(islands.iter().map(wakes));
        for slot in each_set(&self.woken) {
            disturb(slot);
            islands[slot] = 0;
        }
        self.wake_flags.fill(false);
        Some(&self.woken)
    }

    /// Flags the disturbed islands, and returns whether there are any.
    /// `pushed` is the bodies that the renderer's forces act on.
    fn set_wake_flags(&mut self, scene: &Scene, pages: &Pages, pushed: &[usize]) -> bool {
        self.wake_flags.resize(scene.poses.len(), false);
        let mut any = false;
        let mut flag_island = |body: usize| {
            if let Some(root) = scene.islands[body].checked_sub(1) {
                self.wake_flags[root as usize] = true;
                any = true;
            }
        };
        let is_edited = |slot: &usize| {
            scene.islands[*slot] != 0 && physics::disturbs_island::<Scalar>(&scene.poses[*slot], &Wrench::zeroed())
        };
        each_set(&scene.dirty_bodies).filter(is_edited).chain(pushed.iter().copied()).for_each(&mut flag_island);

        let contacts = pages.ended_contacts().chain(pages.awake_contacts()).map(|contact| contact.bodies());
        let joints = scene.joint_frames.iter().enumerate().filter_map(|(slot, frames)| {
            let [a, b] = [frames.body_a as usize, frames.body_b as usize];
            let spreads = (scene.dirty_bodies[a] || scene.dirty_bodies[b])
                && physics::joint_spreads_waking::<Scalar>(
                    scene.joint_entry_colour(slot),
                    &scene.poses[a],
                    &scene.poses[b],
                );
            spreads.then_some([frames.body_a, frames.body_b])
        });
        let sleepers = contacts.chain(joints).flatten().filter(|body| scene.islands[*body as usize] != 0);
        sleepers.filter(|body| scene.is_dynamic(*body)).for_each(|body| flag_island(body as usize));
        any
    }

    /// Finds islands by union-find, and puts to sleep each whose bodies can all sleep. `span` is the seconds since
    /// the last call, and `solved_joints` are the joints that this step solved.
    pub fn put_to_sleep(
        &mut self,
        scene: &mut Scene,
        pages: &Pages,
        span: f32,
        is_supported: impl Fn(usize) -> bool,
        solved_joints: impl Iterator<Item = usize>,
    ) {
        self.parents.clear();
        self.parents.extend(0..scene.poses.len() as u32);
        let mut candidates = Vec::new();
        for slot in each_set(&scene.dirty_bodies) {
            let pose = &mut scene.poses[slot];
            let mut can_sleep = true;
            if physics::is_awake(pose) {
                let (velocity, properties) = (&scene.velocities[slot], &scene.body_properties[slot]);
                can_sleep = physics::update_sleep_timer(
                    span,
                    pose,
                    &mut scene.sleep_timers[slot],
                    velocity,
                    properties,
                    is_supported(slot),
                );
                if can_sleep {
                    candidates.push(slot);
                }
            }
            self.parents[slot] = physics::first_parent::<Scalar>(slot as u32, pose, can_sleep);
        }
        if candidates.is_empty() {
            return;
        }
        pages.awake_contacts().for_each(|contact| self.link(scene, contact.bodies(), false));
        for slot in solved_joints {
            let keeps_moving = physics::keeps_awake(&scene.joint_settings[slot], &scene.joint_states[slot]);
            self.link(scene, [scene.joint_frames[slot].body_a, scene.joint_frames[slot].body_b], keeps_moving);
        }
        for slot in candidates {
            let root = physics::island_root(&self.parents, slot as u32);
            if root != NONE {
                scene.islands[slot] =
                    physics::fall_asleep::<Scalar>(root, &mut scene.poses[slot], &mut scene.velocities[slot]);
            }
        }
    }

    fn link(&mut self, scene: &Scene, [a, b]: [u32; 2], keeps_moving: bool) {
        let [own, other] = if scene.is_dynamic(a) { [a, b] } else { [b, a] };
        for partner in physics::island_links(&self.parents, own, other, scene.is_dynamic(other), keeps_moving) {
            if partner != own {
                self.unite(own, partner);
            }
        }
    }

    fn unite(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|node| physics::island_root(&self.parents, node));
        let [winner, loser] = if physics::outranks::<Scalar>(a, b) { [a, b] } else { [b, a] };
        if winner != loser {
            self.parents[loser as usize] = winner;
        }
    }
}
