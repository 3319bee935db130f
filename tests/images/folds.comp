// What an image instruction leaves out, and when it must not.
// RUN: wavecc --verify -S -o - %s | FileCheck %s --check-prefixes=CHECK,RDNA4
// RUN: wavecc --verify -S -o - %s -mcpu=gfx1100 | FileCheck %s --check-prefixes=CHECK,RDNA3
// RUN: round-trip %s && round-trip -mcpu=gfx1100 %s
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_AMD_shader_image_load_store_lod : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 v[32]; f16vec4 h[32]; i16vec4 s[32]; ivec4 i[32]; float results[]; };
layout(binding = 1) uniform sampler1D line;
layout(binding = 2) uniform sampler2D plane;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform sampler2DArrayShadow depths;
layout(binding = 5, rg16i) uniform iimage1DArray shorts;
layout(binding = 6, rgba32i) uniform iimage2DArray words;
layout(binding = 7, rgba32f) uniform image3D floats;
layout(binding = 8) uniform samplerBuffer texels;

uint next = gl_LocalInvocationIndex;
void put(float value) { results[next += 32] = value; }
void put(float16_t value) { h[next += 32].x = value; }
void put(int16_t value) { s[next += 32].x = value; }

void main() {
  uint id = gl_LocalInvocationIndex;
  vec4 p = v[id];
  f16vec4 q = h[id];
  ivec4 at = i[id];
  i16vec4 near = s[id];

  // Unused components leave the mask; a gather's mask is its component; a buffer keeps those before the last.
  // CHECK-DAG: image_sample_lz v[{{.*}} dmask:0xa dim:SQ_RSRC_IMG_1D{{$}}
  vec4 texel = texture(line, p.x);
  put(texel.y * texel.w);
  // CHECK-DAG: image_gather4_lz v[{{.*}} dmask:0x4 dim:SQ_RSRC_IMG_2D{{$}}
  put(textureGather(plane, p.xy, 2).x);
  // CHECK-DAG: buffer_load_format_xy v[{{.*}} idxen
  put(texelFetch(texels, at.x).y);

  // A zero level, bias, offset or mip is dropped, and no other.
  // CHECK-DAG: image_sample_lz v{{.*}} dmask:0x1 dim:SQ_RSRC_IMG_2D{{$}}
  put(textureLodOffset(plane, p.xy, -0.0, ivec2(0)).x);
  // CHECK-DAG: image_sample_l_o v{{.*}} dmask:0x2 dim:SQ_RSRC_IMG_2D{{$}}
  put(textureLodOffset(plane, p.xy, 1.0, ivec2(0, 1)).y);
  // CHECK-DAG: image_sample_lz v{{.*}} dmask:0x1 dim:SQ_RSRC_IMG_3D{{$}}
  put(texture(volume, p.xyz, 0.0).x);
  // CHECK-DAG: image_sample_l v{{.*}} dmask:0x2 dim:SQ_RSRC_IMG_3D{{$}}
  put(texture(volume, p.xyz, p.w).y);
  // CHECK-DAG: image_load v{{.*}} dmask:0x1 dim:SQ_RSRC_IMG_1D{{( unorm)?$}}
  put(texelFetch(line, at.x, 0).x);
  // CHECK-DAG: image_load_mip v{{.*}} dmask:0x2 dim:SQ_RSRC_IMG_1D{{( unorm)?$}}
  put(texelFetch(line, at.x, at.y).y);
  // CHECK-DAG: image_sample_c_d v{{.*}} dmask:0x1 dim:SQ_RSRC_IMG_2D_ARRAY{{$}}
  put(textureGradOffset(depths, p, p.xy, p.zw, ivec2(0)));

  // a16 and g16 need every component of their group to be exact in 16 bits.
  // CHECK-DAG: image_sample_l v{{.*}} dmask:0x4 dim:SQ_RSRC_IMG_2D a16{{$}}
  put(textureLod(plane, vec2(q.xy), 1.5).z);
  // CHECK-DAG: image_sample_l v{{.*}} dmask:0x8 dim:SQ_RSRC_IMG_2D{{$}}
  put(textureLod(plane, vec2(q.xy), 0.1).w);
  // CHECK-DAG: image_sample_d_g16 v{{.*}} dmask:0x4 dim:SQ_RSRC_IMG_3D{{$}}
  put(textureGrad(volume, p.xyz, vec3(q.xyz), vec3(q.yzw)).z);
  // CHECK-DAG: image_load v{{.*}} dmask:0x1 dim:SQ_RSRC_IMG_3D{{( unorm)?}} a16{{$}}
  put(imageLoad(floats, ivec3(near.xy, 3)).x);
  // CHECK-DAG: image_load v{{.*}} dmask:0x2 dim:SQ_RSRC_IMG_3D{{( unorm)?$}}
  put(imageLoad(floats, ivec3(near.xy, 65536)).y);

  // d16 needs every user to want 16 bits, and a format whose values it leaves as a conversion would.
  // CHECK-DAG: image_sample_lz v{{[0-9]+}}, {{.*}} dmask:0x5 dim:SQ_RSRC_IMG_1D d16
  f16vec4 narrow = f16vec4(texture(line, p.y));
  put(narrow.x + narrow.z);
  // CHECK-DAG: image_sample_lz v{{.*}} dmask:0x8 dim:SQ_RSRC_IMG_1D{{$}}
  float both = texture(line, p.z).w;
  put(float16_t(both));
  put(both);
  // CHECK-DAG: image_load v{{.*}} dmask:0x2 dim:SQ_RSRC_IMG_1D_ARRAY{{( unorm)?}} d16
  put(int16_t(imageLoad(shorts, at.xy).y));
  // CHECK-DAG: image_load v{{.*}} dmask:0x2 dim:SQ_RSRC_IMG_2D_ARRAY{{( unorm)?$}}
  put(int16_t(imageLoad(words, at.xyz).y));
  // CHECK-DAG: image_load v{{.*}} dmask:0x4 dim:SQ_RSRC_IMG_3D{{( unorm)?$}}
  put(float16_t(imageLoad(floats, at.xyz).z));

  // A store gives only the channels that its format has. Zero extension is not what a signed format would do.
  // CHECK-DAG: image_store v{{[0-9]+}}, {{.*}} dmask:0x3 dim:SQ_RSRC_IMG_1D_ARRAY{{( unorm)?}} d16
  imageStoreLodAMD(shorts, at.zw, 0, ivec4(near));
  // CHECK-DAG: image_store_mip v[{{.*}} dmask:0xf dim:SQ_RSRC_IMG_2D_ARRAY{{( unorm)?$}}
  imageStoreLodAMD(words, at.yzw, 1, ivec4(u16vec4(near)));

  // Nor does it give those that the hardware fills in: zeros on RDNA3, and copies of the first on RDNA4.
  // RDNA3-DAG: image_store v[{{.*}} dmask:0xb dim:SQ_RSRC_IMG_3D
  // RDNA4-DAG: image_store v[{{.*}} dmask:0xd dim:SQ_RSRC_IMG_3D
  imageStore(floats, at.zyx, vec4(p.x, p.x, 0, 1));
}
