/* Known bits and ranges, in one forward sweep.
 *
 * Of a loop's parameter only the alignment is worked out, and only if it advances by a fixed step. */
#include "dag/analysis/known_bits.h"

#include "dag/analysis/access.h"
#include "dag/rewrite.h"

enum { LARGEST_GROUP_ID_YZ = 0xffff };

static uint32_t mask_32(unsigned width)
{
    return (uint32_t)low_mask(MIN(width, 32U));
}

static KnownBits at_most(uint64_t maximum)
{
    return (KnownBits){.maximum = (uint32_t)MIN(maximum, (uint64_t)UINT32_MAX), .sign_bits = 1};
}

static KnownBits unknown(void)
{
    return at_most(UINT32_MAX);
}

static KnownBits exactly(uint32_t value)
{
    return (KnownBits){~value, value, value, 1};
}

static KnownBits with_sign_bits(KnownBits known, int sign_bits)
{
    known.sign_bits = (uint32_t)MAX(MIN(sign_bits, 32), 1);
    return known;
}

static KnownBits either(KnownBits a, KnownBits b)
{
    return (KnownBits){a.zeros & b.zeros, a.ones & b.ones, MAX(a.maximum, b.maximum),
                       MIN(a.sign_bits, b.sign_bits)};
}

static unsigned low_zeros(KnownBits known)
{
    return MIN(trailing_zeros(~known.zeros), 32U);
}

/* A bit of the sum is known where both operands' bits are, and the least and greatest sums carry alike. */
static KnownBits sum(KnownBits a, KnownBits b, uint32_t carry)
{
    uint32_t greatest = ~a.zeros + ~b.zeros + carry, least = a.ones + b.ones + carry;
    uint32_t carries_known = ~(greatest ^ a.zeros ^ b.zeros) | (least ^ a.ones ^ b.ones);
    uint32_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & carries_known;
    KnownBits result = at_most((uint64_t)a.maximum + b.maximum + carry);

    result.zeros = ~greatest & known;
    result.ones = least & known;
    return with_sign_bits(result, (int)MIN(a.sign_bits, b.sign_bits) - 1);
}

static KnownBits inverted(KnownBits a)
{
    return (KnownBits){a.ones, a.zeros, ~a.ones, a.sign_bits};
}

static KnownBits difference(KnownBits a, KnownBits b)
{
    KnownBits result = sum(a, inverted(b), 1);

    result.maximum = a.ones >= b.maximum ? a.maximum - b.ones : UINT32_MAX;
    return result;
}

static KnownBits product(KnownBits a, KnownBits b)
{
    KnownBits result = at_most((uint64_t)a.maximum * b.maximum);

    result.zeros = mask_32(low_zeros(a) + low_zeros(b));
    return with_sign_bits(result, (int)(a.sign_bits + b.sign_bits) - 33);
}

static bool is_exact(KnownBits known)
{
    return (known.zeros | known.ones) == UINT32_MAX;
}

static KnownBits shifted_left(KnownBits a, KnownBits amount)
{
    unsigned most = amount.maximum < 32 ? amount.maximum : 31, least = amount.ones & 31;
    KnownBits result = at_most((uint64_t)a.maximum << most);

    result.zeros = mask_32(low_zeros(a) + least);
    if (is_exact(amount)) {
        result.zeros |= a.zeros << least;
        result.ones = a.ones << least;
    }
    return with_sign_bits(result, (int)a.sign_bits - (int)most);
}

static KnownBits shifted_right(KnownBits a, KnownBits amount)
{
    unsigned least = amount.ones & 31;
    KnownBits result = at_most(a.maximum >> least);

    if (is_exact(amount)) {
        result.zeros = a.zeros >> least;
        result.ones = a.ones >> least;
    }
    return result;
}

static KnownBits low_bits(KnownBits a, unsigned width)
{
    uint32_t mask = mask_32(width);

    return (KnownBits){a.zeros | ~mask, a.ones & mask, MIN(a.maximum, mask), 1};
}

static KnownBits sign_extended(KnownBits a, unsigned width)
{
    KnownBits field = low_bits(a, width);

    if (width == 0 || field.maximum >> (width - 1) == 0)
        return field;
    return with_sign_bits((KnownBits){a.zeros & mask_32(width), field.ones, UINT32_MAX, 1},
                          (int)MAX(33 - width, a.sign_bits > 32 - width ? a.sign_bits : 0));
}

