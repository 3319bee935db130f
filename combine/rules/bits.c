/* Rules for masks, right shifts and bit fields. All are exact.
 *
 * Most of these operations take a field out of a word. Seen that way, any chain of them is one field, which
 * is one instruction at most; and a sign extension is the same node however the author wrote it. */
#include "combine/rules/combiner.h"

enum { LONGEST_STRIP = 6 };

typedef struct BitField {
    Ref word;
    unsigned offset, width; /* the width is at least 1, and the field ends within the word */
    bool is_signed;
} BitField;

static bool match_field(const Dag *dag, const Node *node, BitField *field)
{
    uint64_t b = 0, c = 0;

    *field = (BitField){node->arg[0], 0, 32, op_is(node->op, IS_SIGNED)};
    if (node->op == OP_SIGN_EXTEND_INREG) {
        field->width = node->immediate;
        return true;
    }
    if (node->type != VALUE_B32 || !op_is_arithmetic(node->op) || op_table[node->op].operands < 2 ||
        node->op == OP_CONCAT || !match_constant(dag, node->arg[1], &b))
        return false;
    if (node->op == OP_AND) {
        field->width = bit_length(b);
        return b && is_power_of_two(b + 1);
    }
    field->offset = b & 31;
    field->width = 32 - field->offset;
    if (node->op == OP_SRL || node->op == OP_SRA)
        return true;
    if ((node->op != OP_UBFE && node->op != OP_SBFE) || !match_constant(dag, node->arg[2], &c) ||
        (c & 31) == 0)
        return false;
    field->width = MIN(field->width, (unsigned)c & 31);
    return true;
}

static uint32_t field_mask(BitField field)
{
    return (uint32_t)low_mask(field.width) << field.offset;
}

Ref strip_unwanted_bits(Combiner *combiner, Ref value, uint32_t wanted)
{
    for (unsigned step = 0; step < LONGEST_STRIP; step++) {
        Node node = node_at(combiner, value);
        BitField field;

        if (match_field(combiner->dag, &node, &field) && field.offset == 0 &&
            !(wanted & ~field_mask(field))) {
            value = field.word;
            continue;
        }
        if (node.op != OP_IADD && (!op_is(node.op, IS_BITWISE) || node.op == OP_NOT))
            break;

        /* A sum carries upward, so there the lower bits count too. */
        uint32_t counted = node.op == OP_IADD ? (uint32_t)low_mask(bit_length(wanted)) : wanted;
        KnownBits a = known_of(combiner, node.arg[0]), b = known_of(combiner, node.arg[1]);

        if (!(counted & ~(node.op == OP_AND ? b.ones | a.zeros : b.zeros)))
            value = node.arg[0];
        else if (!(counted & ~(node.op == OP_AND ? a.ones | b.zeros : a.zeros)))
            value = node.arg[1];
        else
            break;
    }
    return value;
}

/* The same field, taken from the operand of the node that made its word. */
static bool look_through(Combiner *combiner, BitField *field)
{
    Node node = node_at(combiner, field->word);
    BitField inner;
    uint64_t constant = 0;
    Ref x = NO_REF;

    if (match_field(combiner->dag, &node, &inner) && field->offset < inner.width) {
        if (field->offset + field->width > inner.width) {
            if (inner.is_signed && !field->is_signed)
                return false;
            field->is_signed = inner.is_signed;
            field->width = inner.width - field->offset;
        }
        field->word = inner.word;
        field->offset += inner.offset;
        return true;
    }
    if (match_with_constant(combiner, field->word, OP_SHL, &x, &constant) && constant <= field->offset) {
        field->word = x;
        field->offset -= (unsigned)constant;
        return true;
    }
    x = strip_unwanted_bits(combiner, field->word, field_mask(*field));
    if (x == field->word)
        return false;
    field->word = x;
    return true;
}

/* Known bits can show that the sign is clear, or that nothing above the field needs removing. */
static BitField loosened(Combiner *combiner, BitField field)
{
    KnownBits known = known_of(combiner, field.word);
    unsigned end = field.offset + field.width;

    if (field.is_signed && (known.zeros >> (end - 1) & 1))
        field.is_signed = false;
    if (field.is_signed ? known.sign_bits > 32 - end : known.maximum <= low_mask(end))
        field.width = 32 - field.offset;
    return field;
}

