// Each fault is reported once, at its place, and what follows it is still checked.
// RUN: exits 1 wavecc -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=error:
#version 450

// CHECK: [[@LINE+1]]:19: error: expected ',' or ';' before 'b'
struct S { int a  b; int c; };

// CHECK: [[@LINE+1]]:1: error: type 'vector3' is not declared
vector3 direction;

// CHECK: [[@LINE+2]]:13: error: 'twice' is already declared
// CHECK: [[@LINE+1]]:5: note: it was declared here
int twice,  twice;

int f(int a) { return a; }

// A body is skipped whole if its head is not understood.
// CHECK: [[@LINE+1]]:15: error: type 'real' is not declared
void g(int a, real b) { a++; if (a > 0) { a = f(a) + 1; } a = f(a) + 2; }

// CHECK: [[@LINE+1]]:29: error: type 'picture' is not declared
layout(binding = 0) uniform picture p;

void main()
{
    S s;
    s.c = s.a + s.b + int(direction.x);

    // CHECK: [[@LINE+1]]:17: error: expected an expression before ';'
    int x = 1 + ;

    // CHECK: [[@LINE+2]]:13: error: no overload fits the call 'f(vec2)'
    // CHECK: note: there is 'f(int)'
    int y = f(vec2(1)) * 2 + x;

    for (int i = 0; i < 2; i++) {
        // CHECK: [[@LINE+1]]:16: error: expected ',' or ';' before ')'
        y = (1)) + i;

        // CHECK: [[@LINE+1]]:13: error: variable 'missing' is not declared
        y = missing + missing;
    }

    // CHECK: [[@LINE+1]]:15: error: expected ')' before 'y'
    if (y > 0 y) { y++; y = f(y) + 1; } else { y--; y = f(y) + 2; }

    // CHECK: [[@LINE+1]]:22: error: expected '}' before '2'
    int list[2] = {1 2};

    // CHECK: [[@LINE+1]]:9: error: variable 'i' is not declared
    y = i;
}
