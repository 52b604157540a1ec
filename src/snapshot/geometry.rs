//! A snapshot's hulls and meshes. A mesh's BVH and scaled copies are not saved, but built again.

use bytemuck::must_cast;
use glam::{DQuat, DVec3, Vec3};

use super::layouts::{self, Hull, HullFace, Mesh, MeshTriangle};
use crate::Result;
use crate::common::limits;
use crate::geometry::{self, Geometries, Prepared, Solid};
use crate::physics::{self, MESH_HEADER_QUADWORDS, Quadword, Scene};
use crate::state::sections::{Sections, are_among, are_within, present, require};

const FAULT: &str = "a hull or a mesh is not valid";

/// The records of all hulls and meshes.
#[derive(Default)]
pub struct Records {
    pub end: u32,
    hulls: Vec<Hull>,
    vertices: Vec<[f32; 3]>,
    faces: Vec<HullFace>,
    hull_triangles: Vec<[[f32; 3]; 3]>,
    meshes: Vec<Mesh>,
    mesh_triangles: Vec<MeshTriangle>,
}

impl Records {
    pub fn add_hull(
        &mut self,
        id: u32,
        solid: [[u32; 2]; 8],
        vertices: &[[f32; 3]],
        faces: &[HullFace],
        triangles: &[[[f32; 3]; 3]],
    ) {
        self.hulls.push(Hull {
            id,
            vertices: vertices.len() as u32,
            faces: faces.len() as u32,
            triangles: triangles.len() as u32,
            solid,
        });
        self.vertices.extend(vertices);
        self.faces.extend(faces);
        self.hull_triangles.extend(triangles);
    }

    pub fn add_mesh(&mut self, id: u32, triangles: impl ExactSizeIterator<Item = MeshTriangle>) {
        self.meshes.push(Mesh { id, triangles: triangles.len() as u32 });
        self.mesh_triangles.extend(triangles);
    }

    pub fn put(&self, sections: &mut Sections) {
        sections.put_words(layouts::GEOMETRY_END, &[self.end]);
        sections.put_words(layouts::HULLS, &self.hulls);
        sections.put_words(layouts::HULL_VERTICES, &self.vertices);
        sections.put_words(layouts::HULL_FACES, &self.faces);
        sections.put_words(layouts::HULL_TRIANGLES, &self.hull_triangles);
        sections.put_words(layouts::MESHES, &self.meshes);
        sections.put_words(layouts::MESH_TRIANGLES, &self.mesh_triangles);
    }

    fn get(sections: &Sections) -> Result<Self> {
        Ok(Self {
            end: sections.get_column(layouts::GEOMETRY_END, 1)?[0],
            hulls: sections.get_words(layouts::HULLS)?,
            vertices: sections.get_words(layouts::HULL_VERTICES)?,
            faces: sections.get_words(layouts::HULL_FACES)?,
            hull_triangles: sections.get_words(layouts::HULL_TRIANGLES)?,
            meshes: sections.get_words(layouts::MESHES)?,
            mesh_triangles: sections.get_words(layouts::MESH_TRIANGLES)?,
        })
    }
}

pub fn write(sections: &mut Sections, geometries: &Geometries) {
    let mut records = Records { end: geometries.quadwords(), ..Records::default() };
    for (id, prepared) in geometries.placed().into_iter().filter(|(_, prepared)| prepared.source.is_none()) {
        match prepared.solid {
            Some(solid) => add_hull(&mut records, id, prepared, solid),
            None => add_mesh(&mut records, id, prepared),
        }
    }
    records.put(sections);
}

fn add_hull(records: &mut Records, id: u32, hull: &Prepared, Solid { volume, inertia, rotation, .. }: Solid) {
    let numbers = [volume, inertia.x, inertia.y, inertia.z, rotation.x, rotation.y, rotation.z, rotation.w];
    let solid = numbers.map(|number| [number.to_bits() as u32, (number.to_bits() >> 32) as u32]);
    let (vertices, faces) = hull.quadwords[1..].split_at(hull.quadwords[0][0] as usize);
    let vertices: Vec<[f32; 3]> = vertices.iter().map(|&[x, y, z, _]| must_cast([x, y, z])).collect();
    let face = |&[plane, [corners, low, high, _]]: &[Quadword; 2]| HullFace {
        plane: must_cast(plane),
        corners,
        indices: [low, high],
    };
    let faces: Vec<HullFace> = faces.as_chunks().0.iter().map(face).collect();
    let triangles: Vec<_> = hull.triangles.iter().map(|corners| corners.map(<[f32; 3]>::from)).collect();
    records.add_hull(id, solid, &vertices, &faces, &triangles);
}

