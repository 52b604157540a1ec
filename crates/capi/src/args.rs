//! Reading a call's arguments, and writing its results.

use std::ffi::c_char;
use std::slice;

use vulkan_physics::glam::{Quat, Vec3};

use crate::error::{Failure, Result, VphResult, run};

/// The header's `VPH_UNSET`.
pub const UNSET: f32 = -f32::MAX;
pub const IDENTITY: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
/// Above any of the engine's own limits, and below any negative `int` that has become a `size_t`.
const LONGEST_ARRAY: usize = 1 << 30;

pub fn if_set(value: f32) -> Option<f32> {
    (value != UNSET).then_some(value)
}

/// Several numbers, which must be all set or all unset.
pub fn if_all_set<const N: usize>(values: [f32; N], name: &str) -> Result<Option<[f32; N]>> {
    match values.iter().filter(|value| **value == UNSET).count() {
        0 => Ok(Some(values)),
        unset if unset == N => Ok(None),
        _ => Err(Failure::new(VphResult::BadArgument, format!("`{name}` is partly unset; set all {N} of its numbers"))),
    }
}

pub fn pair_or_unset(pair: Option<(f32, f32)>) -> [f32; 2] {
    pair.map_or([UNSET; 2], Into::into)
}

/// The header's `const float name[3]`.
#[repr(transparent)]
pub struct Float3(*const [f32; 3]);

impl Float3 {
    pub unsafe fn optional(self) -> Option<Vec3> {
        self.0.as_ref().filter(|values| **values != [UNSET; 3]).copied().map(Vec3::from)
    }

    pub unsafe fn read(self, name: &str) -> Result<Vec3> {
        Ok(Vec3::from(*borrow(self.0, name)?))
    }
}

/// The header's `const float name[4]`.
#[repr(transparent)]
pub struct Float4(*const [f32; 4]);

impl Float4 {
    pub unsafe fn read(self, name: &str) -> Result<Quat> {
        Ok(Quat::from_array(*borrow(self.0, name)?))
    }
}

pub unsafe fn borrow<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    pointer.as_ref().ok_or_else(|| Failure::null(name))
}

pub unsafe fn borrow_mut<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    pointer.as_mut().ok_or_else(|| Failure::null(name))
}

/// An array may be null only if it is empty.
pub fn check_array<T>(items: *const T, count: usize, name: &str) -> Result {
    if count > LONGEST_ARRAY.min(isize::MAX as usize / size_of::<T>()) {
        let text = format!("`{name}` has {count} elements, and an array may have {LONGEST_ARRAY}");
        return Err(Failure::new(VphResult::CountOutOfRange, text));
    }
    if items.is_null() && count > 0 { Err(Failure::null(name)) } else { Ok(()) }
}

pub unsafe fn array<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    check_array(items, count, name)?;
    Ok(if count == 0 { &[] } else { slice::from_raw_parts(items, count) })
}

/// `count` vectors, of three floats each.
pub unsafe fn vectors<'a>(floats: *const f32, count: usize, name: &str) -> Result<&'a [Vec3]> {
    array(floats.cast(), count, name)
}

/// `count` quaternions, of four floats each, which need not have the alignment of `Quat`.
pub unsafe fn quaternions(floats: *const f32, count: usize, name: &str) -> Result<Vec<Quat>> {
    Ok(array(floats.cast(), count, name)?.iter().copied().map(Quat::from_array).collect())
}

pub fn check_output<T>(output: *mut T) -> Result {
    if output.is_null() {
        Err(Failure::new(VphResult::NullPointer, "the pointer for a result is null"))
    } else {
        Ok(())
    }
}

/// Runs a call that has one result. It does not start if there is nowhere to put that.
pub unsafe fn give<T>(output: *mut T, call: impl FnOnce() -> Result<T>) -> VphResult {
    run(|| {
        check_output(output)?;
        output.write(call()?);
        Ok(())
    })
}

/// Runs a call that makes an object, which `destroy` ends.
pub unsafe fn create<T>(output: *mut *mut T, call: impl FnOnce() -> Result<T>) -> VphResult {
    give(output, || Ok(Box::into_raw(Box::new(call()?))))
}

pub unsafe fn destroy<T>(object: *mut T) -> VphResult {
    // Cleaning up after a failure must not lose its text.
    if object.is_null() {
        return VphResult::NullPointer;
    }
    run(|| {
        drop(Box::from_raw(object));
        Ok(())
    })
}

/// Runs a call whose result is a list: as much of it as fits goes into `items`, and its whole length into `count`.
pub unsafe fn list<T, I: IntoIterator<Item = T>>(
    items: *mut T,
    capacity: usize,
    count: *mut usize,
    call: impl FnOnce() -> Result<I>,
) -> VphResult {
    give(count, || {
        check_array(items, capacity, "the array for the results")?;
        Ok(fill(items, capacity, call()?))
    })
}

/// Writes as many values as fit, and counts them all.
pub unsafe fn fill<T>(items: *mut T, capacity: usize, values: impl IntoIterator<Item = T>) -> usize {
    let mut count = 0;
    for value in values {
        if count < capacity {
            items.add(count).write(value);
        }
        count += 1;
    }
    count
}

/// Text with a terminating zero, cut short between two characters if need be.
pub fn fixed_text<const N: usize>(text: &str) -> [c_char; N] {
    let bytes = &text.as_bytes()[..text.floor_char_boundary(N - 1)];
    std::array::from_fn(|index| bytes.get(index).map_or(0, |&byte| byte as c_char))
}
