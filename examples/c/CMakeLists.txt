# cmake -S examples/c -B target/c && cmake --build target/c && ctest --test-dir target/c --output-on-failure
cmake_minimum_required(VERSION 3.20)
project(vulkan_physics_examples C CXX)
enable_testing()

option(USE_INSTALLED "Find an installed vulkan-physics, and do not build the one that these examples came with" OFF)
if(USE_INSTALLED)
    find_package(vulkan_physics 0.1 REQUIRED)
else()
    add_subdirectory(../.. vulkan_physics)
endif()

add_executable(ball ball.c driver_leaks.c)
target_link_libraries(ball PRIVATE vulkan_physics::vulkan_physics)
add_test(NAME ball COMMAND ball)

# The engine needs nothing of Vulkan's to build, but a renderer does. On Debian, that is libvulkan-dev.
find_package(Vulkan REQUIRED)
add_executable(embed embed.cpp driver_leaks.c)
target_compile_features(embed PRIVATE cxx_std_17)
target_link_libraries(embed PRIVATE vulkan_physics::vulkan_physics Vulkan::Vulkan)
add_test(NAME embed COMMAND embed)
