//! The order of a step, which both backends follow.

use super::clock::Tick;
use crate::Stage;
use crate::physics::SolverPass;

/// One part of a step. Each backend matches these exhaustively, and may fuse neighbours. After the rigid
/// bodies' work in a phase come the other kinds that follow it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(clippy::enum_variant_names)]
pub enum Phase {
    /// Clears scratch, and tells of the bodies that the last step set aside.
    Begin,
    /// Renews fat AABBs, and finds this step's pairs.
    BroadPhase,
    /// Finds times of impact and contacts. After it the step is known to fit, and may change the state.
    NarrowPhase,
    /// Applies combine rules and one-way colliders to the contacts.
    Materials,
    /// Wakes the islands that something has disturbed.
    Wake,
    /// Finds what water does to the bodies that are awake.
    Buoyancy,
    /// Marks the contacts with faces that other immovable colliders bury.
    BurySeams,
    /// Gives each constraint a colour.
    Colour,
    /// Applies gravity, forces and damping for one substep, counted from zero.
    IntegrateVelocities { substep: u32 },
    /// Sets each character's velocity for the step, and finds each wheel's ground.
    Steer,
    /// Turns contacts and joints into the solver's constraints.
    Prepare,
    /// Finds the islands whose loads need finer substeps.
    FindStrain,
    /// One iteration over all constraints. Only the warm start takes those of refined islands.
    Solve(SolverPass),
    /// Makes the proxies through which matter meets the bodies in one substep; see
    /// `shaders/shared/coupling/proxy.glsl`. This phase and the next three come only if a kind follows it.
    Couple { substep: u32 },
    /// Soft bodies take one of the substep's fine steps, counted from zero, and push the particles that they touch.
    Deform { index: u32 },
    /// Liquids and grains take that fine step. The rigid bodies have no work in either phase.
    Flow { is_last: bool },
    /// The proxies take up that fine step's impulses, and after the last their bodies do.
    MoveProxies { is_last: bool },
    /// One iteration over the vehicles' wheels.
    SolveWheels { substep: u32 },
    /// Resolves the bounces that happen in one substep.
    Impacts,
    /// Moves the bodies through one substep, and completes its impacts.
    IntegratePositions,
    /// Solves and moves the refined islands, in the finer substeps that make up this one.
    Refine,
    /// Gives this step's contacts their impulses. On a GPU they stay in the `next_` tables until the step has ended.
    StoreImpulses,
    /// Stores the bodies' new poses, short of anything that they would have tunnelled through.
    FinishBodies,
    /// Puts each character on its ground, and stores the wheels.
    StoreControllers,
    /// Breaks the joints that the step has overloaded.
    BreakJoints,
    /// Puts islands to sleep. `span` is the seconds since this phase last ran.
    Sleep { span: f32 },
    /// Tells of the contacts and sensors' pairs that have begun or ceased to touch, and of blows.
    ReportTouches,
    /// The rigid bodies are done. Kinds that only feel them take their step.
    End,
}

impl Phase {
    /// Whether it is one of those from the first substep's start to the last one's end.
    pub fn is_in_substeps(self) -> bool {
        matches!(
            self,
            Self::IntegrateVelocities { .. }
                | Self::Steer
                | Self::SolveWheels { .. }
                | Self::Prepare
                | Self::Couple { .. }
                | Self::Deform { .. }
                | Self::Flow { .. }
                | Self::MoveProxies { .. }
                | Self::Solve(_)
                | Self::Impacts
                | Self::IntegratePositions
                | Self::FindStrain
                | Self::Refine
        )
    }

    /// The stage that the rigid bodies' time in this phase counts towards.
    pub fn stage(self) -> Stage {
        match self {
            Self::BroadPhase => Stage::BroadPhase,
            Self::NarrowPhase | Self::Materials | Self::BurySeams | Self::Steer | Self::StoreControllers => {
                Stage::NarrowPhase
            }
            Self::Colour
            | Self::Prepare
            | Self::Solve(_)
            | Self::SolveWheels { .. }
            | Self::Impacts
            | Self::FindStrain
            | Self::Refine
            | Self::StoreImpulses => Stage::Resolve,
            Self::Couple { .. } | Self::Deform { .. } | Self::Flow { .. } | Self::MoveProxies { .. } => {
                Stage::Particles
            }
            _ => Stage::Integrate,
        }
    }
}

impl Tick {
    /// This step's phases, in order. `is_followed` says whether any other kind follows a phase.
    pub fn phases(&self, is_followed: impl Fn(Phase) -> bool) -> Vec<Phase> {
        let couples = is_followed(Phase::Couple { substep: 0 });
        let mut phases = vec![Phase::Begin, Phase::BroadPhase, Phase::NarrowPhase, Phase::Materials, Phase::Wake];
        phases.extend([Phase::Buoyancy, Phase::BurySeams, Phase::Colour]);
        for substep in 0..self.substeps {
            phases.push(Phase::IntegrateVelocities { substep });
            if substep == 0 {
                phases.extend([Phase::Steer, Phase::Prepare, Phase::FindStrain, Phase::Solve(SolverPass::WarmStart)]);
            }
            if couples {
                phases.push(Phase::Couple { substep });
                for index in 0..self.step.fine_steps {
                    let is_last = index + 1 == self.step.fine_steps;
                    phases.extend([Phase::Deform { index }, Phase::Flow { is_last }, Phase::MoveProxies { is_last }]);
                }
            }
            phases.extend([
                Phase::SolveWheels { substep },
                Phase::Impacts,
                Phase::Solve(SolverPass::Biased),
                Phase::IntegratePositions,
                Phase::Solve(SolverPass::Relax),
                Phase::Refine,
            ]);
        }
        phases.extend([Phase::StoreImpulses, Phase::FinishBodies, Phase::StoreControllers, Phase::BreakJoints]);
        phases.extend(self.sleep_span.map(|span| Phase::Sleep { span }));
        phases.extend([Phase::ReportTouches, Phase::End]);
        phases
    }
}
