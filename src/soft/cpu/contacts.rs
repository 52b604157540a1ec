//! Listing the contacts of nodes and faces. See `shaders/shared/soft/contact_search.glsl`.

use rayon::prelude::*;

use super::NODES_PER_TASK;
use super::faces::{Enclosure, face_probes, paths_of, query_of};
use super::nodes::Group;
use crate::cpu::{ColliderSearch, Near, Paths, StepContext, least_per_task};
use crate::physics::{
    self, FACE_CONTACTS, FACE_INSIDE, KindTables, MAX_WALLS, SIDE_CONTACTS, SoftContact, SoftMotion, SoftProbe,
    SoftState, Step, TakeSoftContactTables, TrySoftColliderTables,
};
use crate::simd::{Lanes, Scalar, added, each_lane, extract, first_lanes, gather, load_run, splat, vectorized};

/// A task that is near no more colliders than this tests each of them, and searches no further.
const FEW_COLLIDERS: usize = 8;

pub struct FaceContact {
    pub slot: usize,
    pub face: physics::SoftFeature,
    /// In the tables.
    pub nodes: [u32; 3],
    pub contact: SoftContact,
}

pub struct ContactFinder<'a> {
    tables: &'a KindTables,
    step: &'a Step,
    trees: &'a dyn ColliderSearch,
    trying: TrySoftColliderTables<'a>,
    taking: TakeSoftContactTables<'a>,
}

/// The probes of a group of nodes or faces.
struct Probes<L: Lanes> {
    probe: SoftProbe<L>,
    origin: [L::F; 3],
    paths: Paths<L>,
    lanes: u32,
}

/// Takes a probe's group and lane, the probe, and the colliders near it.
type Found<'a> = dyn FnMut(usize, usize, &SoftProbe, &[u32]) + 'a;

impl<'a> ContactFinder<'a> {
    pub fn new(tables: &'a KindTables, context: &'a StepContext) -> Self {
        let physics::Scene { colliders, collider_filters, poses, .. } = context.scene;
        let (geometry, proxies) = (context.geometry, context.coupling.proxies());
        let world_colliders = context.colliders.world_colliders();
        Self {
            tables,
            step: context.step,
            trees: context.colliders,
            trying: TrySoftColliderTables { collider_filters, geometry, poses, proxies, world_colliders },
            taking: TakeSoftContactTables { colliders, proxies },
        }
    }

    /// Calls `found` for each probe that is near any collider.
    fn search<L: Lanes>(&self, groups: &[Probes<L>], found: &mut Found) {
        let whole = vectorized!(L, {
            let mut enclosure = Enclosure::<L>::empty();
            for group in groups {
                enclosure.add(group.paths.corners());
            }
            enclosure.whole()
        });
        let mut few = Vec::new();
        if !groups.is_empty() {
            self.trees.search_along(&query_of(&whole), &mut |slot| few.push(slot));
        }
        let (mut near, mut own) = (Near::default(), Vec::new());
        for (index, Probes { probe, origin, paths, lanes }) in groups.iter().enumerate().filter(|_| !few.is_empty()) {
            vectorized!(L, {
                if few.len() <= FEW_COLLIDERS {
                    near.choose(&few, self.trees.fat_aabbs(), paths, *lanes);
                } else {
                    near.search(self.trees, paths, *lanes);
                }
                let mut placed = *probe;
                placed.middle.position = added::<L>(probe.middle.position, *origin);
                near.keep(
                    #[inline(always)]
                    |slot| !self.clear_lanes(&placed, slot),
                );
            });
            for lane in each_lane(near.lanes) {
                own.clear();
                own.extend(near.colliders_of(lane));
                found(index, lane, &extract::<L, SoftProbe>(probe, lane), &own);
            }
        }
    }

    /// The lanes whose probes, in world space, are too far from a collider to need a search of it.
    #[inline(always)]
    fn clear_lanes<L: Lanes>(&self, probe: &SoftProbe<L>, slot: u32) -> u32 {
        let TrySoftColliderTables { poses, proxies, world_colliders, .. } = self.trying;
        if world_colliders[slot as usize].shape_type() >= physics::ShapeType::Hull {
            return 0;
        }
        let shared = physics::ProxyColliderTables { poses, proxies, world_colliders };
        let found = physics::proxy_collider(&shared, slot, &bytemuck::Zeroable::zeroed(), [0.0; 3]);
        let mut speed = L::splat(0.0);
        if let Some(proxy) = proxies.get(found.body as usize) {
            let [x, y, z] = proxy.center;
            let arm = added::<L>(probe.middle.position, [L::splat(-x), L::splat(-y), L::splat(-z)]);
            speed = physics::length3::<L>(physics::at_arm(&splat::<L, _>(&proxy.velocity), arm));
        }
        L::bits(physics::is_clear_of(probe, &splat::<L, _>(&found.collider), speed))
    }

