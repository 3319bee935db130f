/* What the kernels need of the OpenCL library, which -nogpulib leaves out. */
#define KERNEL(x, y) __kernel __attribute__((reqd_work_group_size(x, y, 1))) void
#define INPUT(type) __global const type *restrict
#define OUTPUT(type) __global type *restrict

/* wavecc chooses the alignment of shared arrays, and clang must be told that it may. */
#define LOCAL __local __attribute__((aligned(16)))

#define LOCAL_ID(axis) __builtin_amdgcn_workitem_id_##axis()
#define GROUP_ID(axis) __builtin_amdgcn_workgroup_id_##axis()
#define CLAMP(x, low, high) __builtin_elementwise_min(__builtin_elementwise_max(x, low), high)
#define ATOMIC_ADD(place, value) \
    __scoped_atomic_fetch_add(&(place), value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)

/* Like GLSL's barrier(), it orders local memory only. */
#define BARRIER()                                                                                  \
    (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local"), __builtin_amdgcn_s_barrier(), \
     __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local"))