fn add_mesh(records: &mut Records, id: u32, mesh: &Prepared) {
    let corners: &[[Quadword; 3]] = mesh.quadwords[MESH_HEADER_QUADWORDS as usize..].as_chunks().0;
    let triangle = |index: u32| MeshTriangle {
        number: mesh.triangle_numbers()[index as usize],
        corners: must_cast(corners[index as usize]),
    };
    records.add_mesh(id, (0..mesh.triangle_count()).map(triangle));
}

pub fn read(sections: &Sections, scene: &Scene) -> Result<Geometries> {
    let records = Records::get(sections)?;
    require(records.end <= limits::GEOMETRY_BYTES / 16, FAULT)?;
    let mut placed = Vec::new();
    let mut vertices = &records.vertices[..];
    let mut faces = &records.faces[..];
    let mut triangles = &records.hull_triangles[..];
    for hull in &records.hulls {
        let vertices = take(&mut vertices, hull.vertices)?;
        placed.push((
            hull.id,
            read_hull(hull, vertices, take(&mut faces, hull.faces)?, take(&mut triangles, hull.triangles)?)?,
        ));
    }
    let mut triangles = &records.mesh_triangles[..];
    for mesh in &records.meshes {
        placed.push((mesh.id, read_mesh(take(&mut triangles, mesh.triangles)?)?));
    }
    present(Geometries::of_scene(placed, records.end, scene), FAULT)
}

fn take<'a, T>(rest: &mut &'a [T], count: u32) -> Result<&'a [T]> {
    present(rest.split_off(..count as usize), FAULT)
}

fn read_mesh(triangles: &[MeshTriangle]) -> Result<Prepared> {
    let is_near = |triangle: &MeshTriangle| are_within(triangle.corners.as_flattened(), physics::MAX_COORDINATE);
    require((1..=limits::MESH_PARTS as usize).contains(&triangles.len()) && triangles.iter().all(is_near), FAULT)?;
    let numbers: Vec<u32> = triangles.iter().map(|triangle| triangle.number).collect();
    Ok(geometry::assemble_mesh(triangles.iter().flat_map(|triangle| triangle.corners).map(must_cast), &numbers))
}

fn read_hull(hull: &Hull, vertices: &[[f32; 3]], faces: &[HullFace], triangles: &[[[f32; 3]; 3]]) -> Result<Prepared> {
    let numbers = hull.solid.map(|[low, high]| f64::from_bits(u64::from(high) << 32 | u64::from(low)));
    let volume = numbers[0];
    let inertia = DVec3::from_slice(&numbers[1..]);
    let rotation = DQuat::from_slice(&numbers[4..]);
    let is_face = |face: &HullFace| {
        are_within(&face.plane, 4.0 * limits::OFFSET)
            && face.corners <= physics::FEATURE_POINTS as u32
            && face.indices.iter().flat_map(|word| word.to_le_bytes()).all(|index| usize::from(index) < vertices.len())
    };
    let is_sound = (4..=256).contains(&vertices.len())
        && (1..=512).contains(&faces.len())
        && triangles.len() <= 512
        && are_within(vertices.as_flattened(), 2.0 * limits::OFFSET)
        && faces.iter().all(is_face)
        && are_within(triangles.as_flattened().as_flattened(), 2.0 * limits::OFFSET)
        && are_among(&inertia.extend(volume).as_vec4().to_array(), 0.0..=1e15)
        && rotation.is_normalized();
    require(is_sound, FAULT)?;

    let vertices = vertices.iter().map(|&[x, y, z]| must_cast([x, y, z, 0.0])).collect();
    let face = |&HullFace { plane, corners, indices: [low, high] }| [must_cast(plane), [corners, low, high, 0]];
    let faces: Vec<Quadword> = faces.iter().flat_map(face).collect();
    let triangles = triangles.iter().map(|corners| corners.map(Vec3::from)).collect();
    let solid = Solid { volume, inertia, density: 1.0, offset: DVec3::ZERO, rotation };
    Ok(geometry::assemble_hull(vertices, &faces, triangles, solid))
}
