/* Rules for floats.
 *
 * Vulkan lets a compiler contract and reassociate, and ignore the sign of zero, infinities and NaNs, unless a
 * value is `precise`. A rule that relies on this says that it is inexact, and asks may_relax. That also keeps
 * it away from nodes with a rounding or denormal mode, since an author who sets a mode cares about each
 * rounding. */
#include "combine/rules/combiner.h"

#include "dag/evaluate.h"

#include <math.h>

enum { LONGEST_CHAIN = 8 };

static bool may_relax(const Node *node)
{
    return node->flags == 0;
}

static bool match_float(const Combiner *combiner, Ref ref, double *value)
{
    uint64_t bits = 0;

    if (!match_constant(combiner->dag, ref, &bits))
        return false;
    *value = float_value(dag_type(combiner->dag, ref), bits);
    return true;
}

static bool is_float(const Combiner *combiner, Ref ref, double wanted)
{
    double value = 0;

    return match_float(combiner, ref, &value) && value == wanted;
}

/* x * 1  ->  x        x * -1  ->  -x        (-x) * (-y)  ->  x * y        (-x) * c  ->  x * -c */
static Ref simplify_product(Combiner *combiner, const Node *node)
{
    Node a = node_at(combiner, node->arg[0]), b = node_at(combiner, node->arg[1]), simpler = *node;

    if (a.op == OP_FNEG && (b.op == OP_FNEG || b.op == OP_CONSTANT)) {
        simpler.arg[0] = a.arg[0];
        simpler.arg[1] = dag_unary(combiner->dag, OP_FNEG, node->arg[1]);
        return combine_emit(combiner, simpler);
    }
    if ((node->flags & FLOAT_FLUSH) ||
        !(is_float(combiner, node->arg[1], 1) || is_float(combiner, node->arg[1], -1)))
        return NO_MATCH;

    Ref product =
        is_float(combiner, node->arg[1], 1) ? node->arg[0] : combine_unary(combiner, OP_FNEG, node->arg[0]);

    return node->op == OP_FMUL ? product : combine_binary(combiner, OP_FADD, product, node->arg[2]);
}

/* x + 0  ->  x        fma(x, y, 0)  ->  x * y.  Inexact: -0 + 0 is +0. */
static Ref add_zero(Combiner *combiner, const Node *node)
{
    if (!may_relax(node) || !is_float(combiner, node->arg[node->op == OP_FADD ? 1 : 2], 0))
        return NO_MATCH;
    return node->op == OP_FADD ? node->arg[0] : combine_binary(combiner, OP_FMUL, node->arg[0], node->arg[1]);
}

/* x * 0  ->  0        fma(x, 0, z)  ->  z.  Inexact: x may be infinite or NaN. Filter kernels and matrices
 * are full of zeros, and this drops the loads that they multiply, as Vulkan drivers do. */
static Ref multiply_by_zero(Combiner *combiner, const Node *node)
{
    return may_relax(node) && is_float(combiner, node->arg[1], 0) ? node->arg[node->op == OP_FMUL ? 1 : 2]
                                                                  : NO_MATCH;
}

/* (x * c) * d  ->  x * (c * d).  Inexact; not if the new constant leaves the range of normal numbers. */
static Ref multiply_constants(Combiner *combiner, const Node *node)
{
    Node inner = node_at(combiner, node->arg[0]), simpler = *node;
    double c = 0, d = 0, range = node->type == VALUE_B16 ? 0x1p14 : 0x1p100;

    if (inner.op != OP_FMUL || !may_relax(node) || !may_relax(&inner) ||
        !match_float(combiner, inner.arg[1], &c) || !match_float(combiner, node->arg[1], &d) ||
        !(fabs(c * d) < range && fabs(c * d) > 1 / range))
        return NO_MATCH;
    simpler.arg[0] = inner.arg[0];
    simpler.arg[1] = dag_float(combiner->dag, (ValueType)node->type, c * d);
    return combine_emit(combiner, simpler);
}

/* Matches a product, negated or not, that will die when its users have absorbed it. */
static bool match_product(const Combiner *combiner, Ref ref, Node *product, bool *is_negated)
{
    *is_negated = dag_op(combiner->dag, ref) == OP_FNEG;
    if (*is_negated)
        ref = node_at(combiner, ref).arg[0];
    *product = node_at(combiner, ref);
    return product->op == OP_FMUL && may_relax(product) &&
           (is_single_use(combiner, ref) || usage_of(combiner, ref).roles == ROLE_ADDEND);
}

/* x * y + z  ->  fma(x, y, z).  Inexact. It waits for lowering, which makes products out of divisions. */
static Ref contract(Combiner *combiner, const Node *node)
{
    if (!may_relax(node) || !combiner->dag->shader->lowered)
        return NO_MATCH;
    for (unsigned side = 2; side-- > 0;) {
        Node product;
        bool is_negated = false;

        if (match_product(combiner, node->arg[side], &product, &is_negated)) {
            Ref x = is_negated ? combine_unary(combiner, OP_FNEG, product.arg[0]) : product.arg[0];

            return combine_ternary(combiner, OP_FMA, x, product.arg[1], node->arg[!side]);
        }
    }
    return NO_MATCH;
}

