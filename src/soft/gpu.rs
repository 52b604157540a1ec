//! Soft bodies' step on the device. See `shaders/shared/device/soft.glsl`.

use std::mem::offset_of;

use super::host::Needs;
use crate::Result;
use crate::gpu::Storage;
use crate::gpu::kernels::{self, groups, items};
use crate::gpu::sort::Planned;
use crate::gpu::tree::{self, Items, Tree};
use crate::physics::{
    DISPATCHES_PER_TREE, FACE_CONTACTS, FEELER_PAIRS, GROUP_SIZE, Lengths, MAX_WALLS, Per, SoftControl, Table,
    TouchPass,
};
use crate::state::Phase;
use crate::vulkan::Recorder;

const FACE_TREE: Tree = Tree {
    order: Table::FaceOrder,
    leaves: Table::FaceLeaves,
    branches: Table::FaceBranches,
    pyramid: Table::FacePyramid,
};

/// Sets the lengths of the scratch tables from those of the others, and from that of the liquids and grains.
pub fn count_scratch(needs: Needs, lengths: &mut Lengths) {
    let [nodes, faces, feelers] = [Per::SoftNode, Per::SoftFace, Per::SoftFeeler].map(|per| lengths[per]);
    lengths[Per::SoftProbe] = nodes + faces;
    lengths[Per::SoftContact] = MAX_WALLS * nodes + FACE_CONTACTS * faces;
    lengths.raise(Per::Proxy, needs.layers.min(1));
    if needs.has_pairs {
        lengths[Per::PairedFeeler] = feelers;
        lengths[Per::SoftPair] = FEELER_PAIRS * feelers;
    }
    let particles = if needs.has_partners { lengths[Per::Matter] } else { 0 };
    lengths[Per::MatterProbe] = particles;
    lengths[Per::MatterContact] = MAX_WALLS * particles;
    if needs.has_pairs || particles > 0 {
        lengths[Per::PairedFace] = faces;
        lengths[Per::FaceCell] = tree::pyramid_cells(faces);
        lengths[Per::FaceDispatch] = DISPATCHES_PER_TREE;
        lengths.raise(Per::SortItem, faces);
    }
}

pub fn record(phase: Phase, needs: Needs, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
    let [slots, nodes, patches, faces] =
        [Per::SoftBody, Per::SoftNode, Per::SoftPatch, Per::SoftFace].map(|per| storage.lengths[per]);
    let [paired_faces, paired_feelers] = [Per::PairedFace, Per::PairedFeeler].map(|per| storage.lengths[per]);
    let particles = storage.lengths[Per::MatterProbe];
    let (has_tree, has_pairs, has_matter) = (paired_faces > 0, paired_feelers > 0, particles > 0);
    let boxes = Items {
        list: storage.get(Table::FaceNumbers),
        aabbs: storage.get(Table::FaceAabbs),
        marks: storage.get(Table::FaceMarks),
        by_body: true,
    };
    let planned = Planned {
        counts: storage.get(Table::SoftControl),
        count_word: (offset_of!(SoftControl, leaves) / 4) as u32,
        dispatches: storage.get(Table::FaceDispatches),
        first_dispatch: 0,
    };
    match phase {
        Phase::Materials => {
            [Table::SoftControl, Table::SoftWorks]
                .into_iter()
                .for_each(|table| recorder.zero_from(storage.get(table), 0));
            let size = groups(nodes.max(faces).div_ceil(GROUP_SIZE) + slots);
            recorder.dispatch(kernels::WakeBySoftBodies { nodes, faces }, size)
        }
        Phase::Wake => {
            recorder.dispatch(kernels::SurveySoftBodies { nodes, paired_faces }, items(nodes.max(paired_faces)))?;
            if has_tree {
                FACE_TREE.build(recorder, storage, &boxes, &planned)?;
            }
            if has_matter {
                recorder.dispatch(kernels::StirByMatter, items(particles))?;
            }
            recorder.dispatch(kernels::BeginSoftBodies, items(slots))
        }
        Phase::Couple { substep } => {
            recorder.dispatch(kernels::BeginSoftNodes { nodes, substep }, items(nodes))?;
            recorder.dispatch(kernels::LoadSoftNodes { nodes, paired_faces }, items(nodes.max(paired_faces)))?;
            recorder.dispatch(kernels::ListSoftContacts { nodes, faces }, items(nodes + faces))?;
            if needs.has_held_cloth {
                recorder.dispatch(kernels::WeighSoftLoads { nodes, faces }, items(faces))?;
            }
            if has_tree {
                FACE_TREE.refit(recorder, storage, &boxes, &planned)?;
            }
            if has_matter {
                recorder.dispatch(kernels::ListMatterContacts, items(particles))?;
            }
            if has_pairs {
                recorder.dispatch(kernels::ListSoftPairs { feelers: paired_feelers }, items(paired_feelers))?;
            }
            recorder.dispatch(kernels::PredictSoftNodes { nodes }, items(nodes))
        }
        Phase::Deform { index: fine_step } => {
            for layer in 0..needs.layers {
                recorder.dispatch(
                    kernels::SolveSoftPatches { patches, layer, is_first: fine_step == 0 },
                    groups(patches),
                )?;
            }
            if needs.has_balloons && fine_step == 0 {
                recorder.dispatch(kernels::UnwindBalloons, groups(slots))?;
            }
            let touches = |pass| kernels::PassSoftTouches { nodes, faces, paired_feelers, fine_step, pass };
            for pass in [TouchPass::Burden, TouchPass::Push] {
                recorder.dispatch(touches(pass), items(faces.max(paired_feelers)))?;
                if has_matter {
                    let pushes = pass == TouchPass::Push;
                    recorder.dispatch(kernels::PassMatterTouches { fine_step, pushes }, items(particles))?;
                }
            }
            recorder
                .dispatch(kernels::CorrectSoftNodes { nodes, faces, fine_step, finishes: !has_pairs }, items(nodes))?;
            if has_pairs {
                recorder.dispatch(touches(TouchPass::Truncate), items(paired_feelers))?;
                recorder.dispatch(kernels::TruncateSoftNodes { nodes, fine_step }, items(nodes))?;
            }
            Ok(())
        }
        Phase::End => {
            recorder.dispatch(kernels::TotalSoftParts { patches }, items(patches))?;
            recorder.dispatch(kernels::EndSoftBodies, items(slots))
        }
        _ => Ok(()),
    }
}
