//! The rigid bodies' sections in format 2. Once released, a section's tag and its fields never change. A new
//! field or table gets a new section, and is zero when an older snapshot is opened.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::engine::TouchingPair;
use crate::physics::*;
use crate::state::sections::{Layout, Sections, SlotTags, Tag, layout, require};

/// Declares the sections of each table of a `Scene`.
macro_rules! scene_tables {
    ($($table:ident: $layout:expr;)+) => {
        const _: () = assert!([$(stringify!($table)),+].len() == Scene::TABLES.len(), "a table of the scene has no section");

        pub fn put_scene(sections: &mut Sections, scene: &Scene) {
            $(sections.put(&$layout, &scene.$table);)+
        }

        /// Fills the scene's tables, which must have their lengths already.
        pub fn fill_scene(sections: &Sections, scene: &mut Scene) -> Result<()> {
            $(sections.fill(&$layout, &mut scene.$table)?;)+
            Ok(())
        }

        /// The tag and record size of each section of the scene's tables that have a record `per` that thing.
        fn scene_sections(per: Per) -> Vec<(Tag, usize)> {
            let is_per = |name| Scene::TABLES.iter().any(|table| table.info().name == name && table.info().per == per);
            let mut sections = Vec::new();
            $(if is_per(stringify!($table)) {
                sections.extend($layout.sizes());
            })+
            sections
        }
    };
}

scene_tables! {
    identities: layout!(Identity { b"BIDS": [generation, user_data_low, user_data_high] } unsaved: [unused]);
    poses: layout!(Pose { b"BPOS": [position, rotation], b"BSTA": [status] });
    velocities: layout!(Velocity { b"BVEL": [linear, angular] } unsaved: [unused_0, unused_1]);
    body_properties: layout!(Properties {
        b"BMAS": [mass, local_center, inertia, inertia_frame],
        b"BSET": [gravity_scale, linear_damping, angular_damping, locks],
        b"BJNT": [first_joint],
    });
    loads: layout!(Load {
        b"BFRC": [wrench.force, wrench.torque],
        b"BTGT": [target.position, target.rotation],
        b"BTIM": [target.seconds],
    } unsaved: [wrench.unused_0, wrench.unused_1]);
    constant_loads: layout!(Wrench { b"BCON": [force, torque] } unsaved: [unused_0, unused_1]);
    previous_poses: layout!(Pose { b"prev": [position, rotation, status] });
    long_step_poses: layout!(Pose { b"long": [position, rotation, status] });
    sleep_timers: layout!(SleepTimer { b"slpt": [position, rotation, time] });
    islands: ISLANDS;

    colliders: layout!(Collider {
        b"CIDS": [generation, body],
        b"CSHP": [shape, offset, rotation, half_extents, radius],
        b"CMAT": [friction, restitution],
    });
    collider_filters: layout!(ColliderFilter { b"CFLT": [memberships, partners, flags], b"CCOR": [core_radius] });

    collider_materials: layout!(ColliderMaterial {
        b"CSUR": [surface_velocity, rolling_resistance],
        b"CWAY": [one_way_normal],
        b"CIMP": [least_impact],
        b"CWAT": [water_density, water_drag],
        b"CMIX": [combine_rules],
        b"CKEY": [draw_key],
        b"CSCL": [source, scale],
    });
    joint_frames: layout!(JointFrames { b"JFRM": [body_a, anchor_a, rotation_a, body_b, anchor_b, rotation_b] });
    joint_settings: layout!(JointSettings {
        b"JIDS": [generation, next_of_a, next_of_b],
        b"JSET": [kind, flags, lower, upper, speed, max_effort, hertz, damping_ratio, rest, cone, break_force, break_torque],
    } unsaved: [unused]);
    joint_states: layout!(JointState {
        b"JBRK": [broken],
        b"jimp": [colour, force, torque, impulses],
        b"jspr": [spring_inverse_mass],
    } unsaved: [unused_0, unused_1, unused_2]);

    joint_fittings: layout!(JointFitting {
        b"JDRV": [drive.target, drive.hertz, drive.damping_ratio, drive.max_torque],
        b"JCPL": [coupling.pulley_a, coupling.pulley_b, coupling.ratio],
    } unsaved: [drive.unused, coupling.unused]);
    joint_axes: layout!(SixAxes { b"JAXS": [at] });
    fitting_states: layout!(FittingState { b"jfit": [impulses], b"jaxs": [axes] });

    controllers: layout!(Controller {
        b"DIDS": [kind, body, first, generation, next],
        b"DCHR": [character.collider, character.step_height, character.slope_cosine, character.strength],
        b"DWHL": [
            wheel.anchor, wheel.radius, wheel.half_width, wheel.travel, wheel.hertz, wheel.damping_ratio, wheel.friction,
            wheel.mass, wheel.rolling_resistance, wheel.top_speed, wheel.partner, wheel.anti_roll, wheel.memberships,
            wheel.partners, wheel.ackermann, wheel.flags, wheel.index
        ],
    } unsaved: [unused_0, unused_1, unused_2]);
    controller_inputs: layout!(ControllerInput {
        b"DWLK": [character.walk, character.half_height, character.jump_speed, character.jumps],
        b"DCTL": [wheel.drive, wheel.brake, wheel.handbrake, wheel.steer],
    } unsaved: [character.unused_0, character.unused_1]);
    controller_states: layout!(ControllerState {
        b"DGND": [ground.collider, ground.generation, ground.triangle, ground.point, ground.normal],
        b"DFTG": [
            character.position, character.velocity, character.drift, character.footing, character.half_height,
            character.jumps
        ],
        b"DROL": [
            wheel.impulses.spring, wheel.impulses.bump_stop, wheel.impulses.tyre, wheel.extension, wheel.spin, wheel.angle,
            wheel.load, wheel.slip, wheel.heading
        ],
    } unsaved: [ground.unused_0, ground.unused_1, ground.unused_2]);
}

