/* The sweep that selects instructions.
 *
 * Needs: a lowered DAG.  Keeps: the order of the nodes, but for the arms of a divergent `if`, which may
 * change places.  Cost: the analyses, one sweep forward to select and one backward to drop what idioms
 * absorbed. */
#include "target-amdgpu/select/select.h"

#include "dag/uses.h"
#include "target-amdgpu/select/control/conditions.h"
#include "target-amdgpu/select/control/flow.h"
#include "target-amdgpu/select/core/emit.h"
#include "target-amdgpu/select/dead_code.h"
#include "target-amdgpu/select/memory/memory.h"
#include "target-amdgpu/select/patterns/floats.h"
#include "target-amdgpu/select/patterns/inputs.h"
#include "target-amdgpu/select/patterns/integers.h"
#include "target-amdgpu/select/patterns/lanes.h"
#include "target-amdgpu/select/patterns/matrices.h"
#include "target-amdgpu/select/patterns/pattern.h"
#include "target-amdgpu/select/patterns/pieces.h"

typedef MirOperand NodeSelector(Selector *selector, Ref ref);

static MirOperand same_bits(Selector *selector, Ref ref)
{
    return select_value(selector, dag_node(selector->dag, ref)->arg[0]);
}

/* clang-format off */

/* An operation goes to the function for its kind, unless it has one of its own. */
static NodeSelector *const by_kind[] = {
    [KIND_GLOBAL]    = select_input,
    [KIND_ID]        = select_input,
    [KIND_INTEGER]   = select_integer,
    [KIND_WIDE_MAD]  = select_integer,
    [KIND_WORD]      = select_integer,
    [KIND_FLOAT]     = select_float,
    [KIND_CUBE]      = select_by_rule,
    [KIND_LANES]     = select_lane_move,
    [KIND_REDUCTION] = select_reduction,
    [KIND_LOAD]      = select_access,
    [KIND_STORE]     = select_access,
    [KIND_ATOMIC]    = select_access,
    [KIND_PAIR]      = select_access,
    [KIND_MATRIX]    = select_access,
    [KIND_IMAGE]     = select_image,
};

static NodeSelector *const by_operation[OP_COUNT] = {
    [OP_ARGUMENTS]     = select_input,
    [OP_CONSTANT_DATA] = select_input,
    [OP_SELECT]        = select_choice,
    [OP_EXTRACT]       = select_extract,
    [OP_CONCAT]        = select_concat,
    [OP_ANY_EXTEND]    = same_bits,
    [OP_POINTER]       = same_bits,
    [OP_FENCE]         = select_fence,
    [OP_BARRIER]       = select_barrier,
    [OP_CLOCK]         = select_clock,

    [OP_MINIFLOAT_TO_FLOAT] = select_minifloat_to_float,
    [OP_FLOAT_TO_MINIFLOAT] = select_float_to_minifloat,
    [OP_FLOAT_DOT]          = select_float_dot,
    [OP_MATRIX_PRODUCT]     = select_matrix_product,
};

/* clang-format on */

/* NULL if there is none. */
static NodeSelector *node_selector(Op op, ValueType result)
{
    if (result == VALUE_BOOL && op_kind(op) != KIND_GLOBAL)
        return select_truth;
    return by_operation[op] || op_kind(op) >= COUNT_OF(by_kind) ? by_operation[op] : by_kind[op_kind(op)];
}

bool select_supports(const Target *target, Op op, ValueType result, ValueType operand)
{
    BankChoice choice = select_bank_rules(target, op, result, operand);

    if (!choice.uniform && !choice.general)
        return op_is(op, IS_CONTROL) || op == OP_NOTHING;
    return op_kind(op) == KIND_RECEIVER || node_selector(op, result);
}

static MirOperand select_node(Selector *selector, Ref ref)
{
    const Node *node = dag_node(selector->dag, ref);
    NodeSelector *select = node_selector(node->op, node->type);
    MirOperand counted = select_carry(selector, ref);

    if (!select)
        select_refuse(selector, ref);
    return counted.kind != MIR_ABSENT ? counted : select(selector, ref);
}

static void select_and_record(Selector *selector, Ref ref)
{
    const MirFunction *function = selector->builder.function;
    Selected *selected = &selector->selected[ref];
    Value first_new = function->values.count;

    selected->loop = selector->loop;
    selected->value = select_node(selector, ref);
    selected->block = selector->builder.block;
    if (selected->value.kind != MIR_VALUE || selected->value.value < first_new)
        return;

    const MirInstructions *instructions = &function->blocks.items[selected->block].instructions;
    MirInstruction *last = instructions->count ? VECTOR_LAST(instructions) : NULL;
    if (last && last->result_count && select_same(*mir_results(last), selected->value)) {
        selected->definition = last;
        select_fold_swizzle(selector, ref);
    }
}

static Selector analyze(MirFunction *function, const Dag *dag)
{
    Arena *arena = function->scratch;
    Selector selector = {
        .dag = dag,
        .target = function->target,
        .arena = arena,
        .builder = {.function = function},
        .mask_size = mir_mask_size(function),
        .optimize = function->optimize,
        .vector_bank = BANK_VECTOR,
    };

    selector.divergence = dag_divergence(dag);
    selector.known = dag_analyze_known_bits(dag, arena);
    selector.uses = dag_uses(dag, arena);
    selector.plan = select_plan_regions(dag, &selector.divergence, arena);
    selector.assignments =
        select_place_values(function->target, dag, &selector.divergence, &selector.plan, arena);
    selector.selected = ARENA_ARRAY(arena, Selected, dag_end(dag));
    select_index_patterns(&selector);
    return selector;
}

void select_instructions(MirFunction *function, const Dag *dag)
{
    ArenaMark mark = arena_mark(function->scratch);
    Selector selector = analyze(function, dag);

    /* Constants belong to no region, so the arm that runs first may use those that stand in the other. */
    for (Ref ref = FIRST_REF; ref != dag_end(dag); ref++)
        if (dag_is_global(dag, ref))
            selector.selected[ref] = (Selected){.value = select_input(&selector, ref), .solid = true};

    select_begin_flow(&selector);
    select_entry(&selector);
    for (Ref ref = FIRST_REF; ref != dag_end(dag);) {
        const Node *node = dag_node(dag, ref);

        if (dag_is_global(dag, ref) || node->op == OP_NOTHING) {
            ref++;
            continue;
        }
        selector.builder.location = node->location;
        selector.builder.mode = select_float_mode(node);
        if (op_is(node->op, IS_CONTROL))
            ref = select_control(&selector, ref);
        else
            select_and_record(&selector, ref++);
    }
    select_end_flow(&selector);
    arena_rewind(function->scratch, mark);
    select_sweep_dead_code(function);
}
