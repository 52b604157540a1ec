//! Waking islands, and putting them to sleep. See `shaders/shared/step/islands.glsl`.

use bytemuck::Zeroable;

use super::pages::Pages;
use crate::physics::{self, DirtySet, NONE, Scene, Step, Wrench};
use crate::simd::Scalar;

#[derive(Default)]
pub struct Islands {
    /// By island root, its first sleeper; and by body, the next of its island. `NONE` ends a list.
    first_members: Vec<u32>,
    next_members: Vec<u32>,
    sleepers: usize,
    woken: DirtySet,
    /// The union-find forest, in which every body is a root between steps.
    parents: Vec<u32>,
}

impl Islands {
    pub fn of(scene: &Scene) -> Self {
        let mut islands = Self::default();
        islands.enlist_all(scene, &DirtySet::all(scene.islands.len()));
        islands
    }

    pub fn any_asleep(&self) -> bool {
        self.sleepers > 0
    }

    /// Forgets the islands of these bodies, and returns them with all who shared those.
    pub fn dissolve(&mut self, scene: &Scene, bodies: &DirtySet) -> DirtySet {
        let mut all = DirtySet::default();
        for slot in bodies.iter() {
            all.insert(slot);
            if let Some(root) = scene.islands[slot].checked_sub(1) {
                self.empty_island(root, |member| all.insert(member));
            }
        }
        all
    }

    /// Lists the sleepers among these bodies, none of which may be listed yet.
    pub fn enlist_all(&mut self, scene: &Scene, bodies: &DirtySet) {
        bodies.iter().filter(|slot| scene.islands[*slot] != 0).for_each(|slot| self.enlist(scene, slot));
    }

    fn empty_island(&mut self, root: u32, mut on_member: impl FnMut(usize)) {
        let mut member = std::mem::replace(&mut self.first_members[root as usize], NONE);
        while member != NONE {
            on_member(member as usize);
            self.sleepers -= 1;
            member = self.next_members[member as usize];
        }
    }

    fn enlist(&mut self, scene: &Scene, slot: usize) {
        self.first_members.resize(scene.islands.len(), NONE);
        self.next_members.resize(scene.islands.len(), NONE);
        let first = &mut self.first_members[scene.islands[slot] as usize - 1];
        self.next_members[slot] = std::mem::replace(first, slot as u32);
        self.sleepers += 1;
    }

    /// Wakes the disturbed islands, and returns the bodies that woke, if any did. `joints` must have every joint that
    /// has a dirty body, and `disturbed` are the bodies that water or a controller disturbs.
    pub fn wake(
        &mut self,
        scene: &mut Scene,
        pages: &Pages,
        step: &Step,
        wrenches: &[Wrench],
        joints: impl Iterator<Item = usize>,
        disturbed: &[u32],
    ) -> Option<&DirtySet> {
        let pushed: Vec<usize> = (0..wrenches.len().min(scene.poses.len()))
            .filter(|slot| physics::is_pushed_by(&scene.poses[*slot], &wrenches[*slot]))
            .collect();
        let roots = match self.any_asleep() {
            false => Vec::new(),
            true if physics::island_wakes::<Scalar>(step, false) => (0..self.first_members.len() as u32).collect(),
            true => disturbed_roots(scene, pages, &pushed, joints, disturbed),
        };
        let Scene { poses, islands, dirty_bodies, .. } = scene;
        let mut disturb = |slot: usize| {
            poses[slot].status = physics::disturbed::<Scalar>(poses[slot].status);
            dirty_bodies.insert(slot);
        };
        pushed.into_iter().for_each(&mut disturb);
        let mut woken = std::mem::take(&mut self.woken);
        woken.clear();
        for &root in &roots {
            self.empty_island(root, |slot| {
                disturb(slot);
                islands[slot] = 0;
                woken.insert(slot);
            });
        }
        self.woken = woken;
        (!roots.is_empty()).then_some(&self.woken)
    }

