// Which accesses become one.
//
// RUN: check() { wavecc -D$1 --verify --stop-after=merge %s | FileCheck %s --check-prefix=$1; }
// RUN: for name in $(sed -n 's/^#.*if defined(\(.*\))$/\1/p' %s); do check $name; done
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(push_constant) uniform Parameters { uint count, scale; };
layout(binding = 2) readonly buffer Halves { float16_t halves[]; };
layout(binding = 3) readonly buffer Quads { uvec4 quads[]; };
layout(binding = 4) writeonly buffer Bytes { u8vec4 bytes[]; };
struct Block { float16_t scale; uint8_t weights[32]; };
layout(binding = 5) readonly buffer Blocks { Block blocks[]; };
shared uint tile[1024];

void main()
{
    uint id = gl_LocalInvocationID.x, sum = 0;

#if defined(ALIGNED)
    sum = source[4 * id] + source[4 * id + 3] + source[4 * id + 1];
    // ALIGNED: BUFFER_LOAD.i128
    // ALIGNED-NOT: BUFFER_LOAD
#elif defined(MAY_WRAP)
    uint i = source[id];

    sum = source[i] + source[i + 1]; // with i = -1, the second is in bounds
    // MAY_WRAP-COUNT-3: BUFFER_LOAD.i32
#elif defined(ELEMENTS)
    sum = quads[count].x + quads[count].w + quads[count + 1].x; // likewise
    // ELEMENTS: SBUFFER_LOAD.i128
    // ELEMENTS: SBUFFER_LOAD.i32
#elif defined(BYTES)
    bytes[id] = u8vec4(count, id, scale, 7);
    bytes[id + 64].xy = u8vec2(count, id);
    // BYTES: BUFFER_STORE t
    // BYTES-COUNT-2: BUFFER_STORE_BYTE
#elif defined(HALVES)
    sum = uint(halves[2 * id] * halves[2 * id + 1]); // the buffer may end between them
    // HALVES-COUNT-2: BUFFER_LOAD_USHORT
#elif defined(IN_ONE_BLOCK)
    for (uint k = 0; k < 4; k++)
        sum += blocks[count].weights[id % 8 * 4 + k];
    // IN_ONE_BLOCK: BUFFER_LOAD.i32
    // IN_ONE_BLOCK-NOT: BUFFER_LOAD
#elif defined(SCATTERED_BYTES)
    sum = blocks[count].weights[id % 8] + uint(blocks[count].weights[id % 8 + 4]);
    // SCATTERED_BYTES: BUFFER_LOAD.i64
    // SCATTERED_BYTES-NOT: BUFFER_LOAD
#elif defined(LAST_BYTES)
    sum = blocks[count].weights[id % 8 + 20] + uint(blocks[count].weights[id % 8 + 24]); // the block may end there
    // LAST_BYTES-COUNT-2: BUFFER_LOAD_UBYTE
#elif defined(PAST_ONE_BLOCK)
    for (uint k = 0; k < 4; k++)
        sum += blocks[count].weights[id % 8 * 4 + k + 2]; // the last two may be in the next block
    // PAST_ONE_BLOCK-COUNT-2: BUFFER_LOAD_USHORT
#elif defined(ODD_HALVES)
    sum = uint(halves[id] * halves[id + 1]);
    // ODD_HALVES-COUNT-2: BUFFER_LOAD_USHORT
#elif defined(UPDATE)
    result[2 * id + 128] += 1;
    result[2 * id + 129] += 2;
    // UPDATE: BUFFER_LOAD.i64
    // UPDATE: [[BOTH:t[0-9]+]] = CONCAT.i64
    // UPDATE-NEXT: BUFFER_STORE {{.*}}, [[BOTH]]
#elif defined(STORE_BETWEEN)
    sum = result[2 * id];
    result[count] = 1;
    sum += result[2 * id + 1];
    // STORE_BETWEEN-COUNT-2: BUFFER_LOAD.i32
#elif defined(BARRIER_BETWEEN)
    sum = tile[2 * id];
    barrier();
    sum += tile[2 * id + 1];
    // BARRIER_BETWEEN-COUNT-2: DS_LOAD.i32
#elif defined(BRANCH_BETWEEN)
    sum = source[2 * id];
    if (sum > count)
        tile[id] = 1;
    sum += source[2 * id + 1];
    // BRANCH_BETWEEN: BUFFER_LOAD.i64
    // BRANCH_BETWEEN-NOT: BUFFER_LOAD
#elif defined(RETURN_BETWEEN)
    sum = source[2 * id];
    if (sum > count)
        return;
    sum += source[2 * id + 1];
    // RETURN_BETWEEN-COUNT-2: BUFFER_LOAD.i32
#elif defined(STORE_IN_BRANCH)
    sum = result[2 * id];
    if (sum > count)
        result[2 * id + 1] = 1;
    sum += result[2 * id + 1];
    // STORE_IN_BRANCH-COUNT-2: BUFFER_LOAD.i32
#elif defined(OVERWRITTEN)
    tile[id] = count;
    tile[id] += scale;
    // OVERWRITTEN: DS_STORE
    // OVERWRITTEN-NOT: DS_STORE
#elif defined(SEEN_BETWEEN)
    tile[id] = count;
    tile[id] += tile[id + 1];
    // SEEN_BETWEEN-COUNT-2: DS_STORE
#elif defined(PAIR)
    sum = tile[id] + tile[id + 5] + tile[4 * id] + tile[4 * id + 1];
    // PAIR: DS_LOAD2.i64
    // PAIR: DS_LOAD.i64
#endif
    result[id] = sum;
}
