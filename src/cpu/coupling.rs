//! The proxies through which matter pushes bodies. See `shaders/shared/coupling/proxy.glsl`.

use bytemuck::Zeroable;

use super::velocity_sum::VelocitySum;
use super::{Lined, lined};
use crate::physics::{self, BodyProxy, MatterPoint, Scene, SolverBody, Step, Velocity};
use crate::simd::Scalar;

/// An awake body as the solver has it.
pub(super) struct Solved {
    pub body: SolverBody,
    pub unconstrained: Velocity,
    /// Its movement in the last substep.
    pub travel: Velocity,
}

/// The particles of liquids and grains, which soft bodies have on loan between matter's phases.
pub struct LentMatter {
    /// As they now are. One that is far from everything comes last.
    pub points: Lined<MatterPoint>,
    /// Until the substep's first fine step, the same as it found them.
    pub starts: Lined<MatterPoint>,
}

impl Default for LentMatter {
    fn default() -> Self {
        Self { points: lined(&[]), starts: lined(&[]) }
    }
}

#[derive(Default)]
pub struct Coupling {
    /// Empty unless the step has any.
    pub matter: LentMatter,
    /// By slot, and empty in a world that has never had matter.
    proxies: Vec<BodyProxy>,
    sums: Vec<VelocitySum>,
    /// The bodies that have touches in this substep.
    touched: Vec<u32>,
}

impl Coupling {
    /// Valid for the bodies that are awake.
    pub fn proxies(&self) -> &[BodyProxy] {
        &self.proxies
    }

    pub fn proxies_and_points(&mut self) -> (&[BodyProxy], &mut [MatterPoint]) {
        (&self.proxies, &mut self.matter.points)
    }

    /// Counts one more thing that may push an awake body in this substep. `give` is its mass over the body's effective
    /// mass there.
    pub fn touch(&mut self, body: u32, give: f32) -> &mut BodyProxy {
        let proxy = &mut self.proxies[body as usize];
        if proxy.touches == 0 {
            self.touched.push(body);
        }
        proxy.touches += 1;
        proxy.most_give = proxy.most_give.max(give.to_bits());
        proxy
    }

    /// The same for a soft body, which lets the body fall asleep if it `is_calm`.
    pub fn touch_softly(&mut self, body: u32, give: f32, is_calm: bool) {
        self.touch(body, give).calm_touches += u32::from(is_calm);
    }

    /// Changes the velocity of a body that has been touched, as of the fine step's end.
    pub fn push(&mut self, body: u32, change: &Velocity) {
        self.sums[body as usize].add(change);
    }

    pub(super) fn begin(&mut self, scene: &Scene, step: &Step, substep: u32, mut solved: impl FnMut(usize) -> Solved) {
        self.proxies.resize(scene.poses.len(), Zeroable::zeroed());
        self.sums.resize(scene.poses.len(), VelocitySum::default());
        for slot in scene.dirty_bodies.iter().filter(|slot| physics::is_awake(&scene.poses[*slot])) {
            let Solved { body, unconstrained, travel } = solved(slot);
            let proxy = &mut self.proxies[slot];
            let [before, travelled] = match substep {
                0 => [scene.velocities[slot], Zeroable::zeroed()],
                _ => [physics::velocity_of_travel(step, &travel), physics::changed_by(&proxy.travelled, &travel)],
            };
            let (pose, properties) = (&scene.poses[slot], &scene.body_properties[slot]);
            *proxy = physics::proxy_of(step, pose, properties, &body, &unconstrained, &before, &travelled);
        }
    }

    pub(super) fn move_proxies(&mut self, step: &Step) {
        for slot in self.touched.iter().map(|slot| *slot as usize) {
            physics::move_proxy(&mut self.proxies[slot], step, &self.sums[slot].take());
        }
    }

    /// Ends a substep: marks the dynamic bodies that were touched, and has `kick` change their velocities.
    pub(super) fn end(&mut self, scene: &mut Scene, mut kick: impl FnMut(u32, &Velocity)) {
        for slot in self.touched.drain(..) {
            let pose = &mut scene.poses[slot as usize];
            if physics::is_awake_dynamic(pose) {
                kick(slot, &self.proxies[slot as usize].kick);
                pose.status = physics::touched_status::<Scalar>(pose.status, &self.proxies[slot as usize]);
            }
        }
    }
}
