//! The soft bodies' sections of a snapshot. Each lists the living bodies in the order of their slots. Elements and
//! patches are no part of them: they are worked out anew from the shapes.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::body::{Body, Progress};
use super::host::SoftBodies;
use super::model::Model;
use super::shape::{Binding, Shape};
use crate::common::limits;
use crate::physics::{
    self, BodyType, HoldType, KindTables, MAX_COORDINATE, MAX_SPEED, Per, Scene, SoftFootprint, SoftHold, SoftMaterial,
    SoftMemory, SoftMotion, SoftState, SoftStatus, SoftType, TIME_TO_SLEEP,
};
use crate::simd::Scalar;
use crate::state::sections::{Layout, Sections, SlotTags, Tag, are_within, layout, present, require};
use crate::{Error, Result};

/// How many of each thing a shape has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ShapeHeader {
    kind: u32,
    thread_points: u32,
    is_skinned: u32,
    places: u32,
    cells: u32,
    vertices: u32,
    triangles: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BodyHeader {
    shape: u32,
    user_data: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PlacedFootprint {
    slot: u32,
    footprint: SoftFootprint,
}

const SLOTS: SlotTags = [Tag(*b"FGEN"), Tag(*b"FFRE"), Tag(*b"FEND")];
const SHAPES: Layout<ShapeHeader> = layout!(ShapeHeader {
    b"FSHP": [kind, thread_points, is_skinned, places, cells, vertices, triangles],
});
const PLACES: Tag = Tag(*b"FPLC");
const CELLS: Tag = Tag(*b"FCEL");
const TRIANGLES: Tag = Tag(*b"FTRI");
const BINDINGS: Layout<Binding> = layout!(Binding { b"FVTX": [nodes, weights] });
const BODIES: Layout<BodyHeader> = layout!(BodyHeader { b"FBOD": [shape, user_data] });
const MATERIALS: Layout<SoftMaterial> = layout!(SoftMaterial {
    b"FMAT": [density, stretch, shear, bend, young_modulus, poisson_ratio, pressure, thickness, friction, damping],
    b"FOPT": [options, wind, memberships, partners],
});
const STATES: Layout<SoftState> = layout!(SoftState {
    b"FSTA": [origin, status, center, volume, low, high, calm_time, surroundings],
});
const FOOTPRINTS: Layout<PlacedFootprint> = layout!(PlacedFootprint {
    b"FFTP": [slot, footprint.generation, footprint.low, footprint.high],
} unsaved: [footprint.unused]);
const MOTIONS: Layout<SoftMotion> = layout!(SoftMotion { b"FMOT": [place, velocity] } unsaved: [unused]);
const MEMORIES: Layout<SoftMemory> = layout!(SoftMemory {
    b"FMEM": [previous_place, calm_place],
} unsaved: [unused_0, unused_1]);
const HOLDS: Layout<SoftHold> = layout!(SoftHold { b"FHLD": [kind, body, point] } unsaved: [unused_0, unused_1]);

const FAULT: &str = "a soft body is not valid";
/// Metres. No position that steps and edits leave is farther from its origin.
const FARTHEST: f32 = 100.0 * MAX_COORDINATE;

pub fn tags() -> Vec<Tag> {
    let of_shapes = SHAPES.tags().chain([PLACES, CELLS, TRIANGLES]).chain(BINDINGS.tags());
    let of_bodies = BODIES.tags().chain(MATERIALS.tags()).chain(STATES.tags()).chain(FOOTPRINTS.tags());
    let of_nodes = MOTIONS.tags().chain(MEMORIES.tags()).chain(HOLDS.tags());
    SLOTS.into_iter().chain(of_shapes).chain(of_bodies).chain(of_nodes).collect()
}

fn joined<'a, S: 'a, T: Copy + 'a>(sources: &'a [S], part: impl Fn(&'a S) -> &'a [T]) -> Vec<T> {
    sources.iter().flat_map(part).copied().collect()
}

pub fn save(soft: &SoftBodies, tables: &KindTables, sections: &mut Sections) {
    sections.put_slots(SLOTS, &soft.slots, soft.slots.total());
    let mut shapes: Vec<&Shape> = Vec::new();
    let mut numbers = HashMap::new();
    let mut headers = Vec::new();
    for (_, body) in soft.live() {
        let shape = *numbers.entry(Arc::as_ptr(&body.model)).or_insert_with(|| {
            shapes.push(&body.model.shape);
            shapes.len() as u32 - 1
        });
        headers.push(BodyHeader { shape, user_data: [body.user_data as u32, (body.user_data >> 32) as u32] });
    }
    let header_of = |shape: &&Shape| ShapeHeader {
        kind: shape.kind.word(),
        thread_points: shape.thread_points,
        is_skinned: shape.is_skinned.into(),
        places: shape.places.len() as u32,
        cells: shape.cells.len() as u32,
        vertices: shape.vertices.len() as u32,
        triangles: shape.triangles.len() as u32,
    };
    sections.put(&SHAPES, &Vec::from_iter(shapes.iter().map(header_of)));
    sections.put_words(PLACES, &Vec::from_iter(shapes.iter().flat_map(|shape| &shape.places).map(Vec3::to_array)));
    sections.put_words(CELLS, &joined(&shapes, |shape| &shape.cells));
    sections.put_words(TRIANGLES, &joined(&shapes, |shape| &shape.triangles));
    sections.put(&BINDINGS, &joined(&shapes, |shape| &shape.vertices));

    // A capture's tables may be from before the world last shrank, so they say where the nodes are.
    let slots: Vec<usize> = soft.live().map(|(slot, _)| slot as usize).collect();
    let nodes = |slot: &usize| tables.soft_layouts[*slot].nodes.range();
    sections.put(&BODIES, &headers);
    sections.put(&MATERIALS, &joined(&slots, |slot| &tables.soft_materials[*slot..=*slot]));
    sections.put(&STATES, &joined(&slots, |slot| &tables.soft_states[*slot..=*slot]));
    sections.put(&MOTIONS, &joined(&slots, |slot| &tables.soft_motions[nodes(slot)]));
    sections.put(&MEMORIES, &joined(&slots, |slot| &tables.soft_memories[nodes(slot)]));
    sections.put(&HOLDS, &joined(&slots, |slot| &tables.soft_holds[nodes(slot)]));
    let footprints = (0..).zip(&tables.soft_footprints).filter(|(_, footprint)| footprint.generation != 0);
    sections
        .put(&FOOTPRINTS, &Vec::from_iter(footprints.map(|(slot, &footprint)| PlacedFootprint { slot, footprint })));
}

/// The next `count` of some saved records.
fn take<T: Copy>(rest: &mut &[T], count: u32) -> Result<Vec<T>> {
    Ok(present(rest.split_off(..count as usize), FAULT)?.to_vec())
}

/// The progress of bodies with these numbers of nodes.
pub fn progress(sections: &Sections, node_counts: impl Iterator<Item = u32>) -> Result<Vec<Progress>> {
    let (motions, memories, holds) = (sections.get(&MOTIONS)?, sections.get(&MEMORIES)?, sections.get(&HOLDS)?);
    let (mut motions, mut memories, mut holds) = (&motions[..], &memories[..], &holds[..]);
    let mut all = Vec::new();
    for (count, state) in node_counts.zip(sections.get(&STATES)?) {
        let (motions, memories) = (take(&mut motions, count)?, take(&mut memories, count)?);
        all.push(Progress { state, motions, memories, holds: take(&mut holds, count)? });
    }
    require(motions.is_empty() && memories.is_empty() && holds.is_empty(), FAULT)?;
    Ok(all)
}

pub fn footprints(sections: &Sections) -> Result<Vec<(u32, SoftFootprint)>> {
    Ok(sections.get(&FOOTPRINTS)?.into_iter().map(|each| (each.slot, each.footprint)).collect())
}

fn models(sections: &Sections) -> Result<Vec<Arc<Model>>> {
    let places: Vec<Vec3> = sections.get_words::<[f32; 3]>(PLACES)?.into_iter().map(Vec3::from).collect();
    let (cells, triangles, vertices) =
        (sections.get_words(CELLS)?, sections.get_words(TRIANGLES)?, sections.get(&BINDINGS)?);
    let (mut places, mut cells, mut triangles, mut vertices) = (&places[..], &cells[..], &triangles[..], &vertices[..]);
    let mut models = Vec::new();
    for header in sections.get(&SHAPES)? {
        let shape = Shape {
            kind: SoftType::from_word(header.kind),
            thread_points: header.thread_points,
            is_skinned: header.is_skinned != 0,
            places: take(&mut places, header.places)?,
            cells: take(&mut cells, header.cells)?,
            vertices: take(&mut vertices, header.vertices)?,
            triangles: take(&mut triangles, header.triangles)?,
        };
        require(
            shape.is_well_formed() && (shape.kind != SoftType::Rope || header.thread_points == header.places),
            FAULT,
        )?;
        let model = shape.check(&|cell| cell).and_then(|()| Model::new(shape));
        models.push(Arc::new(model.map_err(|error| Error::BadSnapshot(format!("{FAULT}: {error}")))?));
    }
    require(places.is_empty() && cells.is_empty() && triangles.is_empty() && vertices.is_empty(), FAULT)?;
    Ok(models)
}

pub fn open(sections: &Sections, scene: &Scene) -> Result<SoftBodies> {
    let (slots, _) = sections.get_slots(SLOTS, limits::SOFT_BODIES)?;
    let (models, headers, materials) = (models(sections)?, sections.get(&BODIES)?, sections.get(&MATERIALS)?);
    let counts = [headers.len(), materials.len(), sections.rows(&STATES)?];
    require(counts == [slots.live() as usize; 3], FAULT)?;
    let own_models = headers.iter().map(|header| present(models.get(header.shape as usize), FAULT));
    let own_models: Vec<&Arc<Model>> = own_models.collect::<Result<_>>()?;
    let all_progress = progress(sections, own_models.iter().map(|model| model.layout.nodes.count))?;

    let mut soft = SoftBodies { slots: slots.clone(), ..SoftBodies::default() };
    for (index, (slot, generation)) in slots.occupants().enumerate() {
        let (model, progress, [low, high]) = (own_models[index], &all_progress[index], headers[index].user_data);
        require(materials[index].suits(model) && is_sound(progress, model, scene), FAULT)?;
        let body = Body {
            model: model.clone(),
            layout: physics::SoftLayout { generation, ..model.layout },
            material: materials[index],
            user_data: u64::from(high) << 32 | u64::from(low),
            holds: guesses(progress),
            attachments: progress.holds.iter().filter(|hold| physics::is_attached::<Scalar>(hold)).count(),
        };
        require(soft.lengths_with(&body).is_ok(), FAULT)?;
        soft.place(slot, body);
    }
    for (slot, SoftFootprint { low, high, .. }) in footprints(sections)? {
        require(slot < limits::SOFT_BODIES && are_within([low, high].as_flattened(), 2.0 * FARTHEST), FAULT)?;
        soft.lengths.raise(Per::SoftBody, slot + 1);
    }
    Ok(soft)
}

/// See `Body::holds`.
fn guesses(progress: &Progress) -> std::collections::BTreeMap<u32, SoftHold> {
    let held =
        (0..).zip(progress.holds.iter().zip(&progress.motions)).filter(|(_, (hold, _))| hold.kind() != HoldType::Free);
    let guess = |hold: &SoftHold, motion: &SoftMotion| match hold.kind() {
        HoldType::Pinned => {
            let point = Vec3::from(progress.state.origin) + Vec3::from_slice(&motion.place);
            SoftHold { point: point.extend(0.0).into(), ..*hold }
        }
        HoldType::Moving => SoftHold { kind: HoldType::Pinned.word(), ..*hold },
        _ => *hold,
    };
    held.map(|(node, (hold, motion))| (node, guess(hold, motion))).collect()
}

fn is_sound(Progress { state, motions, memories, holds }: &Progress, model: &Model, scene: &Scene) -> bool {
    let is_unit = |frame: &[f32; 4]| (glam::Vec4::from(*frame).length() - 1.0).abs() < 0.01;
    let is_body = |slot: u32| scene.poses.get(slot as usize).is_some_and(|pose| pose.body_type() != BodyType::None);
    let is_hold = |hold: &SoftHold| {
        HoldType::try_from_word(hold.kind).is_some()
            && are_within(&hold.point, FARTHEST)
            && (!physics::is_attached::<Scalar>(hold) || is_body(hold.body))
    };
    let points = model.shape.places.len();
    let is_of_frame = |(index, hold): (usize, &SoftHold)| {
        let segments = model.shape.thread_points as usize - 1;
        let root = &holds[index / segments * (segments + 1)];
        let follows_root =
            index.is_multiple_of(segments) && physics::is_attached::<Scalar>(root) && root.body == hold.body;
        match hold.kind() {
            HoldType::Moving => false,
            HoldType::Attaching => follows_root,
            HoldType::Attached => follows_root && is_unit(&hold.point),
            HoldType::Free | HoldType::Pinned => true,
        }
    };
    SoftStatus::try_from_word(state.status).is_some()
        && (0.0..=TIME_TO_SLEEP).contains(&state.calm_time)
        && state.volume.is_finite()
        && are_within([state.origin, state.center, state.low, state.high].as_flattened(), FARTHEST)
        && motions.iter().all(|each| are_within(&each.place, FARTHEST) && are_within(&each.velocity, 1e3 * MAX_SPEED))
        && motions[points..].iter().all(|each| is_unit(&each.place))
        && memories.iter().all(|each| are_within([each.previous_place, each.calm_place].as_flattened(), FARTHEST))
        && holds.iter().all(is_hold)
        && holds[points..].iter().enumerate().all(is_of_frame)
}
