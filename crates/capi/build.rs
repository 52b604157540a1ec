//! Names the shared library, so that programs find it by their search path. Its interface only grows, so the name has
//! no version.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |key, value| std::env::var(key).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libvulkan_physics_c.dylib");
    } else if is("CARGO_CFG_TARGET_FAMILY", "unix") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libvulkan_physics_c.so");
    }
}
