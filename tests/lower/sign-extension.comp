// Lowering makes the unsigned load and an extension, however that was written; the combiner folds the two.
//
// RUN: check() { wavecc "-DVALUE=$1" $3 -S -o - --verify --dump=lower,combine %s 2>&1 | FileCheck %s --check-prefix=$2; }
// RUN: check 'int(signed_bytes[group])' SCALAR
// RUN: check '(int(bytes[group]) << 24) >> 24' SCALAR
// RUN: check 'bitfieldExtract(int(bytes[group]), 0, 8)' SCALAR
// RUN: check 'int(int8_t(bytes[group]))' SCALAR
// SCALAR:      [[LOAD:t[0-9]+]] = SBUFFER_LOAD_UBYTE
// SCALAR-NEXT: = SIGN_EXTEND_INREG [[LOAD]], 8
// SCALAR:      = SBUFFER_LOAD_BYTE
// SCALAR-NOT:  SIGN_EXTEND_INREG
// SCALAR:      s_buffer_load_i8
//
// RUN: check '(int(shorts[lane]) << 16) >> 16' VECTOR
// RUN: check 'bitfieldExtract(int(shorts[lane]), 0, 16)' VECTOR
// VECTOR:      [[LOAD:t[0-9]+]] = BUFFER_LOAD_USHORT
// VECTOR-NEXT: = SIGN_EXTEND_INREG [[LOAD]], 16
// VECTOR:      = BUFFER_LOAD_SHORT
// VECTOR-NOT:  SIGN_EXTEND_INREG
// VECTOR:      buffer_load_i16
//
// The widths differ.
// RUN: check 'int(int8_t(shorts[group]))' MISMATCH
// MISMATCH-NOT: LOAD_{{BYTE|SHORT}}
// MISMATCH:     s_buffer_load_u16
// MISMATCH:     {{s_sext_i32_i8|v_bfe_i32}}
//
// The unsigned value has a second user: one load, and an extension.
// RUN: check 'int(signed_bytes[group]) * int(uint8_t(signed_bytes[group]))' SHARED
// SHARED-NOT: LOAD_BYTE
// SHARED:     s_buffer_load_u8
// SHARED-NOT: s_buffer_load
// SHARED:     {{s_sext_i32_i8|v_bfe_i32}}
// SHARED-NOT: s_buffer_load
//
// The scalar cache would not see the shader's stores: to this buffer, or to one that may be the same.
// RUN: check 'int(written[group])' WRITTEN
// RUN: check 'int(aliased[group])' WRITTEN
// RUN: check 'int(second_view[group])' WRITTEN
// WRITTEN-NOT: SBUFFER_LOAD
// WRITTEN:     {{[[:space:]]}}buffer_load_i8
// RUN: check 'int(separate[group])' SCALAR
//
// gfx1100 loads the dword around the byte.
// RUN: check 'int(signed_bytes[group])' WORD -mcpu=gfx1100
// WORD: s_buffer_load_b32
// WORD: s_lshr_b32
// WORD: {{s_sext_i32_i8|v_bfe_i32}}
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Source { int8_t signed_bytes[64]; uint8_t bytes[64]; uint16_t shorts[]; };
layout(binding = 1) buffer Result { int8_t written[64]; int result[]; };
layout(binding = 1) readonly buffer SecondView { int8_t second_view[]; };
layout(binding = 2) buffer Aliased { int8_t aliased[]; };
layout(binding = 3) restrict buffer Separate { int8_t separate[]; };

void main()
{
    uint group = gl_WorkGroupID.x, lane = gl_LocalInvocationID.x;

    result[lane] = VALUE;
}
