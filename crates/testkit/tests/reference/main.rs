//! The tests that need large libraries, which the examples must not have to build: collision and queries against
//! `parry3d`, and random calls that `proptest` shrinks.

mod collision;
mod queries;
mod random_calls;
mod solids;
