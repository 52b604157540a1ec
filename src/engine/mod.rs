//! Keeps a world's state on one backend or the other, and the host's mirror of it up to date.
//!
//! Every edit and step goes through the journal unless it can take effect at once. `docs/architecture.md` draws
//! the states that the residency goes through.

mod blocking;
mod capture;
mod device;
mod editing;
mod event;
mod event_tracker;
mod frames;
mod host;
mod journal;
mod mirror;
mod moves;
mod policy;
mod restoring;
mod shrinking;
mod slot_map;
mod strain_sources;

pub use blocking::Fetched;
pub use capture::{Captured, CapturedState};
use device::DeviceResidency;
pub use device::{Budget, Extent, ReadRequest};
pub use event::Event;
use event_tracker::EventTracker;
pub use event_tracker::{TouchingPair, ids};
pub use frames::PendingFrame;
use host::HostResidency;
pub use host::RunLimits;
use journal::Journal;
pub use journal::{FrameNumber, SnapshotNumber};
use mirror::Mirror;
pub use policy::{Backend, BackendDecision, BackendPolicy, Fallback, FallbackReason, WorldSize};
pub use restoring::Restart;
pub use shrinking::Needs;
use shrinking::ShrinkPolicy;
use strain_sources::StrainSources;

use crate::common::StageTimes;
use crate::geometry::Geometries;
use crate::gpu::draw::Source;
use crate::kinds::Kinds;
use crate::physics::{Contact, ContactCache, ContactCounts, ContactReport, Scene};
use crate::query::QueryContext;
use crate::rigid::Registry;
use crate::state::{State, WorldCounts};
use crate::vulkan::Usage;
use crate::{Profile, SimdWidth, Stage};

/// Where the state lives.
enum Residency {
    Host(Box<HostResidency>),
    Device(Box<DeviceResidency>),
}

/// What a world asks of a backend.
#[derive(Clone, Copy)]
pub struct Demand {
    pub size: WorldSize,
    pub counts: WorldCounts,
}

/// How far the steps on a device have come.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub steps: u64,
    /// The contacts that touched in the last of them.
    pub touching: usize,
}

/// The world's stays on a device.
#[derive(Default)]
struct Epoch {
    /// Counts the moves there, to tell one stay's frames from another's.
    number: u64,
    /// As of the last recording that completed during a stay.
    progress: Progress,
}

/// Running totals for the profile.
#[derive(Default)]
struct Meters {
    device: Usage,
    cpu_times: StageTimes,
    overflows: u64,
}

pub struct Engine {
    mirror: Mirror,
    journal: Journal,
    residency: Residency,
    epoch: Epoch,
    policy: BackendPolicy,
    shrink_policy: ShrinkPolicy,
    strain_sources: StrainSources,
    kinds: Kinds,
    events: EventTracker,
    /// In their order, until the world takes them.
    captured: Vec<(SnapshotNumber, Captured)>,
    captures_asked: SnapshotNumber,
    meters: Meters,
    simd_width: SimdWidth,
}

impl Engine {
    pub fn new(policy: BackendPolicy, simd_width: SimdWidth) -> Self {
        let mut engine = Self {
            mirror: Mirror::default(),
            journal: Journal::default(),
            residency: Residency::Host(Box::new(HostResidency::new(State::default(), simd_width))),
            epoch: Epoch::default(),
            policy,
            shrink_policy: ShrinkPolicy::default(),
            strain_sources: StrainSources::NONE,
            kinds: Kinds::default(),
            events: EventTracker::default(),
            captured: Vec::new(),
            captures_asked: SnapshotNumber(0),
            meters: Meters::default(),
            simd_width,
        };
        engine.run_edits_on_host();
        engine
    }

    /// The rigid bodies as last read, with every edit made since.
    pub fn scene(&self) -> &Scene {
        &self.mirror.scene
    }

    /// Whether steps must search for strained islands.
    pub fn may_strain(&self) -> bool {
        self.strain_sources.has_any()
    }

