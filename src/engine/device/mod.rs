//! A world's state while it lives on a device: recording its journal, and learning what ran.

mod budget;
mod readback;
mod recording;

use std::sync::Arc;
use std::time::Duration;

pub use budget::Budget;
use budget::Pace;
use bytemuck::Zeroable;
pub use readback::{Extent, ReadRequest, Readback};
pub use recording::Work;

use super::journal::{Journal, SnapshotNumber};
use crate::gpu::Storage;
use crate::physics::{ContactCounts, RawEvent, Report, SleepingCounts, StaleTrees, Table};
use crate::state::{Clock, MAX_STRETCHES, State, TooManyPairs};
use crate::vulkan::SharedBuffer;

/// Beyond this, a batch of steps is split rather than given more room for its raw events.
const ROOMY_EVENTS: u32 = 1 << 20;

/// A journal entry, and for a step one of its stretches.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Place {
    entry: u64,
    stretch: u32,
}

impl Place {
    fn start_of(entry: u64) -> Self {
        Self { entry, stretch: 0 }
    }

    fn next_stretch(self) -> Self {
        Self { stretch: self.stretch + 1, ..self }
    }

    /// The word by which a stretch says that it was cancelled, in a recording that starts at `first`. Never zero.
    fn word(self, first: Self) -> u32 {
        (self.entry - first.entry) as u32 * MAX_STRETCHES + self.stretch + 1
    }

    fn from_word(word: u32, first: Self) -> Self {
        Self { entry: first.entry + u64::from((word - 1) / MAX_STRETCHES), stretch: (word - 1) % MAX_STRETCHES }
    }
}

/// How far the state has come on its way through the device.
#[derive(Clone)]
enum Stay {
    /// Its upload has yet to be recorded.
    Arriving(Arc<State>),
    Resident,
    /// Its last download has been recorded.
    Leaving,
}

/// What recording changes, and discarding changes back.
#[derive(Clone)]
struct Position {
    stay: Stay,
    storage: Storage,
    /// Where the next recording starts.
    cursor: Place,
    /// The steps that frames were allowed, and had no room for.
    deferred_steps: u32,
    /// Whether no ray has been cast since the buffers were made. A step that was to build the fixed tree in
    /// them may have been cancelled, unknown to the host.
    has_new_trees: bool,
}

pub struct DeviceResidency {
    position: Position,
    /// Counts the cancelled steps. A frame from before the latest did nothing.
    halts: u64,
    /// Whether the device is halted, and nothing recorded since lets it go on.
    is_halted: bool,
    /// Whether the state is wanted on the host, to shrink there.
    is_recalled: bool,
    /// Whether an arriving state finds its geometry in the buffers already.
    has_geometry: bool,
    stale: StaleTrees,
    /// The most that any step has needed.
    needed: ContactCounts,
    needed_events: u32,
    /// As of the latest completed frame.
    report: Report,
    sleeping: SleepingCounts,
    /// Counts the times that the fixed tree was found to be worth building. Earlier frames' advice is then stale.
    fixed_tree_requests: u64,
    pace: Pace,
}

/// A download of the whole state, for a snapshot.
pub struct Capture {
    entry: u64,
    pub number: SnapshotNumber,
    pub clock: Clock,
    pub readback: Readback,
}

/// One recording's claim on the device, until it is completed or discarded.
pub struct Pending {
    before: Position,
    halts: u64,
    fixed_tree_requests: u64,
    /// Whether it lets a halted device go on.
    resumes: bool,
    /// Where the recording after it starts.
    end: Place,
    /// In substeps of a body.
    work: u64,
    events: Option<SharedBuffer>,
    captures: Vec<Capture>,
    pub readback: Readback,
}

impl Pending {
    /// Whether it took any of the journal, on a device that has halted this many times by now.
    fn took_entries(&self, halts: u64) -> bool {
        self.halts == halts && self.end != self.before.cursor
    }
}

/// What a completed recording brought back. All of it is as of the journal's first entry.
pub struct Outcome {
    pub refused: Option<TooManyPairs>,
    pub overflowed: bool,
    pub events: Vec<RawEvent>,
    /// Those that no cancelled step came before.
    pub captures: Vec<Capture>,
    pub readback: Readback,
}

impl DeviceResidency {
    pub fn new(state: State, journal: &Journal) -> Self {
        let needed = state.contacts.counts();
        let report = Report { kept: needed, touching: state.contacts.touching() as u32, ..Zeroable::zeroed() };
        let stay = Stay::Arriving(Arc::new(state));
        let position = Position {
            stay,
            storage: Storage::default(),
            cursor: Place::start_of(journal.first()),
            deferred_steps: 0,
            has_new_trees: true,
        };
        Self {
            position,
            halts: 0,
            is_halted: false,
            is_recalled: false,
            has_geometry: false,
            stale: StaleTrees::Everything,
            needed,
            needed_events: 0,
            report,
            sleeping: Zeroable::zeroed(),
            fixed_tree_requests: 0,
            pace: Pace::default(),
        }
    }

    /// Has another state arrive in the same buffers. Earlier recordings must come neither to `complete` nor to `discard`.
    pub fn restart(&mut self, state: State, journal: &Journal, keeps_geometry: bool) {
        let has_geometry = keeps_geometry && (self.has_geometry || matches!(self.position.stay, Stay::Resident));
        let old = std::mem::replace(self, Self { has_geometry, ..Self::new(state, journal) });
        self.position.storage = old.position.storage;
        (self.needed_events, self.pace) = (old.needed_events, old.pace);
    }

