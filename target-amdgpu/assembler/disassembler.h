/* The disassembler: an object, linked or not, as text that the assembler turns back into the same code. */
#ifndef WAVECC_TARGET_AMDGPU_ASSEMBLER_DISASSEMBLER_H
#define WAVECC_TARGET_AMDGPU_ASSEMBLER_DISASSEMBLER_H

#include "support/text.h"
#include "target-amdgpu/isa/target.h"

/* The object is untrusted. Returns what is wrong with it, or NULL.
 * A NULL target is the one in its header; a wave size of 0 is that of its first kernel, or else 32. */
const char *disassemble(Text *text, String object, const Target *target, unsigned wave_size);

#endif
