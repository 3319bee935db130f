// RUN: codegen-pass hints gfx1200 < %s | FileCheck %s

// CHECK:      s_clause 0x1
// CHECK-NEXT: global_load_b32
// CHECK-NEXT: global_load_b32
// CHECK-NEXT: global_store_b32
global_load_b32 v1, v0, s[0:1]
global_load_b32 v2, v0, s[0:1]
global_store_b32 v0, v0, s[0:1]

// CHECK-NEXT: v_rcp_f32
// CHECK-NEXT: v_mov_b32_e32 v4, 0
// CHECK-NEXT: v_mov_b32_e32 v5, 0
// CHECK-NEXT: s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(TRANS32_DEP_1)
// CHECK-NEXT: v_mov_b32_e32 v6, v4
// CHECK-NEXT: v_mov_b32_e32 v7, v4
// CHECK-NEXT: v_mov_b32_e32 v8, v3
v_rcp_f32 v3, v0
v_mov_b32 v4, 0
v_mov_b32 v5, 0
v_mov_b32 v6, v4
v_mov_b32 v7, v4
v_mov_b32 v8, v3

// CHECK-NEXT: s_mov_b32
// CHECK-NEXT: s_delay_alu instid0(SALU_CYCLE_1)
// CHECK-NEXT: v_mov_b32_e32 v9, s2
s_mov_b32 s2, 0
v_mov_b32 v9, s2
