// gfx1250: replays, hazards, and the VGPR MSBs with and without the setreg bug.
// RUN: emulate-assembly %s %t gfx1250 32 words=2 | FileCheck %s --implicit-check-not=error: --check-prefixes=CHECK,SOUND
// RUN: emulate words=2 bug=1 %t | FileCheck %s --implicit-check-not=error: --check-prefixes=CHECK,BUG
.include "kernel.s"

// CHECK-LABEL: kernel replay
// CHECK: .s:[[@LINE+8]]: error: v2 is overwritten before a wait for xcnt of at most 0 [wait]
// CHECK: .s:[[@LINE+4]]: note: this may be replayed
// CHECK: .s:[[@LINE+7]]: error: exec_lo is overwritten before a wait for xcnt
kernel replay
    global_store_b32 v0, v1, s[2:3]
    global_store_b32 v0, v2, s[2:3]
    s_wait_xcnt 1
    v_mov_b32 v1, 0
    v_mov_b32 v2, 0
    s_mov_b32 exec_lo, 1
    s_endpgm

// CHECK-LABEL: kernel replayed_atomic
// CHECK: .s:[[@LINE+3]]: error: replay: an atomic could happen twice
kernel replayed_atomic
    global_atomic_add_u32 v0, v0, s[2:3]
    global_atomic_add_u32 v0, v0, s[2:3]
    s_endpgm

// CHECK-LABEL: kernel coexecution
// CHECK: .s:[[@LINE+7]]: error: TRANS co-execution
// CHECK: .s:[[@LINE+8]]: error: TRANS co-execution
kernel coexecution
    v_rcp_f32 v1, v2
    v_nop
    v_mov_b32 v3, v1
    v_rcp_f32 v1, v2
    v_mov_b32 v3, v1
    v_rcp_f32 v1, v2
    v_mov_b32 v2, 0
    s_endpgm

// CHECK-LABEL: kernel set_mode
// CHECK: .s:[[@LINE+4]]: error: setreg MODE: two v_nop
// CHECK: .s:[[@LINE+6]]: error: setreg MODE: an s_set_vgpr_msb straight after it is lost
kernel set_mode
    v_nop
    s_setreg_imm32_b32 hwreg(1, 0, 4), 0
    v_nop
    s_setreg_imm32_b32 hwreg(1, 0, 4), 0
    s_set_vgpr_msb 0
    s_endpgm

// CHECK-LABEL: kernel get_status
// CHECK: .s:[[@LINE+4]]: error: s_getreg
kernel get_status
    s_wait_alu 0
    s_getreg_b32 s4, hwreg(2)
    s_getreg_b32 s4, hwreg(2)
    s_endpgm

// CHECK-LABEL: kernel scratch_base
// CHECK: .s:[[@LINE+6]]: error: scratch base
kernel scratch_base
    s_mov_b32 s102, 0
    s_wait_alu 0xfffe
    s_mov_b32 s4, src_flat_scratch_base_lo
    s_mov_b32 s103, 0
    s_mov_b32 s4, src_flat_scratch_base_lo
    s_endpgm

// CHECK-LABEL: kernel entry
// CHECK: error: kernel entry
kernel entry
    s_clause 1
    global_load_b32 v1, v0, s[2:3]
    global_load_b32 v2, v0, s[2:3]
    s_endpgm

// The sum of the VGPR and the immediate does not wrap, so the store is out of range.
// CHECK-LABEL: kernel wide_offset
// CHECK-NEXT: completed 0 0
kernel wide_offset
    descriptor 64
    v_mov_b32 v1, -4
    buffer_store_b32 v1, v1, s[8:11], null offen offset:8
    s_endpgm

// With the bug, the setreg clears the MSBs, and the second move goes to v4 instead of v260.
// CHECK-LABEL: kernel high_registers
// SOUND-NEXT: completed 1 2
// BUG-NEXT: completed 2 3
kernel high_registers, vgprs=272
    v_mov_b32 v4, 1
    s_set_vgpr_msb 0x40
    v_mov_b32 v4, 3
    v_nop
    v_nop
    s_setreg_imm32_b32 hwreg(1, 0, 4), 0
    v_mov_b32 v4, 2
    s_set_vgpr_msb 0x01
    v_mov_b32 v5, v4
    s_set_vgpr_msb 0
    finish

// CHECK-LABEL: kernel too_high
// CHECK: error: v272 is past the 272 VGPRs
kernel too_high, vgprs=272
    s_set_vgpr_msb 0x40
    v_mov_b32 v16, 0

// CHECK-LABEL: kernel bfloat_constant
// CHECK: error: bfloat16 constant: an inline float is in the upper half
// CHECK-NEXT: op_sel_hi:[1,0]
kernel bfloat_constant
    v_pk_add_bf16 v1, v1, 1.0 op_sel:[0,1]
    v_pk_add_bf16 v1, v1, 1.0 op_sel_hi:[1,0]
    s_endpgm
