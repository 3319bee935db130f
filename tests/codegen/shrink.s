// RUN: codegen-pass shrink gfx1200 < %s | FileCheck %s

// CHECK:      v_fmac_f32_e32 v0, s0, v1
v_fma_f32 v0, v1, s0, v0
// CHECK-NEXT: v_fmaak_f32 v0, v1, v2, 0x3f800000
v_fma_f32 v0, v1, v2, 1.0
// CHECK-NEXT: v_fmamk_f32 v0, v1, 0x41700000, v2
v_fma_f32 v0, v1, 15.0, v2
// CHECK-NEXT: v_fmamk_f32 v0, s0, 0x41700000, v0
v_fma_f32 v0, s0, 15.0, v0
// CHECK-NEXT: v_sub_f32_e32 v0, v1, v2
v_add_f32 v0, v1, -v2
// CHECK-NEXT: v_subrev_nc_u32_e32 v0, s0, v1
v_sub_nc_u32 v0, v1, s0
// CHECK-NEXT: v_cmp_gt_i32_e32 vcc_lo, 5, v1
v_cmp_lt_i32 vcc_lo, v1, 5
// CHECK-NEXT: s_movk_i32 s0, 0x8000
s_mov_b32 s0, -32768
// CHECK-NEXT: s_addk_co_i32 s0, 0x100
s_add_co_i32 s0, 256, s0

// These have no shorter form. The first would need two literals.
// CHECK-NEXT: v_fma_f32 v0, v1, 0x41700000, 1.0
v_fma_f32 v0, v1, 15.0, 1.0
// CHECK-NEXT: v_fma_f32 v0, -v1, v2, v0
v_fma_f32 v0, -v1, v2, v0
// CHECK-NEXT: v_fma_f32 v0, v1, v2, v0 clamp
v_fma_f32 v0, v1, v2, v0 clamp
// CHECK-NEXT: v_fma_f32 v0, v1, v2, v3
v_fma_f32 v0, v1, v2, v3
// CHECK-NEXT: s_mov_b32 s0, 0x8000
s_mov_b32 s0, 32768
// CHECK-NEXT: s_add_co_i32 s0, 0x100, s1
s_add_co_i32 s0, 256, s1
