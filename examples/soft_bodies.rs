//! Steps a scene of cloth, ropes, hair or jelly: in a window, headless, or into a picture.

fn main() -> anyhow::Result<()> {
    viewer::app::run::<scenes::SoftScene>()
}
