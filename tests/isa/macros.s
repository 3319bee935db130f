; Macros, repetitions, conditions and includes. llvm-mc is the judge of what they expand to.
;
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1200 -filetype=obj -defsym GIVEN=-3 -I %S %s -o %t.o
; RUN: ld.lld -shared %t.o -o %t.theirs
; RUN: wavecc as -Werror -defsym GIVEN=-3 -I %S %s -o %t.ours
; RUN: same-sections %t.theirs %t.ours .text .rodata
;
; So it is for the emulator's own tests, which are written with macros.
;
; RUN: for pair in semantics:gfx1200 gfx1100:gfx1100 gfx1250:gfx1250; do \
; RUN:     options="-mcpu=${pair#*:} -defsym WAVE_SIZE=32 -I %S/../runtime/Inputs %S/../runtime/${pair%%:*}.s"; \
; RUN:     llvm-mc -triple=amdgcn-amd-amdhsa -filetype=obj $options -o %t.o; \
; RUN:     ld.lld -shared %t.o -o %t.theirs; \
; RUN:     wavecc as $options -o %t.ours; \
; RUN:     same-sections %t.theirs %t.ours .text; \
; RUN: done

.include "Inputs/included.s"
    copy v[included_value], s3

; Arguments: by commas or spaces, by name, by default, and the rest of the line.
.macro add to, from=1.0 other:req, rest:vararg
    v_add_f32 v\to, \from, v[\other] \rest
.endm
    add 1, v2, 3
    add 1 v2 3
    add 4, , 1 + 2, clamp mul:2
    add other=(1 + 2) * 2 to=7
    add 1, "-|v2|", 3

; Pasting, counters, and labels of each expansion's own.
.macro countdown width
.Lagain\@:
    s_load_b\width\() s[4:3+\width/32], s[0:1], \+
    s_cbranch_scc1 .Lagain\@
1:  s_branch 1b
.endm
    countdown 64
here: countdown 128

; A macro that defines one, one that recurses, and one that leaves early.
.macro define name, value
    .macro \name register
        s_mov_b32 \register, \value
    .endm
.endm
.macro fill first, last
    .if \first > \last
        .exitm
    .endif
    v_mov_b32 v[\first], \first
    fill (\first + 1), \last
.endmacro
    define seven, 7
    seven s9
    .purgem seven
    define seven, 77
    seven s10
    fill 3, 6

; A macro hides an instruction of its name.
.macro s_sleep time
    s_nop \time
.endm
    s_sleep 5

i = 0
.rept 3
    .irp operation, min_u32, max_i32
        v_\operation v[i], v[i + 1], v\+
    .endr
    .irpc digit, 059
        s_mov_b32 s\digit, i
    .endr
    i = i + 2
.endr
.rept 0
    this is never read
.endr
.rept 5
    s_nop \+
    .if \+ == 2
        .exitm
    .endif
.endr

.macro compare a, b
    .ifc \a, \b
        .byte 3
    .endif
    .ifnc \a,\b
        .byte 4
    .endif
    .ifb \b
        .byte 5
    .endif
    .ifnb \b
        .byte 6
    .endif
.endm
.pushsection .rodata
.irp value, -1, 0, 1, GIVEN + 3
    .ifeq \value
        .byte 10
    .endif
    .ifne \value
        .byte 11
    .endif
    .iflt \value
        .byte 12
    .endif
    .ifle \value
        .byte 13
    .endif
    .ifgt \value
        .byte 14
    .endif
    .ifge \value
        .byte 15
    .endif
    .if \value < 0
        .if 0
            .error "not reached"
        .else
            .byte 16
        .endif
    .elseif \value
        .byte 17
    .elseif 1
        .byte 18
    .else
        .err
    .endif
.endr
    compare v1, v1
    compare v1, v2
    compare v1
.ifdef here
    .byte 20
.endif
.ifndef nowhere
    .byte 21
.endif
.ifeqs "a", "a"
    .byte 22
.endif
.ifnes "a", "a"
    .byte 23
.endif
    .byte .amdgcn.gfx_generation_number, .amdgcn.gfx_generation_minor, .amdgcn.gfx_generation_stepping
.popsection
    s_version UC_VERSION_GFX12 | UC_VERSION_W32_BIT
.rodata
    .byte 30
.previous
    s_endpgm
.end
nor is this
