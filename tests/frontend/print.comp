// debugPrintfEXT prints on the emulator. An ordinary build keeps only the effects of its arguments.
// RUN: wavecc run %s --buffer 0=zero:4 | FileCheck %s --strict-whitespace
// RUN: wavecc --stop-after=build %s | FileCheck %s --check-prefix=ORDINARY --implicit-check-not=STORE
#version 450
#extension GL_EXT_debug_printf : require
layout(binding = 0) buffer B { int counter; };

int inner() { debugPrintfEXT("inner first\n"); return -2; }

// CHECK: inner first
// CHECK-NEXT: "AB\" 0 -2 1.5{{0*}}, 2.5{{0*}}
// ORDINARY: STORE
void main() { debugPrintfEXT("\"\x41\102\\\" %d %d %v2f\n", counter++, inner(), vec2(1.5, 2.5)); }
