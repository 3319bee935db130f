/* Kernel descriptors: the 64 bytes from which the dispatcher sets up a kernel's waves.
 *
 * A descriptor is built from the directives of an .amdhsa_kernel block, whether the assembler reads them or
 * the compiler chooses them, so a listing and an object cannot disagree. */
#ifndef WAVECC_TARGET_AMDGPU_OBJECT_DESCRIPTOR_H
#define WAVECC_TARGET_AMDGPU_OBJECT_DESCRIPTOR_H

#include "target-amdgpu/object/elf.h"

typedef struct Target Target;

enum { DESCRIPTOR_BYTES = 64, DESCRIPTOR_MAX_DIRECTIVES = 64 };

/* Start one with `(KernelDescriptor){.target = target}`. */
typedef struct KernelDescriptor {
    const Target *target;
    uint64_t given; /* a bit for each directive */
    uint32_t values[DESCRIPTOR_MAX_DIRECTIVES];
} KernelDescriptor;

/* The functions that can fail return what is wrong, or else NULL. */

/* `directive` is a whole name, such as ".amdhsa_next_free_vgpr". */
const char *kernel_descriptor_set(KernelDescriptor *descriptor, String directive, uint64_t value);

/* The compiler's way: `name` lacks ".amdhsa_", a directive that the target lacks is ignored, and a value that
 * is too large becomes the largest. */
void kernel_descriptor_choose(KernelDescriptor *descriptor, const char *name, uint64_t value);

/* Appends the descriptor to `rodata`, and gives `object` the symbol NAME.kd and the relocation that leads to
 * the kernel's first instruction, at `entry` in .text. That relocation is the object's last, so a caller
 * that does not know `entry` yet can add it to `target_offset` later. */
const char *kernel_descriptor_emit(const KernelDescriptor *descriptor, String kernel, uint32_t entry,
                                   Text *rodata, ObjectFile *object);

/* Appends the whole .amdhsa_kernel block. */
void kernel_descriptor_print(Text *text, const KernelDescriptor *descriptor, String kernel);

/* Reads the 64 bytes back, for the disassembler. */
KernelDescriptor kernel_descriptor_decode(const Target *target, const uint8_t *bytes);

#endif
