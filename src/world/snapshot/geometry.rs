//! A snapshot's hulls and meshes. A mesh's tree is not saved, but built again.

use glam::{DQuat, DVec3, Vec3};

use super::checks::{are_among, are_within};
use super::format::{Reader, Writer, present, require};
use crate::Result;
use crate::geometry::{self, Prepared, Solid};
use crate::physics::{self, Collider, MESH_HEADER_ROWS, SHAPE_HULL, SHAPE_MESH};
use crate::state::Row;
use crate::world::geometries::Geometries;
use crate::world::limits;

const FAULT: &str = "a hull or a mesh is not valid";

pub fn write(writer: &mut Writer, geometries: &Geometries) {
    let placed = geometries.placed();
    writer.table(&[geometries.rows()]);
    writer.table(&placed.iter().map(|(place, prepared)| [*place, prepared.shape]).collect::<Vec<_>>());
    for (_, prepared) in placed {
        if let Some(Solid { volume, inertia, rotation, .. }) = prepared.solid {
            let numbers = [volume, inertia.x, inertia.y, inertia.z, rotation.x, rotation.y, rotation.z, rotation.w];
            writer.table(&numbers.map(|number| [number.to_bits() as u32, (number.to_bits() >> 32) as u32]));
            writer.table(&prepared.rows);
            writer.table(&prepared.triangles.iter().map(|corners| corners.map(<[f32; 3]>::from)).collect::<Vec<_>>());
        } else {
            let count = prepared.triangle_count();
            writer.table(&(1..=count).filter_map(|triangle| prepared.triangle_number(triangle)).collect::<Vec<_>>());
            writer.table(&prepared.rows[MESH_HEADER_ROWS as usize..][..3 * count as usize]);
        }
    }
}

pub fn read(reader: &mut Reader, colliders: &[Collider]) -> Result<Geometries> {
    let (end, heads): (u32, Vec<[u32; 2]>) = (reader.single()?, reader.table()?);
    require(end <= limits::GEOMETRY_BYTES / 16, FAULT)?;
    let read_one = |[place, shape]: [u32; 2]| {
        require(shape == SHAPE_HULL || shape == SHAPE_MESH, FAULT)?;
        Ok((place, if shape == SHAPE_HULL { read_hull(reader) } else { read_mesh(reader) }?))
    };
    present(Geometries::of_scene(heads.into_iter().map(read_one).collect::<Result<_>>()?, end, colliders), FAULT)
}

fn floats(rows: &[Row]) -> &[f32] {
    bytemuck::cast_slice(rows)
}

fn read_mesh(reader: &mut Reader) -> Result<Prepared> {
    let numbers: Vec<u32> = reader.table()?;
    let corners: Vec<Row> = reader.column(3 * numbers.len())?;
    require(
        (1..=limits::MESH_PARTS as usize).contains(&numbers.len())
            && are_within(floats(&corners), physics::MAX_COORDINATE),
        FAULT,
    )?;
    Ok(geometry::assemble_mesh(corners.into_iter(), &numbers))
}

fn read_hull(reader: &mut Reader) -> Result<Prepared> {
    let numbers: Vec<f64> = reader
        .column::<[u32; 2]>(8)?
        .iter()
        .map(|[low, high]| f64::from_bits(u64::from(*high) << 32 | u64::from(*low)))
        .collect();
    let (rows, triangles): (Vec<Row>, Vec<[[f32; 3]; 3]>) = (reader.table()?, reader.table()?);
    let [vertices, faces, ..] = present(rows.first(), FAULT)?.map(|count| count as usize);
    require(
        (4..=256).contains(&vertices) && (1..=512).contains(&faces) && rows.len() == 1 + vertices + 2 * faces,
        FAULT,
    )?;
    let is_face = |[plane, [corners, low, high, _]]: &[Row; 2]| {
        let indices = low.to_le_bytes().into_iter().chain(high.to_le_bytes());
        are_within(floats(&[*plane]), 4.0 * limits::OFFSET)
            && *corners <= physics::FEATURE_POINTS as u32
            && indices.into_iter().all(|index| usize::from(index) < vertices)
    };
    let (inertia, rotation) = (DVec3::from_slice(&numbers[1..]), DQuat::from_slice(&numbers[4..]));
    let is_sound = are_within(floats(&rows[1..=vertices]), 2.0 * limits::OFFSET)
        && rows[1 + vertices..].as_chunks().0.iter().all(is_face)
        && are_within(triangles.as_flattened().as_flattened(), 2.0 * limits::OFFSET)
        && are_among(&inertia.extend(numbers[0]).as_vec4().to_array(), 0.0..=1e15)
        && rotation.is_normalized();
    require(is_sound, FAULT)?;
    Ok(Prepared {
        solid: Some(Solid { volume: numbers[0], inertia, density: 1.0, offset: DVec3::ZERO, rotation }),
        triangles: triangles.iter().map(|corners| corners.map(Vec3::from)).collect(),
        ..Prepared::new(SHAPE_HULL, rows, Vec3::ZERO)
    })
}
