; The disassembler reads objects that are not linked too. What it cannot spell exactly, it writes as data.
;
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1250 -filetype=obj %s -o %t.o
; RUN: wavecc dis %t.o | FileCheck %s
; RUN: wavecc dis %t.o | wavecc as - -o %t
; RUN: same-sections %t.o %t .text
;
; RUN: exits 1 wavecc dis %s 2>&1 | FileCheck %s --check-prefix=TEXT
; TEXT: not an ELF file
; RUN: head -c 200 %t.o | exits 1 wavecc dis - 2>&1 | FileCheck %s --check-prefix=SHORT
; SHORT: the section headers are missing or cut short

; CHECK: .amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
; CHECK: {{^}}"odd name":
"odd name":
; CHECK-NEXT: [[LOOP:.L[0-9]+]]:
; CHECK-NEXT: s_add_co_u32 s0, s0, lit(0x0) ; 000000: 8000ff00 00000000, to be linked to outside+4
    s_add_co_u32 s0, s0, outside@rel32@lo+4
; CHECK-NEXT: s_cbranch_scc1 [[LOOP]]
    s_cbranch_scc1 "odd name"
; CHECK-NEXT: s_branch 500
    s_branch 500
; CHECK-NEXT: .long 0xffffffff
    .long 0xffffffff
; CHECK-NEXT: .long 0xcf208101, 0x00000102, 0x01000000 ; v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v2
    .long 0xcf208101, 0x00000102, 0x01000000
; CHECK-NEXT: .fill 3, 4, 0xbf9f0000 ; s_code_end
    .fill 3, 4, 0xbf9f0000
; CHECK-NEXT: .byte 0x07
    .byte 7
