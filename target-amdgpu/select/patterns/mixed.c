/* Mixed precision. v_fma_mix reads each source as a 32-bit float or as either half of a register, and can
 * round its result into either half, so it absorbs conversions on both sides of a sum, a product or a
 * multiply-add.
 *
 * It cannot be paired as v_fmac can, so in wave32 a conversion with many users is better made once. */
#include "target-amdgpu/select/core/emit.h"
#include "target-amdgpu/select/core/sources.h"
#include "target-amdgpu/select/patterns/floats.h"

enum { FLOAT_ONE = 0x3f800000, MAX_MIXED_USERS = 2 };

/* a * b + c. NO_REF stands for a factor of 1 or an addend of -0, which change nothing when rounding to
 * nearest. */
typedef struct MixedProduct {
    Ref terms[3];
} MixedProduct;

static bool has_default_mode(const Node *node)
{
    return !(node->flags & FLOAT_MODE);
}

static bool is_conversion(const Selector *selector, Ref ref, ValueType to, ValueType from)
{
    const Node *node = dag_node(selector->dag, ref);

    return node->op == OP_FLOAT_TO_FLOAT && node->type == to &&
           dag_type(selector->dag, node->arg[0]) == from && has_default_mode(node);
}

static bool is_needless_widening(const Selector *selector, Ref ref)
{
    unsigned users = selector->assignments[ref].users;

    if (!is_conversion(selector, ref, VALUE_B32, VALUE_B16) || !select_is_near(selector, ref))
        return false;
    /* A product that is narrowed becomes a v_fma_mix anyway, so any number of those may absorb the
     * conversion. */
    return selector->uses[ref] == 1 || users == USER_NARROWED_PRODUCT ||
           ((selector->uses[ref] <= MAX_MIXED_USERS || selector->mask_size > 1) &&
            !(users & ~(USER_FLOAT_PRODUCT | USER_NARROWED_PRODUCT)));
}

static bool match_product(const Selector *selector, Ref ref, MixedProduct *product)
{
    const Node *node = dag_node(selector->dag, ref);

    if (node->type != VALUE_B32 || !has_default_mode(node))
        return false;
    switch (node->op) {
    case OP_FADD: *product = (MixedProduct){{node->arg[0], NO_REF, node->arg[1]}}; return true;
    case OP_FMUL: *product = (MixedProduct){{node->arg[0], node->arg[1], NO_REF}}; return true;
    case OP_FMA: *product = (MixedProduct){{node->arg[0], node->arg[1], node->arg[2]}}; return true;
    default: return false;
    }
}

static MirOperand narrow_source(const Selector *selector, Ref ref, uint8_t modifiers)
{
    RegisterHalf half = select_half(selector, select_strip_signs(selector, ref, &modifiers));

    half.word.modifiers = modifiers | MODIFIER_NARROW | (half.high ? MODIFIER_HIGH : 0);
    return half.word;
}

static MirOperand neutral_term(unsigned position)
{
    MirOperand term = select_word_constant(position == 1 ? FLOAT_ONE : 0);

    term.modifiers = position == 1 ? 0 : MODIFIER_NEGATE;
    return term;
}

/* Returns whether any conversion is absorbed. */
static bool gather_sources(const Selector *selector, MixedProduct product, MirOperand sources[3])
{
    bool absorbs = false;

    for (unsigned i = 0; i < 3; i++) {
        uint8_t modifiers = 0;
        Ref term = product.terms[i] ? select_strip_signs(selector, product.terms[i], &modifiers) : NO_REF;

        if (!term) {
            sources[i] = neutral_term(i);
        } else if (is_needless_widening(selector, term)) {
            sources[i] = narrow_source(selector, dag_node(selector->dag, term)->arg[0], modifiers);
            absorbs = true;
        } else {
            sources[i] = select_value(selector, term);
            sources[i].modifiers = modifiers;
        }
    }
    return absorbs;
}

/* The arithmetic that a narrowing can absorb. The result may then be rounded once, not twice. */
static bool match_narrowed_product(const Selector *selector, Ref narrowing, MixedProduct *product)
{
    Ref wide = dag_node(selector->dag, narrowing)->arg[0];
    bool precise =
        (dag_node(selector->dag, narrowing)->flags | dag_node(selector->dag, wide)->flags) & FLOAT_PRECISE;

    return !precise && select_can_absorb(selector, wide) && !select_is_scalar(selector, wide) &&
           match_product(selector, wide, product);
}

static MirOperand narrow_into(Selector *selector, Opcode opcode, MixedProduct product, MirOperand other_half)
{
    MirOperand sources[4] = {[3] = other_half};

    gather_sources(selector, product, sources);
    MirInstruction *instruction = select_alu(selector, opcode, COUNT_OF(sources), sources);
    instruction->mode = select_float_mode(&(Node){.op = OP_FMA});
    return *mir_results(instruction);
}

MirOperand select_mixed(Selector *selector, Ref ref)
{
    Ref operand = dag_node(selector->dag, ref)->arg[0];
    MirOperand sources[3];
    MixedProduct product;

    if (match_product(selector, ref, &product) && gather_sources(selector, product, sources))
        return *mir_results(select_alu(selector, V_FMA_MIX_F32, COUNT_OF(sources), sources));
    if (is_conversion(selector, ref, VALUE_B16, VALUE_B32) && match_narrowed_product(selector, ref, &product))
        return narrow_into(selector, V_FMA_MIXLO_F16, product, mir_undefined(1));
    if (is_conversion(selector, ref, VALUE_B32, VALUE_B16) &&
        !opcode_selects_halves(selector->target, V_CVT_F32_F16)) {
        MirOperand half = narrow_source(selector, operand, 0);

        if (half.modifiers & MODIFIER_HIGH)
            return ALU(selector, V_FMA_MIX_F32, half, neutral_term(1), neutral_term(2));
    }
    return (MirOperand){0};
}

static bool can_absorb_narrowing(const Selector *selector, Ref ref)
{
    return is_conversion(selector, ref, VALUE_B16, VALUE_B32) && select_can_absorb(selector, ref);
}

MirOperand select_mixed_pair(Selector *selector, Ref low, Ref high)
{
    if (!can_absorb_narrowing(selector, high))
        return (MirOperand){0};

    Ref wide = dag_node(selector->dag, high)->arg[0];
    MixedProduct product = {{wide}};
    if (match_narrowed_product(selector, high, &product) || !can_absorb_narrowing(selector, low) ||
        !opcode_exists(selector->target, V_CVT_PK_F16_F32))
        return narrow_into(selector, V_FMA_MIXHI_F16, product, select_value(selector, low));

    selector->builder.mode = select_float_mode(dag_node(selector->dag, high));
    return ALU(selector, V_CVT_PK_F16_F32,
               select_source(selector, dag_node(selector->dag, low)->arg[0], V_CVT_PK_F16_F32, 0),
               select_source(selector, wide, V_CVT_PK_F16_F32, 1));
}
