/* What the combiner's rules are written with.
 *
 * A rule is given a node that is about to be added, with operands that are already in their final form. It
 * returns an equivalent value, or NO_MATCH without having built anything. It builds through the combine_
 * functions, which apply the rules again, so each rule must lead to a form that none leads back from. */
#ifndef WAVECC_COMBINE_COMBINER_H
#define WAVECC_COMBINE_COMBINER_H

#include "combine/rules/facts.h"
#include "dag/analysis/known_bits.h"

enum { NO_MATCH = NO_REF };

/* What a value's users do with it. */
typedef enum ValueRole {
    ROLE_ADDRESS = 1, /* an access's offset, or a term or factor of nothing but such */
    ROLE_ADDEND = 2,  /* an operand of an FADD that may be fused */
    ROLE_OTHER = 4,
} ValueRole;

typedef struct Usage {
    uint32_t count;
    uint32_t roles;
    Ref row_offset; /* if the value is a sum, the term that should stay outermost; see regroup.c */
} Usage;

typedef struct Combiner {
    Rewrite rewrite;
    Dag *dag;
    struct RuleIndex *rules;
    KnownBitsCache known;
    VECTOR(Usage) usage;   /* of the output's nodes, as foreseen from the input's; it guides choices only */
    bool in_address;       /* the current node has no role but ROLE_ADDRESS */
    unsigned spare_bits;   /* how many of its highest bits none of its users can see */
    bool is_sign_extended; /* it is an unsigned narrow load, whose only user extends its sign */
    Facts facts;
    VECTOR(uint32_t) ranks; /* of the output's nodes; see regroup.c */
    bool is_ranked;
    unsigned depth;
} Combiner;

enum { MOST_RULE_OPS = 8 };

/* A rule is tried on the operations that it lists, and on all operations of the kinds that it lists. */
typedef struct Rule {
    const char *name;
    Ref (*apply)(Combiner *combiner, const Node *node);
    uint16_t ops[MOST_RULE_OPS];
    uint32_t kinds; /* a bit for each OpKind */
} Rule;

#define RULE(function, ...)                         \
    {                                               \
        #function, function, .ops = { __VA_ARGS__ } \
    }
#define RULE_ON_KINDS(function, mask) {#function, function, .kinds = (mask)}

/* Each file of rules ends in its table, and each table in an empty row. The first rule that matches wins: the
 * tables are tried in this order, and each from the top. */
extern const Rule condition_rules[], arithmetic_rules[], regrouping_rules[], bit_rules[], float_rules[],
    memory_rules[];

/* index.c: finds the rules for each operation, applies them, and writes the trace of those that fired. */
struct RuleIndex *index_rules(Arena *arena);
Ref apply_rules(Combiner *combiner, const Node *node);
void trace_rules(const Combiner *combiner);

Ref combine_emit(Combiner *combiner, Node node);

static inline Ref combine_ternary(Combiner *combiner, Op op, Ref a, Ref b, Ref c)
{
    return combine_emit(combiner, (Node){.op = op, .arg = {a, b, c}});
}

static inline Ref combine_binary(Combiner *combiner, Op op, Ref a, Ref b)
{
    return combine_ternary(combiner, op, a, b, NO_REF);
}

static inline Ref combine_unary(Combiner *combiner, Op op, Ref a)
{
    return combine_ternary(combiner, op, a, NO_REF, NO_REF);
}

static inline Ref combine_with_constant(Combiner *combiner, Op op, Ref a, uint64_t bits)
{
    ValueType type = op_is(op, IS_SHIFT) ? VALUE_B32 : dag_type(combiner->dag, a);

    return combine_binary(combiner, op, a, dag_constant(combiner->dag, type, bits));
}

/* A copy, which stays good while nodes are added. */
static inline Node node_at(const Combiner *combiner, Ref ref)
{
    return *dag_node(combiner->dag, ref);
}

static inline KnownBits known_of(Combiner *combiner, Ref ref)
{
    return known_bits(&combiner->known, ref);
}

static inline Usage usage_of(const Combiner *combiner, Ref ref)
{
    return ref < combiner->usage.count ? combiner->usage.items[ref] : (Usage){0};
}

static inline Usage *usage_slot(Combiner *combiner, Ref ref)
{
    while (combiner->usage.count <= ref)
        VECTOR_PUSH(combiner->rewrite.scratch, &combiner->usage, (Usage){0});
    return &combiner->usage.items[ref];
}

/* Whether the operand dies if the current node no longer needs it. */
static inline bool is_single_use(const Combiner *combiner, Ref ref)
{
    return usage_of(combiner, ref).count <= 1;
}

/* Matches `x op constant`. */
static inline bool match_with_constant(const Combiner *combiner, Ref ref, Op op, Ref *x, uint64_t *constant)
{
    const Node *node = dag_node(combiner->dag, ref);

    if (node->op != op || !match_constant(combiner->dag, node->arg[1], constant))
        return false;
    *x = node->arg[0];
    return true;
}

/* An existing value, simpler if possible, that equals the B32 `value` in the `wanted` bits. */
Ref strip_unwanted_bits(Combiner *combiner, Ref value, uint32_t wanted);

/* The rank of a value that is not computed from its operands alone. */
void set_rank(Combiner *combiner, Ref value, uint32_t loop_depth, bool is_divergent);

/* By input node, whether it is an unsigned narrow load that the signed one can replace. */
bool *find_sign_extended_loads(const Rewrite *rewrite);

#endif
