// The hazards of gfx1200, and those of all targets. Each kernel first does the thing safely.
// RUN: emulate-assembly %s %t gfx1200 32 | FileCheck %s --implicit-check-not=error:
.include "kernel.s"

// CHECK-LABEL: kernel cmpx_permlane
// CHECK: .s:[[@LINE+8]]: error: VcmpxPermlane
// CHECK: .s:[[@LINE+5]]: note: this is the v_cmpx
kernel cmpx_permlane
    v_cmpx_ne_u32 0, v0
    v_mov_b32 v0, v0
    v_permlanex16_b32 v1, v0, 0, 0
    v_cmpx_ne_u32 0, v0
    s_nop 0
    v_permlanex16_b32 v1, v0, 0, 0
    s_endpgm

// CHECK-LABEL: kernel salu_writes
// CHECK: .s:[[@LINE+10]]: error: VALUReadSGPR: the vector ALU once read the pair of s4, {{.*}} sa_sdst 0
// CHECK: .s:[[@LINE+8]]: note: this wrote it
kernel salu_writes
    s_mov_b32 s4, 1
    s_mov_b32 s5, s4
    v_mov_b32 v1, s5
    s_mov_b32 s4, 2
    s_wait_alu 0xfffe
    s_mov_b32 s6, s4
    s_mov_b32 s4, 3
    s_mov_b32 s6, s4
    s_endpgm

// CHECK-LABEL: kernel valu_writes
// CHECK: .s:[[@LINE+9]]: error: VALUReadSGPR: {{.*}} vcc_lo, {{.*}} va_vcc 0
// CHECK: .s:[[@LINE+10]]: error: VALUReadSGPR: {{.*}} s4, {{.*}} va_sdst 0
kernel valu_writes
    v_cndmask_b32 v1, s4, v0, vcc_lo
    v_cmp_eq_u32 vcc_lo, 0, v0
    s_wait_alu 0xfffd
    v_cndmask_b32 v1, 0, v0, vcc_lo
    v_cmp_eq_u32 vcc_lo, 0, v0
    s_wait_alu 0xf1ff
    v_cndmask_b32 v1, 0, v0, vcc_lo
    v_readfirstlane_b32 s4, v0
    v_mov_b32 v1, s4
    s_endpgm

// CHECK-LABEL: kernel system_store
// CHECK: .s:[[@LINE+3]]: error: system-scope store
kernel system_store
    global_store_b32 v0, v0, s[2:3] scope:SCOPE_SYS
    global_store_b32 v0, v0, s[2:3] scope:SCOPE_SYS
    s_endpgm

// CHECK-LABEL: kernel release
// CHECK: error: VGPR release: s_nop 0 must come before
kernel release
    s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
    s_endpgm

// CHECK-LABEL: kernel released
// CHECK: error: VGPR release: the wave has no VGPRs any more
kernel released
    s_nop 0
    s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
    s_mov_b32 s4, 0
    v_mov_b32 v1, 0
    s_endpgm

// CHECK-LABEL: kernel release_scratch
// CHECK: error: VGPR release: it frees scratch too
kernel release_scratch
    scratch_store_b32 off, v0, off
    s_nop 0
    s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
    s_endpgm

// CHECK-LABEL: kernel clauses
// CHECK: .s:[[@LINE+8]]: error: clause: its members must be of one kind
// CHECK: .s:[[@LINE+9]]: error: clause: this instruction cannot stand here
kernel clauses
    s_clause 1
    global_load_b32 v1, v0, s[2:3]
    scratch_load_b32 v2, off, off
    s_clause 1
    global_load_b32 v3, v0, s[2:3]
    global_store_b32 v0, v0, s[2:3]
    s_clause 1
    s_delay_alu 0
    s_endpgm

// CHECK-LABEL: kernel dependent_pair
// CHECK: .s:[[@LINE+3]]: error: VOPD: the first half writes a source of the second
kernel dependent_pair
    v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v1, v0
    v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v3, v2
    s_endpgm

// CHECK-LABEL: kernel scalar_transcendental
// CHECK: error: scalar transcendental
kernel scalar_transcendental
    v_s_rcp_f32 s6, s4
    v_s_rcp_f32 vcc_lo, s4
    s_endpgm
