/* The assembler: text in LLVM's syntax to a linked AMDHSA code object. */
#ifndef WAVECC_TARGET_AMDGPU_ASSEMBLER_ASSEMBLER_H
#define WAVECC_TARGET_AMDGPU_ASSEMBLER_ASSEMBLER_H

#include "support/diagnostics.h"
#include "target-amdgpu/isa/target.h"

typedef struct GivenSymbol {
    const char *name;
    int64_t value;
} GivenSymbol;

typedef struct AssemblerOptions {
    const Target *target; /* NULL: the one that .amdgcn_target names, or else the default */
    unsigned wave_size;   /* 0: what .amdhsa_wavefront_size32 says, or else 32 */
    bool lowers_vgpr_msb;
    bool shows_encoding;
    VECTOR(GivenSymbol) symbols; /* -defsym */
    IncludeFunction *include;    /* NULL if there is nothing to include */
    void *include_context;
} AssemblerOptions;

/* Returns the object or, with shows_encoding, each instruction followed by its bytes. That means nothing if
 * errors were reported. `source` must be in the sources of the diagnostics, starting at `start`. */
String assemble(Arena *arena, Diagnostics *diagnostics, String source, Location start,
                AssemblerOptions options);

#endif