static Ref emit_field(Dag *dag, BitField field)
{
    if (field.offset + field.width == 32)
        return dag_with_constant(dag, field.is_signed ? OP_SRA : OP_SRL, field.word, field.offset);
    if (field.offset == 0 && !field.is_signed)
        return dag_with_constant(dag, OP_AND, field.word, field_mask(field));
    if (field.offset == 0 && (field.width == 8 || field.width == 16))
        return dag_emit(dag,
                        (Node){.op = OP_SIGN_EXTEND_INREG, .arg = {field.word}, .immediate = field.width});
    return dag_ternary(dag, field.is_signed ? OP_SBFE : OP_UBFE, field.word, dag_word(dag, field.offset),
                       dag_word(dag, field.width));
}

/* A field of x + c is the field of x, plus c's share, if no carry crosses either end of the field. The pieces
 * of unrolled indices, such as (i + 3) / 32 and (i + 3) % 32, are then shared. */
static Ref field_of_offset(Combiner *combiner, BitField field)
{
    Ref x = NO_REF;
    uint64_t constant = 0;

    if (field.is_signed || !match_with_constant(combiner, field.word, OP_IADD, &x, &constant))
        return NO_MATCH;

    KnownBits known = known_of(combiner, x);
    uint64_t below = low_mask(field.offset), share = constant >> field.offset & low_mask(field.width);
    uint64_t largest =
        MIN((uint64_t)known.maximum >> field.offset, (~known.zeros & field_mask(field)) >> field.offset);

    if (MIN(~known.zeros & below, (uint64_t)known.maximum) + (constant & below) > below ||
        largest + share > low_mask(field.width))
        return NO_MATCH;
    if (share && !combiner->in_address && !is_single_use(combiner, field.word))
        return NO_MATCH;

    Ref part = combine_with_constant(combiner, OP_SRL, x, field.offset);

    return combine_with_constant(combiner, OP_IADD,
                                 combine_with_constant(combiner, OP_AND, part, low_mask(field.width)), share);
}

static Ref simplify_field(Combiner *combiner, const Node *node)
{
    BitField field;

    if (!match_field(combiner->dag, node, &field))
        return NO_MATCH;
    for (unsigned step = 0; step < LONGEST_STRIP && look_through(combiner, &field);)
        step++;

    KnownBits known = known_of(combiner, field.word);

    if (!(field_mask(field) & ~known.zeros))
        return dag_word(combiner->dag, 0);

    Ref split = field_of_offset(combiner, field);

    return split ? split : emit_field(combiner->dag, loosened(combiner, field));
}

/* Whether the value is `x & m` with one mask for each byte, and lives on. Its bytes are then best taken from
 * it as they are, since a conversion reads a whole byte for free. */
static bool is_shared_byte_mask(const Combiner *combiner, Ref ref)
{
    Ref x = NO_REF;
    uint64_t mask = 0;

    return match_with_constant(combiner, ref, OP_AND, &x, &mask) && mask == (mask & 0xff) * 0x01010101 &&
           !is_single_use(combiner, ref);
}

/* (x & m) >> k  ->  (x >> k) & (m >> k), if that is a field.
 * (x << j) >> k  ->  x << (j - k), if no bit is lost. */
static Ref shift_right(Combiner *combiner, const Node *node)
{
    Ref x = NO_REF;
    uint64_t amount = 0, constant = 0;

    if (node->type != VALUE_B32)
        return NO_MATCH;
    if (!match_constant(combiner->dag, node->arg[1], &amount)) {
        x = strip_unwanted_bits(combiner, node->arg[1], 31);
        return x == node->arg[1] ? NO_MATCH : combine_binary(combiner, (Op)node->op, node->arg[0], x);
    }
    if (node->op == OP_SRA || amount > 31)
        return NO_MATCH;
    if (match_with_constant(combiner, node->arg[0], OP_AND, &x, &constant) &&
        is_power_of_two((constant >> amount) + 1) && !is_shared_byte_mask(combiner, node->arg[0]))
        return combine_with_constant(combiner, OP_AND, combine_binary(combiner, OP_SRL, x, node->arg[1]),
                                     constant >> amount);
    if (match_with_constant(combiner, node->arg[0], OP_SHL, &x, &constant) && constant > amount &&
        constant < 32 && known_of(combiner, x).maximum <= UINT32_MAX >> constant)
        return combine_with_constant(combiner, OP_SHL, x, constant - amount);
    return NO_MATCH;
}

/* (x + c) >> k  ->  (x >> k) + (c >> k), if the low bits cannot carry. Where x + c wraps, this differs in the
 * top k bits, so the rule fires only if no user can see those bits, as in the index of `vectors[(i + 8) /
 * 4]`. */
