/* Lets one source be an OpenCL kernel for the GPU and a C function for the host.
 *
 * A kernel gets `in`, INPUT_WORDS random words; `out`, zeros, OUTPUT_WORDS for each invocation; and `n`,
 * which is SCALAR_ARGUMENT. Its body sees `id` and `lid`, its flat global and local index, and `mine`, its
 * part of `out`. Cross-lane operations stay within 32 lanes, so the results do not depend on the wave size.
 */
#include "launch.h"

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef _Float16 f16;
typedef f16 f16x2 __attribute__((ext_vector_type(2)));
typedef short i16x2 __attribute__((ext_vector_type(2)));
typedef ushort u16x2 __attribute__((ext_vector_type(2)));
typedef uchar u8x4 __attribute__((ext_vector_type(4)));
typedef float f32x2 __attribute__((ext_vector_type(2)));
typedef uint u32x4 __attribute__((ext_vector_type(4)));
typedef uint u32x16 __attribute__((ext_vector_type(16)));

#ifdef __AMDGPU__

#define GLOBAL __global
#define CONSTANT __constant
#define LOCAL __local
#define LOCAL_POINTER __local
#define LOCAL_ID(axis) __builtin_amdgcn_workitem_id_##axis()
#define GROUP_ID(axis) __builtin_amdgcn_workgroup_id_##axis()
#define HEAD(name)                                                                    \
    __kernel __attribute__((reqd_work_group_size(SIZE_X, SIZE_Y, SIZE_Z))) void name( \
        GLOBAL uint *restrict out, GLOBAL const uint *restrict in, uint n)
#define BARRIER()                                                                         \
    (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
     __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#define ATOMIC(operation, pointer, value) \
    __scoped_atomic_##operation(pointer, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define COMPARE_SWAP(pointer, expected, value)                                                          \
    __scoped_atomic_compare_exchange_n(pointer, expected, value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED, \
                                       __MEMORY_SCOPE_DEVICE)

/* What the GPU computes with `gpu`, the host must compute with `host`. */
#define EITHER(gpu, host) (gpu)

#else

#define GLOBAL
#define CONSTANT static const
#define LOCAL static
#define LOCAL_POINTER
#define LOCAL_ID(axis) item->local_##axis
#define GROUP_ID(axis) item->group_##axis
#define HEAD(name) void name(uint *restrict out, const uint *restrict in, uint n, const Item *item)
#define BARRIER() item->barrier(item)
#define ATOMIC(operation, pointer, value) __atomic_##operation(pointer, value, __ATOMIC_RELAXED)
#define COMPARE_SWAP(pointer, expected, value) \
    __atomic_compare_exchange_n(pointer, expected, value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
#define EITHER(gpu, host) (host)

#endif

#define KERNEL(name, ...)                                                             \
    HEAD(name)                                                                        \
    {                                                                                 \
        uint lid = LOCAL_ID(x) + SIZE_X * (LOCAL_ID(y) + SIZE_Y * LOCAL_ID(z));       \
        uint group = GROUP_ID(x) + GROUPS_X * (GROUP_ID(y) + GROUPS_Y * GROUP_ID(z)); \
        uint id = group * GROUP_SIZE + lid;                                           \
        GLOBAL uint *mine = out + id * OUTPUT_WORDS;                                  \
        __VA_ARGS__                                                                   \
    }

#define AS(Type, ...) __builtin_bit_cast(Type, (__VA_ARGS__))
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define GREATEST(a, b) ((a) > (b) ? (a) : (b))

/* Three inputs that vary, or three that are the same in a whole workgroup. */
#define VARYING uint a = in[id], b = in[id + 1024], c = in[id + 2048];
#define UNIFORM uint a = in[group], b = in[group + 1024], c = in[n + group];

/* Both forms of one body. */
#define TWO_KERNELS(name, ...) KERNEL(name, VARYING __VA_ARGS__) KERNEL(name##_uniform, UNIFORM __VA_ARGS__)

/* Finite floats of moderate size, from random bits. */
#define FLOAT(bits) AS(float, ((bits) & 0x83ffffffu) | 0x3e000000u)
#define HALF(bits) AS(f16, (ushort)(((bits) & 0x8fffu) | 0x3000u))
#define DOUBLE(high, low) AS(double, (ulong)(((high) & 0x807fffffu) | 0x3fc00000u) << 32 | (low))

/* Any NaN is as good as another. */
#define PUT(index, value)                          \
    {                                              \
        float f_ = (value);                        \
        mine[index] = f_ != f_ ? 1 : AS(uint, f_); \
    }
#define PUT_HALF(index, value)                       \
    {                                                \
        f16 h_ = (value);                            \
        mine[index] = h_ != h_ ? 1 : AS(ushort, h_); \
    }
#define PUT_LONG(index, value)                \
    {                                         \
        ulong l_ = (value);                   \
        mine[index] = (uint)l_;               \
        mine[(index) + 1] = (uint)(l_ >> 32); \
    }
#define PUT_DOUBLE(index, value)                      \
    {                                                 \
        double d_ = (value);                          \
        PUT_LONG(index, d_ != d_ ? 1 : AS(ulong, d_)) \
    }
