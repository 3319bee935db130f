/* The plan of a function: its blocks in the order of building, with the regions that open and close around
 * them.
 *
 * A function is planned once, and its plan is then run for each call, since every call is inlined. Planning
 * also settles which values need SSA variables, where those are declared, and which loops write them. */
#ifndef WAVECC_FRONTEND_SPIRV_FLOW_PLAN_H
#define WAVECC_FRONTEND_SPIRV_FLOW_PLAN_H

#include "frontend/spirv/module/module.h"

/* A run of steps inside a region: a block, a loop, or one side of an `if`. */
typedef struct SpirvArm {
    struct SpirvArm *parent;
    uint32_t open, end; /* the steps that open its region and that end it */
    uint32_t depth;
} SpirvArm;

typedef struct SpirvBlock {
    SpirvInstruction *label, *terminator;
    const SpirvInstruction *header; /* its OpLoopMerge or OpSelectionMerge, or NULL */
    SpirvInstructions phis;
    VECTOR(struct SpirvBlock *) successors; /* each once */
    struct SpirvBlock *merge, *continue_target;
    bool ends_construct; /* it is a merge block, a continue target or a case */

    /* Set by dominators.c. A join is a block that control reaches by leaving a region, which its owner opens.
     */
    uint32_t order; /* in reverse postorder, from 1 */
    bool is_reachable, is_join;
    struct SpirvBlock *dominator, *owner;
    struct SpirvBlock *joins, *next_join; /* the joins that it owns, the last in order first */

    /* Scratch. */
    const struct SpirvBlock *seen_from;
    uint32_t position, exit_step;
} SpirvBlock;

/* A place that is declared when the plan comes to `step`, which lies directly in `arm`. */
typedef struct SpirvCell {
    Site site;
    const SpirvArm *arm;
    uint32_t step;
    struct SpirvCell *next; /* that is declared at the same step */
} SpirvCell;

typedef enum SpirvStepKind {
    STEP_RUN,    /* the instructions of `block` */
    STEP_EDGE,   /* give the phis of `target` their values from `block` */
    STEP_RETURN, /* keep the value that `block` returns */
    STEP_OPEN_BLOCK,
    STEP_OPEN_LOOP,
    STEP_OPEN_IF, /* taken where `block` branches to `target` */
    STEP_ELSE,
    STEP_CLOSE,
    STEP_EXIT,
    STEP_GO_ON, /* these two join the segments of a long chain of cases: see frontend/common/chains.h */
    STEP_OPEN_GUARD,
} SpirvStepKind;

typedef VECTOR(uint64_t) SpirvLiterals;

typedef struct SpirvStep {
    SpirvStepKind kind;
    uint32_t exited; /* the step that opened the region which this one leaves */
    uint32_t chain;  /* of a STEP_GO_ON or a STEP_OPEN_GUARD: the step that opened the first segment */
    bool begins_chain;
    SpirvArm *arm; /* that it is in */
    SpirvBlock *block, *target;
    SpirvLiterals literals;      /* of the case that it opens */
    SpirvCell *declared;         /* just before it */
    VECTOR(SpirvCell *) written; /* by the loop that it opens */
    Region region;               /* while the plan runs: the one that it opened */
    Variable goes_on;            /* likewise: of the chain that it begins */
} SpirvStep;

/* An OpVariable, or a parameter that points into one. */
typedef struct SpirvVariable {
    SpirvCell cell;
    SpirvInstruction *declaration;
    const SpirvType *pointer;

    /* A store of the whole variable that comes before all its other uses. It then need not exist earlier. */
    const SpirvInstruction *first_store;
    uint32_t store_count;
    bool is_used;
    bool is_indexed; /* an array in it has an index that is not a constant within its length */
    bool escapes;    /* a pointer into it is used as a value, so a variable pointer may lead here */

    uint32_t resource, storage, number; /* in the interface; in the shader; among those that escape, from 1 */
    const char *name;                   /* in the shader's arena, once something needs it there */
} SpirvVariable;

