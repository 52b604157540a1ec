//! Making and stepping a world, and when its edits apply.

use std::collections::VecDeque;
use std::mem::MaybeUninit;
use std::ptr;

use vulkan_physics::{Frame, SimdWidth, Snapshot, World, WorldConfig};

use crate::args::{UNSET, borrow, borrow_mut, create, destroy};
use crate::choice::{choice, known, mirror};
use crate::def::{Builder, Def, initialise, read};
use crate::error::{Failure, Result, VphResult, run};
use crate::events::VphEvent;
use crate::gpu::VphGpu;

/// Bodies, joints, characters, vehicles, particles and soft bodies, and the backend that steps them.
pub struct VphWorld {
    pub engine: World,
    /// The step that edits wait for, after `vph_world_edit_at_step`.
    pub edit_step: Option<u64>,
    /// Oldest first, by the bits of their ids.
    pub frames: VecDeque<(u64, Frame)>,
    /// Those last drained.
    pub events: Vec<VphEvent>,
    /// Drained from the engine, and not yet taken.
    pub snapshots: VecDeque<Snapshot>,
}

pub unsafe fn engine<'a>(world: *const VphWorld) -> Result<&'a World> {
    Ok(&borrow(world, "world")?.engine)
}

pub unsafe fn engine_mut<'a>(world: *mut VphWorld) -> Result<&'a mut World> {
    Ok(&mut borrow_mut(world, "world")?.engine)
}

/// The engine, for a change that cannot wait for a later step.
pub unsafe fn now<'a>(world: *mut VphWorld) -> Result<&'a mut World> {
    match borrow_mut(world, "world")? {
        VphWorld { engine, edit_step: None, .. } => Ok(engine),
        _ => {
            Err(Failure::new(VphResult::Unavailable, "this call cannot wait for a step; call vph_world_edit_now first"))
        }
    }
}

/// Makes a call that both `World` and `AtStep` have, on the one that edits now go to.
macro_rules! timed {
    ($world:ident.$call:ident($($argument:expr),*)) => {{
        let world = $crate::args::borrow_mut($world, "world")?;
        Ok(match world.edit_step {
            Some(step) => world.engine.at_step(step)?.$call($($argument),*),
            None => world.engine.$call($($argument),*),
        }?)
    }};
}
pub(crate) use timed;

/// Where a world runs that is given no device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphPlacement {
    /// On the best hardware GPU that passes a trial, or else on the CPU. The trial takes seconds until the driver
    /// has cached its pipelines.
    Best,
    /// On the CPU. Vulkan is never loaded.
    Cpu,
}

choice!(VphPlacement: Best, Cpu);

/// How many lanes the CPU backend works on at once. No result depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphSimdWidth {
    /// Scalar code.
    One = 1,
    /// SSE2 or NEON.
    Four = 4,
    /// AVX2.
    Eight = 8,
    /// AVX-512.
    Sixteen = 16,
}

mirror!(VphSimdWidth = SimdWidth: One, Four, Eight, Sixteen);

/// The settings that a world starts with.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphWorldDef {
    /// `sizeof(VphWorldDef)`, which `vph_default_world_def` sets.
    pub size: usize,
    /// The device to run on, with the CPU as its fallback. Default: null.
    pub gpu: *const VphGpu,
    /// Where it runs if `gpu` is null. Default: the best.
    pub placement: MaybeUninit<VphPlacement>,
    /// The acceleration of gravity, in m/s². Default: 9.81 down the Y axis.
    pub gravity: [f32; 3],
    /// How many solver substeps each step takes, from 1 to 64. Default: 4.
    pub substeps: u32,
    /// How many fine steps liquids, grains and soft bodies take in each substep, from 1 to 16. Default: 4.
    pub fine_steps: u32,
    /// Whether bodies that have come to rest fall asleep. Default: yes.
    pub sleeping: bool,
    /// Whether fast bodies get continuous collision detection. Default: yes.
    pub continuous: bool,
    /// The most pairs of nearby colliders in a step. Default: zero, for 500,000 and 64 for each collider.
    pub max_pairs: u32,
    /// The speed, in m/s, below which impacts do not bounce. Default: unset, for 5 cm/s plus what gravity gives in
    /// 0.1 s.
    pub bounce_threshold: f32,
    /// The widest SIMD that the CPU backend may use. Default: the widest.
    pub max_simd_width: MaybeUninit<VphSimdWidth>,
}

impl Def for VphWorldDef {
    const NAME: &str = "VphWorldDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            gpu: ptr::null(),
            placement: MaybeUninit::new(VphPlacement::Best),
            gravity: [0.0, -9.81, 0.0],
            substeps: 4,
            fine_steps: 4,
            sleeping: true,
            continuous: true,
            max_pairs: 0,
            bounce_threshold: UNSET,
            max_simd_width: MaybeUninit::new(VphSimdWidth::Sixteen),
        }
    }
}

/// Sets a `VphWorldDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_world_def(def: *mut VphWorldDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphWorldDef {
    unsafe fn describe(&self) -> Result<WorldConfig> {
        Ok(WorldConfig::default()
            .gravity(self.gravity.into())
            .substeps(self.substeps)
            .fine_steps(self.fine_steps)
            .sleeping(self.sleeping)
            .continuous(self.continuous)
            .with((self.max_pairs != 0).then_some(self.max_pairs), WorldConfig::max_pairs)
            .with_set(self.bounce_threshold, WorldConfig::bounce_threshold)
            .max_simd_width(known(self.max_simd_width)?.into()))
    }
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_world(def: *const VphWorldDef, world: *mut *mut VphWorld) -> VphResult {
    create(world, || {
        let def = read(def)?;
        let config = def.describe()?;
        let engine = match (def.gpu.as_ref(), known(def.placement)?) {
            (Some(gpu), _) => World::with_gpu(config, gpu.0.clone()),
            (None, VphPlacement::Best) => World::new(config),
            (None, VphPlacement::Cpu) => World::cpu(config),
        }?;
        Ok(VphWorld {
            engine,
            edit_step: None,
            frames: VecDeque::new(),
            events: Vec::new(),
            snapshots: VecDeque::new(),
        })
    })
}

/// Destroys a world. None of its frames may still be executing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_destroy_world(world: *mut VphWorld) -> VphResult {
    destroy(world)
}

/// Takes this many steps of `dt` seconds and waits for them. `dt` is from a microsecond to a second, or zero, which
/// changes nothing. No frame may be in flight. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_step(world: *mut VphWorld, dt: f32, steps: u32) -> VphResult {
    run(|| Ok(now(world)?.step_many(dt, steps)?))
}

/// Has the edits that follow wait until the world has taken this many steps, even in the middle of a frame. Each is
/// checked at once. That holds for the calls on bodies, colliders, joints, characters and vehicles, for removing
/// bodies, colliders, joints and vehicles, and for the world's gravity, explosions and bulk edits. Other changes,
/// and steps, fail with `VPH_ERROR_UNAVAILABLE` until `vph_world_edit_now`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_edit_at_step(world: *mut VphWorld, step: u64) -> VphResult {
    run(|| {
        let world = borrow_mut(world, "world")?;
        world.engine.at_step(step)?;
        world.edit_step = Some(step);
        Ok(())
    })
}

/// Has the edits that follow apply before the next step again, as they do in a new world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_edit_now(world: *mut VphWorld) -> VphResult {
    run(|| borrow_mut(world, "world").map(|world| world.edit_step = None))
}
