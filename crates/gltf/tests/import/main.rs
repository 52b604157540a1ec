//! The importer, on small files that the tests write. `tests/engine/gltf.rs`, in the root, steps one on a GPU.

mod encodings;
mod fixture;
mod fuzz;
mod joints;
mod motion;
mod parts;
mod placing;
mod refusals;
mod shapes;
mod surfaces;
