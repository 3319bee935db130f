/* What the parts of instruction_print share. */
#ifndef WAVECC_TARGET_AMDGPU_ISA_PRINTER_H
#define WAVECC_TARGET_AMDGPU_ISA_PRINTER_H

#include "support/text.h"
#include "target-amdgpu/isa/instruction.h"

typedef struct Printer {
    Text *text;
    const Target *target;
    bool has_literal64;
    bool names_halves;               /* writes v1.l and v1.h */
    bool full_numbers, cut_a_number; /* of VGPRs above v255 */
    bool is_inexact;
} Printer;

void printer_immediate(const Printer *printer, const Instruction *instruction);

/* Each with a space before it, in the order that LLVM insists on. */
void printer_modifiers(const Printer *printer, const Instruction *instruction);

#endif
