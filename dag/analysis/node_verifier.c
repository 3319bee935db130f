/* Checks one node against its row of dag/ops.def: the types of its operands, what its immediate names, and
 * that its operation belongs to the DAG's stage. */
#include "dag/analysis/verifier.h"

#include "dag/analysis/access.h"
#include "dag/image.h"
#include "dag/marks.h"
#include "support/bits.h"

static bool is_number(ValueType type)
{
    return value_bits(type) >= 8 && value_bits(type) <= 64 && !value_is_pointer(type);
}

static const char *check_integer(const Dag *dag, Op op, const ValueType types[3])
{
    if (!is_number(types[0]) && !(op_is(op, IS_BITWISE) && types[0] == VALUE_BOOL))
        return "needs integers";
    for (unsigned index = 1; index < op_table[op].operands; index++)
        if (types[index] != (op_is(op, IS_SHIFT) ? VALUE_B32 : types[0]))
            return "has a second operand of the wrong type";
    if (!dag->shader->lowered || types[0] == VALUE_B32 || types[0] == VALUE_BOOL)
        return NULL;
    return types[0] == VALUE_B64 && op_is(op, IS_WIDE) ? NULL : "has a type that lowering removes";
}

static const char *check_words(Op op, const ValueType types[3])
{
    for (unsigned index = 0; index < op_table[op].operands; index++)
        if (types[index] != (op_kind(op) == KIND_WIDE_MAD && index == 2 ? VALUE_B64 : VALUE_B32))
            return op_kind(op) == KIND_WIDE_MAD ? "needs B32, B32, B64" : "takes B32 only";
    return NULL;
}

static const char *check_float(const Node *node, const ValueType types[3])
{
    ValueType type = op_is(node->op, IS_FLOAT_READ) ? types[0] : (ValueType)node->type;

    if (!is_number(types[0]) || !is_number(type) || type == VALUE_B8)
        return "needs floats";
    if (op_table[node->op].result == YIELDS_DECLARED &&
        (!is_number(node->type) || (op_is(node->op, IS_FLOAT_RESULT) && node->type == VALUE_B8)))
        return "converts to a type that it cannot give";
    for (unsigned index = 1; index < op_table[node->op].operands; index++)
        if (types[index] != (op_is(node->op, IS_SHIFT) ? VALUE_B32 : type))
            return "has operands of different types";
    return op_is(node->op, IS_WITHOUT_DOUBLES) && type == VALUE_B64 ? "takes no B64" : NULL;
}

static const char *check_format(const Dag *dag, const Node *node, const ValueType types[3])
{
    ProductForm form = product_form(node->immediate);
    Minifloat format = minifloat_format(node->immediate);

    if (node->op == OP_FLOAT_DOT)
        return float_dot_exists(form) && types[0] == VALUE_B32 && types[1] == VALUE_B32 &&
                       value_bits(types[2]) == number_bits(form.c)
                   ? NULL
                   : "has formats that do not go together, or that its operands do not have";
    if (format >= MINIFLOAT_COUNT)
        return "names no minifloat";
    bool widens = node->op == OP_MINIFLOAT_TO_FLOAT;
    unsigned bits =
        minifloat_table[format].bits == 8 && dag->shader->lowered ? 32 : minifloat_table[format].bits;

    return value_bits(widens ? types[0] : node->type) == bits && (widens || types[0] == VALUE_B32)
               ? NULL
               : "needs a B32 and a minifloat of its format";
}

static const char *check_matrix_product(const Shader *shader, const Node *node, const ValueType types[3])
{
    const Capabilities *target = &shader->target;
    ProductForm form = product_form(node->immediate);

    if (!matrix_has_product(target->matrix_unit, form))
        return "is a product that the target lacks";
    unsigned factor =
        fragment_words(matrix_fragment(target->matrix_unit, target->wave_size, MATRIX_USE_A, form.a));
    unsigned sum = fragment_words(
        matrix_fragment(target->matrix_unit, target->wave_size, MATRIX_USE_ACCUMULATOR, form.c));

    if (shader->lowered && target->matrix_unit == MATRIX_UNIT_GFX1250)
        factor = DEEP_FACTOR_WORDS;
    return value_bits(types[0]) == 32 * factor && types[1] == types[0] && value_bits(types[2]) == 32 * sum
               ? NULL
               : "has operands that are not the target's fragments";
}

