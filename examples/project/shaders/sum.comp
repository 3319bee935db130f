// Adds up each workgroup's share of an array: within each wave, then across the waves.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_GOOGLE_include_directive : require
#include "element.glsl"

layout(local_size_x = 256, local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Values { ELEMENT values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };

const uint SMALLEST_WAVE = 32;
shared float partial_sums[gl_WorkGroupSize.x / SMALLEST_WAVE];

void main()
{
    float sum = subgroupAdd(float(values[gl_GlobalInvocationID.x]));
    if (subgroupElect())
        partial_sums[gl_SubgroupID] = sum;
    barrier();

    if (gl_LocalInvocationIndex == 0) {
        for (uint wave = 1; wave < gl_NumSubgroups; wave++)
            sum += partial_sums[wave];
        sums[gl_WorkGroupID.x] = sum;
    }
}
