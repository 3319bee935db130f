// A little of everything that the DAG's text has a spelling for.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float total; uint counts[]; };
layout(push_constant) uniform Parameters { uint rounds; };
shared uint tile[64];
const uint primes[4] = {2, 3, 5, 7};

void main()
{
    uint id = gl_LocalInvocationID.x, sum = 0;

    tile[id] = primes[id & 3];
    barrier();
    for (uint i = 0; i < rounds; i++)
        sum += atomicMax(counts[tile[i & 63]], id);
    precise float scaled = float(subgroupAdd(sum)) * 0.1;
    total = scaled;
}
