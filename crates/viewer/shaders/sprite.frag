layout(location = 0) in vec2 on_disc;
layout(location = 1) flat in vec4 paint;
layout(location = 0) out vec4 colour;

void main() {
    float thickness = max(1.0 - dot(on_disc, on_disc), 0.0);
    colour = paint * thickness * thickness;
}
