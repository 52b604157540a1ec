// A renderer lends its device, and steps a stack of boxes inside its own command buffers, two frames in flight. A world
// on the CPU shows that the bits are the same.

#include <cmath>
#include <memory>

#include "renderer.hpp"

constexpr uint32_t STEPS = 60;
constexpr int BOXES = 5;

// As `vulkan_physics.glsl` declares it.
struct PhysicsBody {
    float position[3];
    uint32_t kind;
    float rest[20];
};

using World = std::unique_ptr<VphWorld, decltype(&vph_destroy_world)>;

static void check(VphResult result) {
    if (result != VPH_OK) {
        throw std::runtime_error(vph_last_error_text());
    }
}

// Returns the world, and in `top` the highest box.
static World create_stack(const VphGpu *gpu, VphBodyId &top) {
    VphWorldDef world_def = vph_default_world_def();
    world_def.gpu = gpu;
    world_def.placement = VPH_PLACEMENT_CPU;
    VphWorld *created;
    check(vph_create_world(&world_def, &created));
    World world(created, vph_destroy_world);

    VphColliderDef box = vph_default_collider_def();
    box.shape = VPH_SHAPE_CUBOID;
    VphBodyDef def = vph_default_body_def();
    def.colliders = &box;
    def.collider_count = 1;
    for (int level = 0; level < BOXES; level++) {
        def.kind = level == 0 ? VPH_BODY_KIND_FIXED : VPH_BODY_KIND_DYNAMIC;
        def.position[1] = 1.1f * static_cast<float>(level);
        check(vph_world_add_body(world.get(), &def, &top));
    }
    return world;
}

static uint64_t hash_of(const World &world) {
    uint64_t hash;
    check(vph_world_hash_state(world.get(), &hash));
    return hash;
}

static bool run() {
    Renderer renderer;
    VphLentDevice lent = renderer.lent_device();
    VphGpuDef gpu_def = vph_default_gpu_def();
    VphGpu *gpu;
    check(vph_create_lent_gpu(&lent, &gpu_def, &gpu));
    VphBodyId top;
    // It is declared after the renderer, and so is destroyed before it.
    World world = create_stack(gpu, top);
    check(vph_destroy_gpu(gpu));

    std::array<VphFrameId, Renderer::FRAMES_IN_FLIGHT> in_flight{};
    float drawn_height = 0.0f;
    for (size_t number = 0; number < STEPS + in_flight.size(); number++) {
        const size_t slot = number % in_flight.size();
        VkCommandBuffer commands = renderer.begin(slot);
        // `begin` has waited for the frame that last used this slot.
        if (in_flight[slot].bits != 0) {
            VphReadback readback;
            check(vph_world_complete_frame(world.get(), in_flight[slot], &readback));
            auto bodies = static_cast<const PhysicsBody *>(renderer.host_memory(slot));
            drawn_height = bodies[static_cast<uint32_t>(top.bits)].position[1];
        }
        if (number < STEPS) {
            VphFrameDef frame_def = vph_default_frame_def();
            VphFrame frame;
            check(vph_world_record_frame(world.get(), commands, &frame_def, &frame));
            in_flight[slot] = frame.id;
            // Here a renderer binds `frame.descriptor_set`, and draws with `vph_frame_get_shape_draw`'s commands.
            VphBufferRange bodies;
            check(vph_frame_get_buffer(world.get(), frame.id, VPH_BINDING_BODIES, &bodies));
            renderer.copy_to_host(slot, bodies.buffer, bodies.offset, bodies.size);
            renderer.submit(slot);
        }
    }

    World reference = create_stack(nullptr, top);
    check(vph_world_step(reference.get(), vph_default_frame_def().dt, STEPS));
    VphWorldInfo info;
    check(vph_world_get_info(world.get(), &info));
    const bool is_on_gpu = info.backend == VPH_BACKEND_GPU, is_same = hash_of(world) == hash_of(reference);
    std::printf("On the %s, the top box is drawn at %.2f m, with %s bits as on the CPU. The validation layer is %s.\n",
        is_on_gpu ? "GPU" : "CPU", drawn_height, is_same ? "the same" : "OTHER",
        renderer.validates() ? "on" : "absent");
    return is_on_gpu && is_same && std::fabs(drawn_height - (BOXES - 1)) < 0.05f;
}

int main() {
    try {
        return run() && validation_messages == 0 ? 0 : 1;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
