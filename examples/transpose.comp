// Transposes a matrix of 1024 x 1024 floats, a tile at a time through shared memory, so that both the loads and
// the stores of a wave are contiguous.
//
// With a pitch of 32, a column of the tile lies in one bank of shared memory, and the lanes that read it are served
// one by one. -DPITCH=33 spreads it over all banks.
#version 450

#ifndef PITCH
#define PITCH 32
#endif

layout(local_size_x = 32, local_size_y = 32) in;

layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };

const uint SIZE = 1024;
shared float tile[32][PITCH];

void main()
{
    uvec2 here = gl_LocalInvocationID.xy, corner = gl_WorkGroupID.xy * 32;

    tile[here.y][here.x] = source[(corner.y + here.y) * SIZE + corner.x + here.x];
    barrier();
    float value = tile[here.x][here.y];
    result[(corner.x + here.y) * SIZE + corner.y + here.x] = value;
}