static const char *check_move(const Dag *dag, const Node *node, Refs operands, const ValueType types[3])
{
    unsigned bits = value_bits(node->type), total = 0;

    switch (node->op) {
    case OP_SELECT:
        return types[0] == VALUE_BOOL && types[1] == types[2] ? NULL : "needs a BOOL and two of one type";
    case OP_EXTRACT:
        if (bits < 8 || node->immediate % MIN(bits, 32U) != 0 ||
            (uint64_t)node->immediate + bits > value_bits(types[0]))
            return "takes a piece that is misaligned or outside its operand";
        return NULL;
    case OP_CONCAT:
        for (uint32_t index = 0; index < operands.count; index++)
            total += dag_bits(dag, operands.items[index]);
        return total == bits ? NULL : "has parts that do not add up";
    default:
        return is_number(types[0]) && is_number(node->type) && value_bits(types[0]) < bits
                   ? NULL
                   : "does not widen an integer";
    }
}

static const char *check_access(const Dag *dag, const Node *node, const ValueType types[3])
{
    Op op = (Op)node->op;
    unsigned offset = access_offset_operand(op);
    ValueType moved = node->type == VALUE_VOID ? types[offset + 1] : (ValueType)node->type;

    if (offset && !value_is_pointer(types[0]))
        return "needs a pointer";
    if (types[offset] != VALUE_B32)
        return "needs a B32 offset";
    if (moved == VALUE_BOOL || (value_bits(moved) > 128 && !op_is_scalar_load(op)))
        return "moves a value of a size that no access has";
    if (op_is(op, IS_MEMORY_READ) && op_is(op, IS_MEMORY_WRITE) &&
        value_bits(types[offset + 1]) != value_bits(node->type) << (node_atomic(node) == ATOMIC_COMPARE_SWAP))
        return "has a value of the wrong size";
    if (op_is_scalar_load(op) && node->immediate % MIN(access_of(dag, node).bytes, 4U) != 0)
        return "has a misaligned immediate";
    return NULL;
}

static const char *check_mark(const Dag *dag, const Node *node, Refs operands, const ValueType types[3])
{
    if (op_has_label(node->op) && node->immediate >= dag->shader->labels.count)
        return "has no label";
    for (uint32_t index = 0; node->op == OP_MARK_PRINT && index < operands.count; index++)
        if (dag_type(dag, operands.items[index]) != (index % 2 ? VALUE_B64 : VALUE_B32))
            return "needs pairs of a B32 and a B64";
    if (node->op == OP_MARK_UNSET_ARRAY && dag_op(dag, node->arg[0]) != OP_LOCAL_VARIABLE)
        return "needs a LOCAL_VARIABLE";
    if (node->op == OP_MARK_UNSET && node->type != VALUE_BOOL && !is_number(node->type))
        return "needs to be a BOOL or a number";
    if (node->op == OP_MARK_DOMAIN && (node->immediate >= DOMAIN_COUNT || !is_number(types[1])))
        return "needs a Domain, and a number to be in it";
    if (node->op == OP_MARK_DOMAIN && !is_number(types[0]) && types[0] != VALUE_BOOL)
        return "needs to be a BOOL or a number";
    if (node->op == OP_MARK_DOMAIN && types[1] != VALUE_B32 &&
        (node->immediate == DOMAIN_LANE || node->immediate == DOMAIN_UNIFORM_LANE))
        return "needs a B32 for its lane";
    return node->op == OP_MARK_INDEX ? check_words(OP_MARK_INDEX, types) : NULL;
}

static const char *check_transposing_load(const Dag *dag, const Node *node, const ValueType types[3])
{
    const Capabilities *target = &dag->shader->target;
    unsigned bits = transposed_element_bits(value_bits(node->type), target->wave_size);

    if (!matrix_can_transpose(target->matrix_unit, op_is(node->op, IS_IN_LDS) || types[0] == VALUE_PTR32) ||
        dag_op(dag, node->arg[0]) == OP_LOCAL_VARIABLE)
        return "is a load that the target lacks";
    return bits == 8 || bits == 16 ? check_access(dag, node, types)
                                   : "gives no fragment of 8- or 16-bit elements";
}

/* Sums, products, extremes and logic. Comparisons and high products commute too, but do not associate. */
static bool can_reduce_by(Op op)
{
    return op < OP_COUNT && op_is(op, IS_COMMUTATIVE) && op_table[op].operands == 2 &&
           (op_is(op, IS_MODULAR | IS_EXTREME | IS_BITWISE) || op == OP_FADD || op == OP_FMUL);
}

