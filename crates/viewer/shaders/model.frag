#include "model.glsl"
#include "sunlight.glsl"

layout(location = 0) in vec3 position;
// Zero for a mesh without normals.
layout(location = 1) in vec3 facing;
layout(location = 2) in vec3 tint;
layout(location = 3) in vec2 on_texture;
layout(location = 0) out vec4 colour;

vec3 texel_of(ModelDraw draw) {
    uvec2 at = min(uvec2(fract(on_texture) * vec2(draw.texture_size)), draw.texture_size - 1u);
    uint texel = at.y * draw.texture_size.x + at.x;
    return pow(unpackUnorm4x8(model[draw.first_texel + texel / 4u][texel % 4u]).rgb, vec3(2.2));
}

void main() {
    ModelDraw draw = model_draw();
    vec3 flat_normal = normalize(cross(dFdy(position), dFdx(position)));
    vec3 normal = dot(facing, facing) > 0.1 ? normalize(facing) * sign(dot(facing, flat_normal)) : flat_normal;
    vec3 albedo = 0.8 * draw.colour.rgb * tint * (draw.first_texel != 0u ? texel_of(draw) : vec3(1.0));
    vec3 lit = albedo * daylight(normal, sunlight(position, normal));
    if (draw.colour.a < 0.9 && is_see_through_pixel(gl_FragCoord.xy)) {
        discard;
    }
    colour = vec4(lit, 1.0);
}
