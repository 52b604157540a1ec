# Builds the C API with Cargo; see docs/c.md. It defines the targets of crates/capi/cmake/targets.cmake.
cmake_minimum_required(VERSION 3.20)
project(vulkan_physics VERSION 0.1.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(VULKAN_PHYSICS_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(VULKAN_PHYSICS_RUST_TARGET "" CACHE STRING "Rust's name for the system to build for, if it is not this one")
set(VULKAN_PHYSICS_PREBUILT_DIR "" CACHE PATH "A folder with the libraries, to be used instead of running Cargo")
string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" is_top_level)
option(VULKAN_PHYSICS_INSTALL "Install the libraries, the headers and the package" ${is_top_level})

set(crate "${PROJECT_SOURCE_DIR}/crates/capi")
include("${crate}/cmake/targets.cmake")

if(VULKAN_PHYSICS_PREBUILT_DIR)
    set(built "${VULKAN_PHYSICS_PREBUILT_DIR}")
else()
    set(built "${VULKAN_PHYSICS_CARGO_TARGET_DIR}/release")
    if(VULKAN_PHYSICS_RUST_TARGET)
        set(built "${VULKAN_PHYSICS_CARGO_TARGET_DIR}/${VULKAN_PHYSICS_RUST_TARGET}/release")
        set(for_target --target "${VULKAN_PHYSICS_RUST_TARGET}")
    elseif(CMAKE_CROSSCOMPILING)
        message(FATAL_ERROR "To cross-compile vulkan-physics, set VULKAN_PHYSICS_RUST_TARGET")
    endif()
endif()
vulkan_physics_add_targets("${built}" "${built}" "${crate}/include;${PROJECT_SOURCE_DIR}/shaders/include" GLOBAL)
get_target_property(static_library vulkan_physics::static IMPORTED_LOCATION)
get_target_property(shared_library vulkan_physics::shared IMPORTED_LOCATION)
set(import_library "")
if(WIN32)
    get_target_property(import_library vulkan_physics::shared IMPORTED_IMPLIB)
endif()

if(NOT VULKAN_PHYSICS_PREBUILT_DIR)
    find_program(VULKAN_PHYSICS_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
    if(NOT VULKAN_PHYSICS_CARGO)
        message(FATAL_ERROR "vulkan-physics is built by Rust's cargo, which was not found; see https://rustup.rs")
    endif()
    # Unoptimised physics is too slow to be of use, so every configuration has the release build. Cargo knows
    # whether that is up to date.
    add_custom_target(vulkan_physics_cargo ALL
        COMMAND "${VULKAN_PHYSICS_CARGO}" build --release --locked --package vulkan-physics-c ${for_target}
            --target-dir "${VULKAN_PHYSICS_CARGO_TARGET_DIR}"
        BYPRODUCTS "${static_library}" "${shared_library}" ${import_library}
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
        USES_TERMINAL VERBATIM)
    add_dependencies(vulkan_physics::static vulkan_physics_cargo)
    add_dependencies(vulkan_physics::shared vulkan_physics_cargo)
endif()

if(VULKAN_PHYSICS_INSTALL)
    set(shared_dir "${CMAKE_INSTALL_LIBDIR}")
    if(WIN32)
        set(shared_dir "${CMAKE_INSTALL_BINDIR}")
    endif()
    set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/vulkan_physics")
    set(package "${PROJECT_BINARY_DIR}/package/vulkan_physics-config")
    configure_package_config_file("${crate}/cmake/config.cmake.in" "${package}.cmake"
        INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR shared_dir)
    # A later release keeps all of an earlier one's calls.
    write_basic_package_version_file("${package}-version.cmake" COMPATIBILITY AnyNewerVersion)
    install(FILES "${static_library}" ${import_library} TYPE LIB)
    install(PROGRAMS "${shared_library}" DESTINATION "${shared_dir}")
    install(FILES "${crate}/include/vulkan_physics.h" shaders/include/vulkan_physics.glsl TYPE INCLUDE)
    install(FILES "${package}.cmake" "${package}-version.cmake" "${crate}/cmake/targets.cmake"
        DESTINATION "${package_dir}")
endif()
