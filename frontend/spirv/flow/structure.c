/* Lays a function's blocks out as steps.
 *
 * A block opens a region for each of its joins, with the last join outermost, and then branches:
 *
 *     block { block { if (c) { A } else { B } } J1 } J2
 *
 * The `tail` of a piece of code is the block that control comes to by running off its end, so a branch there
 * needs no exit. In a loop the tail is at first its header, which makes the back edge. At the top of a
 * function it is NULL, which stands for returning. */
#include "frontend/spirv/flow/plan.h"

#include "frontend/common/chains.h"

/* More cases than this do not nest as else-ifs. They follow one another, and each ends in an exit. */
enum { MOST_NESTED_CASES = 32 };

typedef struct Planner {
    SpirvProgram *program;
    SpirvModule *module;
    SpirvFunction *function;
    SpirvArm *arm;
} Planner;

static OUT_OF_LINE uint32_t add_step(Planner *planner, SpirvStepKind kind, SpirvBlock *block,
                                     SpirvBlock *target)
{
    SpirvStep step = {kind, .arm = planner->arm, block, target};

    VECTOR_PUSH(planner->module->arena, &planner->function->steps, step);
    return planner->function->steps.count - 1;
}

static OUT_OF_LINE void begin_arm(Planner *planner, uint32_t open)
{
    SpirvArm arm = {planner->arm, open, .depth = planner->arm->depth + 1};

    if (arm.depth > LIMIT_NESTING + 1)
        spirv_fail(planner->module, planner->function->steps.items[open].block->terminator,
                   "control flow nests deeper than the limit of %d", LIMIT_NESTING);
    planner->arm = arena_copy(planner->module->arena, &arm, sizeof arm);
}

static uint32_t open_region(Planner *planner, SpirvStepKind kind, SpirvBlock *block, SpirvBlock *target)
{
    uint32_t open = add_step(planner, kind, block, target);

    begin_arm(planner, open);
    return open;
}

/* Returns the step that opened the arm's region. */
static uint32_t end_arm(Planner *planner, SpirvStepKind kind)
{
    SpirvArm *arm = planner->arm;

    planner->arm = arm->parent;
    arm->end = add_step(planner, kind, planner->function->steps.items[arm->open].block, NULL);
    return arm->open;
}

static void begin_else(Planner *planner)
{
    begin_arm(planner, end_arm(planner, STEP_ELSE));
}

static void add_exit(Planner *planner, SpirvBlock *block, uint32_t open)
{
    uint32_t exit = add_step(planner, STEP_EXIT, block, NULL);

    planner->function->steps.items[exit].exited = open;
}

static bool is_built_in_place(const SpirvBlock *from, const SpirvBlock *to)
{
    return !to->is_join && to->order > from->order;
}

/* Returns `to` if it is to be built next, and NULL if control has left. */
static SpirvBlock *branch(Planner *planner, SpirvBlock *from, SpirvBlock *to, const SpirvBlock *tail)
{
    if (to->phis.count > 0)
        add_step(planner, STEP_EDGE, from, to);
    if (is_built_in_place(from, to))
        return to;
    if (to == tail)
        return NULL;
    if (!to->exit_step)
        spirv_fail(planner->module, from->terminator,
                   to->order > from->order
                       ? "the control flow is not structured: %%%u ends no construct that is open here"
                       : "the control flow is not structured: a branch back to %%%u must come last in a loop "
                         "that starts there",
                   to->label->id);
    add_exit(planner, from, to->exit_step);
    return NULL;
}

/* Adds a STEP_GO_ON or a STEP_OPEN_GUARD to the chain whose first region opens at the step `chain`. */
static uint32_t add_chain_step(Planner *planner, SpirvStepKind kind, SpirvBlock *block, uint32_t chain)
{
    uint32_t step = (kind == STEP_OPEN_GUARD ? open_region : add_step)(planner, kind, block, NULL);

    planner->function->steps.items[step].chain = chain;
    planner->function->steps.items[chain].begins_chain = true;
    return step;
}