/* What an id stands for while a plan runs. */
typedef struct SpirvBinding {
    Site site;
    bool is_pointer;         /* the site is what the id points to, and not its value */
    SpirvVariable *variable; /* that it points into, if that is known */
    Ref base;                /* of a variable pointer, in place of the site's pointer: see build/pointers.c */
    uint32_t strides;        /* the OR of the strides that went into a physical pointer's offset */
    const Ref *texel;        /* of a pointer to a texel of the site: three coordinates and a sample */
    const char *array;       /* these two name the site in a report, as in a Subscript */
    uint32_t dimension;
    Ref index, length; /* of an element of an array, if indices are marked; else NO_REF */
} SpirvBinding;

/* What is known of each instruction's result. */
typedef struct SpirvValue {
    SpirvBlock *block;   /* where it is defined, once planning has come there; of a label, its own */
    const SpirvArm *arm; /* likewise; NULL before */
    uint32_t step, use_count;

    /* A value leaves a region only through an SSA variable, its home. A place, which is a pointer or an
     * image, has no home: it is computed again. */
    bool is_place;
    SpirvCell *home;

    SpirvCell *incoming;     /* of a phi */
    SpirvVariable *variable; /* that it is, or points into */
    Member *read_only;       /* the NonWritable member that it points into */
    struct SpirvFunction *function;
    SpirvBinding binding;
} SpirvValue;

typedef VECTOR(SpirvVariable *) SpirvVariables;

typedef struct SpirvFunction {
    SpirvInstruction *declaration;
    SpirvInstructions parameters;
    VECTOR(SpirvBlock *) blocks; /* as written, and later in reverse postorder */
    VECTOR(SpirvStep) steps;
    SpirvVariables locals, written_globals;
    SpirvCell result;
    uint32_t call_depth, nesting; /* with all that it calls */
    bool is_planned;
} SpirvFunction;

/* A module, with the plans of the functions that its entry point needs. */
typedef struct SpirvProgram {
    SpirvModule module;
    SpirvValue *values; /* one for each instruction */
    SpirvFunction *entry;
    SpirvVariables globals, escaping;
    IntegerMap numbers, noted; /* these keep the lists of what is written free of repeats */
} SpirvProgram;

static inline SpirvValue *spirv_value_of(const SpirvProgram *program, const SpirvInstruction *instruction)
{
    return &program->values[instruction - program->module.instructions];
}

/* An instruction that builds nothing and uses no value. */
static inline bool spirv_is_remark(const SpirvInstruction *instruction)
{
    uint32_t opcode = instruction->opcode;

    return opcode == SpvOpLine || opcode == SpvOpNoLine || opcode == SpvOpNop ||
           (instruction->set > SET_PRINTF && opcode != SpvOpExtInstImport);
}

static inline bool spirv_is_chain(uint32_t opcode)
{
    return opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain ||
           opcode == SpvOpPtrAccessChain || opcode == SpvOpInBoundsPtrAccessChain;
}

static inline bool spirv_is_atomic(uint32_t opcode)
{
    return (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) || opcode == SpvOpAtomicFAddEXT ||
           opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT;
}

/* blocks.c */
void spirv_read_blocks(SpirvProgram *program, SpirvFunction *function);
SpirvBlock *spirv_block(SpirvProgram *program, const SpirvInstruction *user, uint32_t label);

/* How many words each literal of an OpSwitch has. */
uint32_t spirv_case_words(SpirvModule *module, const SpirvInstruction *terminator);

/* The id that a phi takes when control comes from a block. */
uint32_t spirv_phi_operand(SpirvModule *module, const SpirvInstruction *phi, const SpirvBlock *from);

/* dominators.c */
void spirv_find_joins(SpirvProgram *program, SpirvFunction *function);
bool spirv_dominates(SpirvModule *module, const SpirvBlock *dominator, const SpirvBlock *block);

/* structure.c */
void spirv_lay_out_steps(SpirvProgram *program, SpirvFunction *function);

/* uses.c: plans the entry point and all that it calls. */
void spirv_plan(SpirvProgram *program);

/* globals.c */
SpirvVariable *spirv_new_variable(SpirvProgram *program, SpirvInstruction *declaration);
void spirv_describe_interface(SpirvProgram *program);

/* The explicit layout of a variable that is a block or an array of them, or else NULL. */
const Layout *spirv_block_layout(SpirvModule *module, const SpirvVariable *variable);

/* The MEMORY_QUALIFIER_ flags of a variable as a whole. */
unsigned spirv_variable_memory(const SpirvVariable *variable);

#endif
