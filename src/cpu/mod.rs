//! The CPU backend. It runs in the rayon pool of whoever calls it.

mod backend;
mod bins;
mod broad_phase;
mod contact_list;
mod continuous;
mod controllers;
mod coupling;
mod dependents;
mod distant_set;
mod events;
mod hooks;
mod integrate;
mod lined;
mod mesh_tree;
mod narrow_phase;
mod near;
mod pages;
mod resolve;
mod rollback;
mod scheduler;
mod sleep;
mod sleeping_set;
mod stored;
mod threads;
pub mod tree;
mod velocity_sum;
mod water;

pub use backend::{CpuPhysics, StepInput, start};
pub use hooks::{AnyWidth, ColliderSearch, StepContext, StepHooks, Steps};
pub use lined::{Lined, lined};
pub use near::{Near, Paths};
pub use threads::least_per_task;
