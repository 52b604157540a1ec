//! Opens format 1 by turning it into the sections of format 2, which are then checked as any others. Nothing
//! here knows the live layout.
//!
//! Format 1 is a fixed series of tables, each a word with its number of records and then the records.

mod layouts;
mod records;

use bytemuck::{Pod, must_cast};

use super::envelope::Reader;
use super::geometry::Records;
use super::layouts::{self as current, HullFace, MeshTriangle};
use crate::Result;
use crate::state::sections::{Layout, Sections, Tag, present, require};

const HULL: u32 = 5;
const MESH: u32 = 6;
/// The one version of the caches that format 1 had. It is also the first of format 2.
const CACHE_VERSION: u32 = 1;

struct Migration<'a> {
    reader: Reader<'a>,
    sections: Sections,
}

pub fn migrate(reader: Reader) -> Result<Sections> {
    let mut migration = Migration { reader, sections: Sections::default() };
    migration.settings()?;
    migration.bodies_and_colliders()?;
    migration.geometry()?;
    migration.joints()?;
    migration.particles()?;
    migration.convert(&layouts::TOUCHING_PAIR)?;
    if migration.single::<u32>()? == CACHE_VERSION {
        migration.caches()?;
    }
    Ok(migration.sections)
}

impl Migration<'_> {
    fn table<T: Pod>(&mut self) -> Result<Vec<T>> {
        let records = self.reader.word()?;
        Ok(bytemuck::cast_slice(&self.reader.words(records, size_of::<T>() / 4)?).to_vec())
    }

    fn fixed<T: Pod, const N: usize>(&mut self) -> Result<[T; N]> {
        present(self.table()?.try_into().ok(), "one of its tables has the wrong length")
    }

    fn single<T: Pod>(&mut self) -> Result<T> {
        self.fixed().map(|[record]| record)
    }

    fn convert<T: Pod>(&mut self, layout: &Layout<T>) -> Result<()> {
        self.table().map(|records| self.sections.put(layout, &records))
    }

    /// Copies a table of single words into each of these sections.
    fn copy(&mut self, tags: &[Tag]) -> Result<()> {
        tags.iter().try_for_each(|tag| self.table::<u32>().map(|words| self.sections.put_words(*tag, &words)))
    }

    fn settings(&mut self) -> Result<()> {
        let records::Settings { gravity, substeps, flags, max_pairs, steps } = self.single()?;
        let settings =
            current::Settings { gravity, substeps, sleeping: flags & 1, continuous: flags >> 1 & 1, max_pairs, steps };
        self.sections.put_words(current::SETTINGS, &[settings]);
        Ok(())
    }

    fn bodies_and_colliders(&mut self) -> Result<()> {
        self.copy(&current::BODY_SLOTS[..2])?;
        self.convert(&layouts::POSE)?;
        self.convert(&layouts::VELOCITY)?;
        self.convert(&layouts::PROPERTIES)?;
        self.convert(&layouts::LOAD)?;
        self.convert(&layouts::IDENTITY)?;
        self.copy(&[current::GIVEN_MASSES])?;

        self.copy(&current::COLLIDER_SLOTS[..2])?;
        self.convert(&layouts::COLLIDER)?;
        self.convert(&layouts::COLLIDER_FILTER)?;
        self.copy(&[current::DENSITIES, current::COLLIDER_ORDER])
    }

    fn geometry(&mut self) -> Result<()> {
        let mut records = Records::default();
        records.end = self.single()?;
        for [id, shape] in self.table::<[u32; 2]>()? {
            require(shape == HULL || shape == MESH, "a hull or a mesh is not valid")?;
            if shape == HULL { self.hull(id, &mut records) } else { self.mesh(id, &mut records) }?;
        }
        records.put(&mut self.sections);
        Ok(())
    }

    /// Reads a hull: its solid, its quadwords and its triangles. The quadwords are the numbers of vertices and
    /// faces, one for each vertex, and two for each face.
    fn hull(&mut self, id: u32, records: &mut Records) -> Result<()> {
        let solid = self.fixed()?;
        let quadwords: Vec<[u32; 4]> = self.table()?;
        let parts = quadwords.split_first().and_then(|([vertices, faces, ..], rest)| {
            rest.split_at_checked(*vertices as usize).filter(|(_, rest)| rest.len() as u64 == 2 * u64::from(*faces))
        });
        let (vertices, faces) = present(parts, "a hull or a mesh is not valid")?;
        let vertices: Vec<[f32; 3]> = vertices.iter().map(|&[x, y, z, _]| must_cast([x, y, z])).collect();
        let face = |&[plane, [corners, low, high, _]]: &[[u32; 4]; 2]| HullFace {
            plane: must_cast(plane),
            corners,
            indices: [low, high],
        };
        let faces: Vec<HullFace> = faces.as_chunks().0.iter().map(face).collect();
        records.add_hull(id, solid, &vertices, &faces, &self.table()?);
        Ok(())
    }

    /// Reads a mesh: the user's number for each triangle, and then three corners for each.
    fn mesh(&mut self, id: u32, records: &mut Records) -> Result<()> {
        let numbers: Vec<u32> = self.table()?;
        let corners: Vec<[f32; 4]> = self.table()?;
        require(corners.len() == 3 * numbers.len(), "a hull or a mesh is not valid")?;
        records.add_mesh(
            id,
            numbers.iter().zip(corners.as_chunks().0).map(|(&number, &corners)| MeshTriangle { number, corners }),
        );
        Ok(())
    }

    fn joints(&mut self) -> Result<()> {
        self.copy(&current::JOINT_SLOTS[..2])?;
        self.convert(&layouts::JOINT_FRAMES)?;
        self.convert(&layouts::JOINT_SETTINGS)?;
        self.convert(&layouts::JOINT_EXTRAS)
    }

    fn particles(&mut self) -> Result<()> {
        self.copy(&[Tag(*b"PGEN"), Tag(*b"PFRE")])?;
        // The pages and segments in use, which format 2 lays out anew.
        self.single::<[u32; 2]>()?;
        self.convert(&layouts::PARTICLE_SYSTEM)?;
        let mut states: Vec<records::SystemState> = self.table()?;
        self.convert(&layouts::FIELD)?;
        self.convert(&layouts::EMITTER)?;
        self.convert(&layouts::EMITTER_STATE)?;
        let mut living: Vec<records::Particle> = Vec::new();
        for state in &mut states {
            let own: Vec<records::Particle> = self.table()?;
            state.alive = own.len() as u32;
            living.extend(own);
        }
        self.sections.put(&layouts::SYSTEM_STATE, &states);
        self.sections.put(&layouts::PARTICLE, &living);
        Ok(())
    }

    fn caches(&mut self) -> Result<()> {
        self.sections.put_words(current::CACHE_VERSION_TAG, &[CACHE_VERSION]);
        let clock: [f32; 5] = self.single()?;
        self.sections.put_words(current::CLOCK, &[clock]);
        self.convert(&layouts::PREVIOUS_POSE)?;
        self.convert(&layouts::SLEEP_TIMER)?;
        self.copy(&[Tag(*b"isle")])?;
        self.convert(&layouts::JOINT_STATE)?;
        self.convert(&layouts::AABB)?;
        let mut pairs: Vec<records::Pair> = self.table()?;
        for pair in &mut pairs {
            // Format 2 has 0 for apart, 3 for a sensor that is clear, and 4 for one that overlaps.
            pair.state = *present([0, 3, 4].get(!pair.state as usize), "a pair is not valid")?;
        }
        self.sections.put(&layouts::PAIR, &pairs);
        self.convert(&layouts::POINT_CONTACT)?;
        self.convert(&layouts::MANIFOLD_CONTACT)?;
        require(self.reader.is_done(), "something follows its caches")
    }
}
