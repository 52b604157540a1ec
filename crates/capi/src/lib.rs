//! The C API; see `docs/c.md`. cbindgen makes `include/vulkan_physics.h` from these modules, in this order, and their
//! docs are its comments.
//!
//! Every function has the one contract that the header's preamble states: each pointer is null or valid for what its
//! type says. So the bodies are not split into `unsafe` blocks, and have no safety sections of their own.

#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]
#![warn(missing_docs)]

mod args;
mod choice;
mod def;
mod error;
mod float_mode;
mod ids;
mod process;

mod gpu;
mod lending;

mod world;
mod world_reports;
mod world_settings;

mod geometry;

mod collider_def;
mod colliders;

mod bodies;
mod body_edits;

mod joint_def;
mod joints;

mod characters;
mod vehicles;

mod queries;

mod events;

mod snapshots;

mod particle_defs;
mod particles;

mod soft_meshes;

mod soft_def;

mod soft_bodies;
mod soft_edits;

mod debug_lines;

mod frames;
mod timestep;

mod drawing;
