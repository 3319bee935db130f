/* The rules, indexed by operation, so that a rule fires from whichever file holds it.
 *
 * Every rule that fires gets a number, which --trace-rules prints and --rule-limit stops at. A rule gets its
 * number before it runs, since what it builds goes through the rules again, and those come after it. */
#include "combine/rules/combiner.h"

#include <inttypes.h>

typedef struct RuleLink {
    const Rule *rule;
    struct RuleLink *next;
} RuleLink;

typedef struct Firing {
    const Rule *rule;
    Op op;
    Location location;
} Firing;

typedef struct RuleIndex {
    RuleLink *first[OP_COUNT], *last[OP_COUNT];
    VECTOR(Firing) firings; /* of this pass, if they are traced or limited */
} RuleIndex;

static void add_rule(RuleIndex *index, Arena *arena, unsigned op, const Rule *rule)
{
    RuleLink *link = ARENA_UNSET_ARRAY(arena, RuleLink, 1);

    *link = (RuleLink){rule, NULL};
    *(index->last[op] ? &index->last[op]->next : &index->first[op]) = link;
    index->last[op] = link;
}

RuleIndex *index_rules(Arena *arena)
{
    static const Rule *const tables[] = {condition_rules, arithmetic_rules, regrouping_rules,
                                         bit_rules,       float_rules,      memory_rules};
    RuleIndex *index = ARENA_NEW(arena, RuleIndex);

    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        for (const Rule *rule = tables[table]; rule->apply; rule++) {
            for (unsigned position = 0; position < MOST_RULE_OPS && rule->ops[position]; position++)
                add_rule(index, arena, rule->ops[position], rule);
            for (unsigned op = 0; rule->kinds && op < OP_COUNT; op++)
                if (rule->kinds >> op_kind(op) & 1)
                    add_rule(index, arena, op, rule);
        }
    }
    return index;
}

/* A rule that puts its node in a normal form may build the same node again. That does not count as firing. */
static bool has_changed(const Combiner *combiner, const Node *node, Ref value)
{
    Node built = node_at(combiner, value);

    built.location = node->location;
    return memcmp(&built, node, sizeof built) != 0;
}

static Ref apply_watched(Combiner *combiner, const Rule *rule, const Node *node)
{
    RuleProbe *probe = &combiner->dag->shader->rules;
    RuleIndex *index = combiner->rules;
    uint32_t earlier = index->firings.count;

    if (probe->is_limited && probe->fired == probe->limit)
        return NO_MATCH;
    probe->fired++;
    VECTOR_PUSH(combiner->rewrite.scratch, &index->firings,
                (Firing){rule, (Op)node->op, combiner->dag->location});

    Ref value = rule->apply(combiner, node);

    if (index->firings.count == earlier + 1 && (!value || !has_changed(combiner, node, value))) {
        probe->fired--;
        index->firings.count--;
    }
    return value;
}

Ref apply_rules(Combiner *combiner, const Node *node)
{
    const RuleProbe *probe = &combiner->dag->shader->rules;
    bool is_watched = probe->trace || probe->is_limited;
    Ref value = NO_MATCH;

    for (const RuleLink *link = combiner->rules->first[node->op]; link && !value; link = link->next)
        value = is_watched ? apply_watched(combiner, link->rule, node) : link->rule->apply(combiner, node);
    return value;
}

void trace_rules(const Combiner *combiner)
{
    const Shader *shader = combiner->dag->shader;
    const RuleIndex *index = combiner->rules;
    uint64_t number = shader->rules.fired - index->firings.count;

    for (uint32_t position = 0; shader->rules.trace && position < index->firings.count; position++) {
        Firing firing = index->firings.items[position];
        Place place = sources_place(shader->diagnostics->sources, firing.location);

        text_format(shader->rules.trace, "rule %" PRIu64 ": %s on %s", ++number, firing.rule->name,
                    op_table[firing.op].name);
        if (firing.location != NO_LOCATION)
            text_format(shader->rules.trace, " at %s:%u:%u", place.file, place.line, place.column);
        text_append_character(shader->rules.trace, '\n');
    }
}