static KnownBits shifted_right_signed(KnownBits a, KnownBits amount)
{
    if (known_non_negative(a))
        return shifted_right(a, amount);
    return with_sign_bits(unknown(), (int)(a.sign_bits + (amount.ones & 31)));
}

static KnownBits local_id(const Dag *dag, const Node *node)
{
    const uint32_t *size = dag->shader->interface.workgroup_size;
    uint32_t invocations = interface_invocations(&dag->shader->interface), largest = 0, possible = 0;

    switch (node->op) {
    case OP_LOCAL_ID: return at_most(size[node->immediate] - 1);
    case OP_LOCAL_INDEX: return at_most(invocations - 1);
    case OP_SUBGROUP_ID: return at_most((invocations - 1) / dag->shader->target.wave_size);
    case OP_LANE_ID: return at_most(MIN(invocations, dag->shader->target.wave_size) - 1);
    default: break;
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        largest |= (size[axis] - 1) << (LOCAL_ID_BITS * axis);
        possible |= mask_32(bit_length(size[axis] - 1)) << (LOCAL_ID_BITS * axis);
    }
    return (KnownBits){~possible, 0, largest, 1};
}

/* What holds whatever the width of the operation. */
static inline KnownBits of_any_width(const Dag *dag, const Node *node, KnownBits a, KnownBits b, KnownBits c)
{
    unsigned sign_bits = MIN(a.sign_bits, b.sign_bits);

    switch (node->op) {
    case OP_CONSTANT: return exactly(node->arg[0]);
    case OP_IADD: return sum(a, b, 0);
    case OP_ISUB: return difference(a, b);
    case OP_IMUL: return product(a, b);
    case OP_AND: return (KnownBits){a.zeros | b.zeros, a.ones & b.ones, MIN(a.maximum, b.maximum), sign_bits};
    case OP_OR:
        return (KnownBits){a.zeros & b.zeros, a.ones | b.ones,
                           at_most((uint64_t)a.maximum + b.maximum).maximum, sign_bits};
    case OP_XOR:
        return (KnownBits){(a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros),
                           UINT32_MAX, sign_bits};
    case OP_NOT: return inverted(a);
    case OP_SELECT: return either(b, c);
    case OP_POINTER:
    case OP_ZERO_EXTEND: return with_sign_bits(a, 1);
    case OP_SIGN_EXTEND: return sign_extended(with_sign_bits(a, 1), MIN(dag_bits(dag, node->arg[0]), 32U));
    case OP_EXTRACT:
        if (node->immediate + MIN(value_bits(node->type), 32U) > 32)
            return unknown();
        return shifted_right(a, exactly(node->immediate));
    default: return unknown();
    }
}

