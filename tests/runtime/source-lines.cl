// A report on clang's kernel names its source line, from a DWARF table of either version.
// RUN: for version in 4 5; do \
// RUN:     clang -x cl --target=amdgcn-amd-amdhsa -mcpu=gfx1200 -nogpulib -cl-no-stdinc -w -O2 -gdwarf-$version %s -o %t; \
// RUN:     emulate %t | FileCheck %s; done
__kernel void overrun(__global volatile int *data)
{
    for (int i = 0; i < 40; i++)
        data[i] += i;

    // CHECK: source-lines.cl:[[@LINE+1]]:15: error: the 4-byte store {{.*}} at offset 1200 of data
    data[300] = 1;
}
