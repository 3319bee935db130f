// A write of MODE ends the search for a partner, so it keeps these cases apart.
// RUN: codegen-pass pair gfx1200 < %s | grep -v setreg | FileCheck %s
// RUN: codegen-pass pair gfx1200 64 < %s | not grep dual

// The sources of one are exchanged, since v4 and v8 share a bank.
// CHECK:      v_dual_mul_f32 v0, v4, v5 :: v_dual_subrev_f32 v1, v10, v8
v_mul_f32 v0, v4, v5
v_sub_f32 v1, v8, v10
s_setreg_imm32_b32 hwreg(1, 0, 8), 0

// An integer addition can only be the second half.
// CHECK-NEXT: v_dual_mov_b32 v1, 0 :: v_dual_add_nc_u32 v0, 1, v2
v_add_nc_u32 v0, 1, v2
v_mov_b32 v1, 0
s_setreg_imm32_b32 hwreg(1, 0, 8), 0

// The later one cannot rise above its source, so the earlier one sinks.
// CHECK-NEXT: v_rcp_f32_e32 v3, v2
// CHECK-NEXT: v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, v3
v_mov_b32 v0, 0
v_rcp_f32 v3, v2
v_mov_b32 v1, v3
s_setreg_imm32_b32 hwreg(1, 0, 8), 0

// No pairs: a dependency, equal parity, a change of EXEC, and a first half that would spoil the second's source.
// CHECK-NOT: dual
v_mov_b32 v0, 0
v_mov_b32 v1, v0
s_setreg_imm32_b32 hwreg(1, 0, 8), 0
v_mov_b32 v0, 0
v_mov_b32 v2, 0
s_mov_b32 exec_lo, -1
v_mov_b32 v1, 0
s_setreg_imm32_b32 hwreg(1, 0, 8), 0
v_add_nc_u32 v0, 1, v1
v_mov_b32 v1, 0
