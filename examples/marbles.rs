//! A marble run to play, whose logic is written on recorded frames; see `crates/scenes/src/marble_run.rs`.

fn main() -> anyhow::Result<()> {
    viewer::app::marbles::run()
}
