// Names that YAML would take for booleans and numbers stay strings on their way through LLVM.
// RUN: wavecc %s -o %t && llvm-readelf --file-header --notes %t | FileCheck %s
// RUN: wavecc -S %s -o - | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1200 -filetype=obj -o %t.o
// RUN: diff <(llvm-readelf --notes %t) <(llvm-readelf --notes %t.o)
#version 450

layout(local_size_x = 8, local_size_y = 4) in;
layout(push_constant) uniform Push { uint n, y, inf; };
layout(binding = 1) buffer B { uint on[]; } no;
layout(binding = 0, r32ui) uniform readonly uimage2D picture;
shared uint slots[32];

void main()
{
    slots[gl_LocalInvocationIndex] = imageLoad(picture, ivec2(n, y)).x;
    barrier();
    no.on[inf] = slots[n] + gl_NumWorkGroups.y;
}

// CHECK: OS/ABI: AMDGPU - HSA
// CHECK: Type: DYN
// CHECK: Flags: 0x48, gfx1200
// CHECK: .args:
// CHECK-NEXT: - .offset: 0
// CHECK-NEXT:   .size: 12
// CHECK-NEXT:   .value_kind: by_value
// CHECK-NEXT: - .name: picture
// CHECK-NEXT:   .offset: 16
// CHECK-NEXT:   .size: 32
// CHECK-NEXT:   .value_kind: by_value
// CHECK-NEXT: - .address_space: global
// CHECK:        .offset: 48
// CHECK-NEXT:   .size: 8
// CHECK-NEXT:   .value_kind: global_buffer
// CHECK-NEXT: - .offset: 56
// CHECK-NEXT:   .size: 8
// CHECK-NEXT:   .value_kind: by_value
// CHECK-NEXT: - .offset: 64
// CHECK-NEXT:   .size: 4
// CHECK-NEXT:   .value_kind: hidden_block_count_x
// CHECK: .group_segment_fixed_size: 128
// CHECK: .kernarg_segment_size: 76
// CHECK: .max_flat_workgroup_size: 32
// CHECK: .name: main
// CHECK: .reqd_workgroup_size:
// CHECK-NEXT: - 8
// CHECK-NEXT: - 4
// CHECK-NEXT: - 1
// CHECK: .symbol: main.kd
// CHECK: .wavefront_size: 32
// CHECK: amdhsa.target: amdgcn-amd-amdhsa--gfx1200
// CHECK: wavecc.interface:
// CHECK-NEXT: abi_version: 1
