//! Waking islands, and putting them to sleep.

use bytemuck::Zeroable;

use super::pages::{Pages, Stored};
use super::resolve::is_dynamic;
use crate::physics::{self, Contact, IDLE, NONE, STATUS_ASLEEP, STEP_WAKES_ALL, Step, Wrench};
use crate::simd::Scalar;
use crate::state::Scene;

#[derive(Default)]
pub struct Sleep {
    /// By island; and then by body, whether it woke.
    alarms: Vec<bool>,
    woken: Vec<bool>,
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

fn shelved_contacts(pages: &Pages) -> impl Iterator<Item = &Contact> {
    pages.pages.iter().flat_map(|page| {
        page.points.contacts.iter().map(Stored::contact).chain(page.patches.contacts.iter().map(Stored::contact))
    })
}

impl Sleep {
    /// Call it after the narrow phase. If any body woke, says for each whether it did.
    pub fn wake(
        &mut self,
        scene: &mut Scene,
        pages: &Pages,
        step: &Step,
        wrenches: &[Wrench],
        any_asleep: bool,
    ) -> Option<&[bool]> {
        let pushed: Vec<usize> = (0..wrenches.len().min(scene.poses.len()))
            .filter(|slot| physics::feels(&scene.poses[*slot], &wrenches[*slot]))
            .collect();
        let any = any_asleep && (self.raise_alarms(scene, pages, &pushed) || step.has(STEP_WAKES_ALL));
        let Scene { poses, islands, lively_bodies, .. } = scene;
        let mut disturb = |slot: usize| {
            poses[slot].status = physics::disturbed::<Scalar>(poses[slot].status);
            lively_bodies[slot] = true;
        };
        pushed.into_iter().for_each(&mut disturb);
        any.then_some(())?;
        let wakes = |island: &u32| *island != 0 && (self.alarms[*island as usize - 1] || step.has(STEP_WAKES_ALL));
        self.woken.clear();
        self.woken.extend(islands.iter().map(wakes));
        for slot in each_set(&self.woken) {
            disturb(slot);
            islands[slot] = 0;
        }
        self.alarms.fill(false);
        Some(&self.woken)
    }

    /// Returns whether there are any.
    fn raise_alarms(&mut self, scene: &Scene, pages: &Pages, pushed: &[usize]) -> bool {
        self.alarms.resize(scene.poses.len(), false);
        let (mut any, poses) = (false, &scene.poses);
        let mut alarm = |body: usize| {
            if let Some(root) = scene.islands[body].checked_sub(1) {
                (self.alarms[root as usize], any) = (true, true);
            }
        };
        let edited = each_set(&scene.lively_bodies).filter(|slot| poses[*slot].status & STATUS_ASLEEP == 0);
        edited.chain(pushed.iter().copied()).for_each(&mut alarm);

        let ended = pages.pages.iter().flat_map(|page| page.points.ended.iter().chain(&page.patches.ended));
        let contacts = ended.chain(shelved_contacts(pages)).map(|contact| [contact.body_a, contact.body_b]);
        let joints = scene.joint_frames.iter().enumerate().filter_map(|(slot, frames)| {
            let bodies @ [a, b] = [frames.body_a, frames.body_b];
            (scene.lively_bodies[a as usize] || scene.lively_bodies[b as usize]).then_some(())?;
            let (a, b) = (&poses[a as usize], &poses[b as usize]);
            let acts = physics::entry_colour(&scene.joint_settings[slot], &scene.joint_states[slot], a, b) != IDLE;
            (acts && (physics::is_stirring(a) || physics::is_stirring(b))).then_some(bodies)
        });
        let sleepers = contacts.chain(joints).flatten().filter(|body| scene.islands[*body as usize] != 0);
        sleepers.filter(|body| is_dynamic(poses, *body)).for_each(|body| alarm(body as usize));
        any
    }

    /// Call it after the step. `solved_joints` are those that it solved.
    pub fn settle(
        &mut self,
        scene: &mut Scene,
        pages: &Pages,
        span: f32,
        is_supported: impl Fn(usize) -> bool,
        solved_joints: impl Iterator<Item = usize>,
    ) {
        self.parents.clear();
        self.parents.extend(0..scene.poses.len() as u32);
        let mut drowsy = Vec::new();
        for slot in each_set(&scene.lively_bodies) {
            let (pose, rest) = (&mut scene.poses[slot], &mut scene.rests[slot]);
            if !physics::is_awake(pose) {
                self.parents[slot] = if pose.status & physics::STATUS_RAN_AWAY == 0 { slot as u32 } else { NONE };
            } else if physics::is_drowsy(
                span,
                pose,
                rest,
                &scene.velocities[slot],
                &scene.properties[slot],
                is_supported(slot),
            ) {
                drowsy.push(slot);
            } else {
                self.parents[slot] = NONE;
            }
        }
        if drowsy.is_empty() {
            return;
        }
        shelved_contacts(pages).for_each(|contact| self.link(scene, [contact.body_a, contact.body_b], false));
        for slot in solved_joints {
            let restless = physics::keeps_awake(&scene.joint_settings[slot], &scene.joint_states[slot]);
            self.link(scene, [scene.joint_frames[slot].body_a, scene.joint_frames[slot].body_b], restless);
        }
        for slot in drowsy {
            let root = self.root_of(slot as u32);
            if root != NONE {
                scene.islands[slot] = root + 1;
                scene.poses[slot].status |= STATUS_ASLEEP;
                scene.velocities[slot] = Zeroable::zeroed();
            }
        }
    }

    fn link(&mut self, scene: &Scene, [a, b]: [u32; 2], restless: bool) {
        let [own, other] = if is_dynamic(&scene.poses, a) { [a, b] } else { [b, a] };
        let can_join = is_dynamic(&scene.poses, other);
        if can_join {
            self.unite(own, other);
        }
        if restless || (!can_join && self.parents[other as usize] == NONE) {
            self.unite(own, NONE);
        }
    }

    fn root_of(&self, mut node: u32) -> u32 {
        while node != NONE && self.parents[node as usize] != node {
            node = self.parents[node as usize];
        }
        node
    }

    fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root_of(a), self.root_of(b));
        let (winner, loser) = if physics::outranks::<Scalar>(a, b) { (a, b) } else { (b, a) };
        if winner != loser {
            self.parents[loser as usize] = winner;
        }
    }
}
