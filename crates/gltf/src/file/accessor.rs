//! Typed views of a file's buffers: interleaved, sparse and quantised ones too.

use std::cell::Cell;

use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, sparse::Sparse};
use gltf::json::validation::Checked;

use super::buffers::{Buffers, span};
use crate::error::{Error, ErrorKind, Result, malformed, pick};

/// Accessors may share their bytes, or have none, so a few bytes could describe any amount. A file may have this many
/// elements read for each of its bytes, and `SPARE_ELEMENTS` more.
const ELEMENTS_PER_BYTE: u64 = 32;
const SPARE_ELEMENTS: u64 = 1 << 16;

/// The elements that a file may yet have read.
pub struct Budget {
    bytes: usize,
    left: Cell<u64>,
}

impl Budget {
    pub fn for_bytes(bytes: usize) -> Self {
        Self { bytes, left: Cell::new(SPARE_ELEMENTS + ELEMENTS_PER_BYTE * bytes as u64) }
    }

    fn exceeded(&self, elements: u64) -> Error {
        let cause = format_args!("with {elements} more elements, the counts are far beyond {} bytes", self.bytes);
        Error::new(ErrorKind::TooLarge, cause)
    }

    fn check_blank(&self, elements: u64) -> Result<()> {
        if elements > self.bytes as u64 { Err(self.exceeded(elements)) } else { Ok(()) }
    }

    pub fn spend(&self, elements: usize) -> Result<()> {
        let left = self.left.get().checked_sub(elements as u64).ok_or_else(|| self.exceeded(elements as u64))?;
        self.left.set(left);
        Ok(())
    }
}

/// An accessor whose every element is known to lie within its bytes.
pub struct Accessor<'a> {
    pub count: usize,
    /// The components of an element.
    width: usize,
    component: ComponentType,
    is_normalized: bool,
    /// With their stride. Without them, elements are zero.
    dense: Option<(&'a [u8], usize)>,
    /// The elements that are replaced, in order, each with its bytes.
    replaced: Vec<(usize, &'a [u8])>,
}

fn integer(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte))
}

impl<'a> Accessor<'a> {
    /// Fails unless its elements have one of these numbers of components.
    pub fn new(buffers: &'a Buffers, index: usize, widths: &[usize], budget: &Budget) -> Result<Self> {
        let described = pick(&buffers.document.accessors, index, "accessor")?;
        let read = || {
            let (Checked::Valid(GenericComponentType(component)), Checked::Valid(shape)) =
                (described.component_type, described.type_)
            else {
                return Err(malformed("its type or componentType is not one of glTF's"));
            };
            let (width, count) = (shape.multiplicity(), described.count.0);
            if !widths.contains(&width) {
                return Err(malformed(format_args!("its elements have {width} components, and not {}", widths[0])));
            }
            let size = width * component.size();
            let mut dense = None;
            if let Some(view) = described.buffer_view.map(|view| view.value()).filter(|_| count > 0) {
                let bytes = buffers.view(view)?;
                let stride = buffers.document.buffer_views[view].byte_stride.map_or(size, |stride| stride.0);
                // Some exporters write zero for none.
                let stride = if stride == 0 { size } else { stride };
                if stride < size {
                    return Err(malformed(format_args!("its elements of {size} bytes are only {stride} apart")));
                }
                let length = (count - 1).saturating_mul(stride as u64).saturating_add(size as u64);
                let bytes = span(bytes, described.byte_offset.map_or(0, |at| at.0), length);
                dense = Some((bytes.map_err(|error| error.within(format_args!("its count of {count}")))?, stride));
            } else {
                // Even without bytes of its own, it has no more elements than the file has bytes.
                budget.check_blank(count)?;
            }
            let replaced = described.sparse.as_ref().map(|sparse| replacements(buffers, sparse, size, budget));
            let replaced = replaced.transpose().map_err(|error| error.within("its sparse part"))?.unwrap_or_default();
            if let Some((last, _)) = replaced.last().filter(|(last, _)| *last as u64 >= count) {
                return Err(malformed(format_args!("it replaces element {last} of only {count}")));
            }
            Ok(Self { count: count as usize, width, component, is_normalized: described.normalized, dense, replaced })
        };
        read().map_err(|error| error.within(format_args!("accessor {index}")))
    }

    /// Whether the elements are all zero for want of any bytes.
    pub fn is_blank(&self) -> bool {
        self.dense.is_none() && self.replaced.is_empty()
    }

    pub fn holds_indices(&self) -> bool {
        matches!(self.component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32)
    }

    /// The bits of each of an element's components, if it has any.
    fn words(&self, element: usize) -> impl Iterator<Item = u32> {
        let bytes = match self.replaced.binary_search_by_key(&element, |(replaced, _)| *replaced) {
            Ok(place) => self.replaced[place].1,
            Err(_) => self.dense.map_or(&[][..], |(bytes, stride)| &bytes[element * stride..]),
        };
        bytes.chunks(self.component.size()).take(self.width).map(integer)
    }

    pub fn index(&self, element: usize) -> u32 {
        self.words(element).next().unwrap_or(0)
    }

    /// An element's components. Any that it lacks are one, as a colour's alpha is.
    pub fn floats<const N: usize>(&self, element: usize) -> [f32; N] {
        let mut floats = std::array::from_fn(|place| if place < self.width { 0.0 } else { 1.0 });
        for (float, word) in floats.iter_mut().zip(self.words(element)) {
            let (value, greatest) = match self.component {
                ComponentType::F32 => (f32::from_bits(word), None),
                ComponentType::I8 => (f32::from(word as i8), Some(f32::from(i8::MAX))),
                ComponentType::U8 => (word as f32, Some(f32::from(u8::MAX))),
                ComponentType::I16 => (f32::from(word as i16), Some(f32::from(i16::MAX))),
                ComponentType::U16 => (word as f32, Some(f32::from(u16::MAX))),
                ComponentType::U32 => (word as f32, None),
            };
            *float = greatest.filter(|_| self.is_normalized).map_or(value, |greatest| (value / greatest).max(-1.0));
        }
        floats
    }
}

/// The elements of `size` bytes that a sparse accessor replaces, in order.
fn replacements<'a>(
    buffers: &'a Buffers,
    Sparse { count, indices, values, .. }: &Sparse,
    size: usize,
    budget: &Budget,
) -> Result<Vec<(usize, &'a [u8])>> {
    let Checked::Valid(IndexComponentType(index_type)) = indices.component_type else {
        return Err(malformed("the componentType of its indices is not an unsigned integer"));
    };
    let items = |view: usize, start: u64, size: usize| {
        Ok(span(buffers.view(view)?, start, count.0.saturating_mul(size as u64))?.chunks(size))
    };
    let indices = items(indices.buffer_view.value(), indices.byte_offset.0, index_type.size())?;
    let values = items(values.buffer_view.value(), values.byte_offset.0, size)?;
    budget.spend(indices.len())?;
    let mut replaced: Vec<_> = indices.map(|bytes| integer(bytes) as usize).zip(values).collect();
    replaced.sort_by_key(|(element, _)| *element);
    Ok(replaced)
}
