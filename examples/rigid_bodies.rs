//! Steps a scene of rigid bodies: in a window, headless, or into a picture.

#[path = "common/app.rs"]
mod app;

fn main() -> anyhow::Result<()> {
    app::run::<app::scenes::Scene>()
}
