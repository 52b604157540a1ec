//! From a file to a blueprint of bodies, colliders and joints.

mod animations;
mod assembly;
mod blueprint;
mod bodies;
mod colliders;
mod filters;
mod frame;
mod freedoms;
mod geometry;
mod joints;
mod limits;
mod materials;
mod motion;
mod shapes;
mod source;
mod triggers;

pub use blueprint::{Blueprint, NodePlan};
pub use frame::Pose;
use source::Source;

use crate::error::Result;
use crate::file::{Buffers, Document, Folder, Hierarchy, Meshes};
use crate::options::Options;

pub fn import(bytes: &[u8], folder: Option<Folder>, options: &Options) -> Result<Blueprint> {
    options.check()?;
    let (document, chunk) = Document::parse(bytes)?;
    let mut meshes = Meshes::new(Buffers::read(&document, chunk, folder)?, bytes.len(), options.keeps_meshes);
    let hierarchy = Hierarchy::new(&document, &meshes.buffers, &meshes.budget, options.scene)?;
    let source = Source::new(&document, hierarchy, options)?;
    animations::report(&source);

    let mut blueprint = bodies::plan(&source)?;
    joints::plan(&source, &mut blueprint)?;
    if options.keeps_meshes {
        keep_meshes(&source, &mut meshes, &mut blueprint)?;
    }
    colliders::plan(&source, &mut meshes, &mut blueprint)?;
    blueprint.warnings = source.into_warnings();
    Ok(blueprint)
}

fn keep_meshes(source: &Source, meshes: &mut Meshes, blueprint: &mut Blueprint) -> Result<()> {
    source.for_each_node(|node| {
        if let Some(mesh) = meshes.of_node(&source.hierarchy, node)? {
            let plan = &mut blueprint.nodes[node];
            plan.bones = meshes.bones(&source.hierarchy, node, &mesh)?;
            plan.primitives = Some(mesh.primitives);
        }
        Ok(())
    })
}
