// Each hazard gets its remedy, across branches too, and only where it applies.
// RUN: split-file %s %t
// RUN: codegen-pass hazards gfx1200 < %t/sgpr | FileCheck %s --check-prefix=SGPR
// RUN: codegen-pass hazards gfx1100 < %t/sgpr | not grep wait
// RUN: codegen-pass hazards gfx1100 < %t/trans | FileCheck %s --check-prefix=TRANS
// RUN: codegen-pass hazards gfx1200 < %t/trans | not grep -e wait -e nop
// RUN: codegen-pass hazards gfx1250 < %t/coexecution | FileCheck %s --check-prefix=COEXECUTION
// RUN: codegen-pass hazards gfx1200 < %t/permlane | FileCheck %s --check-prefix=PERMLANE
// RUN: codegen-pass hazards gfx1100 64 < %t/wave64 | FileCheck %s --check-prefix=WAVE64

//--- sgpr
s_mov_b32 s4, 1
// SGPR:      s_mov_b32 s4, 1
// SGPR-NEXT: s_mov_b32 s6, s4
s_mov_b32 s6, s4
loop:
// The vector unit reads s3, of the same pair, in the round before.
// SGPR:      s_mov_b32 s2, 1
// SGPR-NEXT: s_wait_alu depctr_sa_sdst(0)
// SGPR-NEXT: s_mov_b32 s6, s2
s_mov_b32 s2, 1
s_mov_b32 s6, s2
v_cndmask_b32 v0, s3, v1, vcc_lo
s_cbranch_scc0 loop
v_cmp_eq_u32 vcc_lo, v0, v1
v_cmp_eq_u32 s2, v0, v1
// SGPR:      s_wait_alu depctr_va_vcc(0)
// SGPR-NEXT: v_cndmask_b32
v_cndmask_b32 v0, v0, v1, vcc_lo
// SGPR-NEXT: s_wait_alu depctr_va_sdst(0)
// SGPR-NEXT: v_mov_b32
v_mov_b32 v0, s2
s_mov_b32 s2, 1
s_load_b32 s8, s[0:1], 0
// SGPR:      s_load_b32
// SGPR-NEXT: v_mov_b32
v_mov_b32 v0, s2

//--- trans
v_rcp_f32 v1, v0
s_cbranch_scc0 skip
v_mov_b32 v2, 0
v_mov_b32 v2, 0
v_mov_b32 v2, 0
v_mov_b32 v2, 0
v_mov_b32 v2, 0
v_mov_b32 v2, 0
skip:
// TRANS:      s_waitcnt_depctr depctr_va_vdst(0)
// TRANS-NEXT: v_mov_b32_e32 v3, v1
v_mov_b32 v3, v1
v_rcp_f32 v1, v0
v_mov_b32 v2, 0
v_mov_b32 v2, 0
v_mov_b32 v2, 0
v_mov_b32 v2, 0
v_mov_b32 v2, 0
v_mov_b32 v2, 0
// TRANS-NOT: wait
v_mov_b32 v3, v1

//--- coexecution
// COEXECUTION:      s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1)
// COEXECUTION:      v_nop
// COEXECUTION-NEXT: global_prefetch_b8
// COEXECUTION:      v_rcp_f32
// COEXECUTION-NEXT: v_nop
// COEXECUTION-NEXT: v_mov_b32_e32 v2, v1
v_rcp_f32 v1, v0
v_mov_b32 v2, v1
// COEXECUTION-NEXT: v_rcp_f32
// COEXECUTION-NEXT: v_nop
// COEXECUTION-NEXT: v_mov_b32_e32 v0, 0
v_rcp_f32 v1, v0
v_mov_b32 v0, 0
// COEXECUTION-NEXT: v_rcp_f32
// COEXECUTION-NEXT: v_mov_b32_e32 v3, 0
v_rcp_f32 v1, v0
v_mov_b32 v3, 0
// COEXECUTION-NEXT: v_nop
// COEXECUTION-NEXT: v_nop
// COEXECUTION-NEXT: s_setreg_imm32_b32
s_setreg_imm32_b32 hwreg(1, 0, 8), 0

//--- permlane
v_cmpx_eq_u32 v0, v1
// PERMLANE:      v_mov_b32_e32 v3, v3
// PERMLANE-NEXT: v_permlanex16_b32 v2, v3
// PERMLANE-NEXT: v_permlanex16_b32 v2, v4
v_permlanex16_b32 v2, v3, 0, 0
v_permlanex16_b32 v2, v4, 0, 0

//--- wave64
v_mov_b32 v1, 0
s_mov_b64 exec, -1
v_mov_b32 v2, 0
// WAVE64:      s_waitcnt_depctr depctr_va_vdst(0)
// WAVE64-NEXT: v_cndmask_b32
v_cndmask_b32 v3, v1, v2, s[4:5]
s_mov_b64 s[4:5], 0
// WAVE64:      s_waitcnt_depctr depctr_sa_sdst(0)
// WAVE64-NEXT: v_mov_b32_e32 v3, s5
v_mov_b32 v3, s5
