; What can be found wrong only once every symbol has had its chance to be defined.
;
; RUN: exits 1 wavecc as %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:

; CHECK: :[[@LINE+1]]:10: error: this symbol is not defined
s_branch nowhere
; CHECK: :[[@LINE+1]]:10: error: this label is out of a branch's reach
s_branch far
; CHECK: :[[@LINE+1]]:10: error: expected a label in the code
s_branch data
; CHECK: :[[@LINE+1]]:7: error: not supported: an absolute address
.long far
; CHECK: :[[@LINE+1]]:7: error: an address can only be offset by a number
.long far + data
.zero 140000
far:
.long loop
; CHECK: :[[@LINE+1]]:8: error: this symbol is defined by way of itself
loop = loop + 1
.rodata
data:
; CHECK: :[[@LINE+1]]:16: error: the code has no label 'missing'
.amdhsa_kernel missing
.end_amdhsa_kernel
.amdhsa_kernel far
; CHECK: :[[@LINE+1]]:1: error: this target has no such .amdhsa_ directive
.amdhsa_ieee_mode 1
.end_amdhsa_kernel
