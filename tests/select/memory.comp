// How an address is shared among the operands of an instruction, and which form moves the data.
// RUN: %S/Inputs/selected %s | FileCheck --match-full-lines %s
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#include "cases.glsl"
layout(binding = 0) volatile buffer Bytes { uint8_t bytes[]; };
layout(binding = 0) volatile buffer Words { uint words[]; };
layout(buffer_reference) buffer Pointer { uint word; };
shared uint counter;

void main()
{
    BEGIN; // CHECK: cases

    // A uniform part of an offset goes in the SGPR, unless the sum may wrap, as the hardware's does not.
    OUT(bytes[S]);                                   // CHECK-NEXT: buffer_load_u8 off, off, s, s
    OUT(bytes[(V >> 1) + (S >> 1)]);
        // CHECK-NEXT: v_lshrrev_b32 1, v; s_lshr_b32 s, 1; buffer_load_u8 v, off, s, s
    OUT(bytes[V + S]);                               // CHECK-NEXT: v_add_nc_u32 v, s; buffer_load_u8 v, off, s, off

    // A uniform pointer stays in SGPRs, and choosing between pointers goes by their size.
    OUT(Pointer(pack64(uvec2(S, S))).word);          // CHECK-NEXT: global_load_b32 v, off, s, off
    OUT(Pointer(pack64(uvec2(V, V))).word);          // CHECK-NEXT: global_load_b32 v, off, off, off
    Pointer a = Pointer(pack64(uvec2(S, S))), b = Pointer(pack64(uvec2(S, S)));
    OUT((S < S ? a : b).word);
        // CHECK-NEXT: s_cmp_lt_u32 s, s; s_cselect_b64 s, s; global_load_b32 v, off, s, off
    OUT((V < V ? a : b).word);
        // CHECK-NEXT: v_cmp_lt_u32 v, v; v_cndmask_b32 s, v, s; v_cndmask_b32 s, v, s; global_load_b32 v, off, off, off

    // A store reads a high half in place.
    bytes[1] = uint8_t(V >> 16); OUT(V);             // CHECK-NEXT: buffer_store_d16_hi_b8 off, v, s, off offset:1
    bytes[1] = uint8_t(V >> 8); OUT(V);              // CHECK-NEXT: v_lshrrev_b32 8, v; buffer_store_b8 off, v, s, off offset:1

    // An atomic returns the old value only if that is used.
    atomicAdd(counter, V); OUT(V);                   // CHECK-NEXT: ds_add_u32 v, v, off, off
    OUT(atomicAdd(counter, V));                      // CHECK-NEXT: ds_add_rtn_u32 v, v, off, off
    atomicMax(words[1], V); OUT(V);                  // CHECK-NEXT: buffer_atomic_max_u32 off, v, s, off offset:4
    OUT(atomicMax(words[1], V));                     // CHECK-NEXT: buffer_atomic_max_u32 off, v, s, off offset:4 tied:1
}
