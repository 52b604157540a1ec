//! The Vulkan backend: the tables on a device, the rigid bodies' phases, and what any kind may use.

mod capacities;
mod changes;
mod config;
mod contacts;
mod device;
pub mod draw;
mod edits;
mod info;
pub mod kernels;
mod reductions;
pub mod rigid;
pub mod self_test;
mod sleeping_set;
pub mod sort;
mod storage;
mod transfers;
pub mod tree;

pub use capacities::grown_capacities;
pub use changes::{Changed, Changes};
pub use config::GpuConfig;
pub use contacts::{GatheredContacts, dispatch_over_pairs};
pub use device::GpuPhysics;
pub use edits::{GeometryWrites, record_batch, write_records};
pub use info::GpuInfo;
pub use reductions::{gather_controller_states, gather_motions, sum_statistics};
pub use sleeping_set::sleeping_records;
pub use storage::Storage;
pub use transfers::{Download, upload};
