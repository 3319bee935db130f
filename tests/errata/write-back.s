// On gfx1250, what one workgroup stores reaches another only after a global_wb, or with the device's scope.
// RUN: emulate-assembly %s %t gfx1250 32 size=32 groups=2 | FileCheck %s --implicit-check-not=error:
// RUN: emulate-assembly %s %t gfx1200 32 size=32 groups=2 | FileCheck %s --check-prefix=COHERENT
// COHERENT: kernel too_narrow
// COHERENT-NOT: error:
.include "kernel.s"

// The first workgroup stores a word for each lane, runs `release`, and signals. The second loads the words.
.macro hand_over release, store_scope=SCOPE_CU
    s_cmp_eq_u32 s15, 0
    s_cbranch_scc0 .Lconsumer\@
    global_store_b32 v0, v0, s[2:3] scope:\store_scope
    s_wait_storecnt 0
    \release
    s_wait_storecnt 0
    global_atomic_add_u32 v0, v0, s[2:3] offset:512 scope:SCOPE_DEV
    s_endpgm
.Lconsumer\@:
    global_load_b32 v1, v0, s[2:3] offset:512 scope:SCOPE_DEV
    s_wait_loadcnt 0
    global_inv scope:SCOPE_DEV
    s_wait_loadcnt 0
    global_load_b32 v2, v0, s[2:3]
    s_endpgm
.endm

.macro write_back scope
    global_wb scope:\scope
.endm

// CHECK-LABEL: kernel too_narrow
// CHECK: error: missing write-back
kernel too_narrow
    hand_over "write_back SCOPE_SE"

// CHECK-LABEL: kernel missing
// CHECK: error: missing write-back: the load at offset 0 of data can miss a store {{.*}} [hazard]
// CHECK: in workgroup (1, 0, 0)
// CHECK: note: this follows the store with no global_wb between them
// CHECK-NEXT: global_atomic_add_u32
kernel missing
    hand_over "s_nop 0"

// CHECK-LABEL: kernel written_back
kernel written_back
    hand_over "write_back SCOPE_DEV"

// CHECK-LABEL: kernel written_through
kernel written_through
    hand_over "s_nop 0", SCOPE_DEV

// An atomic that hands nothing over may come first.
.macro count_and_write_back
    global_atomic_add_u32 v0, v0, s[2:3] offset:768 scope:SCOPE_DEV
    write_back SCOPE_DEV
.endm

// CHECK-LABEL: kernel counted_first
kernel counted_first
    hand_over count_and_write_back
