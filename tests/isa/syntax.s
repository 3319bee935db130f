; What people write by hand and the printer never does. llvm-mc is the judge of what each line means.
;
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1200 -filetype=obj %s -o %t.o
; RUN: ld.lld -shared %t.o -o %t.theirs
; RUN: wavecc as -Werror %s -o %t.ours
; RUN: same-sections %t.theirs %t.ours .text .rodata
;
; A byte order mark, other line endings, spaces at the ends and a missing last newline change nothing.
;
; RUN: { printf '\xef\xbb\xbf'; sed 's/$/ \t\r/' %s | head -c -2; } | wavecc as - -o - | cmp - %t.ours
; RUN: tr '\n' '\r' < %s | wavecc as - -o - | cmp - %t.ours

# Comments /* come
// in four " kinds
/* of which one
   spans lines */

.text
.globl kernel
.p2align 8
.type kernel,@function
kernel:

; Older names, other spellings, and operands that go without saying
    s_load_dwordx2 s[0:1], [s4, s5]
    s_load_b32 s0, s[4:5], s6 offset:-8
    ds_read2_b32 v[0:1], v2 offset0:1 offset1:2
    S_ADD_U32 s0, s[1], ttmp9
    v_max_f32 v0, v1, v2
    v_cmp_eq_u32 v0, v1
    v_cndmask_b32 v0, 0, v1
    v_add_co_ci_u32 v0, vcc_lo, v1, v2, vcc_lo
    v_add_f32 v0, v1, s2
    v_mov_b32 v0, v1 row_shr:1
    v_dual_min_num_f32 v0, v1, v2 :: v_dual_mov_b32 v1, 5
    image_load v0, v1, s[0:7] dmask:1 dim:1D
    flat_atomic_add_u32 v0, v[2:3], v4 th:TH_ATOMIC_RETURN
    tbuffer_load_format_x v0, off, s[4:7], null format:22
    s_endpgm 3

; Constants
    v_add_f32 v0, 3.5, v1
    v_add_f32 v0, -|2.0|, v1
    v_add_f32 v0, neg(1.5), abs(v1)
    v_add_f32 v0, -abs(s1), v1
    v_mul_f32 v0, 0x3f800000, v1
    v_mul_f32 v0, lit(1.0), v1
    v_mul_f32 v0, 1e-3, v1
    v_mul_f32 v0, 0x1.8p+1, v1
    v_add_f16 v0, 0.1, v1
    v_add_f16 v0, -200, v1
    v_add_nc_u16 v0, -200, v1
    v_add_nc_u16 v0, 0xffff, v1
    v_pk_add_f16 v0, 1.5, v1
    v_add_f64 v[0:1], 2.5, v[2:3]
    v_add_f64 v[0:1], 0x3ff00000, v[2:3]
    v_fma_mix_f32 v0, 1.0, 0x3c00, 1.5
    v_fmaak_f32 v0, v1, v2, 1.0
    s_cmp_lt_f16 s0, 0x3c00
    s_mov_b32 s0, 'a'
    s_mov_b32 s0, '\n'
    s_movk_i32 s0, -2

; Expressions and symbols
base = 4
.set count, base * 2 + 1
    v_mov_b32 v[base + 1], count
    s_mov_b64 s[base:base + 1], (1 << 4) - 1 | 2
    s_mov_b32 s0, 7 / 2 + 7 % 4 * 0b101 - 017 + (~0 >> 60) + !0 + (5 ^ 3 & 6)
    s_mov_b32 s0, (1 < 2) + (2 <= 1) + (3 > 2) + (3 >= 4) + (1 == 1) + (1 != 1) + (1 <> 2) + (0 || 2) + (1 && 0)
    s_mov_b32 s0, max(1, 9, 3) + or(1, 4) + alignto(5, 4) + totalnumvgprs(0, 7) + extrasgprs(1, 0, 0)
.set count, count + 1
    s_mov_b32 s0, count
    s_mov_b32 s0, later - 1
    s_mov_b32 s0, end - kernel
    s_getpc_b64 s[0:1]
    s_add_co_u32 s0, s0, table@rel32@lo+4
    s_add_co_ci_u32 s1, s1, table@rel32@hi+12
.set later, doubled / 2
.set doubled, 24

; Immediates with a syntax of their own
    s_waitcnt vmcnt(1) & lgkmcnt(2)
    s_wait_alu depctr_va_vdst(0), depctr_sa_sdst(0)
    s_getreg_b32 s0, hwreg(HW_REG_MODE)
    s_setreg_b32 hwreg(1, 4, 4), s0
    s_sendmsg sendmsg(3, 0, 0)
    ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM, 3, 2, 1, 0)
    ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "01pip")
    ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 3)
    ds_swizzle_b32 v0, v1 offset:swizzle(SWAP, 4)
    ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE, 16)
    ds_swizzle_b32 v0, v1 offset:swizzle(ROTATE, 1, 7)
    ds_swizzle_b32 v0, v1 offset:swizzle(FFT, 5)

; Commas before modifiers or none at all, modifiers that say what holds anyway, and suffixes from C
    global_atomic_add_u32 v[2:3], v4, off, offset:-8, scope:SCOPE_SE
    flat_load_b32 v1, v[2:3], offset:4
    buffer_load_b32 v1, v2, s[4:7], s1, offen, offset:4
    v_cmp_gt_f32 s4 v1 v2
    v_fma_f32 v1, v2, v3, v4 noclamp
    v_add_f32 v1, v2, v3 mul:1
    v_log_f32 v1, v2 noclamp
    v_pk_mul_f16 v1, v2, v3 op_sel_hi:[1,1,1]
    s_mov_b32 s0, 0x100ULL + 2U
    s_max_f32 s0, s1, s2
    v_sub_i32 v0, v1, v2
    v_cmp_gt_i64 s4, 0xffffffff, v[2:3]
    s_cmp_eq_f16 s0, 0xfff0

; Branches
1:  s_cbranch_scc0 1f
    s_branch 1b
1:  s_cbranch_execz end
    s_branch .
    s_branch -3
.p2align 6
"with space": s_branch "with space"
.balignl 32, 0xbf9f0000
end:
.size kernel, end - kernel

.section .rodata
.p2align 6
.amdhsa_kernel kernel
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr

    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
    .amdhsa_group_segment_fixed_size lds_bytes
.end_amdhsa_kernel
lds_bytes = 256

table:
    .byte 1, -1, 255
    .balign 4, 0x55
    .short 0x1234, -2
    .long end - kernel, kernel - .
    .quad -1, 0x123456789abcdef0
    .2byte 1, 2
    .4byte 3
    .8byte 4
    .float 1.5, -2, .25
    .double 0.1
    .ascii "a;b", "\t\"\\\101\x42"
    .asciz "z"
    .p2align 5, , 2
    .zero 3
    .space 2, 7
    .fill 2, 8, 0x11223344
    .fill 3
