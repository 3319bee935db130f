// Loops without an exit leave arms that never reach the next, and shaders that never end.
// RUN: for n in 1 2 3 4 5; do for level in -O -O0; do wavecc --verify $level -DCASE=$n -S -o - %s | FileCheck %s; done; done
// CHECK: s_{{c?}}branch
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Cells { uint cells[]; };

void main()
{
    uint id = gl_LocalInvocationID.x;

#if CASE == 1
    if (id < 4)
        for (;;) cells[id]++;
    cells[id] = 1;
#elif CASE == 2
    for (;;) cells[id]++;
#elif CASE == 3
    if (cells[id] < 4)
        for (;;) cells[0]++;
    else
        for (;;) cells[1]++;
#elif CASE == 4
    for (;;) {
        if (cells[id] == 3) continue;
        if (cells[0] == 1)
            for (;;) cells[1]++;
        cells[id] = 2;
    }
#elif CASE == 5
    bool found = false;
    for (uint i = 0; i < cells[id]; i++) {
        if (cells[i] == 1)
            for (;;) cells[1]++;
        if (cells[i] == 2) { found = true; break; }
    }
    cells[id] = uint(found);
#endif
}
