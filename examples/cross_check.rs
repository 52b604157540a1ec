//! Runs scenes on the GPU and on the CPU, and fails at the first bit that differs.

fn main() -> anyhow::Result<std::process::ExitCode> {
    testkit::cross_check::run()
}