static SpirvBlock *lay_out(Planner *planner, SpirvBlock *block, const SpirvBlock *tail);
static void follow(Planner *planner, SpirvBlock *block, const SpirvBlock *tail);

/* An arm from which control must not run on. Nothing branches to its tail, so every path ends in an exit. */
static void follow_and_leave(Planner *planner, SpirvBlock *from, SpirvBlock *to)
{
    static const SpirvBlock nowhere;

    follow(planner, branch(planner, from, to, &nowhere), &nowhere);
}

/* Conditional branches */

/* Without a selection's merge block, one side of a branch usually leaves the construct. Returns that side if
 * the other can simply follow it, as in `if (done) break;`. */
static SpirvBlock *leaving_side(Planner *planner, const SpirvBlock *block, const SpirvBlock *tail)
{
    SpirvBlock *const *sides = block->successors.items;

    if (block->header && !block->continue_target)
        return NULL;
    spirv_require(planner->module, block->terminator,
                  block->header || sides[0]->ends_construct || sides[1]->ends_construct,
                  "the control flow is not structured: it needs a merge instruction, since neither side "
                  "leaves a construct");
    for (unsigned i = 0; i < 2; i++)
        if (sides[i] != tail && !is_built_in_place(block, sides[i]))
            return sides[i];
    return NULL;
}

/* Opens the `if` that ends a block, lays out its first arm, and begins the second. */
static void open_if(Planner *planner, SpirvBlock *block, const SpirvBlock *tail)
{
    open_region(planner, STEP_OPEN_IF, block, block->successors.items[0]);
    follow(planner, branch(planner, block, block->successors.items[0], tail), tail);
    begin_else(planner);
}

/* Whether the `if` that ends a block can serve as the region of `join`, which is its innermost. */
static bool is_if_of(Planner *planner, const SpirvBlock *block, const SpirvBlock *join)
{
    return !join->next_join && block->terminator->opcode == SpvOpBranchConditional &&
           block->successors.count == 2 && !leaving_side(planner, block, join);
}

static bool only_branches_to(const SpirvBlock *block, const SpirvBlock *target)
{
    const SpirvInstruction *first = block->label + 1;

    while (spirv_is_remark(first))
        first++;
    return first->opcode == SpvOpBranch && block->successors.items[0] == target && !target->phis.count &&
           !block->joins;
}

/* Whether a block ends in an `if` after which nothing happens on the way to `tail`. */
static bool is_else_if(Planner *planner, const SpirvBlock *block, const SpirvBlock *tail)
{
    return block->joins && !block->continue_target && only_branches_to(block->joins, tail) &&
           is_if_of(planner, block, block->joins);
}

/* Closes `count` nested ifs, starting from the innermost one's join. Each join only branches to the next. */
static void close_else_ifs(Planner *planner, SpirvBlock *join, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        join = i ? join->successors.items[0] : join;
        join->exit_step = 0;
        end_arm(planner, STEP_CLOSE);
    }
}

/* Lays out an `if` that is the region of `join`, with the `else if`s that follow it, up to the end of the
 * segment. Returns the block that starts the next segment, if any. */
static SpirvBlock *branch_in_segment(Planner *planner, SpirvBlock *block, SpirvBlock *join, uint32_t chain)
{
    for (uint32_t count = 1;; count++) {
        join->exit_step = planner->function->steps.count;
        open_if(planner, block, join);
        block = branch(planner, block, block->successors.items[1], join);
        while (block && !is_else_if(planner, block, join))
            block = lay_out(planner, block, join);
        if (!block || count == CASES_PER_SEGMENT) {
            if (block)
                add_chain_step(planner, STEP_GO_ON, block, chain);
            close_else_ifs(planner, join, count);
            return block;
        }
        add_step(planner, STEP_RUN, block, NULL);
        join = block->joins;
    }
}