/// Refuses a file that lacks a large section for its slots, so that its size bounds the memory that it takes.
pub fn require_slots(sections: &Sections, per: Per, slots: u32) -> Result<()> {
    let (tag, record_words) = match per {
        Per::Body => (Tag(*b"BMAS"), 11),
        Per::Collider => (Tag(*b"CSHP"), 12),
        Per::Controller => (Tag(*b"DGND"), 9),
        _ => (Tag(*b"JFRM"), 16),
    };
    require(
        sections.count(tag, record_words)? == slots as usize,
        &format!("its section {tag} lacks a record for each slot"),
    )
}

/// Those that few worlds need, and that are left out if they are all zeros.
pub const OPTIONAL: [&[u8; 4]; 18] = [
    b"JCPL", b"JAXS", b"jaxs", b"DCHR", b"DWHL", b"DWLK", b"DCTL", b"DFTG", b"DROL", b"BTIM", b"BCON", b"CSUR",
    b"CWAY", b"CIMP", b"CWAT", b"CMIX", b"CKEY", b"CSCL",
];
/// It has a record for each joint's slot, as far as the last with any fittings.
pub const DRIVES: (Tag, usize) = (Tag(*b"JDRV"), 7);
/// One record, if the world has its own.
pub const BOUNCE_THRESHOLD: Tag = Tag(*b"WBNC");
/// The same, for a world that does not take the usual number of fine steps.
pub const FINE_STEPS: Tag = Tag(*b"WFIN");
/// The words of the `Timetable`.
pub const TIMETABLE: Tag = Tag(*b"EDIT");
/// These three list a slot and its floats: a centre of mass that was set outright, such an inertia and its frame, and
/// a hull's `HullPlacement`.
pub const GIVEN_CENTERS: Tag = Tag(*b"BCOM");
pub const GIVEN_INERTIAS: Tag = Tag(*b"BINE");
pub const HULL_PLACEMENTS: Tag = Tag(*b"CPLC");

/// Left out unless the last step was a long one.
pub const LONG_STEP_POSES: Tag = Tag(*b"long");

pub const ISLANDS: Layout<u32> = Layout { sections: &[(Tag(*b"isle"), &[Range { start: 0, end: 1 }])], flush: |_| () };

pub const BODY_SLOTS: SlotTags = [Tag(*b"BGEN"), Tag(*b"BFRE"), Tag(*b"BEND")];
pub const COLLIDER_SLOTS: SlotTags = [Tag(*b"CGEN"), Tag(*b"CFRE"), Tag(*b"CEND")];
pub const JOINT_SLOTS: SlotTags = [Tag(*b"JGEN"), Tag(*b"JFRE"), Tag(*b"JEND")];
pub const CONTROLLER_SLOTS: SlotTags = [Tag(*b"DGEN"), Tag(*b"DFRE"), Tag(*b"DEND")];
/// By body slot, the mass if it was set outright, or zero.
pub const GIVEN_MASSES: Tag = Tag(*b"BGIV");
pub const DENSITIES: Tag = Tag(*b"CDEN");
/// The colliders that exist, by body and in its order.
pub const COLLIDER_ORDER: Tag = Tag(*b"CORD");
/// By joint slot, its `Given`.
pub const JOINTS_GIVEN: Tag = Tag(*b"JGIV");

