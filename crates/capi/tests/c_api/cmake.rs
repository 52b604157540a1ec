//! Builds and tests `examples/c` as users do. With `CMAKE_BUILDS_LIBRARIES=1`, CMake runs Cargo too, which takes
//! minutes; otherwise it is given the libraries that were built for this test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use vulkan_physics::glam::Vec3;
use vulkan_physics::{Body, Collider, World, WorldConfig};

use crate::programs::{STRICT, in_crate, library_folder, output_of, scratch};

fn build(source: &str, name: &str, options: &[String]) -> PathBuf {
    let folder = scratch(name);
    _ = fs::remove_dir_all(&folder);
    let libraries = match env::var_os("CMAKE_BUILDS_LIBRARIES") {
        Some(_) => format!("-DVULKAN_PHYSICS_CARGO_TARGET_DIR={}", scratch("cargo").display()),
        None => format!("-DVULKAN_PHYSICS_PREBUILT_DIR={}", library_folder().display()),
    };
    output_of(
        Command::new("cmake").arg("-S").arg(in_crate(source)).arg("-B").arg(&folder).arg(libraries).args(options),
    );
    output_of(Command::new("cmake").arg("--build").arg(&folder));
    folder
}

fn check_examples(folder: &Path) {
    let printed = output_of(Command::new("ctest").arg("--verbose").arg("--test-dir").arg(folder));
    assert!(printed.contains("0 tests failed out of 2"), "{printed}");
    assert!(printed.contains("On the GPU") && printed.contains("The validation layer is on."), "{printed}");
    assert!(printed.contains(&format!("The hash of the world: {:016x}", hash_of_the_readme())), "{printed}");
}

fn hash_of_the_readme() -> u64 {
    let mut world = World::cpu(WorldConfig::default()).unwrap();
    let ground = Collider::cuboid(Vec3::new(50.0, 0.5, 50.0));
    world.add_body(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(ground)).unwrap();
    world.add_body(Body::dynamic().position(Vec3::Y * 5.0).collider(Collider::sphere(0.5))).unwrap();
    world.step_many(1.0 / 60.0, 120).unwrap();
    world.state_hash().unwrap()
}

#[test]
fn examples_pass_as_a_subdirectory_with_the_static_library_and_sanitizers() {
    let flags = ["C", "CXX"].map(|language| format!("-DCMAKE_{language}_FLAGS={}", STRICT.join(" ")));
    check_examples(&build("../../examples/c", "subdirectory", &flags));
}

#[test]
fn examples_pass_with_the_shared_library_installed_and_moved() {
    let [installed, moved] = ["prefix", "moved prefix"].map(scratch);
    _ = fs::remove_dir_all(&moved);
    let library = build("../..", "library", &[]);
    output_of(Command::new("cmake").arg("--install").arg(library).arg("--prefix").arg(&installed));
    fs::rename(installed, &moved).unwrap();
    assert!(moved.join("include/vulkan_physics.glsl").exists());
    let options = [
        format!("-DCMAKE_PREFIX_PATH={}", moved.display()),
        "-DUSE_INSTALLED=ON".into(),
        "-DBUILD_SHARED_LIBS=ON".into(),
    ];
    check_examples(&build("../../examples/c", "installed", &options));
}

#[test]
fn guide_has_the_program_that_is_tested() {
    let program = fs::read_to_string(in_crate("../../examples/c/ball.c")).unwrap();
    let (_, code) = program.split_once("\n\n").unwrap();
    assert!(fs::read_to_string(in_crate("../../docs/c.md")).unwrap().contains(code));
}
