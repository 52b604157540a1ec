layout(location = 0) in vec2 on_disc;
layout(location = 1) flat in vec3 ball;

void main() {
    float height_squared = 1.0 - dot(on_disc, on_disc);
    if (height_squared < 0.0) {
        discard;
    }
    gl_FragDepth = ball.x / (ball.y - ball.z * sqrt(height_squared));
}
