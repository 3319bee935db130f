/* The Values that are live between blocks, by walking from each use back to the definitions, one Value at a
 * time. Most Values never leave their block, and need no walk. The walk is made twice, to count the sets and
 * then to fill them, which is quicker than letting thousands of them grow.
 *
 * The sets grow with the Values times the blocks that they cross. That product stays linear in the size of
 * the code while the Values fit the registers. Where they do not, most of them will be spilled in any case,
 * so those that wait longest between uses are *parked*: they are left out of the sets, as if each block that
 * reads one defined it. The spiller then finds that they are in no register there, and reloads them.
 *
 * Cost: the size of the code plus the size of the live sets. */
#include "target-amdgpu/mir/live_sets.h"

#include "support/bits.h"
#include "target-amdgpu/mir/budget.h"

/* An entry is one Value that is live into one block. */
enum {
    /* Parking spills more than the spiller would, so it starts only when the entries of a bank outnumber both
     * of these, and with that would take most of the compile's time. */
    ENTRIES_ALWAYS_ALLOWED = 1 << 17,
    ENTRIES_PER_INSTRUCTION = 24,

    ENTRIES_PER_MENTION = 32, /* a Value with more is parked */

    /* For the Values that do fit the registers. This many take about a second. */
    LIMIT_LIVE_ENTRIES = 12 << 20,
};

typedef enum MentionKind { USED_ON_ENTRY, USED_ON_EXIT, DEFINED } MentionKind;

typedef struct ValueMention {
    uint32_t block;
    uint32_t next; /* of the same Value; 0 ends the list */
    MentionKind kind;
} ValueMention;

/* Blocks are counted from 1 here, so that 0 is none. */
typedef struct Trail {
    uint32_t defined_in, exposed_in; /* the latest block of each kind */
    uint32_t mentions;
} Trail;

/* What the walk needs to know of a block, in one graph. It is kept small for the sake of the cache, since a
 * long-lived Value visits every block. */
typedef struct BlockVisit {
    Value defined, in, out;   /* the latest that was found defined in, live into and live out of the block */
    uint32_t in_end, out_end; /* of its sets so far, in Search.sets; from 0 while counting */
    uint32_t first_predecessor; /* in Search.predecessors; the next block's ends the run */
} BlockVisit;

typedef struct Search {
    MirFunction *function;
    Trail *trails;
    VECTOR(ValueMention) mentions;
    BlockVisit *visits[GRAPH_COUNT];
    BlockList predecessors, pending;
    uint32_t instruction_count;
    Value *sets; /* all of them, end to end; NULL while counting */
} Search;

static void mention(Search *search, Value value, uint32_t block, MentionKind kind)
{
    Trail *trail = &search->trails[value];

    VECTOR_PUSH(search->function->scratch, &search->mentions, (ValueMention){block, trail->mentions, kind});
    trail->mentions = search->mentions.count - 1;
}

static void note_phi_sources(Search *search, const MirBlock *block, const MirInstruction *phi)
{
    const BlockList *predecessors = &block->predecessors[bank_graph(phi->operands[0].bank)];

    for (uint32_t i = 0; i < phi->source_count; i++)
        FOR_EACH_VALUE (value, &mir_sources(phi)[i])
            mention(search, value, predecessors->items[i], USED_ON_EXIT);
}

static void note_sources(Search *search, uint32_t block, const MirInstruction *instruction)
{
    FOR_EACH_SOURCE (source, instruction)
        FOR_EACH_VALUE (value, source) {
            Trail *trail = &search->trails[value];

            if (trail->defined_in != block + 1 && trail->exposed_in != block + 1) {
                trail->exposed_in = block + 1;
                mention(search, value, block, USED_ON_ENTRY);
            }
        }
}

static void note_results(Search *search, uint32_t block, const MirInstruction *instruction)
{
    FOR_EACH_RESULT (result, instruction)
        FOR_EACH_VALUE (value, result) {
            Trail *trail = &search->trails[value];

            if (trail->defined_in && trail->defined_in != block + 1)
                mention(search, value, trail->defined_in - 1, DEFINED);
            trail->defined_in = block + 1;
        }
}

