// Integer idioms of the vector unit, each with a case where it must not apply.
// RUN: %S/Inputs/selected %s | FileCheck --match-full-lines %s
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cases.glsl"

void main()
{
    BEGIN; // CHECK: cases
    uint x, y;
    // Two operations in one instruction.
    OUT(V + V + V);                                  // CHECK-NEXT: v_add3_u32 v, v, v
    OUT((V << 5) + V);                               // CHECK-NEXT: v_lshl_add_u32 v, 5, v
    OUT((V + V) << 5);                               // CHECK-NEXT: v_add_lshl_u32 v, v, 5
    OUT((V ^ V) + V);                                // CHECK-NEXT: v_xad_u32 v, v, v
    OUT((V & V) | V);                                // CHECK-NEXT: v_and_or_b32 v, v, v
    OUT((V << 3) | V);                               // CHECK-NEXT: v_lshl_or_b32 v, 3, v
    OUT(V | V | V);                                  // CHECK-NEXT: v_or3_b32 v, v, v
    OUT(V ^ V ^ V);                                  // CHECK-NEXT: v_xor3_b32 v, v, v
    OUT(bitCount(V) + V);                            // CHECK-NEXT: v_bcnt_u32_b32 v, v
    OUT(min(min(V, V), V));                          // CHECK-NEXT: v_min3_u32 v, v, v
    OUT(max(max(int(V), int(V)), int(V)));           // CHECK-NEXT: v_max3_i32 v, v, v
    OUT(min(max(V, V), V));                          // CHECK-NEXT: v_maxmin_u32 v, v, v
    OUT(max(min(V, V), V));                          // CHECK-NEXT: v_minmax_u32 v, v, v

    // Not the sum as the amount of a shift, and not a value that is needed anyway.
    OUT(V << (V + V));                               // CHECK-NEXT: v_add_nc_u32 v, v; v_lshlrev_b32 v, v
    x = V + V; OUT(x + V);                           // CHECK-NEXT: v_add_nc_u32 v, v; v_add_nc_u32 v, v
    OUT(x);                                          // CHECK-NEXT: (nothing)

    // A shift is absorbed by all of its users, or by none.
    x = V << 4; OUT(x + V);                          // CHECK-NEXT: v_lshl_add_u32 v, 4, v
    OUT(x + V);                                      // CHECK-NEXT: v_lshl_add_u32 v, 4, v
    x = V << 4; OUT(x + V);                          // CHECK-NEXT: v_lshlrev_b32 4, v; v_add_nc_u32 v, v
    OUT(x - V);                                      // CHECK-NEXT: v_sub_nc_u32 v, v

    // Scalar work is absorbed too.
    OUT((S ^ S) + V);                                // CHECK-NEXT: v_xad_u32 s, s, v

    // Addition is an `or` only where no bits meet.
    OUT((V & 0xf0u) + (V >> 28));                    // CHECK-NEXT: v_lshrrev_b32 28, v; v_and_or_b32 v, 0xf0, v
    OUT((V & 0xf8u) + (V >> 28));                    // CHECK-NEXT: v_and_b32 v, 0xf8; v_lshrrev_b32 28, v; v_add_nc_u32 v, v

    // The 24-bit multiplier, where the factors are known to fit.
    OUT((V >> 8) * (V >> 8));                        // CHECK-NEXT: v_lshrrev_b32 8, v; v_lshrrev_b32 8, v; v_mul_u32_u24 v, v
    OUT((V >> 7) * (V >> 8));                        // CHECK-NEXT: v_lshrrev_b32 7, v; v_lshrrev_b32 8, v; v_mul_lo_u32 v, v
    OUT((V >> 8) * (V >> 8) + V);                    // CHECK-NEXT: v_lshrrev_b32 8, v; v_lshrrev_b32 8, v; v_mad_u32_u24 v, v, v
    OUT((int(V) >> 8) * (int(V) >> 8) + int(V));     // CHECK-NEXT: v_ashrrev_i32 8, v; v_ashrrev_i32 8, v; v_mad_i32_i24 v, v, v
    OUT((int(V) >> 7) * (int(V) >> 8));              // CHECK-NEXT: v_ashrrev_i32 7, v; v_ashrrev_i32 8, v; v_mul_lo_u32 v, v
    OUT(V * 17u);                                    // CHECK-NEXT: v_lshl_add_u32 v, 4, v
    OUT(V * 19u);                                    // CHECK-NEXT: v_mul_lo_u32 v, 19

    // A full product takes its addend in a pair of registers, if it can be made there.
    OUT(V * V + (V - V));                            // CHECK-NEXT: v_sub_nc_u32 v, v; v_mad_co_u64_u32 v, v, v
    OUT(V * V + V);                                  // CHECK-NEXT: v_mul_lo_u32 v, v; v_add_nc_u32 v, v

    // Bit selection, masks and funnel shifts.
    OUT(V & ~V);                                     // CHECK-NEXT: v_bfi_b32 v, 0, v
    OUT(V | ~V);                                     // CHECK-NEXT: v_bfi_b32 v, v, 0xffffffff
    OUT(~(V ^ V));                                   // CHECK-NEXT: v_xnor_b32 v, v
    x = V; OUT((V & x) | (V & ~x));                  // CHECK-NEXT: v_bfi_b32 v, v, v
    OUT((V & 0x0f0f0f0fu) | (V & 0xf0f0f0f0u));      // CHECK-NEXT: v_bfi_b32 0xf0f0f0f, v, v
    OUT((V & 0x0f0f0f0fu) | (V & 0xf0f0f0f1u));      // CHECK-NEXT: v_and_b32 v, 0xf0f0f0f1; v_and_or_b32 v, 0xf0f0f0f, v
    OUT((1u << V) - 1u);                             // CHECK-NEXT: v_bfm_b32 v, 0
    OUT((2u << V) - 1u);                             // CHECK-NEXT: v_lshl_add_u32 2, v, 0xffffffff
    OUT((V >> V) & ((1u << V) - 1u));                // CHECK-NEXT: v_bfe_u32 v, v, v
    OUT((V << 7) | (V >> 25));                       // CHECK-NEXT: v_alignbit_b32 v, v, 25
    OUT((V << 7) | (V >> 24));                       // CHECK-NEXT: v_lshrrev_b32 24, v; v_lshl_or_b32 v, 7, v

    // Whole bytes of at most two words.
    x = V; OUT((x >> 24) | (x >> 8 & 0xff00u) | (x << 8 & 0xff0000u) | (x << 24)); // CHECK-NEXT: v_perm_b32 0, v, 0x10203
    OUT((V >> 16 & 0xffu) | (V & 0xffu) << 16);      // CHECK-NEXT: v_perm_b32 v, v, 0xc040c02
    OUT((V >> 12 & 0xffu) | (V & 0xffu) << 16);      // CHECK-NEXT: v_bfe_u32 v, 12, 8; v_perm_b32 v, v, 0xc040c00
    OUT((V >> 24) | (V & 0xff00u) | (V << 24));      // CHECK-NEXT: v_perm_b32 v, v, 0xc0c0503; v_lshl_add_u32 v, 24, v

    OUT(pack32(u8vec4(V, V, V, V)));
        // CHECK-NEXT: v_perm_b32 v, v, 0xc0c0400; v_perm_b32 v, v, 0x4000c0c; v_or_b32 v, v

    // A truth value as a carry.
    OUT(V + uint(V < V));                            // CHECK-NEXT: v_cmp_lt_u32 v, v; v_add_co_ci_u32 0, v, s
    OUT(V - uint(V < V));                            // CHECK-NEXT: v_cmp_lt_u32 v, v; v_subrev_co_ci_u32 0, v, s
    OUT(V + (V < V ? 3u : 0u));                      // CHECK-NEXT: v_cmp_lt_u32 v, v; v_cndmask_b32 0, 3, s; v_add_nc_u32 v, v

    x = V; OUT(V < V ? x + 1u : x);                  // CHECK-NEXT: v_cmp_lt_u32 v, v; v_add_co_ci_u32 0, v, s
    x = V; OUT(V < V ? x : x - 1u);                  // CHECK-NEXT: v_cmp_ge_u32 v, v; v_subrev_co_ci_u32 0, v, s
    x = V; OUT(V < V ? x + 2u : x);                  // CHECK-NEXT: v_cmp_lt_u32 v, v; v_add_nc_u32 v, 2; v_cndmask_b32 v, v, s

    // Choosing: the comparison is turned round if that leaves the constant where the short encoding takes it.
    x = V; OUT(V < V ? 7u : x);                      // CHECK-NEXT: v_cmp_ge_u32 v, v; v_cndmask_b32 7, v, s
    x = V; OUT(V < V ? x : 7u);                      // CHECK-NEXT: v_cmp_lt_u32 v, v; v_cndmask_b32 7, v, s

    // A flag needs no comparison, and a carry comes with its sum.
    OUT(uint(V != 0u));                              // CHECK-NEXT: v_min_u32 1, v
    OUT(uint(V != 1u));                              // CHECK-NEXT: v_cmp_ne_u32 v, 1; v_cndmask_b32 0, 1, s
    x = uaddCarry(V, V, y); OUT(x ^ y);              // CHECK-NEXT: v_add_co_u32 v, v; v_cndmask_b32 0, 1, s; v_xor_b32 v, v
    x = V + V; OUT(x < V ? x : 5u);                  // CHECK-NEXT: v_add_nc_u32 v, v; v_cmp_lt_u32 v, v; v_cndmask_b32 5, v, s

    // Both words of a product come from one instruction; one word alone has its own.
    umulExtended(V, V, x, y); OUT(x ^ y);            // CHECK-NEXT: v_mad_co_u64_u32 v, v, 0; v_xor_b32 v, v
    umulExtended(V, V, x, y); OUT(x);                // CHECK-NEXT: v_mul_hi_u32 v, v

    // One literal and two scalars fit in an instruction.
    OUT((V & 0x1234u) | 0x56780000u);                // CHECK-NEXT: copy 0x56780000; v_and_or_b32 v, 0x1234, s
}
