/* Counting the planned pairs that a choice of registers would lose. */
#include "target-amdgpu/regalloc/ports.h"

enum {
    MAX_MENTIONS_WEIGHED = 12,
    UNKNOWN_BANK = -1,
};

typedef struct PlannedPair {
    PairHalf halves[2]; /* with webs for Values */
    uint32_t time;
} PlannedPair;

typedef struct PairMention {
    const PlannedPair *pair;
    uint32_t next; /* of the same web, in order of time; 0 ends the list */
} PairMention;

typedef struct PairSearch {
    MirFunction *function;
    PlannedPairs pairs;
    VECTOR(PairMention) mentions;
    VECTOR(const PlannedPair *) latest_first;
} PairSearch;

static void mention(PairSearch *search, const PlannedPair *pair, Value *value)
{
    *value = search->pairs.affinities[*value].web;

    uint32_t *first = &search->pairs.first_mention[*value];

    if (!*value || search->mentions.items[*first].pair == pair)
        return;
    VECTOR_PUSH(search->function->scratch, &search->mentions, (PairMention){pair, *first});
    *first = search->mentions.count - 1;
}

static void add_pair(PairSearch *search, MirInstruction *const *instructions, uint32_t time)
{
    MirFunction *function = search->function;
    PlannedPair *pair = ARENA_NEW(function->scratch, PlannedPair);

    if (!search->pairs.first_mention) {
        search->pairs.first_mention = ARENA_ARRAY(function->scratch, uint32_t, function->values.count);
        VECTOR_PUSH(function->scratch, &search->mentions, (PairMention){0});
    }
    VECTOR_PUSH(function->scratch, &search->latest_first, pair);
    pair->time = time;
    for (unsigned i = 0; i < 2; i++) {
        PairHalf *half = &pair->halves[i];

        *half = pair_describe_half(function, instructions[i]);
        mention(search, pair, &half->result);
        for (unsigned port = 0; port < PORT_COUNT; port++)
            mention(search, pair, &half->ports[port]);
    }
}

/* The parts of a tuple alternate. After those, the pairs are tied in order, as long as they agree. */
static Parities *tie_webs(const PairSearch *search)
{
    const MirFunction *function = search->function;
    const Affinity *affinities = search->pairs.affinities;
    Parities *parities = parities_new(function);

    for (Value value = 1; value < function->values.count; value++) {
        ValueInfo info = function->values.items[value];

        if (info.bank == BANK_VECTOR && info.index)
            parity_tie(parities, affinities[value].web, affinities[value - 1].web, PARITY_OPPOSITE);
    }
    for (uint32_t i = search->latest_first.count; i--;) {
        const PairHalf *halves = search->latest_first.items[i]->halves;

        pair_tie(parities, &halves[0], &halves[1]);
    }
    return parities;
}

PlannedPairs ports_find_pairs(MirFunction *function, const Affinity *affinities)
{
    PairSearch search = {.function = function, .pairs.affinities = affinities};
    uint32_t time = 0;

    for (uint32_t block = 0; block < function->blocks.count; block++)
        time += function->blocks.items[block].instructions.count;
    for (uint32_t block = function->blocks.count; block--;) {
        const MirInstructions *list = &function->blocks.items[block].instructions;

        for (uint32_t i = list->count; i--; time--)
            if (list->items[i]->flags & MIR_PAIRED)
                add_pair(&search, &list->items[i], time + 1);
    }
    search.pairs.mentions = search.mentions.items;
    if (search.latest_first.count && pair_needs_parity(function))
        search.pairs.parities = tie_webs(&search);
    return search.pairs;
}

void ports_note_plan(const PlannedPairs *pairs, Value value, unsigned reg)
{
    if (pairs->parities && reg >= REGISTER_V0)
        parity_tie(pairs->parities, pairs->affinities[value].web, pairs->parities->even_register,
                   (Parity)(reg % 2));
}

/* The banks of a half's result and ports. */
typedef struct Banks {
    int result, ports[PORT_COUNT];
} Banks;

static int bank_of(const PlannedPairs *pairs, Value web, Value supposed, unsigned bank)
{
    unsigned planned = pairs->affinities[web].planned;

    if (web == supposed)
        return (int)(bank % VGPR_BANKS);
    return planned == NO_REGISTER ? UNKNOWN_BANK : (int)(planned % VGPR_BANKS);
}

static bool collide(int a, int b, int modulus)
{
    return a != UNKNOWN_BANK && b != UNKNOWN_BANK && ((a ^ b) & (modulus - 1)) == 0;
}

static bool is_lost(const PlannedPairs *pairs, const PlannedPair *pair, Value web, unsigned bank)
{
    int source_banks = pairs->parities ? 2 : VGPR_BANKS;
    Banks banks[2];
    const Banks *a = &banks[0], *b = &banks[1];

    for (unsigned i = 0; i < 2; i++) {
        banks[i].result = bank_of(pairs, pair->halves[i].result, web, bank);
        for (unsigned port = 0; port < PORT_COUNT; port++)
            banks[i].ports[port] = bank_of(pairs, pair->halves[i].ports[port], web, bank);
    }
    if (collide(a->result, b->result, 2) || collide(a->ports[2], b->ports[2], 2))
        return true;
    if (!collide(a->ports[0], b->ports[0], source_banks) && !collide(a->ports[1], b->ports[1], source_banks))
        return false;
    return !(pair->halves[0].commutes || pair->halves[1].commutes) ||
           collide(a->ports[0], b->ports[1], source_banks) || collide(a->ports[1], b->ports[0], source_banks);
}

void ports_count_conflicts(const PlannedPairs *pairs, Value value, unsigned offset, uint32_t now,
                           unsigned conflicts[VGPR_BANKS])
{
    if (!pairs->first_mention)
        return;

    Value web = pairs->affinities[value].web;
    uint32_t *first = &pairs->first_mention[web];
    Parity wanted = pairs->parities ? parity_between(pairs->parities, web, pairs->parities->even_register)
                                    : PARITY_UNKNOWN;

    /* The wrong parity loses a pair somewhere along the chain, though perhaps none of this web's own. */
    for (unsigned bank = 0; wanted != PARITY_UNKNOWN && bank < VGPR_BANKS; bank++)
        conflicts[bank] += (bank + offset) % 2 != wanted;
    while (*first && pairs->mentions[*first].pair->time < now)
        *first = pairs->mentions[*first].next;
    for (uint32_t i = *first, weighed = 0; i && weighed < MAX_MENTIONS_WEIGHED;
         i = pairs->mentions[i].next, weighed++)
        for (unsigned bank = 0; bank < VGPR_BANKS; bank++)
            conflicts[bank] += is_lost(pairs, pairs->mentions[i].pair, web, bank + offset);
}
