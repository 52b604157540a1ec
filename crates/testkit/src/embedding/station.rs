//! Renderers' devices that tests take turns with, since a new one takes seconds to compile its pipelines.

use std::rc::Rc;
use std::sync::Mutex;

use viewer::renderer::{Context, Setup};
use vulkan_physics::testing::twin;
use vulkan_physics::{GpuConfig, GpuPhysics};

use crate::device;

/// The fields are in the order in which they must be dropped.
struct Opened {
    gpu: GpuPhysics,
    context: Rc<Context>,
    validation: bool,
}

struct Idle(Opened);

// SAFETY: its context has no other clone.
unsafe impl Send for Idle {}

static IDLE: Mutex<Vec<Idle>> = Mutex::new(Vec::new());

/// A device that one test has to itself. It must outlive all that is made on it, and of that nothing may be left.
pub struct Station {
    opened: Option<Opened>,
    is_passed_on: bool,
}

impl Station {
    /// One with the validation layer and no pipelines. It is destroyed in the end, so the layer names any object that
    /// has leaked.
    pub fn fresh() -> Self {
        Self { opened: Some(open(true)), is_passed_on: false }
    }

    pub fn borrowed(validation: bool) -> Self {
        if device::validates_all() {
            return Self::fresh();
        }
        let idle = IDLE.lock().unwrap().extract_if(.., |idle| idle.0.validation == validation).next();
        Self { opened: Some(idle.map_or_else(|| open(validation), |idle| idle.0)), is_passed_on: true }
    }

    pub fn context(&self) -> &Rc<Context> {
        &self.opened.as_ref().unwrap().context
    }

    /// # Safety
    /// As for [`Context::physics`].
    pub unsafe fn physics(&self, config: GpuConfig) -> GpuPhysics {
        twin(&self.opened.as_ref().unwrap().gpu, config)
    }
}

fn open(validation: bool) -> Opened {
    device::fail_on_validation_messages();
    let context = Context::new(Setup { validation, ..Setup::default() }).unwrap();
    // SAFETY: see the order of the fields. Only one thread at a time has it.
    let gpu = device::tuned(|_| (), || unsafe { context.physics(GpuConfig::default()) }).unwrap();
    Opened { gpu, context, validation }
}

impl Drop for Station {
    fn drop(&mut self) {
        if std::thread::panicking() {
            return;
        }
        assert_eq!(Rc::strong_count(self.context()), 1);
        assert_eq!(self.context().allocator.lock().unwrap().generate_report().allocations.len(), 0);
        if self.is_passed_on {
            IDLE.lock().unwrap().extend(self.opened.take().map(Idle));
        }
    }
}
