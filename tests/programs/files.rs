//! The viewer on glTF files.

use std::fs;

use crate::pictures::{SCREENSHOT, vivid_pixels};
use crate::{example, output_of, scratch_file};

pub const YARD: &str = include_str!("../../examples/yard.gltf");

fn state_hash(report: &str) -> &str {
    report.lines().find(|line| line.starts_with("state hash")).unwrap()
}

#[test]
fn files_meshes_are_drawn_in_their_colours_and_follow_their_bodies() {
    let (file, picture) = (scratch_file("drawn.gltf"), scratch_file("drawn.png"));
    fs::write(&file, YARD).unwrap();
    let run = |flags: &str| {
        let report = output_of(example("rigid_bodies", &format!("{flags} {SCREENSHOT}")).arg(&picture).arg(&file), 0);
        (report, vivid_pixels(&picture))
    };
    let [(_, start), (_, on_cpu), (report, on_gpu)] =
        ["--steps 0 --backend cpu", "--steps 40 --backend cpu", "--steps 40"].map(run);
    assert!(report.contains("backend: GPU") && on_gpu == on_cpu, "{report}");
    let headless = output_of(example("rigid_bodies", "--steps 40 --backend cpu --headless").arg(&file), 0);
    assert_eq!(state_hash(&headless), state_hash(&report));
    // The lawn is green, where a fixed collider would be grey.
    assert!(start.iter().filter(|vivid| **vivid).count() > 10_000);
    assert!((100..3000).contains(&start.iter().zip(&on_gpu).filter(|(before, after)| before != after).count()));
}

#[test]
fn file_without_physics_is_a_level_or_props_and_a_broken_one_is_named() {
    let file = scratch_file("plain.gltf");
    fs::write(&file, YARD.replace("KHR_physics_rigid_bodies", "ACME_nothing")).unwrap();
    let run = |flags: &str| {
        example("rigid_bodies", &format!("{flags} --backend cpu --headless")).arg(&file).output().unwrap()
    };
    let text = |bytes| String::from_utf8(bytes).unwrap();
    assert!(text(run("--bodies 5 --steps 2").stdout).contains("awake bodies: 5\n"));
    assert!(text(run("--props parts --steps 2").stderr).contains("making convex parts of mesh"));

    fs::write(&file, &YARD[..1000]).unwrap();
    let failed = run("");
    assert!(failed.status.code() == Some(1) && text(failed.stderr).contains("plain.gltf: it is cut short"));
}
