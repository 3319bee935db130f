; An error in an expansion points at the call, and then at the place in each body.
;
; RUN: exits 1 wavecc as %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:

.macro inner long_name
    v_add_f32 \long_name, v1, \long_name
.endm
.macro outer a:req
    inner \a
.endm
; CHECK: :[[@LINE+3]]:1: error: expected one VGPR
; CHECK: :[[@LINE-6]]:15: note: expanded from macro 'inner'
; CHECK: :[[@LINE-4]]:5: note: expanded from macro 'outer'
outer s0
; CHECK: :[[@LINE+1]]:1: error: this macro needs an argument for 'a'
outer
; CHECK: :[[@LINE+1]]:11: error: macro 'outer' has no more parameters
outer v0, v1
; CHECK: :[[@LINE+1]]:7: error: macro 'outer' has no parameter of this name
outer b=1
; CHECK: :[[@LINE+1]]:8: error: macro 'inner' is already defined
.macro inner
    no error here
.endm
; CHECK: :[[@LINE+1]]:17: error: another parameter has this name
.macro twice a, a
.endm

; In a repetition it points into the body.
.irp number, 100, 200
; CHECK: :[[@LINE+1]]:29: error: the last of these registers on gfx1200 is s105
    v_mov_b32 v[\number+0], s\number
.endr
; CHECK: :[[@LINE+1]]:7: error: expected a number from 0
.rept -1
.endr

; CHECK: :[[@LINE+1]]:5: error: expected a number that is known at this point
.if later
    neither branch
.else
    is read
.endif
.if 1
.else
; CHECK: :[[@LINE+1]]:1: error: this comes after the condition's .else
.else
.endif
; CHECK: :[[@LINE+1]]:1: error: no .if is open in this file
.endif
; CHECK: :[[@LINE+1]]:1: error: no .macro is open
.endm
; CHECK: :[[@LINE+1]]:1: error: this is in no macro or repetition
.exitm
; CHECK: :[[@LINE+1]]:1: error: too few registers
.error "too few registers"
; CHECK: :[[@LINE+1]]:10: error: cannot include 'absent.s': file not found
.include "absent.s"
; CHECK: :[[@LINE+1]]:1: error: no .pushsection is open
.popsection
.if 1
; CHECK: :[[@LINE+2]]:1: error: this has no .endr
; CHECK: :[[@LINE-2]]:1: error: this condition has no .endif
.rept 2
