/* The DWARF line table of an object. */
#ifndef WAVECC_TARGET_AMDGPU_OBJECT_LINES_H
#define WAVECC_TARGET_AMDGPU_OBJECT_LINES_H

#include "target-amdgpu/object/elf.h"

/* The contents of .debug_line, for an object whose .text is at `text_address`. */
String lines_encode(Arena *arena, const ObjectFile *object, uint64_t text_address);

#endif