static void branch_to_else_ifs(Planner *planner, SpirvBlock *block, SpirvBlock *join)
{
    uint32_t chain = planner->function->steps.count;

    for (block = branch_in_segment(planner, block, join, chain); block; end_arm(planner, STEP_CLOSE)) {
        join->exit_step = add_chain_step(planner, STEP_OPEN_GUARD, block, chain);
        add_step(planner, STEP_RUN, block, NULL);
        block = branch_in_segment(planner, block, block->joins, chain);
    }
}

/* Switches */

/* Gives the literals of each successor. The first successor is the default. */
static OUT_OF_LINE SpirvLiterals *read_cases(Planner *planner, const SpirvBlock *block)
{
    SpirvModule *module = planner->module;
    const SpirvInstruction *terminator = block->terminator;
    SpirvLiterals *cases = ARENA_ARRAY(module->arena, SpirvLiterals, block->successors.count);
    uint32_t words = spirv_case_words(module, terminator);
    IntegerMap seen = {0};

    for (uint32_t i = 0; i < block->successors.count; i++)
        block->successors.items[i]->position = i;
    for (const uint32_t *at = terminator->operands + 2; at < terminator->operands + terminator->operand_count;
         at += words + 1) {
        uint64_t literal = words == 2 ? at[0] | (uint64_t)at[1] << 32 : at[0];
        SpirvLiterals *literals = &cases[spirv_block(planner->program, terminator, at[words])->position];

        spirv_require(module, terminator, (*integer_map_slot(module->arena, &seen, literal))++ == 0,
                      "two cases have the same literal");
        VECTOR_PUSH(module->arena, literals, literal);
    }
    return cases;
}

static void open_case(Planner *planner, SpirvBlock *block, const SpirvLiterals *cases, uint32_t index)
{
    uint32_t open = open_region(planner, STEP_OPEN_IF, block, block->successors.items[index]);

    planner->function->steps.items[open].literals = cases[index];
}

/* The cases from `first` up to `end` follow one another, and each ends in an exit. */
static void branch_in_row(Planner *planner, SpirvBlock *block, const SpirvLiterals *cases, uint32_t first,
                          uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        open_case(planner, block, cases, i);
        follow_and_leave(planner, block, block->successors.items[i]);
        end_arm(planner, STEP_CLOSE);
    }
}

/* Each segment has a block of its own, which its cases leave on their way to the merge block. */
static void branch_in_segments(Planner *planner, SpirvBlock *block, const SpirvLiterals *cases,
                               const SpirvBlock *tail)
{
    uint32_t count = block->successors.count, chain = planner->function->steps.count;
    uint32_t whole = block->merge->exit_step;

    for (uint32_t first = 1; first < count; first += CASES_PER_SEGMENT) {
        if (first > 1)
            add_chain_step(planner, STEP_OPEN_GUARD, block, chain);
        block->merge->exit_step = open_region(planner, STEP_OPEN_BLOCK, block, NULL);
        branch_in_row(planner, block, cases, first, MIN(first + CASES_PER_SEGMENT, count));
        if (first + CASES_PER_SEGMENT < count)
            add_chain_step(planner, STEP_GO_ON, block, chain);
        else
            follow_and_leave(planner, block, block->successors.items[0]);
        end_arm(planner, STEP_CLOSE);
        if (first > 1)
            end_arm(planner, STEP_CLOSE);
    }
    block->merge->exit_step = whole;
    if (tail != block->merge)
        add_exit(planner, block, whole);
}

/* A case that another falls into is a join, so falling through needs nothing of its own. */
static void branch_to_cases(Planner *planner, SpirvBlock *block, const SpirvBlock *tail)
{
    const SpirvLiterals *cases = read_cases(planner, block);
    uint32_t count = block->successors.count;
    bool nests = count <= MOST_NESTED_CASES + 1;

    if (count > CASES_PER_SEGMENT + 1 && block->merge->exit_step) {
        branch_in_segments(planner, block, cases, tail);
        return;
    }
    for (uint32_t i = 1; i < count && nests; i++) {
        open_case(planner, block, cases, i);
        follow(planner, branch(planner, block, block->successors.items[i], tail), tail);
        begin_else(planner);
    }
    if (!nests)
        branch_in_row(planner, block, cases, 1, count);
    follow(planner, branch(planner, block, block->successors.items[0], tail), tail);
    for (uint32_t i = 1; i < count && nests; i++)
        end_arm(planner, STEP_CLOSE);
}

