// The Sobel filter: each channel becomes the steepness of the picture there.
//
//     wavecc run edges.comp --groups 32,20 --image 0=scene.png,clamp --image 1=zero:256x160 --save 1=edges.png
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) uniform writeonly image2D result;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec2 centre = (vec2(at) + 0.5) / vec2(textureSize(source, 0));

#define TAP(x, y) textureOffset(source, centre, ivec2(x, y)).rgb
    vec3 falling = TAP(1, 1) - TAP(-1, -1), rising = TAP(1, -1) - TAP(-1, 1);
    vec3 across = falling + rising + 2.0 * (TAP(1, 0) - TAP(-1, 0));
    vec3 down = falling - rising + 2.0 * (TAP(0, 1) - TAP(0, -1));

    imageStore(result, at, vec4(sqrt(across * across + down * down), 1));
}
