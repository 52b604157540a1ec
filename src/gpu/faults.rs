//! The seam through which the crate's own tests make Vulkan calls fail. In any other build it is empty.

use crate::Result;

/// A kind of call that can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

#[cfg(not(test))]
pub fn before(_: Call) -> Result<()> {
    Ok(())
}

#[cfg(test)]
type Plan = Box<dyn FnMut(Call) -> Result<()>>;

#[cfg(test)]
thread_local! {
    /// Decides what becomes of each of this thread's calls.
    pub static PLAN: std::cell::RefCell<Option<Plan>> = const { std::cell::RefCell::new(None) };
}

#[cfg(test)]
pub fn before(call: Call) -> Result<()> {
    PLAN.with_borrow_mut(|plan| plan.as_mut().map_or(Ok(()), |plan| plan(call)))
}
