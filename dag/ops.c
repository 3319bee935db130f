/* The tables that the rows of dag/ops.h expand to. */
#include "dag/ops.h"

/* The words that the rows use. */
enum {
    LIST = OPERAND_LIST,
    PURE = IS_PURE,
    COMMUTES = IS_COMMUTATIVE,
    CONTROL = IS_CONTROL,
    CONVERGENT = IS_CONVERGENT,
    EFFECT = IS_EFFECT,
    DIVERGES = IS_DIVERGENT,
    ALWAYS_UNIFORM = IS_UNIFORM,
    READS = IS_MEMORY_READ,
    WRITES = IS_MEMORY_WRITE | IS_EFFECT,
    UPDATES = READS | WRITES | DIVERGES,
    READS_FLOATS = IS_FLOAT_READ,
    MAKES_FLOAT = IS_FLOAT_RESULT,
    FLOATS = READS_FLOATS | MAKES_FLOAT,
    GENERIC = IS_GENERIC,
    TARGET = IS_TARGET,
};

_Static_assert(OP_COUNT <= UINT8_MAX, "a node holds its operation in a byte");

const OpInfo op_table[OP_COUNT] = {
#define X(name, operands, result, properties) {#name, operands, YIELDS_##result, properties},
    DAG_OPS(X)
#undef X
};

const uint16_t value_type_bits[VALUE_TYPE_COUNT] = {
#define X(name, bits, spelling) bits,
    DAG_TYPES(X)
#undef X
};

ValueType value_type_of_bits(unsigned bits)
{
    for (unsigned type = VALUE_BOOL; type <= VALUE_B512; type++)
        if (value_bits(type) == bits)
            return (ValueType)type;
    return VALUE_VOID;
}

const char *value_type_spelling(ValueType type)
{
    static const char spellings[][8] = {
#define X(name, bits, spelling) spelling,
        DAG_TYPES(X)
#undef X
    };

    return spellings[type];
}

Op atomic_op(Atomic atomic)
{
    static const uint8_t operations[] = {
        [ATOMIC_ADD] = OP_IADD,  [ATOMIC_SMIN] = OP_SMIN, [ATOMIC_SMAX] = OP_SMAX, [ATOMIC_UMIN] = OP_UMIN,
        [ATOMIC_UMAX] = OP_UMAX, [ATOMIC_AND] = OP_AND,   [ATOMIC_OR] = OP_OR,     [ATOMIC_XOR] = OP_XOR,
        [ATOMIC_FADD] = OP_FADD, [ATOMIC_FMIN] = OP_FMIN, [ATOMIC_FMAX] = OP_FMAX,
    };

    return (Op)operations[atomic];
}