static KnownBits of_word(const Dag *dag, const Node *node, KnownBits a, KnownBits b, KnownBits c)
{
    KnownBits both = either(a, b);

    switch (node->op) {
    case OP_LOCAL_ID:
    case OP_LOCAL_INDEX:
    case OP_SUBGROUP_ID:
    case OP_LANE_ID:
    case OP_PACKED_LOCAL_ID: return local_id(dag, node);
    case OP_GROUP_ID: /* a dispatch packet counts invocations in 32 bits */
        return at_most(node->immediate ? LARGEST_GROUP_ID_YZ
                                       : UINT32_MAX / MAX(dag->shader->interface.workgroup_size[0], 1U));
    case OP_SHL: return shifted_left(a, b);
    case OP_SRL: return shifted_right(a, b);
    case OP_SRA: return shifted_right_signed(a, b);
    case OP_UMUL_HIGH: return at_most((uint64_t)a.maximum * b.maximum >> 32);
    case OP_UDIV: return b.ones ? at_most(a.maximum / b.ones) : unknown();
    case OP_UMOD: return b.ones ? at_most(MIN(a.maximum, b.maximum - 1)) : unknown();
    case OP_SDIV: return b.ones && known_non_negative(both) ? at_most(a.maximum / b.ones) : unknown();
    case OP_SMOD: return b.ones && known_non_negative(b) ? at_most(b.maximum - 1) : unknown();
    case OP_UMIN: both.maximum = MIN(a.maximum, b.maximum); return both;
    case OP_SMIN:
        both.maximum = known_non_negative(both) ? MIN(a.maximum, b.maximum) : both.maximum;
        return both;
    case OP_SMAX:
        if (known_non_negative(a) || known_non_negative(b))
            both.maximum = MIN(both.maximum, mask_32(32 - both.sign_bits));
        return both;
    case OP_UMAX: return both;
    case OP_IABS: return at_most(UINT64_C(1) << (32 - a.sign_bits));
    case OP_UBFE: return is_exact(c) ? low_bits(shifted_right(a, b), c.ones & 31) : at_most(a.maximum);
    case OP_SBFE: return is_exact(c) ? sign_extended(unknown(), c.ones & 31) : unknown();
    case OP_SIGN_EXTEND_INREG: return sign_extended(a, node->immediate);
    case OP_BIT_SELECT: return (KnownBits){(a.ones | c.zeros) & (a.zeros | b.zeros), 0, UINT32_MAX, 1};
    case OP_BIT_COUNT: return at_most(count_ones(~a.zeros));
    case OP_LANES_BELOW: return at_most(dag->shader->target.wave_size - 1);
    case OP_TRAILING_ZEROS:
    case OP_LEADING_ZEROS:
    case OP_LEADING_SIGNS: return with_sign_bits(unknown(), 32 - 5);
    case OP_READ_FIRST_LANE: return a;
    default: break;
    }
    switch (load_extension((Op)node->op)) {
    case LOAD_UBYTE: return at_most(UINT8_MAX);
    case LOAD_USHORT: return at_most(UINT16_MAX);
    case LOAD_BYTE: return sign_extended(unknown(), 8);
    case LOAD_SHORT: return sign_extended(unknown(), 16);
    default: return of_any_width(dag, node, a, b, c);
    }
}

/* Tightens the masks, the maximum and the count of sign bits by what each implies for the others. */
static inline KnownBits settled(KnownBits known, unsigned bits)
{
    unsigned width = MIN(bits, 32U);

    known.maximum = MIN(known.maximum, ~known.zeros & mask_32(width));
    if (bits == 32 && known_non_negative(known))
        known.maximum = MIN(known.maximum, mask_32(32 - known.sign_bits));
    known.zeros |= ~mask_32(bit_length(known.maximum));
    known.ones &= mask_32(width);
    if (bits != 32)
        known.sign_bits = 1;
    if (bits <= 32)
        known.sign_bits = MAX(known.sign_bits, width - MIN(bit_length(known.maximum),
                                                           bit_length(~known.ones & mask_32(width))));
    return known;
}

static KnownBits of_result(const Dag *dag, const KnownBits *earlier, Ref ref)
{
    uint32_t position = dag_node(dag, ref)->immediate;
    Ref exit = dag_owner(dag, ref)->last_exit;
    KnownBits known = earlier[dag_operands(dag, exit).items[position]];

    while ((exit = dag_previous_exit(dag, exit)))
        known = either(known, earlier[dag_operands(dag, exit).items[position]]);
    return known;
}

/* What a parameter is advanced by in each iteration, if that comes from outside its loop. */
static Ref parameter_step(const Dag *dag, Ref parameter)
{
    const RegionInfo *loop = dag_owner(dag, parameter);

    if (!loop->repeat)
        return NO_REF;

    const Node *next =
        dag_node(dag, dag_operands(dag, loop->repeat).items[dag_node(dag, parameter)->immediate]);

    if (next->op != OP_IADD || (next->arg[0] != parameter && next->arg[1] != parameter))
        return NO_REF;

    Ref step = next->arg[next->arg[0] == parameter];

    return step < loop->open || dag_op(dag, step) == OP_CONSTANT ? step : NO_REF;
}

/* Adding a multiple of 2^k never changes the lowest k bits, so those keep their first values. */
static KnownBits advancing(KnownBits first, KnownBits step)
{
    uint32_t kept = mask_32(low_zeros(step));

    return (KnownBits){first.zeros & kept, first.ones & kept, UINT32_MAX, 1};
}

