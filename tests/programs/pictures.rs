//! What the examples draw.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use vulkan_physics::World;
use vulkan_physics::glam::{Vec2, Vec3};

use crate::{example, output_of, scratch_file};
use scenes::{DT, Scene};
use viewer::Camera;

/// The flags that come before the path of a picture.
pub const SCREENSHOT: &str = "--width 480 --height 360 --validate --screenshot";

/// For each pixel, whether it is strongly coloured, as bodies are and the ground and sky are not.
pub fn vivid_pixels(path: &Path) -> Vec<bool> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
        .chunks(3)
        .map(|pixel| 10 * u32::from(*pixel.iter().min().unwrap()) < 7 * u32::from(*pixel.iter().max().unwrap()))
        .collect()
}

#[test]
fn screenshot_shows_bodies_where_the_simulation_has_them() {
    let size = Vec2::new(480.0, 360.0);
    for (scene, backend, radius) in
        [(Scene::SpherePile, "gpu", 0.5), (Scene::BoxPile, "gpu", 0.87), (Scene::BoxPile, "cpu", 0.87)]
    {
        let path = scratch_file("screenshot.png");
        let flags = format!("--scene {scene} --bodies 90 --steps 50 --backend {backend} {SCREENSHOT}");
        let report = output_of(example("rigid_bodies", &flags).arg(&path), 0);
        assert!(report.contains(&format!("backend: {}", backend.to_uppercase())), "{report}");
        let vivid = vivid_pixels(&path);

        let layout = scene.layout(90);
        let mut world = World::cpu(scenes::config()).unwrap();
        let ids = layout.add_to(&mut world).unwrap();
        world.step_many(DT, 50).unwrap();
        let projection = Camera::around(layout.standing()).projection(size.x / size.y);
        let on_screen = |point: Vec3| (projection.project_point3(point).truncate() * Vec2::new(0.5, -0.5) + 0.5) * size;
        let disc = |center: Vec3| {
            (on_screen(center), on_screen(center).distance(on_screen(center + Vec3::Y * radius)) * 1.2 + 1.5)
        };
        let discs: Vec<(Vec2, f32)> = ids.iter().map(|id| disc(world.body(*id).unwrap().position())).collect();

        // A highlight may whiten the very middle.
        let is_seen =
            |center: Vec2| (0..3).any(|row| vivid[(center.y as usize + 2 * row - 2) * 480 + center.x as usize]);
        assert!(discs.iter().all(|(center, _)| is_seen(*center)), "a body is missing");
        let is_near_a_body = |pixel: Vec2| discs.iter().any(|(center, radius)| pixel.distance(*center) < *radius);
        let mut painted = (0..vivid.len())
            .filter(|index| vivid[*index])
            .map(|index| Vec2::new((index % 480) as f32, (index / 480) as f32));
        assert!(painted.all(is_near_a_body), "something is drawn where no body is");
    }
}

#[test]
fn embed_draws_its_cubes_above_the_ground_and_overlap_draws_the_same() {
    let path = scratch_file("embed.png");
    assert!(output_of(example("embed", "").arg(&path), 0).contains("stepped on the GPU"));
    assert!(vivid_pixels(&path)[..512 * 330].iter().filter(|vivid| **vivid).count() > 1000);

    let overlapped = scratch_file("overlap.png");
    assert!(output_of(example("overlap", "--validate").arg(&overlapped), 0).contains("stepped on the GPU"));
    assert!(std::fs::read(overlapped).unwrap() == std::fs::read(path).unwrap());
}

#[test]
fn flakes_and_liquid_are_drawn_alike_from_both_backends() {
    assert_particles_are_drawn_alike(&[("ticker_tape", 20_000, 20, 200), ("dam", 2000, 2, 360)]);
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn other_particle_scenes_are_drawn_alike_from_both_backends() {
    assert_particles_are_drawn_alike(&[("attractor", 20_000, 20, 200), ("fountain", 20_000, 20, 200)]);
    assert_particles_are_drawn_alike(&[("campfire", 4000, 30, 360), ("galaxies", 2000, 2, 360)]);
}

/// Each scene has its number of particles and of steps, and the rows from the top in which they must show.
fn assert_particles_are_drawn_alike(scenes: &[(&str, u32, u32, usize)]) {
    for &(scene, count, steps, rows) in scenes {
        let [gpu, cpu] = ["gpu", "cpu"].map(|backend| {
            let path = scratch_file("particles.png");
            let flags = format!("--scene {scene} --particles {count} --steps {steps} --backend {backend} {SCREENSHOT}");
            let report = output_of(example("particles", &flags).arg(&path), 0);
            assert!(report.contains(&format!("backend: {}", backend.to_uppercase())), "{report}");
            assert!(report.contains("particle system 0: "), "{report}");
            vivid_pixels(&path)
        });
        assert!(gpu == cpu && gpu[..480 * rows].iter().filter(|vivid| **vivid).count() > 200, "{scene}");
    }
}

#[test]
fn soft_bodies_are_drawn_alike_from_both_backends() {
    for scene in ["drape", "hair"] {
        let [gpu, cpu] = ["gpu", "cpu"].map(|backend| {
            let path = scratch_file("soft.png");
            let flags = format!("--scene {scene} --vertices 900 --steps 3 --backend {backend} {SCREENSHOT}");
            let report = output_of(example("soft_bodies", &flags).arg(&path), 0);
            assert!(report.contains(&format!("backend: {}", backend.to_uppercase())), "{report}");
            vivid_pixels(&path)
        });
        assert!(gpu == cpu && gpu.iter().filter(|vivid| **vivid).count() > 500, "{scene}");
    }
}