static inline void mark_live_in(Search *search, Graph graph, Value value, uint32_t block)
{
    BlockVisit *visit = &search->visits[graph][block];

    if (visit->in == value)
        return;
    visit->in = value;
    if (search->sets)
        search->sets[visit->in_end] = value;
    visit->in_end++;
    search->pending.items[search->pending.count++] = block;
}

static inline void mark_live_out(Search *search, Graph graph, Value value, uint32_t block)
{
    BlockVisit *visit = &search->visits[graph][block];

    if (visit->out == value)
        return;
    visit->out = value;
    if (search->sets)
        search->sets[visit->out_end] = value;
    visit->out_end++;
    if (visit->defined != value)
        mark_live_in(search, graph, value, block);
}

/* Returns the number of the Value's entries, or stops early once that is over `most`. */
static uint32_t follow_value(Search *search, Value value, uint32_t most)
{
    const Trail *trail = &search->trails[value];
    const ValueMention *mentions = search->mentions.items;
    Graph graph = bank_graph(search->function->values.items[value].bank);
    BlockVisit *visits = search->visits[graph];
    uint32_t entries = 0;

    if (trail->defined_in)
        visits[trail->defined_in - 1].defined = value;
    for (uint32_t i = trail->mentions; i; i = mentions[i].next)
        if (mentions[i].kind == DEFINED)
            visits[mentions[i].block].defined = value;
    for (uint32_t i = trail->mentions; i; i = mentions[i].next) {
        if (mentions[i].kind == USED_ON_ENTRY)
            mark_live_in(search, graph, value, mentions[i].block);
        else if (mentions[i].kind == USED_ON_EXIT)
            mark_live_out(search, graph, value, mentions[i].block);
    }
    for (; search->pending.count && entries <= most; entries++) {
        const BlockVisit *visit = &visits[VECTOR_POP(&search->pending)];

        for (uint32_t i = visit[0].first_predecessor; i < visit[1].first_predecessor; i++)
            mark_live_out(search, graph, value, search->predecessors.items[i]);
    }
    search->pending.count = 0;
    return entries;
}

static bool needs_walk(const Search *search, Value value, Graph graph)
{
    return search->trails[value].mentions && bank_graph(search->function->values.items[value].bank) == graph;
}

static void forget_visits(Search *search, Graph graph)
{
    BlockVisit *visits = search->visits[graph];

    for (uint32_t block = 0; block < search->function->blocks.count; block++)
        visits[block] = (BlockVisit){.first_predecessor = visits[block].first_predecessor};
}

/* Whether more Values have been found live into some block than there are registers. */
static bool must_spill(const Search *search, Bank bank)
{
    uint32_t registers = budget_ceiling(search->function, bank);

    for (uint32_t block = 0; block < search->function->blocks.count; block++)
        if (search->visits[bank_graph(bank)][block].in_end > registers)
            return true;
    return false;
}

/* With `may_give_up`, returns false as soon as it is clear that Values should be parked. */
static bool count_sets(Search *search, Bank bank, bool may_give_up)
{
    const MirFunction *function = search->function;
    uint64_t allowed =
        MAX((uint64_t)ENTRIES_PER_INSTRUCTION * search->instruction_count, ENTRIES_ALWAYS_ALLOWED);
    uint32_t entries = 0;

    for (Value value = 1; value < function->values.count; value++) {
        if (!needs_walk(search, value, bank_graph(bank)))
            continue;
        entries += follow_value(search, value, UINT32_MAX);
        if (may_give_up && entries > MIN(allowed, LIMIT_LIVE_ENTRIES)) {
            if (must_spill(search, bank))
                return false;
            allowed += allowed / 4;
        }
        if (entries > LIMIT_LIVE_ENTRIES)
            diagnose_fatal(
                function->diagnostics, NO_LOCATION,
                "too many values are live across too many branches: the limit on their product is %u",
                LIMIT_LIVE_ENTRIES);
    }
    return true;
}

