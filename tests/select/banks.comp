// Which unit does uniform work depends on what the target has, and on where the result is going.
// RUN: %S/Inputs/selected -mcpu=gfx1100 %s | FileCheck --match-full-lines %s
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cases.glsl"

void main()
{
    BEGIN; // CHECK: cases

    // Without scalar floats, the sum is made in a VGPR, and the work after it stays there.
    OUT(floatBitsToUint(SF + SF) >> 3 ^ S);          // CHECK-NEXT: v_add_f32 s, s; v_lshrrev_b32 3, v; v_xor_b32 v, s

    // Unless it leads to a product, which the vector unit is slow at.
    OUT((floatBitsToUint(SF + SF) >> 3) * S);        // CHECK-NEXT: v_add_f32 s, s; s_lshr_b32 s, 3; s_mul_i32 s, s

    // Two operations are not fused if a third scalar would have to go to a VGPR first.
    OUT_FLOAT(max(max(SF, SF), SF));                 // CHECK-NEXT: v_max_f32 s, s; v_max_f32 v, s

    // A sign is a bit, and needs no float unit.
    OUT_FLOAT(-SF);                                  // CHECK-NEXT: s_xor_b32 0x80000000, s

    // This target's 16-bit instructions can name a high half.
    OUT_FLOAT(float(VH.y));                          // CHECK-NEXT: v_cvt_f32_f16 v.high
}
