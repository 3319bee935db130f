/* Loads and stores.
 *
 * When all lanes read one address, the scalar unit can fetch it once and spare a VGPR. Its cache does not see
 * vector stores, so the memory must also be unwritten. Anything else takes the vector form.
 *
 * An 8- or 16-bit load is always the unsigned one here. A sign extension stays a node of its own, which the
 * combiner folds in if nothing else wants the unsigned value. */
#include "lower/memory/memory.h"

#include "dag/analysis/access.h"
#include "dag/analysis/offsets.h"

static const Node *input_base(const Lowering *lowering)
{
    return dag_node(lowering->in, lowering_operand(lowering, 0));
}

/* The push constants as a buffer, for the sub-dword loads and to bound a dynamic index. */
static Ref push_constant_descriptor(Lowering *lowering, Ref arguments)
{
    uint64_t size = align_up(interface_push_bytes(&lowering->shader->interface), 4);

    return make_descriptor(lowering, arguments, dag_constant(lowering->out, VALUE_B64, size));
}

/* A place in memory, before it is fitted to an instruction. */
typedef struct AccessPlace {
    Op family; /* the vector load that reaches it */
    Ref base, offset;
    uint32_t fixed;
    uint32_t base_alignment;
    uint32_t flags;
} AccessPlace;

static AccessPlace resolve_address(Lowering *lowering, Node node)
{
    const Node *base = input_base(lowering);
    AccessPlace address = {OP_GLOBAL_LOAD, node.arg[0], node.arg[1],
                           node.immediate, 4,           node.flags & ~ACCESS_READ_ONLY};

    if (op_kind(base->op) == KIND_VARIABLE)
        address.fixed += lowering->shader->storage.items[base->immediate].address;
    switch (base->op) {
    case OP_SHARED_VARIABLE:
    case OP_LOCAL_VARIABLE:
        address.family = base->op == OP_SHARED_VARIABLE ? OP_DS_LOAD : OP_SCRATCH_LOAD;
        address.flags |= base->immediate << ACCESS_CLASS_SHIFT & ACCESS_CLASS;
        break;
    case OP_ARGUMENTS:
        address.base = push_constant_descriptor(lowering, address.base);
        address.flags |= ACCESS_WHOLE_WORDS;
        address.family = OP_BUFFER_LOAD;
        break;
    case OP_BUFFER:
        address.family = OP_BUFFER_LOAD;
        if (node.op == OP_LOAD || node.op == OP_STORE) {
            Ref moved = node.op == OP_LOAD ? lowering->current : lowering_operand(lowering, 2);

            address.flags |= element_extent_flags(lowering, dag_node(lowering->in, lowering->current),
                                                  dag_bits(lowering->in, moved) / 8);
        }
        break;
    case OP_CONSTANT_TABLE: break;
    default: address.base_alignment = base->op == OP_POINTER ? base->immediate : 1;
    }
    return address;
}

/* The offset register of a global access goes with a scalar base, and gfx1250 may read it as signed. */
static void fit_global_address(Lowering *lowering, Node *access)
{
    Dag *dag = lowering->out;
    Ref offset = access->arg[1], zero = dag_word(dag, 0);
    bool may_be_signed = lowering->shader->target.wide_descriptors &&
                         input_base(lowering)->op != OP_CONSTANT_TABLE &&
                         !known_non_negative(lowering_known(lowering, offset));

    if (offset == zero || (lowering_operand_is_uniform(lowering, 0) && !may_be_signed))
        return;

    Ref base = dag_extract(dag, VALUE_B64, access->arg[0], 0);
    Ref sum = dag_binary(dag, OP_IADD, base, zero_extended(dag, offset));

    access->arg[0] =
        dag_emit(dag, (Node){.op = OP_POINTER, .type = VALUE_PTR64, .arg = {sum}, .immediate = 1});
    access->arg[1] = zero;
}

static Node load_from(Lowering *lowering, AccessPlace address, Op family, uint32_t bytes)
{
    Node load = {.op = access_of_size(family, bytes), .flags = address.flags, .arg = {address.base}};

    load.type = value_type_of_bits(MAX(8 * bytes, 32U));
    place_offset(lowering->out, &lowering->known, &load, address.offset, address.fixed);
    if (family == OP_GLOBAL_LOAD)
        fit_global_address(lowering, &load);
    return load;
}

Node address_access(Lowering *lowering, Node node)
{
    AccessPlace address = resolve_address(lowering, node);

    return load_from(lowering, address, address.family, 4);
}

Node access_with_value(Node load, bool is_atomic, Ref value)
{
    static const struct {
        uint16_t store, atomic;
    } writers[OP_COUNT] = {
        [OP_BUFFER_LOAD] = {OP_BUFFER_STORE, OP_BUFFER_ATOMIC},
        [OP_GLOBAL_LOAD] = {OP_GLOBAL_STORE, OP_GLOBAL_ATOMIC},
        [OP_DS_LOAD] = {OP_DS_STORE, OP_DS_ATOMIC},
        [OP_SCRATCH_LOAD] = {OP_SCRATCH_STORE, OP_NOTHING},
    };

    load.op = is_atomic ? writers[load.op].atomic : writers[load.op].store;
    load.arg[access_offset_operand((Op)load.op) + 1] = value;
    return load;
}