static KnownBits of_parameter(const Dag *dag, const KnownBits *earlier, Ref ref)
{
    Ref step = parameter_step(dag, ref);
    Ref first = dag_operands(dag, dag_owner(dag, ref)->open).items[dag_node(dag, ref)->immediate];

    if (!step)
        return unknown();
    return advancing(earlier[first], step < ref ? earlier[step] : exactly(dag_node(dag, step)->arg[0]));
}

static KnownBits of_concat(const Dag *dag, const KnownBits *earlier, Refs parts)
{
    KnownBits known = {.maximum = UINT32_MAX, .sign_bits = 1};

    if (dag_bits(dag, parts.items[0]) >= 32)
        return with_sign_bits(earlier[parts.items[0]], 1);
    for (uint32_t index = 0, shift = 0; index < parts.count && shift < 32;
         shift += dag_bits(dag, parts.items[index++])) {
        known.zeros |= (earlier[parts.items[index]].zeros & mask_32(dag_bits(dag, parts.items[index])))
                       << shift;
        known.ones |= earlier[parts.items[index]].ones << shift;
    }
    return known;
}

static KnownBits of_node(const Dag *dag, const KnownBits *earlier, Ref ref)
{
    const Node *node = dag_node(dag, ref);
    unsigned count = op_table[node->op].operands;

    if (node->op == OP_RESULT)
        return of_result(dag, earlier, ref);
    if (node->op == OP_PARAMETER)
        return of_parameter(dag, earlier, ref);
    if (count == OPERAND_LIST)
        return node->op == OP_CONCAT ? of_concat(dag, earlier, node_operands(dag, node)) : unknown();

    KnownBits a = earlier[node_operand_or_none(node, 0)], b = earlier[node_operand_or_none(node, 1)];
    KnownBits c = earlier[node_operand_or_none(node, 2)];

    return node->type == VALUE_B32 ? of_word(dag, node, a, b, c) : of_any_width(dag, node, a, b, c);
}

void known_bits_extend(KnownBitsCache *cache, Ref ref)
{
    VECTOR_RESERVE(cache->arena, &cache->entries, MAX(ref + 1, cache->dag->nodes.capacity));

    KnownBits *entries = cache->entries.items;

    for (Ref next = cache->entries.count; next <= ref; next++) {
        const Node *node = dag_node(cache->dag, next);
        unsigned bits = value_bits(node->type);
        bool is_opaque = bits < 8 || op_is(node->op, IS_FLOAT_READ | IS_FLOAT_RESULT) ||
                         (op_is(node->op, IS_MEMORY_READ) && load_extension((Op)node->op) == LOAD_PLAIN);

        if (is_opaque) {
            entries[next] = (KnownBits){~mask_32(bits), 0, mask_32(bits), 1};
        } else if (node->op == OP_CONSTANT && bits == 32) {
            entries[next] = settled(exactly(node->arg[0]), 32);
        } else {
            KnownBits known = of_node(cache->dag, entries, next);

            entries[next] =
                bits == 32 ? settled(known, 32) : settled(known, bits); /* the first is far shorter */
        }
    }
    cache->entries.count = ref + 1;
}

KnownBits *dag_analyze_known_bits(const Dag *dag, Arena *arena)
{
    KnownBitsCache cache = {.dag = dag, .arena = arena};

    known_bits_extend(&cache, dag_end(dag) - 1);
    return cache.entries.items;
}

void known_bits_enter_loop(KnownBitsCache *cache, Rewrite *rewrite, Ref loop)
{
    const RegionInfo *region = dag_region_of(rewrite->in, loop);
    Refs first = dag_operands(rewrite->in, loop);

    for (uint32_t position = 0; position < first.count; position++) {
        Ref parameter = region_parameter(region, position), copy = rewrite->values[parameter];
        Ref step = rewrite_keeps_parameter(rewrite, region, position) ? parameter_step(rewrite->in, parameter)
                                                                      : NO_REF;

        if (!step || dag_type(rewrite->in, parameter) != VALUE_B32)
            continue;

        KnownBits start = known_bits(cache, rewrite_value(rewrite, first.items[position]));
        KnownBits known = advancing(start, known_bits(cache, rewrite_value(rewrite, step)));

        (void)known_bits(cache, copy);
        cache->entries.items[copy] = settled(known, 32);
    }
}