pub const TOUCHING: Layout<TouchingPair> = layout!(TouchingPair { b"TUCH": [keys, is_sensed, parts] });

/// The one record of its section.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Settings {
    pub gravity: [f32; 3],
    pub substeps: u32,
    /// This and `continuous` are each zero or one.
    pub sleeping: u32,
    pub continuous: u32,
    /// The limit on pairs, or all ones for the default.
    pub max_pairs: u32,
    /// The step count, low word first.
    pub steps: [u32; 2],
}
pub const SETTINGS: Tag = Tag(*b"WRLD");

/// The head of a hull. Its vertices, faces and triangles follow those of the hulls before it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Hull {
    /// The number by which colliders' shapes name the hull.
    pub id: u32,
    pub vertices: u32,
    pub faces: u32,
    pub triangles: u32,
    /// Eight `f64`s, low word first: its volume, its principal moments for unit mass, and their frame.
    pub solid: [[u32; 2]; 8],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct HullFace {
    pub plane: [f32; 4],
    pub corners: u32,
    /// The corners' vertices, a byte each.
    pub indices: [u32; 2],
}

/// The head of a mesh. Its triangles follow those of the meshes before it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Mesh {
    pub id: u32,
    pub triangles: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MeshTriangle {
    /// The user's number for the triangle.
    pub number: u32,
    /// The corners, each with the convexity of the edge to the next.
    pub corners: [[f32; 4]; 3],
}

/// One record: the id that geometry gets next if no gap holds it.
pub const GEOMETRY_END: Tag = Tag(*b"GEND");
pub const HULLS: Tag = Tag(*b"HULL");
pub const HULL_VERTICES: Tag = Tag(*b"HVTX");
pub const HULL_FACES: Tag = Tag(*b"HFAC");
pub const HULL_TRIANGLES: Tag = Tag(*b"HTRI");
pub const MESHES: Tag = Tag(*b"MESH");
pub const MESH_TRIANGLES: Tag = Tag(*b"MTRI");

/// To be raised with any change to the records of a cache's section, or to their meaning.
pub const CACHE_VERSION: u32 = 1;
pub const CACHE_VERSION_TAG: Tag = Tag(*b"vers");
/// One record: the last gravity, the reference substep, and the seconds since islands were looked for.
pub const CLOCK: Tag = Tag(*b"clck");
pub const FAT_AABBS: Layout<Aabb> = layout!(Aabb { b"aabb": [body, kind, low, high] });
/// The pairs that have no contact.
pub const PAIRS: Layout<Pair> = layout!(Pair { b"pair": [a, b, state_and_contact, axis] });
pub const POINT_CONTACTS: Layout<PointContact> = layout!(PointContact { b"pont": [contact, manifold] });
pub const MANIFOLD_CONTACTS: Layout<ManifoldContact> = layout!(ManifoldContact { b"mani": [contact, manifold] });

/// The tag and record size of each section that has a record for each slot of one sort, but for the generations.
pub fn sections_per(per: Per) -> Vec<(Tag, usize)> {
    let mut sections = scene_sections(per);
    match per {
        Per::Body => sections.push((GIVEN_MASSES, 1)),
        Per::Collider => sections.extend(FAT_AABBS.sizes().chain([(DENSITIES, 1)])),
        Per::Joint => sections.push((JOINTS_GIVEN, 1)),
        _ => {}
    }
    sections
}

/// Every section of the rigid bodies that is not a cache, and perhaps some that are.
pub fn tags() -> Vec<Tag> {
    let slots = [BODY_SLOTS, COLLIDER_SLOTS, JOINT_SLOTS, CONTROLLER_SLOTS].into_iter().flatten();
    let lists = [SETTINGS, GIVEN_MASSES, DENSITIES, COLLIDER_ORDER, JOINTS_GIVEN];
    let geometry = [GEOMETRY_END, HULLS, HULL_VERTICES, HULL_FACES, HULL_TRIANGLES, MESHES, MESH_TRIANGLES];
    let scene = Per::ALL.into_iter().flat_map(scene_sections).map(|(tag, _)| tag);
    let extras = [BOUNCE_THRESHOLD, FINE_STEPS, TIMETABLE, GIVEN_CENTERS, GIVEN_INERTIAS, HULL_PLACEMENTS];
    slots.chain(lists).chain(extras).chain(geometry).chain(TOUCHING.tags()).chain(scene).collect()
}
