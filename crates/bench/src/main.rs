//! Runs the CPU benchmark. The GPU's is the example `gpu_benchmark`.

fn main() -> anyhow::Result<()> {
    benchmarks::cpu::run()
}
