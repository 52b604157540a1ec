//! Casting rays at the state as it stands. The step's own trees are built anew for it.

use super::broad_phase;
use super::kernels::{Kernel, Slot};
use super::memory::SharedBuffer;
use super::recorder::Size;
use super::step::Stepper;
use crate::Result;
use crate::physics::{PLAN_SURVEY, PLAN_SURVEYED, PhysicsRayHit, Ray};

/// Nodes for one ray. Eight rays share the 65,535 loop iterations that Debian's lavapipe allows.
const SOFTWARE_BUDGET: u32 = 6000;
const HARDWARE_BUDGET: u32 = 1 << 18;

/// Rays, and where their hits go: into a renderer's buffer, or else to the host.
#[derive(Clone, Copy, Default)]
pub struct RayBatch<'a> {
    pub rays: &'a [Ray],
    pub(super) target: Option<&'a SharedBuffer>,
}

impl<'a> RayBatch<'a> {
    pub fn for_host(rays: &'a [Ray]) -> Self {
        Self { rays, target: None }
    }
}

/// Returns the buffer for the host, if the hits go there.
pub fn cast_rays(stepper: &mut Stepper, RayBatch { rays, target }: RayBatch) -> Result<Option<SharedBuffer>> {
    stepper.recorder.push.tick = bytemuck::Zeroable::zeroed();
    stepper.plan(PLAN_SURVEY)?;
    broad_phase::build_trees(stepper)?;
    stepper.plan(PLAN_SURVEYED)?;

    let (recorder, count) = (&mut *stepper.recorder, rays.len() as u32);
    let hits = target.cloned().map_or_else(|| recorder.inbox((rays.len() * size_of::<PhysicsRayHit>()) as u64), Ok)?;
    let staged = recorder.stage(rays)?;
    recorder.bind(Slot::Rays, &staged);
    recorder.bind(Slot::RayHits, &hits);
    let budget = if recorder.device().software { SOFTWARE_BUDGET } else { HARDWARE_BUDGET };
    recorder.dispatch(Kernel::CastRays, Size::Items(count), [count, budget])?;
    Ok(target.is_none().then_some(hits))
}
