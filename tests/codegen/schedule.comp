// RUN: wavecc --verify -DEARLY -S %s -o - | FileCheck %s --check-prefix=EARLY
// RUN: wavecc --verify -DHASHED -S %s -o - | FileCheck %s --check-prefix=HASHED
// RUN: wavecc --verify -DUPDATE -S %s -o - | FileCheck %s --check-prefix=UPDATE
// RUN: wavecc --verify -DORDERED -S %s -o - | FileCheck %s --check-prefix=ORDERED
// RUN: wavecc --verify -DPRESSURE -S %s -o - | FileCheck %s --check-prefix=PRESSURE
// RUN: wavecc --verify -DPAIRS -S %s -o - | FileCheck %s --check-prefix=PAIRS
// RUN: wavecc --verify -DCHAINS -S %s -o - | FileCheck %s --check-prefix=CHAINS
// RUN: wavecc --verify -DCHAINS -mwavefrontsize64 -S %s -o - | FileCheck %s --check-prefix=CHAINS
// RUN: exits 1 wavecc -DPAIRS --max-vgprs=2 %s -o %t 2>&1 | FileCheck %s --check-prefix=LIMIT
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) buffer Out { float b[]; };

void main()
{
    uint id = gl_LocalInvocationID.x;
#if defined(EARLY)
    // Two chains of loads overlap, each round in a clause.
    // EARLY:      s_clause 0x1
    // EARLY-NEXT: buffer_load_b32
    // EARLY-NEXT: buffer_load_b32
    // EARLY:      s_clause 0x1
    // EARLY-NEXT: buffer_load_b32
    // EARLY-NEXT: buffer_load_b32
    // EARLY:      v_sqrt_f32
    // EARLY:      buffer_store_b32
    b[id] = sqrt(a[uint(a[id])]);
    b[id + 100] = a[uint(a[id + 100])];
#elif defined(HASHED)
    // A load takes a long computation of its address along.
    // HASHED:         buffer_load_b32
    // HASHED-NOT:     s_wait_loadcnt
    // HASHED:         buffer_load_b32
    for (uint i = 0; i < 2; i++) {
        uint x = id + 32 * i;
        for (uint k = 0; k < 12; k++)
            x = min((x ^ x >> 3) * 5 + k, 99991);
        b[id + 32 * i] = a[x];
    }
#elif defined(UPDATE)
    // A vector that is loaded, added to and stored stays in its registers, so that its sums can pair.
    // UPDATE-NOT: v_fma_f32
    // UPDATE:     v_dual_fmac_f32 {{.*}} :: v_dual_fmac_f32
    // UPDATE-NOT: v_fma_f32
    for (uint i = 0; i < 4; i++)
        b[4 * id + i] = a[8 * id + i] + a[0] * a[8 * id + 4 + i];
#elif defined(ORDERED)
    // A load does not pass a store that may write its place.
    // ORDERED: buffer_store_b32
    // ORDERED: buffer_load_b32
    b[id * 3] = 1;
    b[id] = b[id * 5] + 2;
#elif defined(PRESSURE)
    // As written, this holds 200 values.
    // PRESSURE: ; waves_per_simd: 16
    float held[200], x = 0;
    [[unroll]] for (uint i = 0; i < 200; i++)
        held[i] = a[id + 32 * i];
    [[unroll]] for (uint i = 0; i < 200; i++)
        x = max(x, held[i]) * 0.5;
    b[id] = x;
#elif defined(PAIRS)
    // Two sums that are written one after the other run side by side.
    // PAIRS-COUNT-7: v_dual_fmac_f32 {{.*}} :: v_dual_fmac_f32
    // LIMIT: schedule.comp:{{[0-9]+}}:{{[0-9]+}}: error: this needs more than the limit of 2 VGPRs
    precise float x = b[id], y = b[id + 32];
    [[unroll]] for (uint i = 0; i < 7; i++)
        x = fma(a[id + 32 * i], a[id + 32 * i + 256], x);
    [[unroll]] for (uint i = 0; i < 7; i++)
        y = fma(a[id + 32 * i + 512], a[id + 32 * i + 768], y);
    b[id] = x;
    b[id + 32] = y;
#elif defined(CHAINS)
    // Five chains that are written one after the other take turns, and then need no delays.
    // CHAINS:         v_ceil_f32
    // CHAINS-COUNT-4: v_ceil_f32
    // CHAINS-NOT:     s_delay_alu
    // CHAINS-COUNT-5: v_fract_f32
    // CHAINS-NOT:     s_delay_alu
    // CHAINS-COUNT-5: v_rndne_f32
    float x[5];
    [[unroll]] for (uint i = 0; i < 5; i++)
        x[i] = roundEven(fract(ceil(a[id * 8 + i])));
    [[unroll]] for (uint i = 0; i < 5; i++)
        b[id * 8 + i] = x[i];
#endif
}
