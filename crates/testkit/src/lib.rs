//! What the tests share: devices, harnesses that run on both backends, and random worlds.

pub mod cross_check;
pub mod device;
pub mod embedding;
pub mod harness;
pub mod matrix;
pub mod props;
pub mod random_world;
pub mod soft;
pub mod tanks;
