// The sequences for subgroup operations.
// RUN: %S/Inputs/selected %s | FileCheck --match-full-lines %s
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#include "cases.glsl"

void main()
{
    BEGIN; // CHECK: cases
    uint x, y;
    // A swizzle takes the cheapest means that reaches its lanes.
    OUT(subgroupShuffleXor(V, 1));                   // CHECK-NEXT: v_mov_b32 v dpp:0xb1
    OUT(subgroupShuffleXor(V, 8));                   // CHECK-NEXT: v_mov_b32 v dpp:0x168
    OUT(subgroupShuffleXor(V, 16));
        // CHECK-NEXT: copy 0xfedcba98; v_permlanex16_b32 v, 0x76543210, s, undefined tied:3
    OUT(subgroupShuffle(V, V));                      // CHECK-NEXT: v_lshlrev_b32 2, v; ds_bpermute_b32 v, v

    // DPP moves into the user, unless that takes none, or has a scalar operand.
    OUT(V - subgroupShuffleXor(V, 4));               // CHECK-NEXT: v_mov_b32 v dpp:0x164; v_sub_nc_u32 v, v
    OUT(V * subgroupShuffleXor(V, 4));               // CHECK-NEXT: v_mov_b32 v dpp:0x164; v_mul_lo_u32 v, v
    OUT(S + subgroupShuffleXor(V, 4));               // CHECK-NEXT: v_mov_b32 v dpp:0x164; v_add_nc_u32 s, v

    // That holds for halves too.
    float16_t h = float16_t(VF);
    OUT_FLOAT(float(h + subgroupShuffleXor(h, 4)));      // CHECK-NEXT: v_cvt_f16_f32 v; v_add_f16 v, v dpp:0x164; v_cvt_f32_f16 v

    // A comparison's mask needs no cleaning.
    OUT(subgroupBallot(V < V).x);                    // CHECK-NEXT: v_cmp_lt_u32 v, v
    OUT(subgroupBallot(!(VF < VF)).x);               // CHECK-NEXT: v_cmp_nlt_f32 v, v

    OUT(subgroupAdd(V));
        // CHECK-NEXT: v_add_nc_u32 v, v dpp:0x161; v_add_nc_u32 v, v dpp:0x162; v_add_nc_u32 v, v dpp:0x164; v_add_nc_u32 v, v dpp:0x168; v_permlanex16_b32 v, 0, 0, undefined tied:3; v_add_nc_u32 v, v
    OUT(subgroupClusteredMin(V, 4));                 // CHECK-NEXT: v_min_u32 v, v dpp:0x161; v_min_u32 v, v dpp:0x162
    OUT(subgroupExclusiveAdd(V));
        // CHECK-NEXT: v_add_nc_u32 v, v dpp:0x111; v_add_nc_u32 v, v dpp:0x112; v_add_nc_u32 v, v dpp:0x114; v_add_nc_u32 v, v dpp:0x118; v_permlanex16_b32 v, 0xffffffff, 0xffffffff, undefined tied:3; v_add_nc_u32 v, v, v dpp:0xe4 tied:2; v_sub_nc_u32 v, v
}
