//! Rays, shape casts, overlaps and nearest points, on the host.

mod batch;
mod bvh;
mod context;
mod description;
mod item;
mod search;
mod shapes;
mod tier;
mod touching;

pub use batch::{Queries, Query, QueryResult};
pub use bvh::QueryBvh;
pub use context::QueryContext;
pub use description::{Hit, Overlap, QueryFilter, Ray};
