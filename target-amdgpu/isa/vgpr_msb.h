/* Reaching v256 to v1023 on a target with FEATURE_VGPR_MSB.
 *
 * An instruction holds 8 bits of each VGPR number. Bits 9:8 come from a mode byte, which s_set_vgpr_msb
 * sets: two bits each for src0, src1, src2 and dst, from the lowest up. */
#ifndef WAVECC_TARGET_AMDGPU_ISA_VGPR_MSB_H
#define WAVECC_TARGET_AMDGPU_ISA_VGPR_MSB_H

#include "target-amdgpu/isa/instruction.h"

/* MODE holds the same byte from this bit up, with dst first. */
enum { MODE_VGPR_MSB_SHIFT = 12 };

static inline uint32_t vgpr_msb_to_mode_register(uint8_t mode)
{
    return (uint32_t)((mode << 2 | mode >> 6) & 0xff) << MODE_VGPR_MSB_SHIFT;
}

static inline uint8_t vgpr_msb_from_mode_register(uint32_t value)
{
    uint32_t bits = value >> MODE_VGPR_MSB_SHIFT & 0xff;

    return (uint8_t)(bits >> 2 | bits << 6);
}

/* Returns the code with the s_set_vgpr_msb and s_nop that it needs, and with each setreg of MODE and each
 * s_clause adjusted. Every branch target must be a PSEUDO_LABEL. The registers keep their full numbers,
 * which the encoder cuts to 8 bits and the printer shows in a comment. */
Instructions vgpr_msb_lower(Arena *arena, const Instructions *code);

/* Gives a decoded instruction the register numbers that it has in `mode`. */
void vgpr_msb_apply(Instruction *instruction, uint8_t mode);

/* The mode that an instruction needs, and a mask of the bits that matter to it. False if two of its
 * operands share a slot and disagree. */
bool vgpr_msb_needs(const Instruction *instruction, uint8_t *mode, uint8_t *mask);

#endif
