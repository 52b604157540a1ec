//! Provides the SPIR-V of `shaders/`: compiled under the engine's feature `compile-shaders`, or else from the archive.

fn main() -> anyhow::Result<()> {
    vulkan_physics_codegen::build_renderer("shaders".as_ref(), "../../shaders/include".as_ref())
}
