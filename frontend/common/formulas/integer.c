/* The integer functions (section 8.8 of the GLSL specification).
 *
 * The DAG counts and moves bits only in words, so narrow values are extended and 64-bit ones are split. */
#include "frontend/common/formulas/arithmetic.h"

enum { WORD_BITS = 32 };

Ref formula_add_carry(Slice *slice)
{
    Dag *dag = slice->dag;
    Ref sum = dag_binary(dag, OP_IADD, slice->in[0], slice->in[1]);

    slice->out[2] = word_from_truth(dag, dag_binary(dag, OP_ULT, sum, slice->in[0]));
    return sum;
}

Ref formula_subtract_borrow(Slice *slice)
{
    Dag *dag = slice->dag;

    slice->out[2] = word_from_truth(dag, dag_binary(dag, OP_ULT, slice->in[0], slice->in[1]));
    return dag_binary(dag, OP_ISUB, slice->in[0], slice->in[1]);
}

/* The variant gives the high half. */
Ref formula_multiply_extended(Slice *slice)
{
    Dag *dag = slice->dag;

    if (dag_type(dag, slice->in[0]) != VALUE_B32) {
        slice->out[2] = dag_binary(dag, slice->variant, slice->in[0], slice->in[1]);
        slice->out[3] = dag_binary(dag, OP_IMUL, slice->in[0], slice->in[1]);
        return NO_REF;
    }

    /* One instruction gives both words of a product of words. */
    Ref a = dag_resize(dag, VALUE_B64, slice->in[0], slice->variant == OP_SMUL_HIGH);
    Ref b = dag_resize(dag, VALUE_B64, slice->in[1], slice->variant == OP_SMUL_HIGH);
    Ref product = dag_binary(dag, OP_IMUL, a, b);

    slice->out[2] = dag_extract(dag, VALUE_B32, product, 32);
    slice->out[3] = dag_extract(dag, VALUE_B32, product, 0);
    return NO_REF;
}

static Ref as_word(const Slice *slice, unsigned index)
{
    return dag_resize(slice->dag, VALUE_B32, slice->in[index], false);
}

/* Gives a word the width of the first argument. */
static Ref from_word(const Slice *slice, Ref word)
{
    return dag_resize(slice->dag, dag_type(slice->dag, slice->in[0]), word, true);
}

/* The instructions take a field's width modulo 32, so a field of the whole word needs a case of its own. */
static Ref unless_whole_word(const Slice *slice, Ref width, Ref partial, Ref whole)
{
    Dag *dag = slice->dag;

    if (scalar_bits(slice->scalar) < WORD_BITS)
        return from_word(slice, partial);
    return choose(dag, dag_with_constant(dag, OP_ULT, width, WORD_BITS), partial, whole);
}

Ref formula_bitfield_extract(Slice *slice)
{
    Ref value = as_word(slice, 0), offset = as_word(slice, 1), width = as_word(slice, 2);
    Ref field =
        dag_ternary(slice->dag, scalar_is_signed(slice->scalar) ? OP_SBFE : OP_UBFE, value, offset, width);

    return unless_whole_word(slice, width, field, value);
}

Ref formula_bitfield_insert(Slice *slice)
{
    Dag *dag = slice->dag;
    Ref base = as_word(slice, 0), insert = as_word(slice, 1), offset = as_word(slice, 2),
        width = as_word(slice, 3);
    Ref ones = dag_with_constant(dag, OP_ISUB, dag_binary(dag, OP_SHL, dag_word(dag, 1), width), 1);
    Ref mask = dag_binary(dag, OP_SHL, ones, offset);
    Ref merged = dag_ternary(dag, OP_BIT_SELECT, mask, dag_binary(dag, OP_SHL, insert, offset), base);

    return unless_whole_word(slice, width, merged, insert);
}

Ref formula_bitfield_reverse(Slice *slice)
{
    Ref reversed = dag_unary(slice->dag, OP_BIT_REVERSE, as_word(slice, 0));

    return from_word(slice,
                     dag_with_constant(slice->dag, OP_SRL, reversed, WORD_BITS - scalar_bits(slice->scalar)));
}

/* Counting and finding bits */

/* `op` on the high word of a B64, if `is_high`, or else on the low word of any integer. */
static Ref on_word(Dag *dag, Op op, Ref value, bool is_high)
{
    return dag_unary(dag, op,
                     is_high ? dag_extract(dag, VALUE_B32, value, WORD_BITS)
                             : dag_resize(dag, VALUE_B32, value, false));
}

/* Of two counts of zeros, each -1 if its word is empty, the count across both. Setting the bit for 32 leaves
 * -1 as it is, and -1 is the largest unsigned number. */
static Ref count_across(Dag *dag, Op op, Ref value, bool starts_high)
{
    Ref first = on_word(dag, op, value, starts_high);
    Ref second = dag_with_constant(dag, OP_OR, on_word(dag, op, value, !starts_high), WORD_BITS);

    return dag_binary(dag, OP_UMIN, first, second);
}

Ref count_set_bits(Dag *dag, Ref value)
{
    Ref count = on_word(dag, OP_BIT_COUNT, value, false);

    if (dag_type(dag, value) != VALUE_B64)
        return count;
    return dag_binary(dag, OP_IADD, count, on_word(dag, OP_BIT_COUNT, value, true));
}

Ref lowest_set_bit(Dag *dag, Ref value)
{
    return dag_type(dag, value) == VALUE_B64 ? count_across(dag, OP_TRAILING_ZEROS, value, false)
                                             : on_word(dag, OP_TRAILING_ZEROS, value, false);
}

/* Turns a count from the top into a position, and keeps -1. For counts below the width, subtracting from
 * width - 1 flips the low bits; -1 becomes a smaller negative number, which the maximum restores. */
static Ref position_from_top(Dag *dag, Ref count, unsigned width)
{
    return dag_with_constant(dag, OP_SMAX, dag_with_constant(dag, OP_XOR, count, width - 1), UINT32_MAX);
}

Ref highest_set_bit(Dag *dag, Ref value)
{
    if (dag_type(dag, value) == VALUE_B64)
        return position_from_top(dag, count_across(dag, OP_LEADING_ZEROS, value, true), 2 * WORD_BITS);
    return position_from_top(dag, on_word(dag, OP_LEADING_ZEROS, value, false), WORD_BITS);
}

Ref formula_bit_count(Slice *slice)
{
    return from_word(slice, count_set_bits(slice->dag, slice->in[0]));
}

Ref formula_find_lsb(Slice *slice)
{
    return from_word(slice, lowest_set_bit(slice->dag, slice->in[0]));
}

/* Of a negative number, the highest bit that is clear. */
Ref formula_find_msb(Slice *slice)
{
    Dag *dag = slice->dag;
    Ref value = slice->in[0];

    if (slice->scalar == SCALAR_INT64) {
        value = dag_binary(dag, OP_XOR, value, dag_with_constant(dag, OP_SRA, value, 2 * WORD_BITS - 1));
    } else if (scalar_is_signed(slice->scalar)) {
        Ref signs = dag_unary(dag, OP_LEADING_SIGNS, dag_resize(dag, VALUE_B32, value, true));

        return from_word(slice, position_from_top(dag, signs, WORD_BITS));
    }
    return from_word(slice, highest_set_bit(dag, value));
}
