//! Snapshots in each released format, which every later release must open whole.
//!
//! The files in `data/` must never be regenerated: a later release's own bytes and readings would prove nothing.
//! Each `*.snapshot` has format version 1, and the `*.expected` beside it holds what the release that wrote it read
//! from it through the public API, in the sections of [`Section`]. The `*.version_2` is the same world in format 2.
//!
//! | File | What it holds |
//! |---|---|
//! | `empty` | A new world with the default settings |
//! | `bodies` | Every body kind, shape and setting in free flight, with waiting forces and kinematic targets |
//! | `joints` | Every joint kind and setting, and a broken joint |
//! | `particles` | Every emitter, force field and system setting, with live particles and flakes |
//! | `touches_from_gpu` | Sleeping bodies, and open contacts and sensor overlaps, saved from the GPU backend |
//! | `unstepped` | The contents of `bodies`, `joints` and `particles`, saved before any step |
//!
//! All but `empty` have freed slots and settings that are not the default. Two more files of version 1 stand alone:
//! `sensor_on_mesh`, of a sensor that rises out of a heightfield, and `moving_mesh`, of one that rises toward balls.
//!
//! The release that wrote them added a substep's phase, in radians, to every spring's damping ratio. `joints.springs`
//! holds its own readings of the sprung bodies and joints with that error taken off their ratios.

mod machines;
mod materials;
mod matter;
mod readings;
mod soft;

use std::path::Path;

use readings::{FIXTURES, Section};
use testkit::device::gpu;
use vulkan_physics::{Backend, Event, Snapshot, World, WorldConfig};

fn open(snapshot: &Snapshot, backend: Backend) -> World {
    let config = WorldConfig::default();
    let mut world = if backend == Backend::Gpu { World::with_gpu(config, gpu()) } else { World::cpu(config) }.unwrap();
    world.restore(snapshot).unwrap();
    assert_eq!(world.backend(), backend, "{:?}", world.fallback_reason());
    world
}

fn read_file(name: &str, extension: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat/data").join(name).with_extension(extension);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Whether two lines have the same words. Floats, which unlike integers are written with a point or an exponent,
/// may differ by `tolerance`, or by that share of the expected value if it is above one.
fn lines_agree(expected: &str, found: &str, tolerance: f64) -> bool {
    let float = |word: &str| word.parse::<f64>().ok().filter(|_| word.contains(['.', 'e']));
    let words_agree = |(expected, found): (&str, &str)| match (float(expected), float(found)) {
        (Some(expected), Some(found)) => (found - expected).abs() <= tolerance * expected.abs().max(1.0),
        _ => expected == found,
    };
    expected.split(' ').count() == found.split(' ').count()
        && expected.split(' ').zip(found.split(' ')).all(words_agree)
}

/// The lines that a section of a file must read.
fn expected_lines(name: &str, section: Section) -> Vec<String> {
    let text = |extension| String::from_utf8(read_file(name, extension)).unwrap();
    let all = text("expected");
    let mut lines = all.lines();
    lines.find(|line| *line == section.heading()).expect("every file has every section");
    let mut lines: Vec<String> = lines.take_while(|line| !line.starts_with('[')).map(String::from).collect();
    if name == "joints" && matches!(section, Section::Stepped) {
        let mut rest = lines.iter_mut();
        for corrected in text("springs").lines() {
            let reads_the_same = |line: &&mut String| line.split(' ').take(3).eq(corrected.split(' ').take(3));
            *rest.find(reads_the_same).expect("the readings are in the same order") = corrected.into();
        }
    }
    lines
}

/// Checks one section of every file on both backends: from each format, and after saving it in the present one.
fn check(section: Section) {
    for fixture in FIXTURES {
        let expected = expected_lines(fixture.name, section);
        let original = Snapshot::from_bytes(&read_file(fixture.name, "snapshot")).unwrap();
        let version_2 = Snapshot::from_bytes(&read_file(fixture.name, "version_2")).unwrap();

        for backend in [Backend::Cpu, Backend::Gpu] {
            let saved_again = Snapshot::from_bytes(&open(&original, backend).snapshot().unwrap().to_bytes()).unwrap();
            assert_eq!(saved_again.step(), original.step());
            for (route, snapshot) in
                [("version 1", &original), ("version 2", &version_2), ("saved again", &saved_again)]
            {
                let place = format!("{} {}, {route} on the {backend}", fixture.name, section.heading());
                let mut world = open(snapshot, backend);
                let found = section.read(&mut world, fixture);
                assert_eq!(world.backend(), backend, "{place}: {:?}", world.fallback_reason());
                for (expected, found) in expected.iter().zip(&found) {
                    assert!(
                        lines_agree(expected, found, section.tolerance(fixture)),
                        "{place}\nexpected: {expected}\n   found: {found}"
                    );
                }
                assert_eq!(found.len(), expected.len(), "{place}: the number of readings");
            }
        }
    }
}

#[test]
fn stored_values_and_the_next_ids_are_exact() {
    check(Section::Stored);
}

#[test]
fn shapes_masses_and_joint_frames_measure_the_same() {
    check(Section::Measured);
}

#[test]
fn forces_joints_emitters_and_fields_act_as_they_did() {
    check(Section::Stepped);
}

#[test]
fn each_open_touch_ends_once_and_none_begins_again() {
    check(Section::Separated);
}

/// The only test that rests on the solver's caches. A release whose caches differ may skip the saved ones and find
/// sleep and contacts anew. It may then change this test, but none of the others.
#[test]
fn sleep_and_contacts_come_back_from_the_caches() {
    check(Section::Cached);
}

/// The release that wrote the file kept a pair for each triangle in the sensor, and saw the sensor leave at step 30.
#[test]
fn sensor_that_overlaps_many_triangles_only_exits() {
    let snapshot = Snapshot::from_bytes(&read_file("sensor_on_mesh", "snapshot")).unwrap();
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut world = open(&snapshot, backend);
        world.step_many(1.0 / 60.0, 60).unwrap();
        let events = world.drain_events();
        assert!(matches!(events[..], [Event::SensorExited { step: 30, .. }]), "{events:?}");
    }
}

/// The release that wrote the file had no pairs yet for the triangles, which rise at 10 m/s.
#[test]
fn mesh_that_was_on_its_way_strikes_the_balls_above_it() {
    let snapshot = Snapshot::from_bytes(&read_file("moving_mesh", "snapshot")).unwrap();
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut world = open(&snapshot, backend);
        world.step_many(1.0 / 60.0, 20).unwrap();
        let speeds: Vec<f32> = world.bodies().map(|body| body.linear_velocity().y).collect();
        assert!(speeds.len() == 4 && speeds.iter().all(|speed| (speed - 10.0).abs() < 0.1), "{speeds:?}");
    }
}
