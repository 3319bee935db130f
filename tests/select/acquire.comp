// An acquiring atomic is complete before the accesses that it guards, even if they go to another kind of memory.
// RUN: wavecc --verify -S -o - -DFLAG_IS_SHARED %s | FileCheck %s --check-prefix=SHARED
// RUN: wavecc --verify -S -o - %s | FileCheck %s --check-prefix=BUFFER
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint in_buffer; uvec2 result[]; };
shared uint in_shared;

void main()
{
#ifdef FLAG_IS_SHARED
    uint flag = atomicLoad(in_shared, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
    uint data = in_buffer;
#else
    uint flag = atomicLoad(in_buffer, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire);
    uint data = in_shared;
#endif
    result[gl_LocalInvocationID.x] = uvec2(flag, data);
}

// SHARED: ds_load_b32
// SHARED: s_wait_dscnt 0x0
// SHARED: global_inv
// SHARED: buffer_load_b32

// BUFFER: buffer_load_b32
// BUFFER: s_wait_loadcnt 0x0
// BUFFER: ds_load_b32
