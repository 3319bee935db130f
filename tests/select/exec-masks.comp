// EXEC is changed, saved and restored no more than it must be.
// RUN: for n in $(seq 19); do %S/Inputs/steering -DCASE=$n %s; done | FileCheck --match-full-lines %s
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = CASE == 15 ? 32 : 64) in;
layout(binding = 0) readonly buffer In { uint inputs[]; };
layout(binding = 1) writeonly buffer Out { uint outputs[][64]; };
layout(push_constant) uniform Push { uint n; };

#define STORE(offset) outputs[id][(offset) / 4] = x;
#define LONG(offset) STORE(offset) STORE(offset + 8) STORE(offset + 16) STORE(offset + 24)

void main()
{
    uint id = gl_LocalInvocationID.x, x = inputs[id];

#if CASE == 1 // Nothing is restored before the end, and a wave with no lane skips even one store.
    if (x < n) STORE(4)
    // CHECK: v_cmpx; s_cbranch_execz .L1; store4; .L1:
#elif CASE == 2 // A little arithmetic is not worth a branch.
    [[branch]] if (x < n) x *= x;
    STORE(4)
    // CHECK-NEXT: v_cmpx; s_mov_b32 exec, -1; store4;
#elif CASE == 3 // A scalar load is, however short: its address may be bad if no lane gets there.
    if (x < n) x = inputs[n];
    else STORE(4)
    STORE(12)
    // CHECK-NEXT: v_cmpx; s_cbranch_execz .L1; s_buffer_load_b32; .L1: s_and_not1_b32 exec, -1, exec; s_cbranch_execz .L2; store4; .L2: s_mov_b32 exec, -1; store12;
#elif CASE == 4 // A full wave needs no saving.
    if (x < n) STORE(4)
    STORE(12)
    // CHECK-NEXT: v_cmpx; s_cbranch_execz .L1; store4; .L1: s_mov_b32 exec, -1; store12;
#elif CASE == 5
    if (x < n) STORE(4) else STORE(12)
    STORE(20)
    // CHECK-NEXT: v_cmpx; s_cbranch_execz .L1; store4; .L1: s_and_not1_b32 exec, -1, exec; s_cbranch_execz .L2; store12; .L2: s_mov_b32 exec, -1; store20;
#elif CASE == 6 // The inner restore would be overwritten at once.
    if (x < n) { STORE(4) if (x != 3) STORE(12) }
    STORE(20)
    // CHECK-NEXT: v_cmpx; s_cbranch_execz .L1; store4; v_cmpx; s_cbranch_execz .L1; store12; .L1: s_mov_b32 exec, -1; store20;
#elif CASE == 7 // It is kept where something runs in between.
    if (x < n) { if (x != 3) STORE(4) LONG(40) }
    STORE(20)
    // CHECK-NEXT: v_cmpx; s_cbranch_execz .L2; s_mov_b32 s, exec; v_cmpx; s_cbranch_execz .L1; store4; .L1: s_mov_b32 exec, s; store40; store48; store56; store64; .L2: s_mov_b32 exec, -1; store20;
#elif CASE == 8 // Lanes that return are just turned off, and one test serves for two returns.
    if (x >= n) return;
    STORE(60)
    if (x == 3) return;
    LONG(4)
    // CHECK-NEXT: v_cmpx; s_cbranch_execz .L1; store60; v_cmpx; s_cbranch_execz .L1; store4; store12; store20; store28; .L1:
#elif CASE == 9 // Lanes that break need no mask of their own.
    do { STORE(4) x += 3; } while (x < n);
    STORE(12)
    // CHECK-NEXT: .L1: store4; v_cmpx; s_cbranch_execnz .L1; s_mov_b32 exec, -1; store12;
#elif CASE == 10 // Unless others leave for further out.
    do { STORE(4) x += 3; if (x == 77) return; STORE(20) } while (x < n);
    STORE(12)
    // CHECK-NEXT: .L1: store4; v_cmp; s_and_not0_saveexec_b32 s, s; s_and_not1_b32 s, s, s; s_cbranch_execz .L2; store20; v_cmpx; s_cbranch_execnz .L1; .L2: s_mov_b32 exec, s; s_cbranch_execz .L3; store12; .L3:
#elif CASE == 11 // A uniform condition leaves EXEC alone.
    if (n < 5) STORE(4)
    STORE(12)
    // CHECK-NEXT: s_cbranch_scc .L1; store4; .L1: store12;
#elif CASE == 12
    uint i = 0;
    do { STORE(4) x = x * x + 1; } while (++i != n);
    // CHECK-NEXT: .L1: store4; s_cbranch_scc .L1;
#elif CASE == 13 // A uniform loop is never entered without lanes.
    uint i = 0;
    if (x < n) do { STORE(4) x = x * x + 1; } while (++i != n);
    // CHECK-NEXT: v_cmpx; s_cbranch_execz .L2; .L1: store4; s_cbranch_scc .L1; .L2:
#elif CASE == 14 // A mask that is used twice is kept, and applied by the scalar unit.
    bool small = x < n;
    if (small) STORE(4)
    STORE(12)
    if (!small) STORE(20)
    // CHECK-NEXT: v_cmp; s_and_b32 exec, -1, s; s_cbranch_execz .L1; store4; .L1: s_mov_b32 exec, -1; store12; s_and_not1_b32 exec, -1, s; s_cbranch_execz .L2; store20; .L2:
#elif CASE == 15 // In a group of one wave, the lanes with a given id are known.
    if (id < 16) { LONG(4) }
    if (id == 0) STORE(40)
    // CHECK-NEXT: s_mov_b32 exec, 0xffff; store4; store12; store20; store28; s_mov_b32 exec, 1; store40;
#elif CASE == 16 // In a larger one they are not.
    if (id < 16) { LONG(4) }
    if (id == 0) STORE(40)
    // CHECK-NEXT: v_cmpx; s_cbranch_execz .L1; store4; store12; store20; store28; .L1: s_mov_b32 exec, -1; v_cmpx; s_cbranch_execz .L2; store40; .L2:
#elif CASE == 17 // Logic writes EXEC itself. The test of a loop goes to its bottom.
    bool p = x < n, q = x != 3;
    if (p && q) STORE(4)
    for (uint i = 0; i < n; i++) { STORE(12) x *= x; }
    // CHECK-NEXT: v_cmp; v_cmp; s_and_b32 exec, s, s; s_cbranch_execz .L1; store4; .L1: s_mov_b32 exec, -1; s_branch .L3; .L2: store12; .L3: s_cbranch_scc .L2;
#elif CASE == 18 // So does the usual test of two coordinates, in a full wave.
    if (x >= n || id >= n) return;
    STORE(4)
    // CHECK-NEXT: v_cmp; v_cmp; s_nor_b32 exec, s, s; s_cbranch_execz .L1; store4; .L1:
#elif CASE == 19 // Among fewer lanes, the complement would turn the others on.
    if (x == 7) return;
    STORE(12)
    if (x >= n || id >= n) return;
    STORE(4)
    // CHECK-NEXT: v_cmpx; s_cbranch_execz .L1; store12; v_cmp; v_cmp; s_and_not0_saveexec_b32 s, s; s_cbranch_execz .L1; store4; .L1:
#endif
}