/* Without scalar sub-dword loads: the aligned dword, shifted down. A shift reads five bits of its amount. */
static Ref load_enclosing_word(Lowering *lowering, AccessPlace address, Op family)
{
    Dag *dag = lowering->out;
    uint32_t constant = 0;
    Ref root = split_constant(dag, address.offset, &constant), shift;

    address.flags &= ~(ACCESS_BEFORE | ACCESS_AFTER);
    if (!root || known_alignment(lowering_known(lowering, root)) >= 4) {
        uint32_t within = (constant & 3) + (address.fixed & 3);

        shift = dag_word(dag, 8 * (within & 3));
        address.offset =
            root ? dag_with_constant(dag, OP_IADD, root, constant & ~3U) : dag_word(dag, constant & ~3U);
        address.fixed = (address.fixed & ~3U) + (within & 4);
    } else {
        Ref sum = dag_with_constant(dag, OP_IADD, address.offset, address.fixed & 3);

        shift = dag_with_constant(dag, OP_SHL, sum, 3);
        address.offset = dag_with_constant(dag, OP_AND, sum, ~3U);
        address.fixed &= ~3U;
    }
    return dag_binary(dag, OP_SRL, dag_emit(dag, load_from(lowering, address, family, 4)), shift);
}

/* The descriptor's size is rounded up, so an element just past the true size must be zeroed by hand. */
static Ref load_narrow_scalar(Lowering *lowering, AccessPlace address, Op family, uint32_t bytes)
{
    Dag *dag = lowering->out;
    Ref is_inside = dag_truth(dag, true);

    if (input_base(lowering)->op == OP_BUFFER) {
        address.base = descriptor_of_whole_words(lowering, lowering_operand(lowering, 0));
        address.flags |= ACCESS_WHOLE_WORDS;
        if (!lowering->shader->assumes_in_bounds)
            is_inside = is_in_buffer(lowering, lowering_operand(lowering, 0), address.offset,
                                     address.fixed + bytes - 1);
    }

    Ref loaded = lowering->shader->target.scalar_subword_loads
                     ? dag_emit(dag, load_from(lowering, address, family, bytes))
                     : load_enclosing_word(lowering, address, family);

    return dag_ternary(dag, OP_SELECT, is_inside, loaded, dag_word(dag, 0));
}

Ref lower_load(Lowering *lowering, Node node)
{
    Dag *dag = lowering->out;
    ValueType type = (ValueType)node.type;

    if (is_fixed_push_constant(lowering->in, dag_node(lowering->in, lowering->current)))
        return load_argument(lowering, type, dag_node(dag, node.arg[1])->arg[0] + node.immediate);

    AccessPlace address = resolve_address(lowering, node);
    uint32_t bytes = value_bits(type) / 8;
    uint32_t scalar_bytes = lowering->shader->target.scalar_subword_loads ? MIN(bytes, 4U) : 4;
    Op family = address.family;

    if (reads_unwritten_memory(lowering, lowering->current))
        address.flags |= ACCESS_READ_ONLY;

    /* Equal read-only loads would be shared. An unoptimized build makes each where the source has it, so that
     * the emulator can see one that follows a store through another binding. */
    if (!lowering->shader->optimize &&
        dag_op(lowering->in, dag_node(lowering->in, lowering->current)->arg[0]) == OP_BUFFER)
        address.flags &= ~ACCESS_READ_ONLY;
    if (may_load_on_scalar_unit(lowering, lowering->current) && address.base_alignment >= scalar_bytes)
        family = family == OP_BUFFER_LOAD ? OP_SBUFFER_LOAD : OP_SLOAD;
    if (family == OP_BUFFER_LOAD || family == OP_GLOBAL_LOAD)
        explain_vector_load(lowering, lowering->current);
    if (op_is_scalar_load(family) && bytes < 4)
        return narrow(lowering, load_narrow_scalar(lowering, address, family, bytes), type);
    return narrow(lowering, dag_emit(dag, load_from(lowering, address, family, bytes)), type);
}

Ref lower_store(Lowering *lowering, Node node)
{
    Node store = access_with_value(address_access(lowering, node), false, node.arg[2]);

    store.op = access_of_size((Op)store.op, dag_bits(lowering->in, lowering_operand(lowering, 2)) / 8);
    return dag_emit(lowering->out, store);
}

/* The address of a buffer, with 16 bytes that can be read at it. For a smaller buffer, or none, those are the
 * kernel's arguments. */
static Ref readable_start(Lowering *lowering, Ref argument)
{
    Dag *dag = lowering->out;
    Ref start = dag_extract(dag, VALUE_B64, argument, 0), size = dag_extract(dag, VALUE_B64, argument, 64);

    if (lowering->shader->assumes_in_bounds)
        return start;

    Ref runs =
        dag_binary(dag, OP_OR, dag_with_constant(dag, OP_SRL, low_word(dag, size), 4), high_word(dag, size));
    Ref stand_in = dag_extract(dag, VALUE_B64, dag_leaf(dag, OP_ARGUMENTS, VALUE_PTR64, 0), 0);

    return dag_ternary(dag, OP_SELECT, dag_with_constant(dag, OP_IEQ, runs, 0), stand_in, start);
}

/* No instruction transposes from a buffer, so the load takes the buffer's address for a pointer. */
Ref lower_transposing_load(Lowering *lowering, Node node)
{
    Dag *dag = lowering->out;
    AccessPlace address = resolve_address(lowering, node);

    if (input_base(lowering)->op == OP_BUFFER) {
        Ref start = readable_start(lowering, buffer_argument(lowering, lowering_operand(lowering, 0)));

        address.base =
            dag_emit(dag, (Node){.op = OP_POINTER, .type = VALUE_PTR64, .arg = {start}, .immediate = 1});
        address.family = OP_GLOBAL_LOAD;
    }
    Node load = load_from(lowering, address, address.family, value_bits(node.type) / 8);

    load.op = address.family == OP_DS_LOAD ? OP_DS_TRANSPOSING_LOAD : OP_GLOBAL_TRANSPOSING_LOAD;
    return dag_emit(dag, load);
}
