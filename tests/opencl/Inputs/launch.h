/* The shape of every launch of the OpenCL test kernels. A workgroup fills one and a half waves of 64. */
#ifndef WAVECC_TESTS_OPENCL_INPUTS_LAUNCH_H
#define WAVECC_TESTS_OPENCL_INPUTS_LAUNCH_H

enum { SIZE_X = 8, SIZE_Y = 4, SIZE_Z = 3, GROUP_SIZE = SIZE_X * SIZE_Y * SIZE_Z };
enum { GROUPS_X = 2, GROUPS_Y = 2, GROUPS_Z = 2, GROUP_COUNT = GROUPS_X * GROUPS_Y * GROUPS_Z };
enum { INPUT_WORDS = 4096, OUTPUT_WORDS = 16, SCALAR_ARGUMENT = 13 };

#ifndef __AMDGPU__
/* On the host, an invocation is a thread. */
typedef struct Item {
    unsigned local_x, local_y, local_z, group_x, group_y, group_z;
    void (*barrier)(const struct Item *item);
    void *launch;
} Item;
#endif

#endif
