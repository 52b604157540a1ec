//! The sizes at which work on a device takes another path. None of them changes a result. Those for hardware are
//! estimates, which have yet to be timed on any.

use std::time::Duration;

/// Tests set these far lower, so that small worlds take the paths of large ones.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The invocations of a workgroup of the solver, which may have to take several colours alone.
    pub fused_group_size: u32,
    /// Up to this many bodies, one workgroup solves all colours.
    pub fused_bodies: u32,
    /// It takes whole substeps too, as many in a dispatch as keep their number times the room for constraints within
    /// this.
    pub fused_work: u32,
    /// With room for up to this many constraints, small colours share dispatches.
    pub medium_constraints: u32,
    /// From this many colliders that are fixed or asleep, if they are a quarter of all, steps pass over them. With
    /// zero they always do.
    pub least_idle: u32,
    /// The most passes over a substep's impacts that one workgroup takes in a dispatch of their own.
    pub impact_passes: u32,
    /// The BVH nodes that one ray may visit.
    pub ray_nodes: u32,
    /// Those that one invocation visits for a sweep or a particle, before a whole workgroup shares the search.
    pub path_nodes: u32,
    /// A dispatch of more workgroups wraps into further rows.
    pub groups_per_row: u32,
    /// A paged table lies in buffers of about this size.
    pub chunk_bytes: u32,
    /// The most dispatches in one submission or frame, unless a single stretch of a step has more.
    pub submission_dispatches: usize,
    /// The most work in one, in substeps of a body.
    pub submission_work: u64,
    /// How long a blocking submission should take, if the driver has a watchdog.
    pub submission_time: Option<Duration>,
    /// Whether a dispatch's last workgroup takes its first items, to show that no result depends on their order.
    pub reverses_groups: bool,
    /// Whether new buffers are filled with garbage, as a discrete GPU's are.
    pub poisons_buffers: bool,
}

impl Tuning {
    /// For a hardware GPU.
    pub const HARDWARE: Self = Self {
        // Enough to take a small world's colour at once, and few enough for their registers.
        fused_group_size: 256,
        fused_bodies: 2048,
        fused_work: 1 << 19,
        least_idle: 4096,
        medium_constraints: 1 << 19,
        impact_passes: u32::MAX,
        ray_nodes: 1 << 18,
        path_nodes: 1024,
        groups_per_row: 1 << 15,
        // Every device can bind 128 MiB.
        chunk_bytes: 80 << 20,
        submission_dispatches: 8000,
        // Four steps of a million bodies: some 60 GB of traffic. Drivers reset a GPU after as little as 2 s.
        submission_work: 1 << 24,
        submission_time: Some(Duration::from_millis(100)),
        reverses_groups: false,
        poisons_buffers: false,
    };

    /// For a driver that runs on the CPU. It spends as long on an idle invocation as on a busy one, and Debian's
    /// lavapipe ends the loops of eight invocations after 65,535 iterations in all.
    pub const SOFTWARE: Self = Self {
        fused_group_size: 32,
        fused_work: 1 << 15,
        impact_passes: 18,
        ray_nodes: 6000,
        submission_time: None,
        ..Self::HARDWARE
    };
}
