//! The seams through which tests make a driver fail, or pass for another. They do nothing without the feature
//! `testing`.

use super::adapter::Adapter;
use crate::Result;

/// A kind of call that can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Call {
    AllocateOnDevice,
    AllocateForHost,
    CreatePipeline,
    AllocateSet,
    CreateQueries,
    BeginCommands,
    Submit,
    Wait,
}

/// What a lost device may do to commands whose fence still reports success.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "testing"), allow(dead_code))]
pub enum SilentLoss {
    /// It runs none of them.
    Skips,
    /// It runs them, but what they leave for the host is garbage.
    Scribbles,
}

pub type Instrument = fn(&[u32]) -> Vec<u32>;

/// What becomes of one thread's calls.
#[derive(Default)]
#[allow(clippy::type_complexity)]
pub struct Seams {
    /// Decides whether each call fails.
    pub fault_hook: Option<Box<dyn FnMut(Call) -> Result<()>>>,
    /// Befalls every recording.
    pub silent_loss: Option<SilentLoss>,
    /// Changes the list of devices, and what their drivers say of them.
    pub disguise: Option<Box<dyn Fn(&mut Vec<Adapter>)>>,
    /// The kernel that the driver compiles wrongly.
    pub miscompiled: Option<&'static str>,
    /// Makes each kernel's SPIR-V a metered one; see `meter.rs`. It must be set for the whole life of a device.
    pub(crate) instrument: Option<Instrument>,
}

thread_local! {
    pub static SEAMS: std::cell::RefCell<Seams> = Default::default();
}

fn consult<T>(seam: impl FnOnce(&mut Seams) -> Option<T>) -> Option<T> {
    if cfg!(feature = "testing") { SEAMS.with_borrow_mut(seam) } else { None }
}

pub fn before(call: Call) -> Result<()> {
    consult(|seams| seams.fault_hook.as_mut().map(|hook| hook(call))).unwrap_or(Ok(()))
}

pub fn silent_loss() -> Option<SilentLoss> {
    consult(|seams| seams.silent_loss)
}

pub fn disguise(adapters: &mut Vec<Adapter>) {
    consult(|seams| seams.disguise.as_ref().map(|disguise| disguise(adapters)));
}

/// Turns a kernel's additions into subtractions, if it is the one to be compiled wrongly.
pub fn miscompile(kernel: &str, spirv: &mut [u32]) {
    const ADD: u32 = 5 << 16 | 129;
    const SUBTRACT: u32 = 5 << 16 | 131;
    if consult(|seams| seams.miscompiled) == Some(kernel) {
        spirv.iter_mut().filter(|word| **word == ADD).for_each(|word| *word = SUBTRACT);
    }
}

pub fn instrument() -> Option<Instrument> {
    consult(|seams| seams.instrument)
}
