//! Snapshots.

use std::ptr;
use std::sync::OnceLock;

use vulkan_physics::Snapshot;

use crate::args::{array, borrow, borrow_mut, create, destroy, give, list};
use crate::error::{VphResult, run};
use crate::world::{VphWorld, engine_mut, now};

/// All of a world at one moment; see `docs/snapshots.md`.
pub struct VphSnapshot {
    snapshot: Snapshot,
    bytes: OnceLock<Vec<u8>>,
}

impl From<Snapshot> for VphSnapshot {
    fn from(snapshot: Snapshot) -> Self {
        Self { snapshot, bytes: OnceLock::new() }
    }
}

/// Saves all that affects later steps. With frames in flight, ask a frame for one instead. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_create_snapshot(world: *mut VphWorld, snapshot: *mut *mut VphSnapshot) -> VphResult {
    create(snapshot, || Ok(engine_mut(world)?.snapshot()?.into()))
}

/// Takes the oldest snapshot that a frame has asked for and that is ready, or writes null if there is none. Destroy
/// it like any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_take_frame_snapshot(
    world: *mut VphWorld,
    snapshot: *mut *mut VphSnapshot,
) -> VphResult {
    give(snapshot, || {
        let world = borrow_mut(world, "world")?;
        world.snapshots.extend(world.engine.drain_snapshots());
        Ok(world.snapshots.pop_front().map_or(ptr::null_mut(), |oldest| Box::into_raw(Box::new(oldest.into()))))
    })
}

/// Makes this world what the snapshot's was, with its ids and settings. It keeps its own GPU, and waits for
/// nothing. Events and snapshots not yet taken are dropped. Frames in flight must be given back as usual.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_restore(world: *mut VphWorld, snapshot: *const VphSnapshot) -> VphResult {
    run(|| {
        now(world)?.restore(&borrow(snapshot, "snapshot")?.snapshot)?;
        borrow_mut(world, "world")?.snapshots.clear();
        Ok(())
    })
}

/// Says how many steps the snapshot's world had taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_snapshot_get_step(snapshot: *const VphSnapshot, step: *mut u64) -> VphResult {
    give(step, || Ok(borrow(snapshot, "snapshot")?.snapshot.step()))
}

/// Lists the bytes of a snapshot, which every later release can read, on any machine and from Rust. They are worked
/// out once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_snapshot_get_bytes(
    snapshot: *const VphSnapshot,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(bytes, capacity, count, || {
        let VphSnapshot { snapshot, bytes } = borrow(snapshot, "snapshot")?;
        Ok(bytes.get_or_init(|| snapshot.to_bytes()).iter().copied())
    })
}

/// Reads and checks the bytes of a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_snapshot_from_bytes(
    bytes: *const u8,
    count: usize,
    snapshot: *mut *mut VphSnapshot,
) -> VphResult {
    create(snapshot, || Ok(Snapshot::from_bytes(array(bytes, count, "bytes")?)?.into()))
}

/// Destroys a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_destroy_snapshot(snapshot: *mut VphSnapshot) -> VphResult {
    destroy(snapshot)
}