    /// A recording that may have written the geometry will never run.
    pub fn forget_geometry(&mut self) {
        self.has_geometry = false;
    }

    /// The state, if it never reached the device.
    pub fn take_back(&mut self) -> Option<State> {
        match std::mem::replace(&mut self.position.stay, Stay::Leaving) {
            Stay::Arriving(state) => Some(Arc::unwrap_or_clone(state)),
            stay => {
                self.position.stay = stay;
                None
            }
        }
    }

    pub fn is_leaving(&self) -> bool {
        matches!(self.position.stay, Stay::Leaving)
    }

    pub fn is_halted(&self) -> bool {
        self.is_halted
    }

    /// Whether the state is on the device, and the next recording is to download it for shrinking.
    pub fn is_recalled(&self) -> bool {
        self.is_recalled && matches!(self.position.stay, Stay::Resident)
    }

    pub fn set_recalled(&mut self, is_recalled: bool) {
        self.is_recalled = is_recalled;
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    /// All pairs and contacts, sleeping or not, as of the latest completed frame.
    pub fn contact_counts(&self) -> ContactCounts {
        self.report.kept.plus(self.sleeping.held)
    }

    pub fn cursor(&self) -> u64 {
        self.position.cursor.entry
    }

    /// Has the next recording start with the journal. No recording may be pending.
    pub fn start_again(&mut self, journal: &Journal) {
        self.position.cursor = Place::start_of(journal.first());
    }

    pub fn storage(&self) -> &Storage {
        &self.position.storage
    }

    /// Whether a recording that has run, and is the next to complete, reports what a sound device could.
    pub fn is_sound(&self, pending: &Pending) -> bool {
        let report = pending.readback.report();
        let halts_within =
            report.halted_at == 0 || Place::from_word(report.halted_at, pending.before.cursor) < pending.end;
        let holds_events = |events: &SharedBuffer| Table::Events.bytes(report.event_count()) <= events.size;
        pending.readback.is_sound()
            && pending.captures.iter().all(|capture| capture.readback.is_sound())
            && (!pending.took_entries(self.halts) || (halts_within && pending.events.iter().all(holds_events)))
    }

    /// Notes how long a blocking submission took. Call it before `complete`.
    pub fn note_time(&mut self, pending: &Pending, time: Duration) {
        if pending.readback.report().halted_at == 0 {
            self.pace.note(pending.work, time);
        }
    }

    /// Recordings must come here in their order. Confirms in the journal what ran.
    pub fn complete(&mut self, pending: Pending, journal: &mut Journal) -> Outcome {
        let took_entries = pending.took_entries(self.halts);
        let Pending { before, fixed_tree_requests, end, events, captures, mut readback, .. } = pending;
        let report = readback.open();
        self.report = report;
        self.sleeping = readback.sleeping();
        let mut outcome =
            Outcome { refused: None, overflowed: false, events: Vec::new(), captures: Vec::new(), readback };
        if !took_entries {
            return outcome;
        }

        if report.had_many_lingering() && fixed_tree_requests == self.fixed_tree_requests {
            self.fixed_tree_requests += 1;
            self.stale = self.stale.max(StaleTrees::Both);
        }
        if let Some(events) = events {
            outcome.events = events.read(report.event_count() as usize).to_vec();
        }
        let reached = if report.halted_at == 0 { end } else { Place::from_word(report.halted_at, before.cursor) };
        outcome.captures = captures.into_iter().filter(|capture| capture.entry < reached.entry).collect();
        outcome.captures.iter_mut().for_each(|capture| _ = capture.readback.open());
        journal.confirm(reached.entry);
        journal.confirm_stretches(reached.stretch);
        if report.halted_at != 0 {
            outcome.refused = self.note_halt(journal);
            outcome.overflowed = outcome.refused.is_none();
        }
        if outcome.refused.is_none() {
            self.note_needs();
        }
        outcome
    }

    /// The journal's first entry is a step that was cancelled. It is tried again, unless it had too many pairs.
    fn note_halt(&mut self, journal: &mut Journal) -> Option<TooManyPairs> {
        let limit = journal.steps_from(0).next().map_or(u32::MAX, |step| step.request.max_pairs);
        let refused = (self.report.wanted.pairs > limit).then_some(TooManyPairs { limit });
        if refused.is_some() {
            journal.refuse();
        }
        self.halts += 1;
        self.is_halted = true;
        self.start_again(journal);
        self.stale = StaleTrees::Everything;
        refused
    }

    fn note_needs(&mut self) {
        let Report { wanted, wanted_events, kept_events, .. } = self.report;
        if wanted_events > self.needed_events - self.needed_events / 8 {
            let roomy = wanted_events.saturating_add(wanted_events / 2).min(ROOMY_EVENTS);
            self.needed_events = roomy.max(wanted_events.saturating_sub(kept_events)).max(self.needed_events);
        }
        self.needed.pairs = self.needed.pairs.max(wanted.pairs);
        self.needed.points = self.needed.points.max(wanted.points);
        self.needed.manifolds = self.needed.manifolds.max(wanted.manifolds);
    }

    /// Recordings must come here latest first.
    pub fn discard(&mut self, pending: Pending) {
        let cursor = if pending.halts == self.halts { pending.before.cursor } else { self.position.cursor };
        self.position = Position { cursor, ..pending.before };
        self.is_halted |= pending.resumes;
        self.stale = StaleTrees::Everything;
    }
}
