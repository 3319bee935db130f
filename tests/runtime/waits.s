// Missing waits on gfx1200. The kernels named "fine" must draw no report.
// RUN: emulate-assembly %s %t gfx1200 32 size=64 | FileCheck %s --implicit-check-not=error:
.include "kernel.s"

// CHECK-LABEL: kernel count_too_high
// CHECK-NEXT: waits.s:[[@LINE+10]]: error: v2 is read before a wait for loadcnt of at most 0 [wait]
// CHECK-NEXT: v_add_nc_u32_e32 v3, v1, v2
// CHECK-NEXT: in workgroup (0, 0, 0), wave 0
// CHECK-NEXT: waits.s:[[@LINE+5]]: note: this has yet to write it
// CHECK-NEXT: global_load_b32 v2, v0, s[2:3] offset:4
// CHECK: completed
kernel count_too_high
    global_load_b32 v1, v0, s[2:3]
    global_load_b32 v2, v0, s[2:3] offset:4
    s_wait_loadcnt 1
    v_add_nc_u32 v3, v1, v2
    s_endpgm

// CHECK-LABEL: kernel overwritten
// CHECK: error: v2 is overwritten before a wait for dscnt of at most 0
kernel overwritten
    ds_load_b32 v2, v0
    s_wait_loadcnt 0
    v_mov_b32 v2, 0
    s_endpgm

// CHECK-LABEL: kernel two_loads
// CHECK: error: v1 is overwritten before a wait for loadcnt
kernel two_loads
    global_load_b32 v1, v0, s[2:3]
    global_load_b32 v1, v0, s[2:3]
    s_endpgm

// CHECK-LABEL: kernel scalar_out_of_order
// CHECK: error: s4 is read before a wait for kmcnt of at most 0
kernel scalar_out_of_order
    s_load_b32 s4, s[2:3], 0
    s_load_b32 s5, s[2:3], 4
    s_wait_kmcnt 1
    s_mov_b32 s6, s4
    s_endpgm

// CHECK-LABEL: kernel flat_needs_both
// CHECK: error: v1 is read before a wait for dscnt
kernel flat_needs_both
    v_dual_mov_b32 v2, s2 :: v_dual_mov_b32 v3, s3
    flat_load_b32 v1, v[2:3]
    s_wait_loadcnt 0
    v_mov_b32 v2, v1
    s_endpgm

// CHECK-LABEL: kernel round_the_loop
// CHECK: error: v1 is read before a wait for loadcnt
kernel round_the_loop
    s_mov_b32 s4, 1
1:  v_mov_b32 v2, v1
    s_wait_loadcnt 0
    global_load_b32 v1, v0, s[2:3]
    s_sub_co_u32 s4, s4, 1
    s_cbranch_scc0 1b
    s_endpgm

// CHECK-LABEL: kernel store_across_barrier
// CHECK: error: the load at offset 128 of shared memory meets another wave's unfinished store [wait]
// CHECK: note: no wait came between this and the barrier
// CHECK-NEXT: ds_store_b32
// CHECK-NEXT: invocation (32, 0, 0), wave 1
kernel store_across_barrier
    ds_store_b32 v0, v0
    s_barrier_signal -1
    s_barrier_wait -1
    v_xor_b32 v1, 128, v0
    ds_load_b32 v1, v1
    s_endpgm

// CHECK-LABEL: kernel load_across_barrier
// CHECK: error: the store at offset 128 of shared memory meets another wave's unfinished load [wait]
kernel load_across_barrier
    ds_load_b32 v2, v0
    s_barrier_signal -1
    s_barrier_wait -1
    v_xor_b32 v1, 128, v0
    ds_store_b32 v1, v1
    s_endpgm

// CHECK-LABEL: kernel fine_own_store
// CHECK-NEXT: completed
kernel fine_own_store
    ds_store_b32 v0, v0
    s_barrier_signal -1
    s_barrier_wait -1
    ds_load_b32 v1, v0
    s_endpgm

// The counter holds 63, so the first of 64 loads has finished.
// CHECK-LABEL: kernel fine_overflow
// CHECK-NEXT: completed
kernel fine_overflow
    ds_load_b32 v1, v0
    .rept 63
        ds_load_b32 v2, v0
    .endr
    v_mov_b32 v3, v1
    s_endpgm
