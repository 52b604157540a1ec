//! Result codes, the last error's text, and the guard that every call runs in.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};

use vulkan_physics::Error;

use crate::float_mode::with_default_floats;

/// What became of a call. After an error, `vph_last_error_text` says more. Unless it is said here, the call changed
/// nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphResult {
    /// The call succeeded.
    Ok,
    /// A pointer that is needed is null.
    NullPointer,
    /// A definition's `size` is not that of its type in this or an earlier release.
    StructSize,
    /// An enum or a set of flags has an unknown value, or the arguments do not go together.
    BadArgument,
    /// A number is not finite, or lies outside its limits.
    OutOfRange,
    /// A count lies outside its limits.
    CountOutOfRange,
    /// The body was removed, or the id names none.
    StaleBody,
    /// The collider was removed, or the id names none.
    StaleCollider,
    /// The joint was removed, or the id names none.
    StaleJoint,
    /// The character was removed, or the id names none.
    StaleCharacter,
    /// The vehicle or its chassis was removed, or the id names none.
    StaleVehicle,
    /// The particle system was removed, or the id names none.
    StaleParticleSystem,
    /// The soft body was removed, or the id names none.
    StaleSoftBody,
    /// The frame is of another world, or has been completed or discarded.
    UnknownFrame,
    /// A joint was given one body twice.
    SameBody,
    /// A body, joint, particle system, soft body or vertex of this kind has no such setting.
    WrongKind,
    /// The call would change what a character decides of its own body or collider.
    OnCharacter,
    /// Points or triangles make no shape, or one that cannot serve here.
    BadGeometry,
    /// A liquid's or grains' particles are too small for this gravity and step.
    SpacingTooFine,
    /// An index names no wheel, field, emitter, vertex or query.
    NoSuchPart,
    /// A step found too many colliders close together, and was not taken. Earlier steps and all edits stand.
    TooManyPairs,
    /// Frames must be completed or discarded before this call.
    FramesInFlight,
    /// An edit was meant for a step that has been taken or recorded already.
    StepRecorded,
    /// What was asked for cannot be done in this way. The text says what to do instead.
    Unavailable,
    /// There is no Vulkan loader, driver or suitable device, or the world was made without one.
    NoGpu,
    /// The device lacks something.
    Unsupported,
    /// Device memory, or room that was asked for in advance, could not be had. Any other lack of memory ends the
    /// program.
    OutOfMemory,
    /// The device was lost. The world goes on on the CPU; see `docs/limits.md`.
    DeviceLost,
    /// The driver could not compile one of the engine's kernels.
    KernelRefused,
    /// A Vulkan call failed in another way.
    Vulkan,
    /// The bytes are not a snapshot, or have been cut short or altered.
    BadSnapshot,
    /// The snapshot was written by a later release.
    NewerSnapshot,
    /// The engine has a bug. Destroy the world, and please report the text.
    Internal,
}

pub struct Failure {
    code: VphResult,
    text: String,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub fn new(code: VphResult, text: impl Into<String>) -> Self {
        Self { code, text: text.into() }
    }

    pub fn null(name: &str) -> Self {
        Self::new(VphResult::NullPointer, format!("`{name}` is null"))
    }

    /// The failure, as that of one element of an array.
    pub fn at(self, name: &str, index: usize) -> Self {
        Self { text: format!("{name}[{index}]: {}", self.text), ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let text = match error {
            Error::StaleBody(id) if id.to_bits() == 0 => {
                "a body's id is zero; the world's end of a joint is a fixed body".into()
            }
            _ => error.to_string(),
        };
        Self::new(code_of(&error), text)
    }
}

fn code_of(error: &Error) -> VphResult {
    match error {
        Error::InBulk { cause, .. } | Error::InWheel { cause, .. } => code_of(cause),
        Error::OutOfRange { .. } => VphResult::OutOfRange,
        Error::CountOutOfRange { .. } => VphResult::CountOutOfRange,
        Error::StaleBody(_) => VphResult::StaleBody,
        Error::StaleCollider(_) => VphResult::StaleCollider,
        Error::StaleJoint(_) => VphResult::StaleJoint,
        Error::StaleCharacter(_) => VphResult::StaleCharacter,
        Error::StaleVehicle(_) => VphResult::StaleVehicle,
        Error::StaleParticleSystem(_) => VphResult::StaleParticleSystem,
        Error::StaleSoftBody(_) => VphResult::StaleSoftBody,
        Error::UnknownFrame => VphResult::UnknownFrame,
        Error::SameBody(_) => VphResult::SameBody,
        Error::WrongKind { .. }
        | Error::WrongJoint { .. }
        | Error::WrongSystem { .. }
        | Error::WrongSoftBody { .. }
        | Error::WrongVertex { .. } => VphResult::WrongKind,
        Error::OnCharacter { .. } => VphResult::OnCharacter,
        Error::BadGeometry(_) => VphResult::BadGeometry,
        Error::SpacingTooFine { .. } => VphResult::SpacingTooFine,
        Error::NoSuchPart { .. } => VphResult::NoSuchPart,
        Error::TooManyPairs { .. } => VphResult::TooManyPairs,
        Error::FramesInFlight { .. } => VphResult::FramesInFlight,
        Error::StepRecorded { .. } => VphResult::StepRecorded,
        Error::Unavailable { .. } => VphResult::Unavailable,
        Error::NoGpu(_) => VphResult::NoGpu,
        Error::Unsupported(_) => VphResult::Unsupported,
        Error::OutOfMemory(_) => VphResult::OutOfMemory,
        Error::DeviceLost { .. } => VphResult::DeviceLost,
        Error::KernelRefused { .. } => VphResult::KernelRefused,
        Error::Vulkan { .. } => VphResult::Vulkan,
        Error::BadSnapshot(_) => VphResult::BadSnapshot,
        Error::NewerSnapshot { .. } => VphResult::NewerSnapshot,
        _ => VphResult::Internal,
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// Runs the body of a call, so that no panic leaves it.
pub fn run(call: impl FnOnce() -> Result) -> VphResult {
    let failure = match with_default_floats(|| panic::catch_unwind(AssertUnwindSafe(call))) {
        Ok(Ok(())) => return VphResult::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Failure::new(VphResult::Internal, format!("a bug in vulkan-physics: {}", text.unwrap_or("a panic")))
        }
    };
    // A C++ destructor may call after the thread's own values are gone. It gets the code alone.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&failure.text)));
    failure.code
}

/// Why the last call that failed on this thread did, in UTF-8. It is never null, and lasts until the next one
/// fails. Destroying null leaves it as it is. Calls and fields in it may have their Rust names, which lack the
/// prefix.
#[unsafe(no_mangle)]
pub extern "C" fn vph_last_error_text() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
