// Draws the picture that edges.comp is shown on: three lit spheres before a checked wall.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D picture;

const vec3 spheres[] = {vec3(64, 72, 48), vec3(132, 112, 36), vec3(190, 60, 42)};
const vec3 paints[] = {vec3(0.9, 0.25, 0.2), vec3(0.95, 0.8, 0.2), vec3(0.2, 0.5, 0.95)};

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec3 colour = vec3((at.x ^ at.y) / 32 % 2 == 0 ? 0.85 : 0.7);

    for (int i = 0; i < spheres.length(); i++) {
        vec2 across = (vec2(at) - spheres[i].xy) / spheres[i].z;
        float depth = 1.0 - dot(across, across);

        if (depth > 0.0) {
            float light = dot(vec3(across, sqrt(depth)), vec3(-0.48, -0.6, 0.64));
            colour = paints[i] * (0.35 + 0.65 * max(light, 0.0));
        }
    }
    imageStore(picture, at, vec4(colour, 1));
}
