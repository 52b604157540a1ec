//! Times each stage of a step on the GPU. The binary needs no other file, only a Vulkan loader and driver.

fn main() -> anyhow::Result<()> {
    benchmarks::gpu::run()
}
