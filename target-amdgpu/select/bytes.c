/* Expressions that only move bytes about.
 *
 * Masks, shifts and fields at byte boundaries are traced back to where each byte of their result comes from.
 * If that is at most two words, one v_perm_b32 does it all. */
#include "target-amdgpu/select/selector.h"

enum {
    WORD_BYTES = 4,
    MAX_DEPTH = 5,
    WORTHWHILE_NODES = 3, /* two are mostly one instruction anyway, and need no literal */
    PERMUTE_ZERO = 0x0c,
};

/* A byte whose `word` is NO_REF is zero. */
typedef struct Bytes {
    WordByte from[WORD_BYTES];
    unsigned absorbed; /* nodes that were seen through */
} Bytes;

static Bytes own_bytes(const Selector *selector, Ref ref)
{
    Bytes bytes = {0};

    for (unsigned i = 0; i < WORD_BYTES; i++)
        if ((uint8_t)(selector->known[ref].zeros >> 8 * i) != UINT8_MAX)
            bytes.from[i] = (WordByte){ref, i};
    return bytes;
}

static bool match_byte_count(const Dag *dag, Ref ref, int *count)
{
    uint64_t bits;

    if (!match_constant(dag, ref, &bits) || bits % 8)
        return false;
    *count = (int)(bits % 32 / 8);
    return true;
}

/* Whether the node is operand a, moved down by `shift` bytes and then masked by whole bytes. */
static bool match_move(const Dag *dag, const Node *node, int *shift, uint32_t *mask)
{
    uint64_t bits;
    int width;

    *shift = 0;
    *mask = UINT32_MAX;
    switch (node->op) {
    case OP_SRL: return match_byte_count(dag, node->arg[1], shift);
    case OP_SHL:
        if (!match_byte_count(dag, node->arg[1], shift))
            return false;
        *shift = -*shift;
        return true;
    case OP_UBFE:
        if (!match_byte_count(dag, node->arg[1], shift) || !match_byte_count(dag, node->arg[2], &width))
            return false;
        *mask = (uint32_t)low_mask(8 * (unsigned)width);
        return true;
    case OP_AND:
        if (!match_constant(dag, node->arg[1], &bits))
            return false;
        *mask = (uint32_t)bits;
        return (*mask & 0x01010101) * UINT8_MAX == *mask;
    default: return false;
    }
}

/* With `absorbing`, only nodes that have no other user are seen through. */
static Bytes trace(const Selector *selector, Ref ref, unsigned depth, bool absorbing)
{
    const Node *node = dag_node(selector->dag, ref);
    Bytes bytes = {0};
    uint32_t mask;
    int shift;

    if (depth == MAX_DEPTH || !select_is_near(selector, ref) ||
        (depth && absorbing && !select_can_absorb(selector, ref)))
        return own_bytes(selector, ref);
    if (match_move(selector->dag, node, &shift, &mask)) {
        Bytes operand = trace(selector, node->arg[0], depth + 1, absorbing);

        for (int i = MAX(0, -shift); i < WORD_BYTES && i + shift < WORD_BYTES; i++)
            if (mask >> 8 * i & 1)
                bytes.from[i] = operand.from[i + shift];
        bytes.absorbed = operand.absorbed + 1;
        return bytes;
    }
    if ((node->op != OP_OR && node->op != OP_IADD) ||
        !select_are_disjoint(selector, node->arg[0], node->arg[1]))
        return own_bytes(selector, ref);

    Bytes other = trace(selector, node->arg[1], depth + 1, absorbing);
    bytes = trace(selector, node->arg[0], depth + 1, absorbing);
    for (unsigned i = 0; i < WORD_BYTES; i++) {
        if (bytes.from[i].word && other.from[i].word)
            return own_bytes(selector, ref);
        if (other.from[i].word)
            bytes.from[i] = other.from[i];
    }
    bytes.absorbed += other.absorbed + 1;
    return bytes;
}

bool select_match_byte(const Selector *selector, Ref ref, WordByte *byte)
{
    if (selector->known[ref].maximum > UINT8_MAX)
        return false;
    *byte = trace(selector, ref, 0, false).from[0];
    return byte->word != NO_REF;
}

MirOperand select_byte_permute(Selector *selector, Ref ref)
{
    Bytes bytes = trace(selector, ref, 0, true);
    Ref words[2] = {NO_REF, NO_REF};
    uint32_t control = 0;

    if (bytes.absorbed < WORTHWHILE_NODES)
        return (MirOperand){0};
    for (unsigned i = 0; i < WORD_BYTES; i++) {
        WordByte byte = bytes.from[i];
        unsigned source = words[0] && words[0] != byte.word;

        if (!byte.word) {
            control |= (uint32_t)PERMUTE_ZERO << 8 * i;
            continue;
        }
        if (words[source] && words[source] != byte.word)
            return (MirOperand){0};
        words[source] = byte.word;
        control |= (WORD_BYTES * source + byte.index) << 8 * i;
    }
    if (!words[0])
        return select_word_constant(0);
    return ALU(selector, V_PERM_B32, words[1] ? select_value(selector, words[1]) : select_word_constant(0),
               select_value(selector, words[0]), select_word_constant(control));
}
