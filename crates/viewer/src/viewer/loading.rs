//! A file that is being read while the window goes on.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use vulkan_physics_gltf::Progress;

use super::{Import, SceneFile};

/// Dropping it ends any decomposition.
pub struct Loading {
    progress: Arc<Mutex<Option<Progress>>>,
    thread: JoinHandle<Result<SceneFile>>,
}

impl Loading {
    pub fn start(path: PathBuf, import: Import) -> Self {
        let progress = Arc::new(Mutex::new(None));
        let shared = Arc::downgrade(&progress);
        let note = move |now| {
            let Some(shared) = shared.upgrade() else { return ControlFlow::Break(()) };
            *shared.lock().unwrap() = Some(now);
            ControlFlow::Continue(())
        };
        // With threads of its own, it holds up no step on the CPU.
        let open = move || {
            let pool = rayon::ThreadPoolBuilder::new().build()?;
            pool.install(|| SceneFile::open(&path, import, note))
        };
        Self { progress, thread: thread::spawn(open) }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn finish(self) -> Result<SceneFile> {
        self.thread.join().map_err(|_| anyhow!("the thread that read the file has panicked"))?
    }
}

impl fmt::Display for Loading {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self.progress.lock().unwrap() {
            Some(progress) => write!(formatter, "making convex parts, {:.0}%", 100.0 * progress.done),
            None => formatter.write_str("loading"),
        }
    }
}