/* fma(a, b, c * d) + z  ->  fma(a, b, fma(c, d, z)), which saves the sum in `z += dot(u, v)`.  Inexact. */
static Ref extend_chain(Combiner *combiner, const Node *node)
{
    if (!may_relax(node) || !combiner->dag->shader->lowered)
        return NO_MATCH;
    for (unsigned side = 2; side-- > 0;) {
        Node chain[LONGEST_CHAIN];
        unsigned length = 0;

        for (Ref link = node->arg[side]; length < LONGEST_CHAIN && is_single_use(combiner, link);
             link = chain[length++].arg[2]) {
            chain[length] = node_at(combiner, link);
            if ((chain[length].op != OP_FMUL && chain[length].op != OP_FMA) || !may_relax(&chain[length]))
                break;
            if (chain[length].op == OP_FMA)
                continue;

            Ref sum = node->arg[!side];

            for (unsigned index = length + 1; index-- > 0;)
                sum = dag_ternary(combiner->dag, OP_FMA, chain[index].arg[0], chain[index].arg[1], sum);
            return sum;
        }
    }
    return NO_MATCH;
}

/* min(max(x, 0), 1)  ->  saturate(x) */
static Ref clamp_to_unit(Combiner *combiner, const Node *node)
{
    Node inner = node_at(combiner, node->arg[0]);

    if (inner.op != OP_FMAX || inner.flags != node->flags ||
        !dag_is_constant(combiner->dag, inner.arg[1], 0) || !is_float(combiner, node->arg[1], 1))
        return NO_MATCH;
    return combine_unary(combiner, OP_SATURATE, inner.arg[0]);
}

/* |-x|  ->  |x|        ||x||  ->  |x| */
static Ref absolute_of_sign(Combiner *combiner, const Node *node)
{
    Node inner = node_at(combiner, node->arg[0]);

    return inner.op == OP_FNEG || inner.op == OP_FABS ? combine_unary(combiner, OP_FABS, inner.arg[0])
                                                      : NO_MATCH;
}

/* 1 / sqrt(x)  ->  rsq(x).  Inexact, but closer. */
static Ref inverse_root(Combiner *combiner, const Node *node)
{
    Node inner = node_at(combiner, node->arg[0]);

    if (inner.op != OP_SQRT || !may_relax(node) || !may_relax(&inner))
        return NO_MATCH;
    return combine_unary(combiner, OP_RSQ, inner.arg[0]);
}

/* 1 / exp2(x)  ->  exp2(-x)        log2(1 / x)  ->  -log2(x).  Inexact, but closer. A division by a power
 * and the logarithm of a quotient then take one slow instruction less. */
static Ref reciprocal_as_sign(Combiner *combiner, const Node *node)
{
    Node inner = node_at(combiner, node->arg[0]);

    if (inner.op != (node->op == OP_RCP ? OP_EXP2 : OP_RCP) || !may_relax(node) || !may_relax(&inner) ||
        !is_single_use(combiner, node->arg[0]))
        return NO_MATCH;
    if (node->op == OP_RCP)
        return combine_unary(combiner, OP_EXP2, combine_unary(combiner, OP_FNEG, inner.arg[0]));
    return combine_unary(combiner, OP_FNEG, combine_unary(combiner, OP_LOG2, inner.arg[0]));
}

/* floor(float(i))  ->  float(i), and so for any rounding of what is whole already. */
static Ref round_whole(Combiner *combiner, const Node *node)
{
    return op_is(dag_op(combiner->dag, node->arg[0]), IS_WHOLE) ? node->arg[0] : NO_MATCH;
}

/* Whether a float is the exact widening of a half that exists already, or a SELECT between two such floats.
 */
static bool is_widened(const Combiner *combiner, Ref ref, bool may_choose)
{
    const Node *node = dag_node(combiner->dag, ref);
    double value = 0;

    switch (node->op) {
    case OP_CONSTANT:
        return match_float(combiner, ref, &value) &&
               float_value(VALUE_B16, float_bits(VALUE_B16, value)) == value;
    case OP_FLOAT_TO_FLOAT:
        return dag_type(combiner->dag, node->arg[0]) == VALUE_B16 && !(node->flags & FLOAT_MODE);
    case OP_FNEG:
    case OP_FABS: return is_widened(combiner, node->arg[0], false);
    case OP_SELECT:
        return may_choose && is_single_use(combiner, ref) && is_widened(combiner, node->arg[1], false) &&
               is_widened(combiner, node->arg[2], false);
    default: return false;
    }
}