static Ref shift_offset_right(Combiner *combiner, const Node *node)
{
    Ref x = NO_REF;
    uint64_t amount = 0, constant = 0;

    if (combiner->depth > 1 || !combiner->in_address ||
        !match_constant(combiner->dag, node->arg[1], &amount) ||
        !match_with_constant(combiner, node->arg[0], OP_IADD, &x, &constant))
        return NO_MATCH;
    if (node->op == OP_UDIV)
        amount = is_power_of_two(amount) ? trailing_zeros(amount) : UINT32_MAX;

    uint64_t below = low_mask((unsigned)amount);

    if (amount > combiner->spare_bits || (~known_of(combiner, x).zeros & below) + (constant & below) > below)
        return NO_MATCH;
    return combine_with_constant(combiner, OP_IADD, combine_with_constant(combiner, OP_SRL, x, amount),
                                 (uint64_t)(sign_extend(constant & ~below, 32) / (int64_t)(below + 1)));
}

/* x >> (s + c)  ->  (x >> s) >> c, if the amount stays below 32. Unrolled code that picks bit after bit then
 * shares x >> s, and what is left is a constant field. */
static Ref shift_in_two_steps(Combiner *combiner, const Node *node)
{
    Ref amount = NO_REF;
    uint64_t constant = 0;

    if (node->type != VALUE_B32 ||
        (is_single_use(combiner, node->arg[0]) && !is_single_use(combiner, node->arg[1])) ||
        !match_with_constant(combiner, node->arg[1], OP_IADD, &amount, &constant) ||
        known_of(combiner, amount).maximum + constant > 31)
        return NO_MATCH;
    return combine_with_constant(combiner, (Op)node->op,
                                 combine_binary(combiner, (Op)node->op, node->arg[0], amount), constant);
}

/* ((x >> j) << k) & m  ->  (x << (k - j)) & m, or the like shift to the right, if m has no bit below k. */
static Ref mask_of_two_shifts(Combiner *combiner, const Node *node)
{
    Ref shifted = NO_REF, x = NO_REF;
    uint64_t mask = 0, up = 0, down = 0;

    if (node->type != VALUE_B32 || !match_constant(combiner->dag, node->arg[1], &mask) ||
        !match_with_constant(combiner, node->arg[0], OP_SHL, &shifted, &up) ||
        !match_with_constant(combiner, shifted, OP_SRL, &x, &down) || (up | down) > 31 ||
        (mask & low_mask((unsigned)up)) || !is_single_use(combiner, node->arg[0]))
        return NO_MATCH;
    x = up > down ? combine_with_constant(combiner, OP_SHL, x, up - down)
                  : combine_with_constant(combiner, OP_SRL, x, down - up);
    return combine_with_constant(combiner, OP_AND, x, mask & (UINT32_MAX >> down) << up);
}

/* (x << k) & m  ->  (x & (m >> k)) << k in an address, where the shift then joins the scaling of the index.
 */
static Ref mask_before_shift(Combiner *combiner, const Node *node)
{
    Ref x = NO_REF;
    uint64_t mask = 0, amount = 0;

    if (!combiner->in_address || node->type != VALUE_B32 ||
        !match_constant(combiner->dag, node->arg[1], &mask) || !is_power_of_two(mask + 1) ||
        !match_with_constant(combiner, node->arg[0], OP_SHL, &x, &amount) || amount > 31)
        return NO_MATCH;
    return combine_with_constant(combiner, OP_SHL, combine_with_constant(combiner, OP_AND, x, mask >> amount),
                                 amount);
}

/* Division by 2^k is a shift or a mask. Lowering knows that too, but addresses are shaped before it. */
static Ref divide_by_power(Combiner *combiner, const Node *node)
{
    uint64_t divisor = 0;

    if (!match_constant(combiner->dag, node->arg[1], &divisor) || !is_power_of_two(divisor) ||
        sign_extend(divisor, value_bits(node->type)) < 0)
        return NO_MATCH;
    if (node->op == OP_UMOD || node->op == OP_SMOD)
        return combine_with_constant(combiner, OP_AND, node->arg[0], divisor - 1);
    if (node->op == OP_SDIV &&
        (node->type != VALUE_B32 || !known_non_negative(known_of(combiner, node->arg[0]))))
        return NO_MATCH;
    return combine_with_constant(combiner, OP_SRL, node->arg[0], trailing_zeros(divisor));
}

/* (x op c) op d  ->  x op (c op d)        x ^ -1  ->  ~x */
static Ref merge_masks(Combiner *combiner, const Node *node)
{
    Ref x = NO_REF;
    uint64_t inner = 0, outer = 0;

    if (!match_constant(combiner->dag, node->arg[1], &outer))
        return NO_MATCH;
    if (node->op == OP_XOR && outer == low_mask(value_bits(node->type)))
        return combine_unary(combiner, OP_NOT, node->arg[0]);
    if (!match_with_constant(combiner, node->arg[0], (Op)node->op, &x, &inner) ||
        (outer == 0xff && is_shared_byte_mask(combiner, node->arg[0])))
        return NO_MATCH;
    return combine_with_constant(combiner, (Op)node->op, x,
                                 node->op == OP_AND  ? inner & outer
                                 : node->op == OP_OR ? inner | outer
                                                     : inner ^ outer);
}

