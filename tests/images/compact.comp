// --compact-images: 1D, 2D and 2D multisample images have 128-bit descriptors, and no others do.
// The assembler takes four registers exactly with r128.
// RUN: wavecc --verify --compact-images -S -o - %s --reflect=%t.json | FileCheck %s
// RUN: wavecc --verify --compact-images -S -o - %s -mcpu=gfx1100 | FileCheck %s
// RUN: wavecc --compact-images -S -o - %s | wavecc as - -o %t.o
// RUN: wavecc --verify -S -o - %s | not grep r128
// RUN: grep descriptor_size %t.json | tr -dc '0-9\n' | xargs | grep -x '16 16 16 32 32'
#version 450
layout(binding = 0) buffer Data { vec4 v; };
layout(binding = 1) uniform sampler1D line;
layout(binding = 2, rgba8) uniform image2D plane;
layout(binding = 3) uniform sampler2DMS samples;
layout(binding = 4) uniform sampler2DArray planes;
layout(binding = 5) uniform samplerCube cube;

// CHECK-DAG: image_sample_lz {{.*}} dim:SQ_RSRC_IMG_1D r128
// CHECK-DAG: image_load {{.*}} dim:SQ_RSRC_IMG_2D_MSAA {{(unorm )?}}r128
// CHECK-DAG: image_sample_lz {{.*}} dim:SQ_RSRC_IMG_2D_ARRAY{{$}}
// CHECK-DAG: image_sample_lz {{.*}} dim:SQ_RSRC_IMG_CUBE{{$}}
// CHECK-DAG: image_store {{.*}} dim:SQ_RSRC_IMG_2D {{(unorm )?}}r128
void main() {
  imageStore(plane, ivec2(0), texture(line, v.x) + texelFetch(samples, ivec2(v.xy), 1) + texture(planes, v.xyz) + texture(cube, v.xyz));
}
