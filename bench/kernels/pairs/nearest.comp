// The nearest of some centres to each point: a loop of unknown length over data that all lanes share.
#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Sizes { uint count, centre_count; };
layout(binding = 0) readonly buffer Points { vec4 points[]; };
layout(binding = 1) readonly buffer Centres { vec4 centres[]; };
layout(binding = 2) writeonly buffer Choices { uint choices[]; };

void main()
{
    uint index = gl_WorkGroupID.x * 64 + gl_LocalInvocationID.x, choice = 0;
    float least = 1e30f;

    if (index >= count)
        return;
    vec4 point = points[index];
    for (uint i = 0; i < centre_count; i++) {
        vec4 offset = point - centres[i];
        float square = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;

        if (square < least) {
            least = square;
            choice = i;
        }
    }
    choices[index] = choice;
}
