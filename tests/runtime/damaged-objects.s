// Each field that the loader checks, damaged in turn. The offsets are those of the ELF header, and of the
// second program header, which ld.lld makes the first LOAD.
// RUN: emulate-assembly %s %t gfx1250 32 | FileCheck %s --check-prefix=SOUND
// RUN: damage() { cp %t %t.bad; printf "$2" | dd of=%t.bad bs=1 seek=$1 conv=notrunc status=none; not emulate %t.bad 2>&1; }; \
// RUN:     descriptor=$((0x$(llvm-nm %t | awk '/\.kd$/ { print $1 }'))); \
// RUN:     { damage 0 x; damage 7 '\0'; damage 48 '\x29'; damage 35 '\x7f'; damage 139 '\x7f'; damage 131 '\x7f'; \
// RUN:       damage $((descriptor + 16)) '\x04'; damage $((descriptor + 57)) '\0'; damage 60 '\0'; } | FileCheck %s
// SOUND: completed
// CHECK: error: {{.*}}ELF
// CHECK-NEXT: error: not an AMDHSA code object
// CHECK-NEXT: error: the object is for a GPU that the emulator does not model
// CHECK-NEXT: error: the program headers lie outside the file
// CHECK-NEXT: error: the object's segments reach past the limit
// CHECK-NEXT: error: a segment overlaps another, or lies outside the file
// CHECK-NEXT: error: a kernel's entry is not at a multiple of 256 bytes
// CHECK-NEXT: error: a kernel asks for wave64
// CHECK-NEXT: error: the object has no kernel
.include "kernel.s"

kernel only
    s_endpgm
