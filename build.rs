//! Provides the kernels' SPIR-V, and translates the shared GLSL to Rust.

fn main() -> anyhow::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimized");
    }
    vulkan_physics_codegen::build_engine("shaders".as_ref())
}
