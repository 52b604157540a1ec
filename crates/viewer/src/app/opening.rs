//! Reading a file with a progress bar.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::viewer::{Import, SceneFile};

pub fn open(path: &Path, import: Import) -> Result<SceneFile> {
    let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("{msg} {wide_bar} {pos}%")?);
    SceneFile::open(path, import, move |progress| {
        let percent = (100.0 * progress.done) as u64;
        let message = format!("making convex parts of mesh {} of {}", progress.mesh + 1, progress.meshes);
        if !std::io::stderr().is_terminal() && percent / 10 > bar.position() / 10 {
            eprintln!("{message}: {percent}%");
        }
        bar.set_message(message);
        bar.set_position(percent);
        if percent == 100 {
            bar.finish_and_clear();
        }
        ControlFlow::Continue(())
    })
}
