# Defines vulkan_physics::static and vulkan_physics::shared, and vulkan_physics::vulkan_physics, which is the second if
# BUILD_SHARED_LIBS is on and else the first. Further arguments go to add_library.
function(vulkan_physics_add_targets library_dir shared_dir include_dirs)
    set(name vulkan_physics_c)
    add_library(vulkan_physics::static STATIC IMPORTED ${ARGN})
    add_library(vulkan_physics::shared SHARED IMPORTED ${ARGN})
    add_library(vulkan_physics::vulkan_physics INTERFACE IMPORTED ${ARGN})

    # What Rust's standard library needs.
    if(WIN32)
        set(system_libraries ntdll userenv ws2_32 bcrypt advapi32)
    else()
        find_package(Threads REQUIRED)
        set(system_libraries ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
    endif()
    set_target_properties(vulkan_physics::static PROPERTIES
        IMPORTED_LOCATION "${library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX}"
        INTERFACE_INCLUDE_DIRECTORIES "${include_dirs}"
        INTERFACE_LINK_LIBRARIES "${system_libraries}")
    if(UNIX AND NOT APPLE)
        # A shared library that links it would otherwise export all of Rust's symbols.
        target_link_options(vulkan_physics::static INTERFACE "LINKER:--exclude-libs,lib${name}.a")
    endif()

    set(shared_name "${CMAKE_SHARED_LIBRARY_PREFIX}${name}${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(soname "${shared_name}")
    if(APPLE)
        set(soname "@rpath/${shared_name}")
    elseif(WIN32)
        set(shared_name "${name}.dll")
        set_target_properties(vulkan_physics::shared PROPERTIES
            IMPORTED_IMPLIB "${library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}${name}.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    endif()
    set_target_properties(vulkan_physics::shared PROPERTIES
        IMPORTED_LOCATION "${shared_dir}/${shared_name}"
        IMPORTED_SONAME "${soname}"
        INTERFACE_INCLUDE_DIRECTORIES "${include_dirs}")

    if(BUILD_SHARED_LIBS)
        target_link_libraries(vulkan_physics::vulkan_physics INTERFACE vulkan_physics::shared)
    else()
        target_link_libraries(vulkan_physics::vulkan_physics INTERFACE vulkan_physics::static)
    endif()
endfunction()
