//! Steps a scene of particles: in a window, headless, or into a picture.

#[path = "common/app.rs"]
mod app;

fn main() -> anyhow::Result<()> {
    app::run::<app::scenes::ParticleScene>()
}