/* Blocks */

/* Returns the block to build next, if any. Control may run on from OpUnreachable, since it never gets there.
 */
static SpirvBlock *terminate(Planner *planner, SpirvBlock *block, const SpirvBlock *tail)
{
    SpirvBlock *const *sides = block->successors.items;

    if (block->successors.count == 1)
        return branch(planner, block, sides[0], tail);
    if (block->terminator->opcode == SpvOpSwitch) {
        branch_to_cases(planner, block, tail);
    } else if (block->terminator->opcode == SpvOpBranchConditional) {
        SpirvBlock *leaving = leaving_side(planner, block, tail);

        if (!leaving) {
            open_if(planner, block, tail);
            follow(planner, branch(planner, block, sides[1], tail), tail);
            end_arm(planner, STEP_CLOSE);
            return NULL;
        }
        open_region(planner, STEP_OPEN_IF, block, leaving);
        follow_and_leave(planner, block, leaving);
        end_arm(planner, STEP_CLOSE);
        return branch(planner, block, sides[sides[0] == leaving], tail);
    } else if (block->terminator->opcode != SpvOpUnreachable) {
        add_step(planner, STEP_RETURN, block, NULL);
        if (tail)
            add_exit(planner, block, 0);
    }
    return NULL;
}

/* Opens the regions of `join` and of the joins inside it, and closes them again with all that they hold. */
static void branch_inside(Planner *planner, SpirvBlock *block, SpirvBlock *join)
{
    if (is_if_of(planner, block, join)) {
        branch_to_else_ifs(planner, block, join);
    } else {
        join->exit_step = open_region(planner, STEP_OPEN_BLOCK, block, NULL);
        if (join->next_join)
            branch_inside(planner, block, join->next_join);
        follow(planner, join->next_join ? join->next_join : terminate(planner, block, join), join);
        end_arm(planner, STEP_CLOSE);
    }
    join->exit_step = 0;
}

/* Returns the block to build next, if any. */
static SpirvBlock *lay_out_block(Planner *planner, SpirvBlock *block, const SpirvBlock *tail)
{
    add_step(planner, STEP_RUN, block, NULL);
    if (!block->joins)
        return terminate(planner, block, tail);
    branch_inside(planner, block, block->joins);
    return block->joins;
}

static SpirvBlock *lay_out_loop(Planner *planner, SpirvBlock *header)
{
    header->merge->exit_step = open_region(planner, STEP_OPEN_LOOP, header, NULL);
    follow(planner, lay_out_block(planner, header, header), header);
    end_arm(planner, STEP_CLOSE);
    header->merge->exit_step = 0;
    return header->merge->is_reachable ? header->merge : NULL;
}

/* Returns the block to build next, if any. */
static SpirvBlock *lay_out(Planner *planner, SpirvBlock *block, const SpirvBlock *tail)
{
    return block->continue_target ? lay_out_loop(planner, block) : lay_out_block(planner, block, tail);
}

static void follow(Planner *planner, SpirvBlock *block, const SpirvBlock *tail)
{
    while (block)
        block = lay_out(planner, block, tail);
}

void spirv_lay_out_steps(SpirvProgram *program, SpirvFunction *function)
{
    SpirvArm outside = {.end = UINT32_MAX};
    Planner planner = {program, &program->module, function,
                       arena_copy(program->module.arena, &outside, sizeof outside)};

    open_region(&planner, STEP_OPEN_BLOCK, function->blocks.items[0], NULL); /* which a return leaves */
    follow(&planner, function->blocks.items[0], NULL);
    end_arm(&planner, STEP_CLOSE);
}
