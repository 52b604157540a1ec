//! Steps a scene of particles: in a window, headless, or into a picture.

fn main() -> anyhow::Result<()> {
    viewer::app::run::<scenes::ParticleScene>()
}
