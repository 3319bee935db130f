// MODE is written only where the wanted mode changes; a single mode goes into the kernel descriptor.
// RUN: wavecc --verify -S %s -o - | FileCheck %s --check-prefix=ONE
// RUN: wavecc --verify -DTWO -S %s -o - | FileCheck %s --check-prefix=TWO
#version 450
#pragma wavecc round(rtz)
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint count; float data[]; };

// ONE-NOT: s_setreg
// ONE:     .amdhsa_float_round_mode_32 3

// In the loop's second round the mode is that of its end, so its start needs a write too.
// TWO:      s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 8), 0xf{{[37bf]}}
// TWO-NOT:  s_setreg
// TWO:      v_mul_f32
// TWO:      s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 8), 0xf{{[159d]}}
// TWO-NOT:  s_setreg
// TWO:      v_add_f32
// TWO-NOT:  s_setreg
void main()
{
    precise float x = data[gl_LocalInvocationID.x];
    for (uint i = 0; i < count; i++) {
        x *= 1.1;
        {
#ifdef TWO
#pragma wavecc round(rtp)
#endif
            x += 0.3;
        }
    }
    data[gl_LocalInvocationID.x] = x;
}
