/* VOPD: two vector ALU operations issued as one instruction, in wave32. */
#ifndef WAVECC_TARGET_AMDGPU_ISA_DUAL_H
#define WAVECC_TARGET_AMDGPU_ISA_DUAL_H

#include "target-amdgpu/isa/instruction.h"

typedef enum DualHalf { DUAL_FIRST = 1, DUAL_SECOND = 2 } DualHalf;

/* The halves that an opcode can be, as a mask: of the 8-byte form, or with FORM_LONG of VOPD3. */
unsigned dual_halves(const Target *target, Opcode opcode, Form form);

/* Makes `pair` of two instructions, in this order and with their sources as they stand, if the encoding
 * allows it (register banks and MSBs included). Whether they are independent is for the caller to know. */
bool dual_join(const Target *target, const Instruction *first, const Instruction *second, Instruction *pair);

/* Both halves read their sources before either writes. */
void dual_split(const Instruction *pair, Instruction *first, Instruction *second);

/* Whether a checked pair needs VOPD3. */
bool dual_is_long(const Target *target, const Instruction *pair);

/* Between an opcode and its number in a pair. */
unsigned dual_number(const Target *target, Opcode opcode);
Opcode dual_opcode(const Target *target, unsigned number, Form form);

#endif
