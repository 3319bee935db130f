/* A kernel's code, decoded as waves first reach it, once for all threads and dispatches. */
#ifndef WAVECC_RUNTIME_EMULATOR_CODE_H
#define WAVECC_RUNTIME_EMULATOR_CODE_H

#include "runtime/emulator/action.h"
#include "support/map.h"
#include "target-amdgpu/isa/encoding.h"

/* A block's key is its address, and above that all else that decides what its bytes do. */
enum { KEY_MSB_SHIFT = 32, KEY_UNUSUAL_MODE_SHIFT = 41 };
#define KEY_UNUSUAL_MODE (UINT64_C(1) << KEY_UNUSUAL_MODE_SHIFT)
#define KEY_PERTURBED (UINT64_C(1) << 42)
#define KEY_AVOIDS_FAST_PATHS (UINT64_C(1) << 43)
#define KEY_LINKED (UINT64_C(1) << 40) /* it starts with a sample whose result goes to memory */

/* Straight-line code. Blocks overlap where a branch leads into the middle of one. */
typedef struct CodeBlock {
    const Action *actions, *actions_end; /* those of a step with watchers start with one that tells them */
    const Step *steps;
    uint32_t step_count;
    uint32_t end; /* the address after it */
    uint32_t work;
    uint64_t key;
} CodeBlock;

/* What has been decoded never changes. The lock guards the arena and the tables. */
struct DecodedKernel {
    const CodeObject *object;
    const Kernel *kernel;
    const Target *target;
    uint32_t wave_size;
    Decoder decoder;
    _Atomic uint8_t pointer_writes; /* for code_writes_through_pointers */
    pthread_mutex_t lock;
    Arena arena; /* has the escape of the worker that holds the lock */
    VECTOR(const CodeBlock *) blocks;
    IntegerMap block_numbers;           /* by key, one more than the index */
    VECTOR(const uint32_t *) constants; /* rows that hold one value in every lane */
    IntegerMap constant_numbers;        /* by value, one more than the index */

    /* See path.c. */
    _Atomic(const PathNode *) first_node;
    VECTOR(PathNode *) nodes;
    IntegerMap node_numbers; /* by hash, one more than the index */
    size_t path_bytes;
};

/* Whether the kernel has a global or flat store or atomic, reached or not. */
bool code_writes_through_pointers(DecodedKernel *code);

void code_lock(DecodedKernel *code, Worker *worker);

const CodeBlock *code_find_block(Wave *wave, uint64_t key);

/* With the lock held. An instruction that cannot be executed gives a step that reports why. */
void step_decode(DecodedKernel *code, CodePlace place, Step *step);

#endif
