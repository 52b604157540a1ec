//! Steps any scene, by default one of rigid bodies: in a window, headless, or into a picture.

fn main() -> anyhow::Result<()> {
    viewer::app::run::<scenes::AnyScene>()
}
