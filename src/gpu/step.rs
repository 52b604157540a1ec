//! One step, as a list of dispatches.

use super::kernels::{Kernel, Variant};
use super::memory::SharedBuffer;
use super::recorder::{Recorder, Size};
use super::storage::Storage;
use super::{broad_phase, continuous, events, integrate, narrow_phase, particles, resolve, sleep};
use crate::physics;
use crate::state::{Census, Tick};
use crate::{Result, Stage};

/// Which trees must be built even if no bounds have changed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stale {
    #[default]
    Neither = physics::STALE_NONE as isize,
    Moving = physics::STALE_MOVING as isize,
    Both = physics::STALE_BOTH as isize,
}

/// What the host knows when it records a step. None of it changes the result.
pub struct Stepper<'a, 'b> {
    pub recorder: &'a mut Recorder<'b>,
    pub storage: &'a Storage,
    /// The step's place in its frame, counted from one, by which it says that it was cancelled. Zero for rays.
    pub place: u32,
    pub stale: Stale,
    pub census: &'a Census,
    /// Whether to solve all colours in one workgroup.
    pub fused: bool,
    /// The renderer's forces, and the number of slots that they cover.
    pub forces: Option<(&'a SharedBuffer, u32)>,
}

impl Stepper<'_, '_> {
    pub fn record(&mut self, tick: Tick) -> Result<()> {
        self.recorder.push.tick = tick.step;
        integrate::ready(self)?;
        broad_phase::find_pairs(self)?;
        continuous::sweep_pairs(self)?;
        narrow_phase::update_contacts(self)?;
        // From here on the step is known to fit, and may change the state.
        integrate::begin(self)?;
        resolve::prepare(self)?;
        for substep in 0..tick.substeps {
            if substep > 0 {
                integrate::velocities(self)?;
            }
            resolve::sweep(self, physics::PASS_PUSH)?;
            integrate::positions(self)?;
            resolve::sweep(self, physics::PASS_RELAX)?;
        }
        if self.census.has_restitution {
            resolve::sweep(self, physics::PASS_BOUNCE)?;
        }
        resolve::remember(self)?;
        broad_phase::remember(self)?;
        continuous::stop_tunnellers(self)?;
        integrate::finish(self, tick.rest_span)?;
        resolve::for_each_joint(self, Kernel::RememberJoints)?;
        if tick.rest_span.is_some() {
            sleep::settle(self)?;
        }
        events::report_touches(self)?;
        if self.recorder.push.sizes.system_slots > 0 {
            self.recorder.mark(Some(Stage::Particles));
            particles::step(self.recorder, self.storage)?;
        }
        self.recorder.mark(None);
        Ok(())
    }

    pub fn has_trait(&self, traits: u32) -> bool {
        self.recorder.push.tick.has(traits)
    }

    pub fn has_patches(&self) -> bool {
        self.storage.capacities.patches > 0
    }

    pub fn has_joints(&self) -> bool {
        self.census.joint_slots > 0
    }

    pub fn plan(&mut self, point: u32) -> Result<()> {
        // Each invocation of a long search takes up to four subtrees of 256 triangles.
        let mesh_groups = self.census.largest_mesh.div_ceil(1024 * physics::GROUP_SIZE);
        self.recorder.dispatch(Kernel::Plan, Size::Items(1), [point, self.place, self.stale as u32, mesh_groups])
    }

    pub fn launch<const N: usize>(
        &mut self,
        kernel: impl Into<Variant>,
        launch: u32,
        arguments: [u32; N],
    ) -> Result<()> {
        self.recorder.dispatch(kernel, Size::Launch(launch), arguments)
    }
}
