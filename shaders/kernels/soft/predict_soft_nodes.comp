// Finds each node's drive for a substep, and predicts its first fine step.
#define ARGUMENTS uint nodes;
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"

void main() {
    uint index = item_index();
    uint owner = node_owner(index, push.nodes);
    if (!is_stepped(owner)) {
        return;
    }
    SoftPace pace = soft_pace_of(push.tick, 0u);
    SoftMaterial material = soft_materials[owner];
    vec3 acceleration = is_frame(soft_nodes[index]) ? vec3(0.0) : push.tick.gravity;
    if (feels_air(material)) {
        float pressure = gas_pressure(soft_layouts[owner], material, soft_works[owner].volume_units, push.tick, pace);
        acceleration += air_acceleration(soft_airs[index], pressure);
    }
    float mass_share = own_mass_share(soft_layouts[owner], material, soft_works[owner].added_mass_units, pace);
    float inverse_mass = soft_moves[index].w * mass_share;
    vec4 drive = node_drive(acceleration * mass_share, material.damping, inverse_mass, pace);
    soft_drives[index] = drive;
    soft_moves[index] = vec4(predict_node(soft_motions[index].velocity, vec3(0.0), drive, pace), inverse_mass);
}
