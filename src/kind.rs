//! What a kind of simulated thing gives the engine. Rigid bodies are the backends' own; every other kind has a
//! folder, declares its tables as part of `KindTables`, and implements `Kind` on its host-side description.

use std::any::Any;

use crate::cpu::StepContext;
use crate::gpu::Storage;
use crate::gpu::draw::{DrawConfig, DrawTargets, Source};
use crate::physics::{KindTables, Lengths, Scene, Table};
use crate::state::compare::Listing;
use crate::state::sections::{Sections, Tag};
use crate::state::{Phase, StepRequest};
use crate::vulkan::Recorder;
use crate::{Result, Stage};

/// Names the edits that kinds were given between two steps. The journal holds the number, and each kind its edits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BatchNumber(pub u64);

/// How large a kind is, in bodies that would cost as much.
#[derive(Clone, Copy, Default)]
pub struct KindSize {
    pub memory: u32,
    pub work: u32,
}

/// What a kind keeps on the CPU from one phase to the next. It is no part of the state, and may be lost between steps.
#[derive(Default)]
pub struct Scratch(Option<Box<dyn Any + Send + Sync>>);

impl Scratch {
    /// A kind always asks for the same type.
    pub fn get<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        let held = self.0.get_or_insert_with(|| Box::new(T::default()));
        held.downcast_mut().expect("a kind has one type of scratch")
    }
}

pub trait Kind {
    /// The stage that the kind's time is charged to.
    fn stage(&self) -> Stage;
    /// Sets the lengths of the kind's tables, which fall only in `shrink`. The engine sizes, uploads and downloads
    /// them.
    fn count_records(&self, lengths: &mut Lengths);
    /// Sets the lengths that `shrink` would leave at best.
    fn count_needed(&self, lengths: &mut Lengths);
    /// Frees the room that the kind no longer needs, as far as its waiting batches allow. Sets the `lengths` that its
    /// tables are then cut to, and raises them to hold the bodies that `tables` name.
    fn shrink(&mut self, tables: &mut KindTables, lengths: &mut Lengths);
    /// Stops naming body slots from `first` on, which have been given up.
    fn forget_bodies_from(&mut self, first: u32);
    fn size(&self) -> KindSize;

    /// Gives this number to the edits made since the last call, and returns whether there are any.
    fn close_batch(&mut self, number: BatchNumber) -> bool;
    fn apply_on_cpu(&self, batch: BatchNumber, tables: &mut KindTables);
    /// Records a batch's edits. A batch may be recorded more than once, and must do nothing while the device is
    /// halted.
    fn apply_on_gpu(&self, batch: BatchNumber, recorder: &mut Recorder, storage: &Storage) -> Result<()>;
    /// Drops the batches before `first_waiting`, which are known to have run.
    fn forget_batches(&mut self, first_waiting: BatchNumber);

    /// Refuses a step that the kind's method cannot hold.
    fn check_step(&self, request: &StepRequest) -> Result<()>;
    /// Whether the kind has work after the rigid bodies' in this phase. A kind that the world does not use has
    /// none. One that pushes bodies follows `Couple`, and asks for `Per::Proxy`.
    fn follows(&self, phase: Phase) -> bool;
    fn step_on_cpu(&self, phase: Phase, tables: &mut KindTables, scratch: &mut Scratch, context: &mut StepContext);
    /// Records the kind's work in a phase. The step's constants are set, and every table that lies in one buffer is
    /// bound.
    fn step_on_gpu(&self, phase: Phase, recorder: &mut Recorder, storage: &Storage) -> Result<()>;

    /// The small tables that come back from a device with the statistics.
    fn summary_tables(&self) -> &'static [Table];
    /// Reads the summary tables, which `tables` has as they were before the first batch that is still waiting.
    fn read_summary(&mut self, tables: &KindTables);
    /// A name for the kind's id allocator, and its hash.
    fn id_hash(&self) -> (&'static str, u64);
    /// Every record of the kind that affects later steps, for hashing and comparison.
    fn listings<'a>(&self, tables: &'a KindTables) -> Vec<Listing<'a>>;

    /// The shared buffers that the kind writes, each with the records that it needs.
    fn draw_outputs(&self, config: &DrawConfig) -> Vec<(Table, u32)>;
    fn publish(
        &self,
        recorder: &mut Recorder,
        source: Source,
        targets: &DrawTargets,
        config: &DrawConfig,
    ) -> Result<()>;

    /// The tags of the kind's snapshot sections.
    fn tags(&self) -> Vec<Tag>;
    fn save(&self, tables: &KindTables, sections: &mut Sections);
    /// Checks saved sections, and takes the kind's description from them. It allocates in proportion to their size.
    fn open(&mut self, sections: &Sections, scene: &Scene) -> Result<()>;
    /// Fills the kind's tables from the sections that `save` wrote or `open` accepted.
    fn revive(&mut self, sections: &Sections, tables: &mut KindTables) -> Result<()>;
    /// Fills the kind's tables from its description alone: what a lost device leaves of it.
    fn reset_tables(&self, tables: &mut KindTables);
}
