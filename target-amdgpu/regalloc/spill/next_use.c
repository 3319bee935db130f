/* Next uses, from a sorted list of positions for each Value. A phi reads its source where that edge
 * starts. */
#include "target-amdgpu/regalloc/spill/next_use.h"

#define LEAVING_A_LOOP (UINT64_C(1) << 32)

typedef struct UsePosition {
    Value value;
    uint32_t position;
} UsePosition;

typedef VECTOR(UsePosition) UseList;

/* By block: its index among the predecessors of its successor, if it has only one. */
static const uint32_t *number_edges(const MirFunction *function, Graph graph)
{
    uint32_t *edges = ARENA_ARRAY(function->scratch, uint32_t, function->blocks.count);

    for (uint32_t block = 0; block < function->blocks.count; block++) {
        const BlockList *predecessors = &function->blocks.items[block].predecessors[graph];

        for (uint32_t edge = 0; edge < predecessors->count; edge++)
            edges[predecessors->items[edge]] = edge;
    }
    return edges;
}

static void list_edge_uses(const NextUses *uses, const MirFunction *function, Bank bank, uint32_t from,
                           uint32_t edge, UseList *list)
{
    const BlockList *successors = &function->blocks.items[from].successors[bank_graph(bank)];

    if (successors->count != 1)
        return;

    const MirBlock *join = &function->blocks.items[successors->items[0]];
    uint32_t position = uses->layout.starts[from + 1] - 1;

    for (uint32_t i = 0, count = mir_phi_count(join); i < count; i++) {
        const MirInstruction *phi = join->instructions.items[i];

        if (phi->operands[0].bank == bank && mir_sources(phi)[edge].kind == MIR_VALUE)
            VECTOR_PUSH(function->scratch, list, (UsePosition){mir_sources(phi)[edge].value, position});
    }
}

static void list_uses(NextUses *uses, const MirFunction *function, Bank bank, uint32_t block, UseList *list)
{
    const MirInstructions *instructions = &function->blocks.items[block].instructions;

    for (uint32_t i = 0; i < instructions->count; i++) {
        const MirInstruction *instruction = instructions->items[i];
        uint32_t position = uses->layout.starts[block] + i;

        FOR_EACH_RESULT (result, instruction)
            FOR_EACH_VALUE (value, result)
                uses->defined_at[value] = position;
        FOR_EACH_SOURCE (source, instruction)
            if (instruction->kind != MIR_PHI && mir_is_in_bank(source, bank))
                FOR_EACH_VALUE (value, source)
                    VECTOR_PUSH(function->scratch, list, (UsePosition){value, position});
    }
}

NextUses next_uses_find(const MirFunction *function, Bank bank)
{
    NextUses uses = {.layout = layout_find(function), .value_count = function->values.count};
    const uint32_t *edges = number_edges(function, bank_graph(bank));
    UseList list = {0};

    uses.defined_at = ARENA_ARRAY(function->scratch, uint32_t, uses.value_count);
    uses.first = ARENA_ARRAY(function->scratch, uint32_t, uses.value_count + 1);
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        list_uses(&uses, function, bank, block, &list);
        list_edge_uses(&uses, function, bank, block, edges[block], &list);
    }

    /* A counting sort by Value, which keeps the positions rising. */
    uses.positions = ARENA_UNSET_ARRAY(function->scratch, uint32_t, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        uses.first[list.items[i].value]++;
    for (Value value = 1; value <= uses.value_count; value++)
        uses.first[value] += uses.first[value - 1];
    for (uint32_t i = list.count; i--;)
        uses.positions[--uses.first[list.items[i].value]] = list.items[i].position;
    return uses;
}

/* UINT32_MAX if there is none. */
static uint32_t first_use_from(const NextUses *uses, Value value, uint32_t position)
{
    uint32_t low = uses->first[value], high = uses->first[value + 1];

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (uses->positions[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < uses->first[value + 1] ? uses->positions[low] : UINT32_MAX;
}

uint64_t next_use_after(const NextUses *uses, Value value, uint32_t block, uint32_t position)
{
    if (value >= uses->value_count)
        return position; /* made for an edge, and used on it */

    uint32_t next = first_use_from(uses, value, position + 1);
    uint64_t penalty = 0;

    for (const Loop *loop = uses->layout.loops[block]; loop && next >= loop->end; loop = loop->parent) {
        uint32_t again =
            uses->defined_at[value] < loop->start ? first_use_from(uses, value, loop->start) : UINT32_MAX;

        if (again < loop->end)
            return penalty + loop->end + (again - loop->start);
        penalty += LEAVING_A_LOOP;
    }
    return penalty + next;
}

bool next_use_leaves_loop(uint64_t next_use)
{
    return next_use >= LEAVING_A_LOOP;
}
