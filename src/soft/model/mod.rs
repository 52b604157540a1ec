//! A soft body's records at rest, which are worked out from its shape alone. Bodies of one shape share them.

mod elements;
mod patches;
mod surface;

use bytemuck::Zeroable;
use elements::Structure;
use surface::Surface;

use super::shape::Shape;
use crate::Result;
use crate::common::mix;
use crate::physics::{
    self, HostTables, KindTables, Per, SoftLayout, SoftMemory, SoftMotion, SoftState, SoftTotal, SoftTraits, Span,
};
use crate::simd::Scalar;

/// The tables of which a body has a span.
pub const SPANS: [Per; 10] = [
    Per::SoftNode,
    Per::SoftPatch,
    Per::SoftMember,
    Per::SoftRun,
    Per::SoftElement,
    Per::SoftFace,
    Per::SoftFeeler,
    Per::SoftRing,
    Per::SoftVertex,
    Per::SoftIndex,
];

impl SoftLayout {
    /// In the order of `SPANS`.
    pub fn spans_mut(&mut self) -> [&mut Span; SPANS.len()] {
        let Self { nodes, patches, members, runs, elements, faces, feelers, rings, vertices, indices, .. } = self;
        [nodes, patches, members, runs, elements, faces, feelers, rings, vertices, indices]
    }

    pub fn spans(mut self) -> [Span; SPANS.len()] {
        self.spans_mut().map(|span| *span)
    }
}

impl Span {
    pub fn range(self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    /// The span that `items` take when they are added to the end of `table`.
    fn append<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let first = table.len() as u32;
        table.extend(items);
        Self { first, count: table.len() as u32 - first }
    }
}

pub struct Model {
    pub shape: Shape,
    /// The records of a body in slot zero, all of whose spans start at zero.
    pub tables: KindTables,
    pub layout: SoftLayout,
    /// With its origin at zero.
    pub state: SoftState,
    /// As the layout's `ceiling`, for bending.
    pub bend_ceiling: f32,
    /// The least and the greatest share of any point.
    pub shares: [f32; 2],
    /// Why it holds no gas, unless it is closed.
    pub leak: Option<String>,
    pub hash: u64,
}

impl Model {
    /// The shape must have been checked.
    pub fn new(shape: Shape) -> Result<Self> {
        let surface = Surface::of(&shape);
        if surface.faces.is_empty() {
            return Err(crate::Error::BadGeometry("the tetrahedra overlap, and leave no surface".into()));
        }
        let structure = Structure::of(&shape, &surface);
        let mut tables = KindTables { soft_nodes: structure.nodes, ..KindTables::default() };
        let points = shape.places.iter().map(|place| place.extend(0.0).to_array());
        let places = points.chain(structure.frames.iter().map(|frame| frame.to_array()));
        tables.soft_motions = places.map(|place| SoftMotion { place, ..Zeroable::zeroed() }).collect();
        let memory = |place: [f32; 3]| SoftMemory { previous_place: place, calm_place: place, ..Zeroable::zeroed() };
        tables.soft_memories = shape.places.iter().map(|place| memory(place.to_array())).collect();
        tables.resize(Per::SoftNode, tables.soft_nodes.len());
        let edge_length = surface.write(&shape, &mut tables)?;
        let layers = patches::write(&structure.elements, &mut tables);

        let traits = SoftTraits::CLOSED.when(surface.leak.is_none()) | SoftTraits::SKINNED.when(shape.is_skinned);
        let mut layout = SoftLayout {
            kind: shape.kind.word(),
            traits: traits.word(),
            measure: structure.measure as f32,
            edge_length,
            ceiling: structure.ceiling as f32,
            volume_scale: structure.volume_scale as f32,
            layers,
            ..Zeroable::zeroed()
        };
        let lengths = tables.lengths();
        layout.spans_mut().into_iter().zip(SPANS).for_each(|(span, per)| span.count = lengths[per]);
        let mut state = SoftState::zeroed();
        let total = (0..layout.patches.count).map(|part| tables.soft_total(&layout, state.center, part));
        let total = sum_of_totals(total);
        physics::take_soft_total(&mut state, &layout, &total);
        if surface.leak.is_none() && !shape.cells.is_empty() {
            // A pillow that is flat at rest holds about half the gas that a ball of its area would.
            let area = structure.measure;
            let of_pillow = (area * area.sqrt() / 21.0) as f32;
            layout.gas_volume = if state.volume < 0.05 * of_pillow { of_pillow } else { state.volume };
        }

        let shares = tables.soft_nodes[..shape.places.len()].iter().map(|node| node.share);
        let shares = shares.fold([f32::MAX, 0.0], |[least, most], share| [least.min(share), share.max(most)]);
        let words = bytemuck::cast_slice(&tables.soft_motions).iter().chain(shape.cells.as_flattened());
        let hash = words.fold(u64::from(layout.kind), |hash, word| mix(hash, (*word).into()));
        let bend_ceiling = structure.bend_ceiling as f32;
        Ok(Self { shape, tables, layout, state, bend_ceiling, shares, leak: surface.leak, hash })
    }
}

impl KindTables {
    pub fn soft_total(&self, layout: &SoftLayout, center: [f32; 3], part: u32) -> SoftTotal {
        let Self { soft_faces, soft_memories, soft_motions, soft_nodes, .. } = self;
        let tables = physics::SoftTotalOfTables { soft_faces, soft_memories, soft_motions, soft_nodes };
        physics::soft_total_of(&tables, layout, center, part)
    }
}

pub fn sum_of_totals(parts: impl Iterator<Item = SoftTotal>) -> SoftTotal {
    parts.fold(physics::no_soft_total::<Scalar>(), |sum, part| physics::both_soft_totals(&sum, &part))
}

/// For each of `count` things, the items that name it, in their order.
struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    fn new(count: usize, named: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        named.clone().for_each(|(thing, _)| starts[thing as usize + 2] += 1);
        (2..starts.len()).for_each(|thing| starts[thing] += starts[thing - 1]);
        let mut items = vec![T::default(); starts[count + 1] as usize];
        for (thing, item) in named {
            let end = &mut starts[thing as usize + 1];
            items[*end as usize] = item;
            *end += 1;
        }
        Self { starts, items }
    }

    fn span(&self, thing: u32) -> Span {
        let first = self.starts[thing as usize];
        Span { first, count: self.starts[thing as usize + 1] - first }
    }
}