    pub fn query_context(&self, registry: &Registry, geometries: &Geometries) -> QueryContext<'_> {
        QueryContext::new(&self.mirror.scene, self.mirror.bvh(), registry, geometries)
    }

    /// The step that a body in the mirror is from.
    pub fn step_of(&self, body: u32) -> u64 {
        self.mirror.step_of(body)
    }

    /// Whether every body in the mirror is from the last step known to have run.
    pub fn mirror_is_whole(&self) -> bool {
        self.mirror.read_at() == self.journal.clock().steps
    }

    /// Whether every body in the mirror is from the last step that was asked for.
    pub fn mirror_is_current(&self) -> bool {
        self.mirror_is_whole() && self.journal.steps_from(0).next().is_none()
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn policy(&self) -> &BackendPolicy {
        &self.policy
    }

    pub fn policy_mut(&mut self) -> &mut BackendPolicy {
        &mut self.policy
    }

    pub fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// Edits to these reach the journal before the next step.
    pub fn kinds_mut(&mut self) -> &mut Kinds {
        &mut self.kinds
    }

    pub fn touching_pairs(&self) -> Vec<TouchingPair> {
        self.events.touches()
    }

    pub fn drain_events(&mut self) -> Vec<Event> {
        self.events.drain()
    }

    pub fn is_on_device(&self) -> bool {
        matches!(self.residency, Residency::Device(_))
    }

    /// The state that a frame draws.
    pub fn source(&self) -> Source<'_> {
        match &self.residency {
            Residency::Device(device) => Source::Device(device.storage()),
            Residency::Host(host) => Source::Host(host.scene(&self.mirror), &host.kind_tables),
        }
    }

    /// The touching contacts that are `wanted`, if the state is on the host.
    pub fn contacts_on_host(&self, wanted: impl Fn(&Contact) -> bool) -> Vec<ContactReport> {
        let Residency::Host(host) = &self.residency else { return Vec::new() };
        host.cpu.contacts_where(&wanted).reports(host.scene(&self.mirror), self.journal.geometry())
    }

    /// All pairs and contacts, if the state is on the host.
    pub fn contact_cache_on_host(&self) -> ContactCache {
        let Residency::Host(host) = &self.residency else { return ContactCache::default() };
        host.cpu.contacts()
    }

    /// The first journal entry that has neither run nor been recorded.
    pub fn cursor(&self) -> u64 {
        match &self.residency {
            Residency::Device(device) => device.cursor(),
            Residency::Host(_) => self.journal.first(),
        }
    }

    /// Whether a step has been cancelled, and nothing recorded since lets the device go on.
    pub fn is_halted(&self) -> bool {
        matches!(&self.residency, Residency::Device(device) if device.is_halted())
    }

    pub fn steps_owed(&self) -> usize {
        self.journal.steps_from(self.cursor()).count()
    }

    /// How many contacts touched in the last step known to have run.
    pub fn touching(&self) -> usize {
        match &self.residency {
            Residency::Device(device) => device.report().touching_contacts(),
            Residency::Host(host) => host.cpu.touching(),
        }
    }

    /// The pairs and contacts after the last step known to have run.
    fn contact_counts(&self) -> ContactCounts {
        match &self.residency {
            Residency::Device(device) => device.contact_counts(),
            Residency::Host(host) => host.cpu.counts(),
        }
    }

    pub fn profile(&self) -> Profile {
        let ContactCounts { pairs, points, manifolds } = self.contact_counts();
        let device_bytes = if let Residency::Device(device) = &self.residency { device.storage().bytes() } else { 0 };
        let Meters { device, cpu_times, overflows } = &self.meters;
        let mut times = *cpu_times;
        device.times.iter().for_each(|(stage, time)| times.add(Stage::ALL[*stage], *time));
        Profile {
            steps: self.journal.clock().steps,
            dispatches: device.dispatches,
            submissions: device.submissions,
            pipelines: device.earlier_pipelines,
            overflows: *overflows,
            uploaded_bytes: device.uploaded_bytes,
            downloaded_bytes: device.downloaded_bytes,
            device_bytes,
            pairs: pairs as usize,
            point_manifolds: points as usize,
            patch_manifolds: manifolds as usize,
            times,
        }
    }

    /// Where frames that the renderer submits count their commands.
    pub fn usage_mut(&mut self) -> &mut Usage {
        &mut self.meters.device
    }
}
