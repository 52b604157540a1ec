//! The rigid bodies' phases, as lists of dispatches.

mod activity;
mod broad_phase;
mod controllers;
mod impacts;
mod narrow_phase;
mod queries;
mod refinement;
mod resolve;
mod scale;
mod stepper;
mod substeps;

pub use queries::{QueryBatch, QueryTargets, RayBatch, answer_queries, leave_unfinished};
pub use scale::Scale;
pub use stepper::Stepper;

use super::kernels;
use crate::Result;
use crate::physics::{ColliderFlags, Dispatch, PlanPoint, StaleTrees, StepFlags, Table};
use crate::state::Phase;

pub fn record_phase(stepper: &mut Stepper, phase: Phase) -> Result<()> {
    stepper.recorder.mark(Some(phase.stage() as usize));
    match phase {
        Phase::Begin => begin(stepper),
        Phase::BroadPhase => broad_phase::find_pairs(stepper),
        Phase::NarrowPhase => narrow_phase::update_contacts(stepper),
        Phase::Materials => narrow_phase::apply_materials(stepper),
        Phase::Wake => wake(stepper),
        Phase::Buoyancy => buoy_bodies(stepper),
        Phase::BurySeams => narrow_phase::bury_seams(stepper),
        Phase::Colour => resolve::colour(stepper),
        Phase::Steer => controllers::steer(stepper),
        Phase::SolveWheels { substep } => controllers::solve_wheels(stepper, substep),
        Phase::StoreControllers => controllers::store(stepper),
        Phase::Couple { substep } => stepper.dispatch(kernels::BeginProxies { substep }, Dispatch::ActiveBodies),
        Phase::MoveProxies { is_last } => stepper.dispatch(kernels::MoveProxies { is_last }, Dispatch::ActiveBodies),
        Phase::Prepare => resolve::prepare(stepper),
        Phase::IntegrateVelocities { .. } | Phase::Impacts | Phase::Solve(_) | Phase::IntegratePositions => {
            substeps::record_phase(stepper, phase)
        }
        Phase::FindStrain => refinement::find_strain(stepper),
        Phase::Refine => refinement::take_fine_substeps(stepper),
        Phase::StoreImpulses => resolve::store_impulses(stepper),
        Phase::FinishBodies => finish_bodies(stepper),
        // A joint's impulses are stored here too, since it must stay whole until the bodies are finished.
        Phase::BreakJoints => stepper.for_each_joint(kernels::StoreJoints),
        Phase::Sleep { span } => put_islands_to_sleep(stepper, span),
        Phase::ReportTouches => report_touches(stepper),
        Phase::Deform { .. } | Phase::Flow { .. } | Phase::End => Ok(()),
    }
}

fn begin(stepper: &mut Stepper) -> Result<()> {
    stepper.recorder.set_common_constants(bytemuck::must_cast(stepper.tick.step));
    stepper.recorder.bind(Table::Wrenches, stepper.forces.map_or(stepper.storage.placeholder(), |(buffer, _)| buffer));
    stepper.plan(PlanPoint::Begin)?;
    let ready = kernels::ReadyBodies {
        wrench_slots: stepper.wrench_slots(),
        may_have_seams: stepper.counts.may_have_seams(),
        activates_all: stepper.stale == StaleTrees::Everything,
    };
    stepper.dispatch(ready, Dispatch::Bodies)
}

fn wake(stepper: &mut Stepper) -> Result<()> {
    if stepper.steps_with(StepFlags::SLEEPING) {
        stepper.for_each_controller(kernels::WakeControllers)?;
    }
    activity::list_bodies(stepper)?;
    // One kernel wakes the bodies and starts their first substep.
    stepper.dispatch(kernels::BeginBodies { wrench_slots: stepper.wrench_slots() }, Dispatch::ActiveBodies)?;
    activity::activate_woken(stepper)
}

fn buoy_bodies(stepper: &mut Stepper) -> Result<()> {
    if stepper.counts.has(ColliderFlags::WATER) {
        stepper.dispatch(kernels::SumWater, Dispatch::NextPairs)?;
        stepper.dispatch(kernels::BuoyBodies, Dispatch::ActiveBodies)?;
    }
    Ok(())
}

fn finish_bodies(stepper: &mut Stepper) -> Result<()> {
    stepper.dispatch(kernels::FinishBodies, Dispatch::ActiveBodies)?;
    if stepper.steps_with(StepFlags::CONTINUOUS) {
        let has_meshes = stepper.counts.largest_mesh > 0;
        stepper.dispatch(kernels::ListSweeps { has_meshes }, Dispatch::ActiveColliders)?;
        let node_budget = stepper.recorder.device().tuning().path_nodes;
        for (with_epa, size) in [(false, Dispatch::Sweeps), (true, Dispatch::DeferredSweeps)] {
            stepper.dispatch(kernels::SweepColliders { node_budget, with_epa }, size)?;
        }
        stepper.dispatch(kernels::StopBodies, Dispatch::ActiveBodies)?;
    }
    Ok(())
}

fn put_islands_to_sleep(stepper: &mut Stepper, span: f32) -> Result<()> {
    stepper.dispatch(kernels::UpdateSleepTimers { span }, Dispatch::ActiveBodies)?;
    stepper.dispatch(kernels::LinkIslands, Dispatch::Constraints)?;
    stepper.for_each_controller(kernels::LinkControllers)?;
    stepper.dispatch(kernels::FallAsleep, Dispatch::ActiveBodies)
}

fn report_touches(stepper: &mut Stepper) -> Result<()> {
    if stepper.counts.reporters > 0 {
        stepper.dispatch(kernels::ReportContacts, Dispatch::Contacts)?;
    }
    if stepper.counts.has(ColliderFlags::REPORTS_IMPACTS) {
        stepper.dispatch(kernels::ReportBlows, Dispatch::Contacts)?;
    }
    if stepper.counts.sensors > 0 {
        stepper.dispatch(kernels::UpdateSensors, Dispatch::NextPairs)?;
    }
    Ok(())
}