    /// Finds islands by union-find, and puts to sleep each whose bodies can all sleep. `span` is the seconds since
    /// the last call, and `solved_joints` are the joints that this step solved. `grounds` gives each body that a
    /// controller has driven, with its ground.
    pub fn put_to_sleep(
        &mut self,
        scene: &mut Scene,
        pages: &Pages,
        span: f32,
        is_supported: impl Fn(usize) -> bool,
        solved_joints: impl Iterator<Item = usize>,
        grounds: impl Fn(&Scene) -> Vec<[u32; 2]>,
    ) {
        self.parents.extend(self.parents.len() as u32..scene.poses.len() as u32);
        let mut candidates = Vec::new();
        for slot in scene.dirty_bodies.iter() {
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
        let mut joined = Vec::new();
        if !candidates.is_empty() {
            pages.awake_contacts().for_each(|contact| self.link(scene, contact.bodies(), false, &mut joined));
            for slot in solved_joints {
                let keeps_moving = physics::keeps_awake(&scene.joint_settings[slot], &scene.joint_states[slot]);
                self.link(
                    scene,
                    [scene.joint_frames[slot].body_a, scene.joint_frames[slot].body_b],
                    keeps_moving,
                    &mut joined,
                );
            }
            for [own, ground] in grounds(scene) {
                let is_dynamic = physics::is_awake_dynamic(&scene.poses[ground as usize]);
                self.link_bodies(own, ground, is_dynamic, false, &mut joined);
            }
        }
        for slot in candidates {
            let root = physics::island_root(&self.parents, slot as u32);
            if root != NONE {
                scene.islands[slot] =
                    physics::fall_asleep::<Scalar>(root, &mut scene.poses[slot], &mut scene.velocities[slot]);
                self.enlist(scene, slot);
            }
        }
        scene.dirty_bodies.iter().chain(joined).for_each(|slot| self.parents[slot] = slot as u32);
    }

    /// Each body that ceases to be a root is added to `joined`.
    fn link(&mut self, scene: &Scene, [a, b]: [u32; 2], keeps_moving: bool, joined: &mut Vec<usize>) {
        let [own, other] = if scene.is_dynamic(a) { [a, b] } else { [b, a] };
        self.link_bodies(own, other, scene.is_dynamic(other), keeps_moving, joined);
    }

    fn link_bodies(&mut self, own: u32, other: u32, is_dynamic: bool, keeps_moving: bool, joined: &mut Vec<usize>) {
        for partner in physics::island_links(&self.parents, own, other, is_dynamic, keeps_moving) {
            if partner != own {
                self.unite(own, partner, joined);
            }
        }
    }

    fn unite(&mut self, a: u32, b: u32, joined: &mut Vec<usize>) {
        let [a, b] = [a, b].map(|node| physics::island_root(&self.parents, node));
        let [winner, loser] = if physics::outranks::<Scalar>(a, b) { [a, b] } else { [b, a] };
        if winner != loser {
            self.parents[loser as usize] = winner;
            joined.push(loser as usize);
        }
    }
}

/// The roots of the disturbed islands, some more than once. `pushed` is the bodies that the renderer's forces act on.
fn disturbed_roots(
    scene: &Scene,
    pages: &Pages,
    pushed: &[usize],
    joints: impl Iterator<Item = usize>,
    disturbed: &[u32],
) -> Vec<u32> {
    let is_sleeper = |slot: &usize| scene.islands[*slot] != 0;
    let is_edited = |slot: &usize| physics::disturbs_island::<Scalar>(&scene.poses[*slot], &Wrench::zeroed());
    let edited = scene.dirty_bodies.iter().filter(is_sleeper).filter(is_edited);
    let contacts = pages.ended_contacts().chain(pages.awake_contacts()).map(|contact| contact.bodies());
    let joints = joints.filter_map(|slot| {
        let bodies = [scene.joint_frames[slot].body_a, scene.joint_frames[slot].body_b];
        let [a, b] = bodies.map(|body| body as usize);
        let spreads = (scene.dirty_bodies.contains(a) || scene.dirty_bodies.contains(b))
            && physics::joint_spreads_waking::<Scalar>(
                scene.joint_entry_colour(slot),
                &scene.poses[a],
                &scene.poses[b],
            );
        spreads.then_some(bodies)
    });
    let touched = contacts.chain(joints).flatten().chain(disturbed.iter().copied()).map(|body| body as usize);
    let touched = touched.filter(is_sleeper).filter(|slot| scene.is_dynamic(*slot as u32));
    edited.chain(pushed.iter().copied()).chain(touched).filter_map(|slot| scene.islands[slot].checked_sub(1)).collect()
}
