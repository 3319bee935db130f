// Every 8- and 16-bit load is one instruction, with nothing after it to extend or mask its result.
//
// RUN: for kind in 'int8_t i8 1 UBYTE BYTE' 'int16_t i16 2 USHORT SHORT' 'uint8_t u8 1 UBYTE UBYTE' 'uint16_t u16 2 USHORT USHORT'; do \
// RUN:   set -- $kind; \
// RUN:   for block in 'layout(binding=0) readonly buffer' 'layout(binding=0,scalar) uniform' 'layout(push_constant) uniform'; do \
// RUN:     check() { wavecc -DTYPE=$1 "-DBLOCK=$block" "-DINDEX=$6" -S -o - --verify --dump=combine %s 2>&1 | \
// RUN:       FileCheck %s -DFORM=$2 -DNODE=$5 -D#SIZE=$3 --check-prefix=$7 \
// RUN:         --implicit-check-not=SIGN_EXTEND --implicit-check-not=_sext --implicit-check-not=_bfe --implicit-check-not=_ashr \
// RUN:         --implicit-check-not='_and_b32{{.*}}0xff'; }; \
// RUN:     check "$@" 5 CONSTANT; \
// RUN:     check "$@" gl_WorkGroupID.x UNIFORM; \
// RUN:     check "$@" gl_WorkGroupID.x+3u PLUS; \
// RUN:     check "$@" gl_WorkGroupID.x*7919u*7919u+3u WRAPPING; \
// RUN:     check "$@" gl_LocalInvocationID.x+3u DIVERGENT; \
// RUN:   done; \
// RUN: done
//
// CONSTANT: = SBUFFER_LOAD_[[NODE]] t{{[0-9]+}}, 0 offset:[[#16 + mul(5, SIZE)]]
// CONSTANT: s_buffer_load_[[FORM]] s{{[0-9]+}}, s[{{.*}}], 0x[[#%x, 16 + mul(5, SIZE)]]
//
// UNIFORM: = SBUFFER_LOAD_[[NODE]] t{{[0-9]+}}, t{{[0-9]+}} offset:16
// UNIFORM: s_buffer_load_[[FORM]] s{{[0-9]+}}, s[{{.*}}], {{s|ttmp}}{{[0-9]+}} offset:0x10
//
// A workgroup's id is too small for the sum to wrap, so the 3 joins the immediate.
// PLUS: s_buffer_load_[[FORM]] s{{[0-9]+}}, s[{{.*}}], {{s|ttmp}}{{[0-9]+}} offset:0x[[#%x, 16 + mul(3, SIZE)]]
//
// This one may wrap, which the scalar unit's own addition would not.
// WRAPPING: s_buffer_load_[[FORM]] s{{[0-9]+}}, s[{{.*}}], s{{[0-9]+}} offset:0x10
//
// DIVERGENT: = BUFFER_LOAD_[[NODE]] t
// DIVERGENT: {{[[:space:]]}}buffer_load_[[FORM]] v{{[0-9]+}}, v{{[0-9]+}}, s[{{.*}}], null offen offset:[[#16 + mul(3, SIZE)]]
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require

layout(local_size_x = 32) in;
BLOCK Source { uvec4 header; TYPE values[48]; };
layout(binding = 1) writeonly buffer Result { int result[]; };

void main()
{
    result[gl_LocalInvocationID.x] = int(values[INDEX]);
}
