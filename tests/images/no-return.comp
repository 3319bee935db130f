// Samples without a result are effects: none is removed, shared or hoisted, and a barrier waits for them.
// RUN: wavecc --verify -S -o - %s | FileCheck %s --check-prefixes=CHECK,GFX12
// RUN: wavecc --verify -S -o - %s -mcpu=gfx1100 | FileCheck %s --check-prefixes=CHECK,GFX11
// RUN: round-trip %s

// The descriptor decides where a result goes.
// RUN: wavecc run %s --image 0=zero:2x2 --push u32:1 --save-linked 0=%t.bin && test $(wc -c < %t.bin) = 64
// RUN: exits 3 wavecc run %s --image 0=zero:2x2 --push u32:1 2>&1 | FileCheck %s --check-prefix=UNLINKED
// UNLINKED: image 'map' is not linked, so this sample without a result would overwrite live registers

// RUN: exits 1 wavecc -fsyntax-only %s --compact-images 2>&1 | grep "'map' must be a linked resource"
// RUN: exits 1 wavecc -fsyntax-only %s -DBOTH 2>&1 | grep 'both with and without a result'
// RUN: sed /extension/d %s | exits 1 wavecc -fsyntax-only - 2>&1 | grep GL_WAVECC_sample_no_return
#version 450
#extension GL_WAVECC_sample_no_return : require
layout(local_size_x = 64) in;
layout(binding = 0) uniform sampler2D map;
layout(push_constant) uniform Push { uint rounds; };

void main() {
  vec2 uv = vec2(gl_LocalInvocationIndex);

  // CHECK: image_sample_lz off,
  // CHECK: image_sample_lz off,
  textureLodNoReturn(map, uv, 0.0);
  textureOffsetNoReturn(map, uv, ivec2(0));
  // GFX12: s_wait_samplecnt 0x0
  // GFX11: s_waitcnt vmcnt(0)
  // CHECK: s_barrier
  memoryBarrierImage();
  barrier();
  // CHECK: {{^\.L[A-Za-z_0-9]+}}:
  // CHECK: image_sample_d_o off,
  // CHECK: s_{{c?}}branch
  for (uint round = 0; round < rounds; round++)
    textureGradOffsetNoReturn(map, uv, uv, uv, ivec2(1));
#ifdef BOTH
  textureNoReturn(map, texture(map, uv).xy);
#endif
}
