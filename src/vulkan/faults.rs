//! Fault injection, by which tests make Vulkan calls fail. It does nothing without the feature `testing`.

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

#[cfg(not(feature = "testing"))]
pub fn before(_: Call) -> Result<()> {
    Ok(())
}

#[cfg(feature = "testing")]
pub type Plan = Box<dyn FnMut(Call) -> Result<()>>;

#[cfg(feature = "testing")]
thread_local! {
    /// Decides what becomes of each of this thread's calls.
    pub static PLAN: std::cell::RefCell<Option<Plan>> = const { std::cell::RefCell::new(None) };
}

#[cfg(feature = "testing")]
pub fn before(call: Call) -> Result<()> {
    PLAN.with_borrow_mut(|plan| plan.as_mut().map_or(Ok(()), |plan| plan(call)))
}
