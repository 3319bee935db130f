// Each assumption gains what it promises, and nothing is assumed unasked.
//
// RUN: wavecc --verify --stop-after=sweep %s | FileCheck %s --check-prefixes=APART,ALIASED
// RUN: wavecc --verify --stop-after=sweep --assume=in-bounds %s | FileCheck %s --check-prefixes=MERGED,ALIASED
// RUN: wavecc --verify --stop-after=sweep --assume=no-alias %s | FileCheck %s --check-prefixes=APART,SCALAR
// RUN: wavecc --verify --stop-after=sweep --assume=in-bounds,no-alias %s | FileCheck %s --check-prefixes=MERGED,SCALAR
// APART-COUNT-4: = BUFFER_LOAD.i32 {{.*}}read_only
// MERGED: = BUFFER_LOAD.i128
// ALIASED-NOT: SBUFFER_LOAD
// SCALAR: SBUFFER_LOAD
// SCALAR-NOT: SBUFFER_LOAD
//
// RUN: wavecc --assume=no-alias --reflect=- %s -o %t | grep read_only | FileCheck %s --check-prefix=PROMISED
// PROMISED: true
// PROMISED-NEXT: true
// PROMISED-COUNT-2: false
//
// A store that is in bounds can be read back from its register.
// RUN: wavecc --verify --stop-after=sweep -DREREAD %s | FileCheck %s --check-prefix=LOADED
// RUN: wavecc --verify --stop-after=sweep -DREREAD --assume=in-bounds %s | FileCheck %s --check-prefix=KEPT
// LOADED: BUFFER_STORE
// LOADED: BUFFER_LOAD
// KEPT: BUFFER_STORE
// KEPT-NOT: BUFFER_LOAD
//
// RUN: not wavecc --assume=in-bounds,fast %s -o %t 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: assumption not supported: fast; --assume takes in-bounds no-alias
#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Parameters { uint base; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Scales { float scales[]; };
layout(binding = 2) coherent buffer Flags { float flag; };
layout(binding = 3) buffer Result { float bias, result[]; };

void main()
{
    uint i = base + 4 * gl_GlobalInvocationID.x;
    float sum = source[i] + source[i + 1] + source[i + 2] + source[i + 3];

    result[gl_GlobalInvocationID.x] = sum * scales[gl_WorkGroupID.x] + flag + bias;
#ifdef REREAD
    result[i + 64] = result[gl_GlobalInvocationID.x] + 1;
#endif
}