/* A phi's source stays live out of its predecessor, since the edge needs it in a register. */
static void park(Search *search, Value value)
{
    for (uint32_t i = search->trails[value].mentions; i; i = search->mentions.items[i].next) {
        if (search->mentions.items[i].kind == USED_ON_EXIT)
            mention(search, value, search->mentions.items[i].block, DEFINED);
        else
            search->mentions.items[i].kind = DEFINED;
    }
}

static void park_idle_values(Search *search, Graph graph)
{
    forget_visits(search, graph);
    for (Value value = 1; value < search->function->values.count; value++) {
        uint32_t most = 0;

        if (!needs_walk(search, value, graph))
            continue;
        for (uint32_t i = search->trails[value].mentions; i; i = search->mentions.items[i].next)
            most += ENTRIES_PER_MENTION;
        if (follow_value(search, value, most) > most)
            park(search, value);
    }
    forget_visits(search, graph);
}

static void copy_graph(Search *search, Graph graph)
{
    const MirFunction *function = search->function;
    BlockVisit *visits = search->visits[graph] =
        ARENA_ARRAY(function->scratch, BlockVisit, function->blocks.count + 1);

    visits[0].first_predecessor = search->predecessors.count;
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        const BlockList *predecessors = &function->blocks.items[block].predecessors[graph];

        for (uint32_t i = 0; i < predecessors->count; i++)
            VECTOR_PUSH(function->scratch, &search->predecessors, predecessors->items[i]);
        visits[block + 1].first_predecessor = search->predecessors.count;
    }
}

/* Gives each set its place, and readies the visits for the second walk. */
static void make_room(Search *search)
{
    MirFunction *function = search->function;
    uint32_t total = 0;

    for (Graph graph = 0; graph < GRAPH_COUNT; graph++)
        for (uint32_t block = 0; block < function->blocks.count; block++)
            total += search->visits[graph][block].in_end + search->visits[graph][block].out_end;
    search->sets = ARENA_UNSET_ARRAY(function->arena, Value, total);
    total = 0;
    for (uint32_t block = 0; block < function->blocks.count; block++)
        for (Graph graph = 0; graph < GRAPH_COUNT; graph++) {
            BlockVisit *visit = &search->visits[graph][block];
            BlockLiveness *sets = &function->liveness->blocks[block];
            uint32_t in = visit->in_end, out = visit->out_end;

            sets->in[graph] = (ValueList){.items = search->sets + total, .count = in, .capacity = in};
            sets->out[graph] = (ValueList){.items = search->sets + total + in, .count = out, .capacity = out};
            *visit = (BlockVisit){
                .in_end = total, .out_end = total + in, .first_predecessor = visit->first_predecessor};
            total += in + out;
        }
}

void live_sets_find(MirFunction *function)
{
    ArenaMark mark = arena_mark(function->scratch);
    Search search = {.function = function};

    search.trails = ARENA_ARRAY(function->scratch, Trail, function->values.count);
    VECTOR_RESERVE(function->scratch, &search.pending, function->blocks.count);
    for (Graph graph = 0; graph < GRAPH_COUNT; graph++)
        copy_graph(&search, graph);
    VECTOR_PUSH(function->scratch, &search.mentions, (ValueMention){0});
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const MirBlock *block = &function->blocks.items[index];

        search.instruction_count += block->instructions.count;
        for (uint32_t i = 0; i < block->instructions.count; i++) {
            const MirInstruction *instruction = block->instructions.items[i];

            if (instruction->kind == MIR_PHI)
                note_phi_sources(&search, block, instruction);
            else
                note_sources(&search, index, instruction);
            note_results(&search, index, instruction);
        }
    }
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
        if (!count_sets(&search, bank, function->stage < STAGE_SPILLED)) {
            park_idle_values(&search, bank_graph(bank));
            count_sets(&search, bank, false);
            function->liveness->has_parked[bank] = true;
        }
    make_room(&search);
    for (Value value = 1; value < function->values.count; value++)
        if (search.trails[value].mentions)
            follow_value(&search, value, UINT32_MAX);
    arena_rewind(function->scratch, mark);
}