    /// Gives `keep` each contact of a node or a face with these colliders, while it returns true. `nodes` count from
    /// their body's first. It returns whether a face's sides need to search too.
    fn list(
        &self,
        slot: usize,
        nodes: [u32; 3],
        probe: &SoftProbe,
        colliders: &[u32],
        keep: &mut dyn FnMut(SoftContact) -> bool,
    ) -> bool {
        let KindTables { soft_holds, soft_nodes, soft_tethers, .. } = self.tables;
        let (layout, material) = (&self.tables.soft_layouts[slot], &self.tables.soft_materials[slot]);
        let origin = self.tables.soft_states[slot].origin;
        let exemptions =
            physics::exemptions_of(&physics::ExemptionsOfTables { soft_holds, soft_tethers }, layout, nodes);
        let mut search = physics::begin_wall_search::<Scalar>();
        let mut needs_sides = false;
        while physics::wants_wall(&mut search) {
            for collider in colliders {
                physics::try_soft_collider(
                    &self.trying,
                    &mut search,
                    &mut needs_sides,
                    probe,
                    &exemptions,
                    material,
                    origin,
                    *collider,
                );
            }
            if !physics::has_found_wall(&search) {
                break;
            }
            let inverse_mass = |node: usize| physics::node_inverse_mass(&soft_nodes[node], material, &soft_holds[node]);
            // Only a body that is awake needs them.
            let is_moving = search.best.body != physics::NONE;
            let inverse_masses =
                if is_moving { nodes.map(|node| inverse_mass((layout.nodes.first + node) as usize)) } else { [0.0; 3] };
            if !keep(physics::take_soft_contact(&self.taking, &mut search, probe, material, origin, inverse_masses)) {
                break;
            }
        }
        needs_sides
    }

    pub fn added_mass(&self, FaceContact { slot, face, contact, .. }: &FaceContact) -> u32 {
        let KindTables { soft_layouts, soft_materials, soft_motions, .. } = self.tables;
        physics::mass_added_by_body(soft_motions, contact, face, &soft_layouts[*slot], &soft_materials[*slot])
    }

    pub fn list_for_nodes<L: Lanes>(&self, groups: &mut [Group<L>]) {
        groups.iter_mut().for_each(Group::clear_contacts);
        if self.trees.fat_aabbs().is_empty() {
            return;
        }
        let mut probing: Vec<&mut Group<L>> = groups.iter_mut().filter(|group| group.probing != 0).collect();
        let mut all = Vec::with_capacity(probing.len());
        vectorized!(L, {
            for group in &probing {
                let motion = load_run::<L, SoftMotion>(&self.tables.soft_motions[group.nodes()]);
                let probe = physics::node_probe(&motion, group.radius, L::splat(self.step.substep));
                let origin = gather::<L, SoftState>(&self.tables.soft_states, &group.owners).origin;
                all.push(Probes { probe, origin, paths: paths_of(&probe, origin), lanes: group.probing });
            }
        });
        self.search(&all, &mut |index, lane, probe, colliders| {
            let group = &mut *probing[index];
            let slot = group.owner(lane);
            let node = (group.first + lane) as u32 - self.tables.soft_layouts[slot].nodes.first;
            let mut row = 0;
            self.list(slot, [node; 3], probe, colliders, &mut |contact| {
                group.add_contact(row, lane, contact);
                row += 1;
                row < MAX_WALLS as usize
            });
        });
    }

    pub fn list_for_faces<L: Lanes>(&self, slots: impl Iterator<Item = usize>, is_threaded: bool) -> Vec<FaceContact> {
        let tables = self.tables;
        let meets_any =
            |slot: &usize| physics::has_partners(&tables.soft_materials[*slot]) && !self.trees.fat_aabbs().is_empty();
        let faces = |slot: usize| tables.soft_faces[tables.soft_layouts[slot].faces.range()].chunks(NODES_PER_TASK);
        let tasks: Vec<&[physics::SoftFeature]> = slots.filter(meets_any).flat_map(faces).collect();
        tasks
            .par_iter()
            .with_min_len(least_per_task(is_threaded))
            .flat_map_iter(|faces| self.list_for_task::<L>(faces))
            .collect()
    }

    fn list_for_task<L: Lanes>(&self, faces: &[physics::SoftFeature]) -> Vec<FaceContact> {
        let slot = faces[0].owner as usize;
        let mut all = Vec::with_capacity(faces.len().div_ceil(L::WIDTH));
        vectorized!(L, {
            let origin = splat::<L, _>(&self.tables.soft_states[slot]).origin;
            for faces in faces.chunks(L::WIDTH) {
                let probe = face_probes::<L>(self.tables, slot, faces, self.step.substep);
                all.push(Probes {
                    probe,
                    origin,
                    paths: paths_of(&probe, origin),
                    lanes: first_lanes::<L>(faces.len()),
                });
            }
        });
        let mut contacts = Vec::new();
        self.search(&all, &mut |index, lane, probe, colliders| {
            let face @ physics::SoftFeature { nodes: own, sides, .. } = faces[index * L::WIDTH + lane];
            let nodes = own.map(|node| self.tables.soft_layouts[slot].nodes.first + node);
            let room = contacts.len() + FACE_CONTACTS as usize;
            let mut list = |side: u32| {
                let end = room.min(contacts.len() + SIDE_CONTACTS as usize);
                contacts.len() < end
                    && self.list(slot, own, &SoftProbe { side, ..*probe }, colliders, &mut |contact| {
                        contacts.extend((contact.strength > 0.0).then_some(FaceContact { slot, face, nodes, contact }));
                        contacts.len() < end
                    })
            };
            if list(FACE_INSIDE) {
                each_lane(sides).for_each(|side| _ = list(side as u32));
            }
        });
        contacts
    }
}
