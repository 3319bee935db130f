// The SGPR that holds the workgroup's number of waves. On gfx11 it follows the workgroup's id. On gfx12 the
// id is in a trap register, so it comes straight after the user SGPRs (RDNA4 guide, table 12).
// DEFINE: %{run} = wavecc run %t --local 96 --arg zero:4 --print 0:uint | FileCheck %s --match-full-lines
// RUN: sed s/INFO/s16/ %s > %t.s && wavecc as -mcpu=gfx1100 %t.s -o %t && %{run}
// RUN: sed s/INFO/s15/ %s > %t.s && wavecc as -mcpu=gfx1200 %t.s -o %t && %{run}
// CHECK: 3
.text
.globl main
.p2align 8
.type main,@function
main:
    s_load_b64 s[2:3], s[0:1], 0
    v_and_b32 v1, INFO, 63
    v_mov_b32 v0, 0
    s_waitcnt lgkmcnt(0)
    global_store_b32 v0, v1, s[2:3]
    s_endpgm

.rodata
.p2align 6
.amdhsa_kernel main
    .amdhsa_user_sgpr_count 15
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_system_sgpr_workgroup_id_x 1
    .amdhsa_system_sgpr_workgroup_info 1
    .amdhsa_wavefront_size32 1
    .amdhsa_kernarg_size 8
    .amdhsa_next_free_vgpr 2
    .amdhsa_next_free_sgpr 17
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: main, .symbol: main.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8, .wavefront_size: 32,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .sgpr_count: 17, .vgpr_count: 2,
     .max_flat_workgroup_size: 96,
     .args: [{.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}]}
.end_amdgpu_metadata
