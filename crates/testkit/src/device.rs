//! The device for tests. A missing driver or layer fails the test, and so does any message from
//! the validation layer.

use std::io::Write;
use std::sync::{Mutex, OnceLock};

use vulkan_physics::testing::{Adapter, Tuning, twin, with_seams};
use vulkan_physics::{GpuConfig, GpuPhysics};

struct Strict;

impl log::Log for Strict {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target() == "vulkan"
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            // The message comes from inside a Vulkan call, through which a panic cannot pass.
            let _ = writeln!(std::io::stderr(), "validation: {}", record.args());
            std::process::abort();
        }
    }

    fn flush(&self) {}
}

pub fn fail_on_validation_messages() {
    if log::set_logger(&Strict).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}

/// Runs `open` while `disguise` changes what the drivers say of their devices.
pub fn disguised<T>(disguise: impl Fn(&mut Vec<Adapter>) + 'static, open: impl FnOnce() -> T) -> T {
    let before = with_seams(|seams| seams.disguise.replace(Box::new(disguise)));
    let opened = open();
    with_seams(|seams| seams.disguise = before);
    opened
}

/// Lavapipe needs over a gigabyte for a moment to compile a large kernel, and each thread's own heap would keep that.
fn share_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const M_ARENA_MAX: i32 = -8;
        unsafe extern "C" {
            safe fn mallopt(parameter: i32, value: i32) -> i32;
        }
        mallopt(M_ARENA_MAX, 2);
    }
}

/// Runs `open` with each device's tuning changed by `tune`. Their new buffers hold garbage, as a discrete GPU's do.
/// With `TRACK_ACTIVITY` set, all worlds on them pass over what is fixed or asleep, as large ones do.
pub fn tuned<T>(tune: impl Fn(&mut Tuning) + 'static, open: impl FnOnce() -> T) -> T {
    share_heaps();
    let disguise = move |adapters: &mut Vec<Adapter>| {
        for Adapter { tuning, .. } in adapters {
            tune(tuning);
            tuning.poisons_buffers = true;
            if std::env::var_os("TRACK_ACTIVITY").is_some() {
                tuning.least_idle = 0;
            }
        }
    };
    disguised(disguise, open)
}

/// Whether every test is to have the validation layer, and a new device where it would borrow one. The layer names what
/// has leaked when a device is destroyed.
pub fn validates_all() -> bool {
    std::env::var_os("VALIDATE_ALL").is_some()
}

fn validated(config: GpuConfig) -> GpuPhysics {
    fail_on_validation_messages();
    GpuPhysics::headless(config.validation(true)).expect("tests need a Vulkan driver and layers; run scripts/setup")
}

/// A device that has yet to compile its pipelines.
pub fn new_gpu(config: GpuConfig) -> GpuPhysics {
    tuned(|_| (), || validated(config))
}

/// The shared device with other settings, and with what the drivers say of it changed by `disguise`.
pub fn disguised_gpu(config: GpuConfig, disguise: impl Fn(&mut Adapter) + 'static) -> GpuPhysics {
    let base = if validates_all() { new_gpu(GpuConfig::default()) } else { gpu() };
    disguised(move |adapters| adapters.iter_mut().for_each(&disguise), || twin(&base, config))
}

pub fn gpu_with(config: GpuConfig) -> GpuPhysics {
    disguised_gpu(config, |_| ())
}

pub fn tuned_gpu(tune: impl Fn(&mut Tuning) + 'static) -> GpuPhysics {
    disguised_gpu(GpuConfig::default(), move |adapter| tune(&mut adapter.tuning))
}

/// A shared device on which small worlds take the paths that large ones do on hardware, with workgroups in reverse.
pub fn miniature_gpu() -> GpuPhysics {
    static GPU: OnceLock<GpuPhysics> = OnceLock::new();
    let miniature = Tuning {
        fused_bodies: 200,
        least_idle: 0,
        medium_constraints: 4000,
        groups_per_row: 3,
        chunk_bytes: 64 << 10,
        reverses_groups: true,
        ..Tuning::HARDWARE
    };
    GPU.get_or_init(|| tuned(move |tuning| *tuning = miniature, || validated(GpuConfig::default()))).clone()
}

/// The device that the tests of one program share, so that each pipeline is compiled once.
pub fn gpu() -> GpuPhysics {
    static GPU: OnceLock<GpuPhysics> = OnceLock::new();
    GPU.get_or_init(|| new_gpu(GpuConfig::default())).clone()
}

/// Lends a device to a test of mechanics, which takes thousands of steps whose commands other tests validate. So it has
/// no validation layer unless `VALIDATE_ALL` is set, and since a queue runs one step at a time, no other test shares
/// it.
pub fn with_own_gpu(test: impl FnOnce(GpuPhysics)) {
    static IDLE: Mutex<Vec<GpuPhysics>> = Mutex::new(Vec::new());
    let idle = IDLE.lock().unwrap().pop();
    let gpu = idle.unwrap_or_else(|| match validates_all() {
        true => new_gpu(GpuConfig::default()),
        false => tuned(|_| (), || GpuPhysics::headless(GpuConfig::default()))
            .expect("tests need a Vulkan driver; run scripts/setup"),
    });
    test(gpu.clone());
    IDLE.lock().unwrap().push(gpu);
}

/// The shared device, with buffers that start with no room for contacts, and always tracking what is active.
pub fn cramped_gpu() -> GpuPhysics {
    static GPU: OnceLock<GpuPhysics> = OnceLock::new();
    let config = GpuConfig::default().contacts_per_collider(0).timestamps(true);
    GPU.get_or_init(|| disguised_gpu(config, |adapter| adapter.tuning.least_idle = 0)).clone()
}