static Ref half_of_widened(Combiner *combiner, Ref ref)
{
    Node node = node_at(combiner, ref);

    if (node.op == OP_CONSTANT)
        return dag_convert(combiner->dag, OP_FLOAT_TO_FLOAT, VALUE_B16, ref);
    if (node.op == OP_FLOAT_TO_FLOAT)
        return node.arg[0];
    for (unsigned index = node.op == OP_SELECT; index < op_table[node.op].operands; index++)
        node.arg[index] = half_of_widened(combiner, node.arg[index]);
    return combine_emit(combiner, node);
}

/* half(float(h))  ->  h        half(float(g) op float(h))  ->  g op h, for a sum or a product.
 * The second is exact, because a float has more than twice the digits of a half, so rounding twice does no
 * harm. */
static Ref narrow_widened(Combiner *combiner, const Node *node)
{
    Node inner = node_at(combiner, node->arg[0]);

    if (node->type != VALUE_B16 || ((node->flags | inner.flags) & FLOAT_MODE))
        return NO_MATCH;
    if (is_widened(combiner, node->arg[0], true) ||
        ((inner.op == OP_FADD || inner.op == OP_FMUL) && is_single_use(combiner, node->arg[0]) &&
         is_widened(combiner, inner.arg[0], false) && is_widened(combiner, inner.arg[1], false)))
        return half_of_widened(combiner, node->arg[0]);
    return NO_MATCH;
}

/* dot(a, b, float(half(dot(c, d, z))))  ->  dot(a, b, dot(c, d, z)), for a sum that is kept in a half.
 * Inexact: as in any contraction, a rounding between two operations is left out. */
static Ref contract_dots(Combiner *combiner, const Node *node)
{
    Node widening = node_at(combiner, node->arg[2]), simpler = *node;

    if (widening.op != OP_FLOAT_TO_FLOAT || !may_relax(&widening))
        return NO_MATCH;

    Node narrowing = node_at(combiner, widening.arg[0]);

    if (narrowing.op != OP_FLOAT_TO_FLOAT || !may_relax(&narrowing) ||
        dag_op(combiner->dag, narrowing.arg[0]) != OP_FLOAT_DOT ||
        dag_type(combiner->dag, narrowing.arg[0]) != node->type)
        return NO_MATCH;
    simpler.arg[2] = narrowing.arg[0];
    return combine_emit(combiner, simpler);
}

/* The unsigned conversion can read a byte of its operand directly. */
static Ref convert_non_negative(Combiner *combiner, const Node *node)
{
    Node simpler = *node;

    if (dag_type(combiner->dag, node->arg[0]) != VALUE_B32 ||
        !known_non_negative(known_of(combiner, node->arg[0])))
        return NO_MATCH;
    simpler.op = OP_UNSIGNED_TO_FLOAT;
    return combine_emit(combiner, simpler);
}

/* int(trunc(x))  ->  int(x) */
static Ref convert_truncated(Combiner *combiner, const Node *node)
{
    Node inner = node_at(combiner, node->arg[0]), simpler = *node;

    if (inner.op != OP_TRUNC)
        return NO_MATCH;
    simpler.arg[0] = inner.arg[0];
    return combine_emit(combiner, simpler);
}

/* x * (c ? -1 : 1)  ->  c ? -x : x */
static Ref multiply_by_sign(Combiner *combiner, const Node *node)
{
    for (unsigned side = 0; side < 2 && !(node->flags & FLOAT_FLUSH); side++) {
        Node choice = node_at(combiner, node->arg[side]);
        double first = 0;

        if (choice.op != OP_SELECT || !is_single_use(combiner, node->arg[side]) ||
            !match_float(combiner, choice.arg[1], &first) || fabs(first) != 1 ||
            !is_float(combiner, choice.arg[2], -first))
            continue;

        Ref x = node->arg[!side], negated = combine_unary(combiner, OP_FNEG, x);

        return combine_ternary(combiner, OP_SELECT, choice.arg[0], first < 0 ? negated : x,
                               first < 0 ? x : negated);
    }
    return NO_MATCH;
}

const Rule float_rules[] = {
    RULE(simplify_product, OP_FMUL, OP_FMA),
    RULE(add_zero, OP_FADD, OP_FMA),
    RULE(multiply_by_zero, OP_FMUL, OP_FMA),
    RULE(multiply_constants, OP_FMUL, OP_FMA),
    RULE(multiply_by_sign, OP_FMUL),
    RULE(contract, OP_FADD),
    RULE(extend_chain, OP_FADD),
    RULE(clamp_to_unit, OP_FMIN),
    RULE(absolute_of_sign, OP_FABS),
    RULE(round_whole, OP_FLOOR, OP_CEIL, OP_TRUNC, OP_ROUND_EVEN),
    RULE(inverse_root, OP_RCP),
    RULE(reciprocal_as_sign, OP_RCP, OP_LOG2),
    RULE(narrow_widened, OP_FLOAT_TO_FLOAT),
    RULE(contract_dots, OP_FLOAT_DOT),
    RULE(convert_non_negative, OP_SIGNED_TO_FLOAT),
    RULE(convert_truncated, OP_FLOAT_TO_SIGNED, OP_FLOAT_TO_UNSIGNED),
    {0},
};