/* x & m  ->  x, if x has no other bits; and what x does to the bits outside m is dropped. */
static Ref needless_mask(Combiner *combiner, const Node *node)
{
    uint64_t mask = 0;

    if (node->type != VALUE_B32 || !match_constant(combiner->dag, node->arg[1], &mask))
        return NO_MATCH;

    Ref x = strip_unwanted_bits(combiner, node->arg[0], (uint32_t)mask);

    if ((known_of(combiner, x).zeros | mask) == UINT32_MAX)
        return x;
    return x == node->arg[0] ? NO_MATCH : combine_binary(combiner, OP_AND, x, node->arg[1]);
}

/* x | y  ->  x + y in an address, if no bit is in both. */
static Ref disjoint_or(Combiner *combiner, const Node *node)
{
    if (!combiner->in_address || node->type != VALUE_B32)
        return NO_MATCH;

    uint32_t zeros = known_of(combiner, node->arg[0]).zeros;

    if ((zeros | known_of(combiner, node->arg[1]).zeros) != UINT32_MAX)
        return NO_MATCH;
    return combine_binary(combiner, OP_IADD, node->arg[0], node->arg[1]);
}

/* A half of a word is found in the word that it came from, where an instruction can name it directly. */
static Ref half_of_word(Combiner *combiner, const Node *node)
{
    BitField field = {node->arg[0], node->immediate, 16, false}, best = field;

    if (node->type != VALUE_B16 || dag_type(combiner->dag, field.word) != VALUE_B32)
        return NO_MATCH;
    for (unsigned step = 0; step < LONGEST_STRIP && look_through(combiner, &field) && field.width == 16;
         step++)
        if (field.offset % 16 == 0)
            best = field;
    return best.word == node->arg[0] ? NO_MATCH
                                     : dag_extract(combiner->dag, VALUE_B16, best.word, best.offset);
}

static Ref extend_half(Combiner *combiner, const Node *node)
{
    Node half = node_at(combiner, node->arg[0]);

    return half.op == OP_EXTRACT ? dag_word_from_bit(combiner->dag, half.arg[0], half.immediate) : NO_MATCH;
}

/* One word of a 64-bit result that nothing else uses is computed alone. */
static Ref word_of_wide(Combiner *combiner, const Node *node)
{
    Dag *dag = combiner->dag;
    Node wide = node_at(combiner, node->arg[0]);

    if (node->type != VALUE_B32 || wide.type != VALUE_B64 || !is_single_use(combiner, node->arg[0]))
        return NO_MATCH;
    if (op_kind(wide.op) == KIND_WIDE_MAD && dag_is_constant(dag, wide.arg[2], 0)) {
        Op high = wide.op == OP_UMAD_WIDE ? OP_UMUL_HIGH : OP_SMUL_HIGH;

        return combine_binary(combiner, node->immediate ? high : OP_IMUL, wide.arg[0], wide.arg[1]);
    }
    if (node->immediate || !op_is(wide.op, IS_MODULAR))
        return NO_MATCH;

    Ref a = dag_extract(dag, VALUE_B32, wide.arg[0], 0);

    return combine_binary(combiner, (Op)wide.op, a, dag_extract(dag, VALUE_B32, wide.arg[1], 0));
}

const Rule bit_rules[] = {
    RULE(merge_masks, OP_AND, OP_OR, OP_XOR),
    RULE(shift_offset_right, OP_SRL, OP_UDIV),
    RULE(divide_by_power, OP_UDIV, OP_SDIV, OP_UMOD, OP_SMOD),
    RULE(shift_right, OP_SRL, OP_SRA),
    RULE(shift_in_two_steps, OP_SRL, OP_SRA),
    RULE(mask_of_two_shifts, OP_AND),
    RULE(mask_before_shift, OP_AND),
    RULE(simplify_field, OP_AND, OP_SRL, OP_SRA, OP_UBFE, OP_SBFE, OP_SIGN_EXTEND_INREG),
    RULE(needless_mask, OP_AND),
    RULE(disjoint_or, OP_OR, OP_XOR),
    RULE(half_of_word, OP_EXTRACT),
    RULE(word_of_wide, OP_EXTRACT),
    RULE(extend_half, OP_ANY_EXTEND),
    {0},
};
