//! What all worlds share: the version, the threads and the log.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::{PoisonError, RwLock};

use crate::choice::{choice, known};
use crate::error::{Failure, VphResult, c_string, run};

const MOST_THREADS: u32 = 1024;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn vph_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Sets how many worker threads the library has, from 1 to 1,024. All worlds share them, and they last until the
/// program ends. Call it at most once, before anything is created. No result depends on it. Default: one for each
/// core.
#[unsafe(no_mangle)]
pub extern "C" fn vph_set_thread_count(threads: u32) -> VphResult {
    run(|| {
        if !(1..=MOST_THREADS).contains(&threads) {
            let text = format!("the number of threads is {threads}, and must be from 1 to {MOST_THREADS}");
            return Err(Failure::new(VphResult::CountOutOfRange, text));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize);
        pool.thread_name(|index| format!("physics {index}")).build_global().map_err(|error| {
            Failure::new(VphResult::Unavailable, format!("set the thread count once, before anything else: {error}"))
        })
    })
}

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphLogLevel {
    /// Something has failed. The validation layer's errors have this level.
    Error = 1,
    /// Something may surprise you, such as a move to the CPU.
    Warning,
    /// Something is worth knowing.
    Info,
    /// For finding faults in the engine.
    Debug,
}

choice!(VphLogLevel: Error, Warning, Info, Debug);

/// Takes a message in UTF-8, which lasts for the call alone. It may be called on any thread, and on several at once. It
/// must not throw, nor call this library.
pub type VphLogCallback = Option<unsafe extern "C" fn(level: VphLogLevel, message: *const c_char, user: *mut c_void)>;

/// The callback, and the address that it is given.
struct Sink(RwLock<(VphLogCallback, usize)>);

static SINK: Sink = Sink(RwLock::new((None, 0)));

impl log::Log for Sink {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &log::Record) {
        let level = match record.level() {
            log::Level::Error => VphLogLevel::Error,
            log::Level::Warn => VphLogLevel::Warning,
            log::Level::Info => VphLogLevel::Info,
            log::Level::Debug | log::Level::Trace => VphLogLevel::Debug,
        };
        // The lock is held through the call, so a callback that has been replaced is no longer running.
        let sink = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let (Some(callback), user) = *sink {
            let message = c_string(&record.args().to_string());
            // SAFETY: the promise of whoever set it.
            unsafe { callback(level, message.as_ptr(), ptr::with_exposed_provenance_mut(user)) };
        }
    }

    fn flush(&self) {}
}

/// Sends the messages of all levels up to this one to a callback, with `user`. Both may be null, and without a
/// callback nothing is logged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_set_log_callback(
    callback: VphLogCallback,
    user: *mut c_void,
    up_to: MaybeUninit<VphLogLevel>,
) -> VphResult {
    run(|| {
        let filter = match known(up_to)? {
            VphLogLevel::Error => log::LevelFilter::Error,
            VphLogLevel::Warning => log::LevelFilter::Warn,
            VphLogLevel::Info => log::LevelFilter::Info,
            VphLogLevel::Debug => log::LevelFilter::Debug,
        };
        *SINK.0.write().unwrap_or_else(PoisonError::into_inner) = (callback, user.expose_provenance());
        // This fails only if it is the logger already.
        _ = log::set_logger(&SINK);
        log::set_max_level(filter);
        Ok(())
    })
}