static const char *check_lanes(const Dag *dag, const Node *node, const ValueType types[3])
{
    ValueType mask = value_type_of_bits(dag->shader->target.wave_size);
    unsigned cluster = reduction_cluster(node->immediate);

    if (node->op == OP_BALLOT)
        return types[0] == VALUE_BOOL && node->type == mask ? NULL : "needs a BOOL, and gives a lane mask";
    if (node->op == OP_INVERSE_BALLOT || node->op == OP_LANES_BELOW)
        return types[0] == mask ? NULL : "needs a lane mask";
    if (op_table[node->op].operands == 2 && types[1] != VALUE_B32)
        return "needs a B32 for its lane";
    if (op_kind(node->op) == KIND_LANES)
        return NULL;
    if (!can_reduce_by(reduction_op(node->immediate)))
        return "needs an operation that combines two values";
    return is_power_of_two(cluster) && cluster <= dag->shader->target.wave_size
               ? NULL
               : "needs a cluster that is a power of two, and no wider than the wave";
}

static const char *check_resource(const Dag *dag, const Node *node, const ValueType types[3])
{
    const Interface *interface = &dag->shader->interface;

    if (node->op == OP_BUFFER_SIZE)
        return dag_op(dag, node->arg[0]) == OP_BUFFER ? NULL : "needs a BUFFER";
    if (node->op == OP_POINTER && types[0] != VALUE_B64)
        return "needs a B64";
    if (node->op != OP_BUFFER && node->op != OP_DESCRIPTOR)
        return node->type == VALUE_PTR64 ? NULL : "must be a PTR64";
    if (node->immediate >= interface->resources.count)
        return "names no resource";
    if (node->op == OP_BUFFER && node->type != VALUE_PTR128)
        return "must be a PTR128";
    return types[0] == VALUE_B32 ? NULL : "needs a B32 for its element";
}

static const char *check_variable(const Shader *shader, const Node *node)
{
    StorageKind kind = node->op == OP_SHARED_VARIABLE  ? STORAGE_SHARED
                       : node->op == OP_LOCAL_VARIABLE ? STORAGE_LOCAL
                                                       : STORAGE_CONSTANT;

    if (node->immediate >= shader->storage.count || shader->storage.items[node->immediate].kind != kind)
        return "names no storage of its kind";
    return node->type == (kind == STORAGE_CONSTANT ? VALUE_PTR64 : VALUE_PTR32)
               ? NULL
               : "is the wrong kind of pointer";
}

static const char *check_image(const Node *node, Refs operands, const ValueType types[3])
{
    if (operands.count < 2U + op_samples((Op)node->op) || operands.count > MOST_IMAGE_OPERANDS)
        return "has the wrong number of operands";
    return value_bits(types[0]) >= 128 ? NULL : "needs a descriptor";
}

const char *dag_verify_node(const Dag *dag, const Node *node, Refs operands)
{
    Op op = (Op)node->op;
    ValueType types[3] = {VALUE_VOID, VALUE_VOID, VALUE_VOID};

    for (uint32_t index = 0; index < operands.count && index < COUNT_OF(types); index++)
        types[index] = dag_type(dag, operands.items[index]);
    if (op_is(op, dag->shader->lowered ? IS_GENERIC : IS_TARGET))
        return dag->shader->lowered ? "is left after lowering" : "comes before lowering";
    if (dag->shader->lowered && node->type == VALUE_B8)
        return "is a B8 after lowering";
    if (op_is(op, IS_MEMORY_READ) && op_is(op, IS_MEMORY_WRITE) && node_atomic(node) > ATOMIC_FMAX)
        return "names no atomic operation";
    if (op == OP_SIGN_EXTEND_INREG && node->immediate != 8 && node->immediate != 16)
        return "extends from neither 8 nor 16 bits";
    if (op == OP_IF)
        return types[0] == VALUE_BOOL ? NULL : "needs a BOOL";
    switch (op_kind(op)) {
    case KIND_ID: return node->immediate < 3 ? NULL : "names no axis";
    case KIND_LANES:
    case KIND_REDUCTION: return check_lanes(dag, node, types);
    case KIND_RESOURCE: return check_resource(dag, node, types);
    case KIND_VARIABLE: return check_variable(dag->shader, node);
    case KIND_IMAGE: return check_image(node, operands, types);
    case KIND_INTEGER: return check_integer(dag, op, types);
    case KIND_WIDE_MAD:
    case KIND_WORD:
    case KIND_CUBE: return check_words(op, types);
    case KIND_MOVE:
    case KIND_EXTEND: return check_move(dag, node, operands, types);
    case KIND_MARK: return check_mark(dag, node, operands, types);
    case KIND_FLOAT: return check_float(node, types);
    case KIND_FORMAT: return check_format(dag, node, types);
    case KIND_MATRIX:
        return op == OP_MATRIX_PRODUCT ? check_matrix_product(dag->shader, node, types)
                                       : check_transposing_load(dag, node, types);
    default: return op_has_offset(op) || op_kind(op) == KIND_PAIR ? check_access(dag, node, types) : NULL;
    }
}
