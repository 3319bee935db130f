; An error points at what is wrong, and says what would fit. One run reports them all, and writes nothing.
;
; RUN: rm -f %t && exits 1 wavecc as %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: test ! -e %t

; CHECK: errors.s:[[@LINE+3]]:20: error: expected 2 VGPRs or 2 SGPRs, or a constant
; CHECK-NEXT: {{^}}v_add_f64 v[0:1],  v2, v[4:5]
; CHECK-NEXT: {{^                   \^}}
v_add_f64 v[0:1],  v2, v[4:5]
; CHECK: :[[@LINE+1]]:1: error: unknown instruction 'v_ad_f32'; did you mean v_add_f32?
v_ad_f32 v0, v1, v2
; CHECK: :[[@LINE+1]]:1: error: not supported: tensor_stop
tensor_stop
; CHECK: :[[@LINE+1]]:33: error: expected 4 VGPRs
v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
; CHECK: :[[@LINE+1]]:1: error: the 4-byte encoding needs a VGPR as src1
v_cndmask_b32 v0, v1, vcc_lo
; CHECK: :[[@LINE+1]]:34: error: op_sel chooses the high half of an operand that is written with .l
v_add_f16 v0.l, v1.l, v2.h op_sel:[1,1,0]
; CHECK: :[[@LINE+1]]:28: error: this instruction has only 2 operands for such a list
v_cmpx_gt_u16 v1, v2 op_sel:[0,0,1]
; CHECK: :[[@LINE+1]]:35: error: this needs scope:SCOPE_SYS
global_load_b32 v0, v1, s[2:3] th:TH_LOAD_BYPASS
; CHECK: :[[@LINE+1]]:17: error: expected another operand: this instruction has 3
v_add_f32 v0, v1
; CHECK: :[[@LINE+1]]:23: error: expected the end of the line: this instruction has no more operands
v_add_f32 v0, v1, v2, v3
; CHECK: :[[@LINE+1]]:15: error: expected one SGPR, or a constant
s_mov_b32 s0, v1
; CHECK: :[[@LINE+1]]:11: error: 2 SGPRs must start at a multiple of 2
s_mov_b64 s[1:2], 0
; CHECK: :[[@LINE+1]]:11: error: the last of these registers on gfx1200 is s105
s_mov_b32 s106, 0
; CHECK: :[[@LINE+1]]:11: error: expected 2 SGPRs
s_mov_b64 [s0, s1, s2], 0
; CHECK: :[[@LINE+1]]:15: error: expected a whole register, not a half
v_mov_b32 v0, v1.h
; CHECK: :[[@LINE+1]]:23: error: at most 2 of the sources may be SGPRs or a literal
v_fma_f32 v0, s1, s2, s3
; CHECK: :[[@LINE+1]]:20: error: an instruction has room for only one literal
v_fma_f32 v0, 100, 200, v3
; CHECK: :[[@LINE+1]]:15: error: this number does not fit in the operand's 16 bits
v_add_f16 v0, 0x12345, v1
; CHECK: :[[@LINE+1]]:15: error: this number is out of range for the operand's format
v_add_f16 v0, 1e9, v1
; CHECK: :[[@LINE+1]]:18: error: expected an integer
v_add_nc_u16 v0, 1.5, v1
; CHECK: :[[@LINE+1]]:15: error: this operand cannot be negated
v_and_b32 v0, -v1, v2
; CHECK: :[[@LINE+1]]:18: error: a packed operand is negated by neg_lo and neg_hi
v_pk_add_f16 v0, -v1, v2
; CHECK: :[[@LINE+1]]:1: error: the 4-byte encoding needs a VGPR as src1
v_add_f32_e32 v0, v1, s2
; CHECK: :[[@LINE+1]]:25: error: 'clamp' is no modifier of this instruction
v_mul_lo_u32 v0, v1, v2 clamp
; CHECK: :[[@LINE+1]]:28: error: this modifier is given twice
v_add_f32 v0, v1, v2 clamp clamp
; CHECK: :[[@LINE+1]]:21: error: expected a DPP control
v_mov_b32_dpp v0, v1
; CHECK: :[[@LINE+1]]:15: error: expected one VGPR
v_mov_b32 v0, s1 row_shl:1
; CHECK: :[[@LINE+1]]:41: error: one destination must be even and the other odd
v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v3
; CHECK: :[[@LINE+1]]:49: error: this VGPR and v1 of the first half must differ modulo 4
v_dual_add_f32 v0, v1, v2 :: v_dual_add_f32 v1, v5, v3
; CHECK: :[[@LINE+1]]:16: error: on gfx1200, this operation cannot be the first of a pair
v_dual_and_b32 v0, v1, v2 :: v_dual_mov_b32 v1, v2
; CHECK: :[[@LINE+1]]:31: error: expected a number from 0 to 8388607
s_buffer_load_b32 s0, s[4:7], -4
; CHECK: :[[@LINE+1]]:21: error: expected off
buffer_load_b32 v0, v1, s[4:7], null
; CHECK: :[[@LINE+1]]:21: error: expected one VGPR
buffer_load_b32 v0, off, s[4:7], null offen
; CHECK: :[[@LINE+1]]:34: error: expected one SGPR
buffer_load_b32 v0, off, s[4:7], 0
; CHECK: :[[@LINE+1]]:21: error: expected 2 VGPRs
global_load_b32 v0, v1, off
; CHECK: :[[@LINE+1]]:32: error: 'glc' is no modifier of this instruction, which on gfx1200 takes offset, th, scope
global_load_b32 v0, v1, s[0:1] glc
; CHECK: :[[@LINE+1]]:38: error: expected one of SCOPE_CU, SCOPE_SE, SCOPE_DEV, SCOPE_SYS
global_load_b32 v0, v1, s[0:1] scope:DEVICE
; CHECK: :[[@LINE+1]]:23: error: an atomic that has a destination needs th:TH_ATOMIC_RETURN
global_atomic_add_u32 v0, v1, v2, s[0:1]
; CHECK: :[[@LINE+1]]:12: error: expected 2 VGPRs
image_load v0, v1, s[0:7] dmask:3 dim:1D
; CHECK: :[[@LINE+1]]:16: error: expected 2 address VGPRs for this dim and a16
image_load v0, v1, s[0:7] dmask:1 dim:2D
; CHECK: :[[@LINE+1]]:20: error: expected 8 SGPRs, or r128 with these 4
image_load v0, v1, s[0:3] dmask:1 dim:1D
; CHECK: :[[@LINE+1]]:20: error: with r128, expected 4 SGPRs
image_load v0, v1, s[0:7] dmask:1 dim:1D r128
; CHECK: :[[@LINE+1]]:18: error: expected m0, or a barrier's number
s_barrier_signal s0
; CHECK: :[[@LINE+1]]:15: error: division by zero
s_mov_b32 s0, 1 / 0
; CHECK: :[[@LINE+1]]:8: error: 'twice' is already defined
twice: twice:
; CHECK: :[[@LINE+1]]:7: error: this value does not fit in 8 bits
.byte 256
; CHECK: :[[@LINE+1]]:9: error: expected a power of two
.balign 3
; CHECK: :[[@LINE+1]]:1: error: directive not supported: .incbin
.incbin "m"
; CHECK: :[[@LINE+1]]:16: error: this is not the target that is being assembled for, gfx1200
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
; CHECK: :[[@LINE+1]]:8: error: this string does not end
.ascii "open
