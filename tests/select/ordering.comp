// Fences, barriers and coherent accesses on each target.
// RUN: wavecc --verify -S -o - -DLANES=64 %s | FileCheck %s --check-prefix=GFX12
// RUN: wavecc --verify -S -o - -DLANES=64 -mcpu=gfx1100 %s | FileCheck %s --check-prefix=GFX11
// RUN: wavecc --verify -S -o - -DLANES=64 -mcpu=gfx1250 %s | FileCheck %s --check-prefix=GFX1250
// RUN: wavecc --verify -S -o - -DLANES=32 %s | FileCheck %s --check-prefix=ONE-WAVE --implicit-check-not=s_barrier \
// RUN:     --implicit-check-not=SCOPE_SE
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = LANES) in;
layout(binding = 0) buffer Plain { uint plain[]; };
layout(binding = 1) coherent buffer Coherent { uint visible[]; };

void main()
{
    uint id = gl_LocalInvocationID.x;

    plain[id] = id;
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    plain[id + 64] = plain[id ^ 33];
    memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    visible[id] = visible[id + 64];
}

// GFX12:      buffer_store_b32
// GFX12:      s_wait_storecnt 0x0
// GFX12-NEXT: s_barrier_signal -1
// GFX12:      s_barrier_wait {{-1|0xffff}}
// GFX12:      global_inv scope:SCOPE_SE
// GFX12:      buffer_store_b32
// GFX12:      s_wait_storecnt 0x0
// GFX12-NEXT: global_inv scope:SCOPE_DEV
// GFX12:      buffer_load_b32 {{.*}} scope:SCOPE_DEV
// GFX12:      buffer_store_b32 {{.*}} scope:SCOPE_DEV

// GFX11:      buffer_store_b32
// GFX11:      s_waitcnt_vscnt null, 0x0
// GFX11-NEXT: s_barrier
// GFX11-NOT:  buffer_gl1_inv
// GFX11:      buffer_gl0_inv
// GFX11:      buffer_store_b32
// GFX11:      s_waitcnt_vscnt null, 0x0
// GFX11-NEXT: buffer_gl1_inv
// GFX11-NEXT: buffer_gl0_inv
// GFX11:      buffer_load_b32 {{.*}} glc

// A workgroup has one cache here, but the device's must be written back.
// GFX1250:      s_wait_storecnt 0x0
// GFX1250-NEXT: s_barrier_signal -1
// GFX1250-NOT:  global_inv
// GFX1250:      global_wb scope:SCOPE_DEV
// GFX1250-NEXT: s_wait_storecnt 0x0
// GFX1250-NEXT: global_inv scope:SCOPE_DEV
// GFX1250-NEXT: s_wait_loadcnt 0x0

// ONE-WAVE: global_inv scope:SCOPE_DEV
