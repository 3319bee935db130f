#version 450
/* Uses each kind of kernel argument, and shared, scratch and constant memory. */
layout(local_size_x = 4) in;
layout(constant_id = 7) const uint SCALE = 1;
layout(push_constant) uniform Push { uint base; };
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(binding = 0) uniform Settings { uint bias; };
layout(binding = 1) readonly buffer Source { uint words[]; } sources[2];
#ifdef IMAGES
layout(binding = 2) uniform usampler2D picture;
#endif

const uint primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
shared uint exchange[4];

void main()
{
    uint lane = gl_LocalInvocationID.x, id = gl_GlobalInvocationID.x, squares[200];

    for (uint i = 0; i < base; i++)
        squares[i] = i * i;
    exchange[lane] = sources[1].words[lane];
    barrier();
    results[id] = exchange[3 - lane] + squares[id] * SCALE + primes[id] + bias + 1000 * gl_NumWorkGroups.x;
#ifdef IMAGES
    results[id] += textureLod(picture, vec2(0.5), 0).a * 10000;
#endif
}
