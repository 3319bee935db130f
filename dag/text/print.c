/* The DAG as text.
 *
 *     workgroup 64 1 1
 *     buffer 0 1 1 ; weights            set, binding, elements
 *     t4 = LOAD.i8 t2, t3 offset:16 read_only
 *     t5 = SIGN_EXTEND.i32 t4
 *     r1 = IF t6
 *       EXIT r1, 7, 1.5:i16
 *
 * A type is shown only where the operation does not imply it. Constants stand in place, and are B32 unless
 * they say otherwise. An immediate follows the operands. dag/text/appendix.h says what may come last. */
#include "dag/text/text.h"

#include "dag/evaluate.h"
#include "dag/image.h"
#include "dag/marks.h"
#include "dag/text/spelling.h"
#include "dag/uses.h"

#include <inttypes.h>
#include <math.h>

enum { DEEPEST_INDENT = 40, LARGEST_DECIMAL = 4096 };

static void print_bytes(Text *text, const void *bytes, size_t size)
{
    text_append(text, size ? " " : "");
    for (size_t at = 0; at < size; at++)
        text_format(text, "%02x", ((const uint8_t *)bytes)[at]);
}

static void print_shader(Text *text, const Shader *shader)
{
    const Interface *interface = &shader->interface;
    const uint32_t *size = interface->workgroup_size;

    text_format(text, "workgroup %u %u %u\n", size[0], size[1], size[2]);
    if (interface_push_bytes(interface))
        text_format(text, "push %u\n", interface_push_bytes(interface));
    for (uint32_t index = 0; index < interface->resources.count; index++) {
        const Resource *resource = &interface->resources.items[index];

        text_format(text, "%s %u %u %u ; %s\n", resource_is_buffer(resource) ? "buffer" : "image",
                    resource->set, resource->binding, resource->count, resource->name);
    }
    for (uint32_t index = 0; index < shader->storage.count && !shader->lowered; index++) {
        const Storage *storage = &shader->storage.items[index];

        text_format(text, "%s %u %u", storage_words[storage->kind], storage->size, storage->alignment);
        print_bytes(text, storage->contents, storage->contents ? storage->size : 0);
        text_format(text, " ; %s\n", storage->name);
    }
    if (shader->lowered) {
        text_format(text, "lowered %u %u %zu", shader->shared_bytes, shader->scratch_bytes,
                    shader->constant_data.length);
        print_bytes(text, shader->constant_data.bytes, shader->constant_data.length);
        text_append_character(text, '\n');
    }
}

static void print_constant(Text *text, const Node *node, bool as_float)
{
    uint64_t bits = node_constant(node);
    int64_t integer = sign_extend(bits, value_bits(node->type));
    double value = as_float ? float_value((ValueType)node->type, bits) : NAN;

    if (value == trunc(value) && fabs(value) <= UINT32_MAX)
        text_format(text, "%.1f", value);
    else if (isfinite(value))
        text_format(text, "%#.*g", node->type == VALUE_B64 ? 17 : 9, value);
    else if (integer >= -LARGEST_DECIMAL && integer <= LARGEST_DECIMAL)
        text_format(text, "%" PRId64, integer);
    else
        text_format(text, "0x%" PRIx64, bits);
}

static void print_operand(Text *text, const Dag *dag, Ref ref, bool as_float)
{
    const Node *node = dag_node(dag, ref);

    if (!dag_is_global(dag, ref)) {
        text_format(text, "t%u", ref);
        return;
    }
    if (node->op == OP_CONSTANT && node->type == VALUE_BOOL) {
        text_append(text, node_constant(node) ? "true" : "false");
        return;
    }
    if (node->op == OP_CONSTANT)
        print_constant(text, node, as_float);
    else
        text_append(text, "undefined");
    if (node->type != VALUE_B32)
        text_format(text, ":%s", value_type_spelling((ValueType)node->type));
}

static void print_flags(Text *text, const Node *node)
{
    FlagFamily family = flag_family((Op)node->op);
    unsigned rest = node->flags;

    for (const FlagWord *word = flag_words; word->family != FLAGS_NONE; word++) {
        unsigned bits = rest & word->mask;

        if (word->family != family || !bits || (word->value && bits != word->value))
            continue;
        text_format(text, " %s", word->word);
        if (!word->value)
            text_format(text, "%u", bits >> trailing_zeros(word->mask));
        rest &= ~word->mask;
    }
    if (rest)
        text_format(text, " flags:%u", rest);
}

/* A byte that could not stand between quotes on one line is a backslash and two hexadecimal digits. */
static void print_label(Text *text, const char *label)
{
    text_append(text, " \"");
    for (const uint8_t *byte = (const uint8_t *)label; *byte; byte++)
        text_format(text, *byte < ' ' || *byte > '~' || *byte == '"' || *byte == '\\' ? "\\%02x" : "%c",
                    *byte);
    text_append_character(text, '"');
}

static void print_immediate(Text *text, const Node *node)
{
    unsigned operands = op_table[node->op].operands;

    if (op_is(node->op, IS_CONTROL) || (node->immediate == 0 && node->op != OP_EXTRACT))
        return;
    if (op_kind(node->op) == KIND_REDUCTION)
        text_format(text, " by:%s cluster:%u", op_table[reduction_op(node->immediate)].name,
                    reduction_cluster(node->immediate));
    else if (op_has_image_form((Op)node->op))
        image_form_print(text, node->immediate);
    else if (op_is(node->op, IS_MEMORY_READ | IS_MEMORY_WRITE))
        text_format(text, " offset:%u", node->immediate);
    else
        text_format(text, "%s %u", operands ? "," : "", node->immediate);
}

static void print_node(Text *text, const Dag *dag, const uint32_t *uses, Ref ref)
{
    const Node *node = dag_node(dag, ref);
    Refs operands = node_operands(dag, node);
    bool reads_floats = op_is(node->op, IS_FLOAT_READ) && !op_table[node->op].unpacked;

    if (dag_opens_region(dag, ref))
        text_format(text, "r%u = ", node->immediate);
    else if (node->type != VALUE_VOID)
        text_format(text, "t%u = ", ref);
    text_append(text, op_table[node->op].name);
    if (op_table[node->op].result == YIELDS_DECLARED)
        text_format(text, ".%s", value_type_spelling((ValueType)node->type));
    if (node->op == OP_EXIT)
        text_format(text, " r%u", node->immediate);
    for (uint32_t index = 0, shown = node->op == OP_EXIT; index < operands.count; index++) {
        if (!operand_is_live(dag, uses, ref, index))
            continue;
        text_append(text, shown++ ? ", " : " ");
        print_operand(text, dag, operands.items[index],
                      reads_floats && !(op_is(node->op, IS_SHIFT) && index == 1));
    }
    if (op_has_label(node->op))
        print_label(text, dag->shader->labels.items[node->immediate]);
    else
        print_immediate(text, node);
    print_flags(text, node);
    text_append_character(text, '\n');
}

/* Dead nodes are left out: no pass will see them. */
void dag_print(Text *text, const Dag *dag)
{
    const uint32_t *uses = dag_uses(dag, text->arena);
    size_t depth = 0;

    print_shader(text, dag->shader);
    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        Op op = dag_op(dag, ref);

        if (!uses[ref] || dag_is_global(dag, ref))
            continue;
        depth -= op == OP_ELSE || op == OP_END;
        text_repeat(text, ' ', MIN(2 * depth, (size_t)DEEPEST_INDENT));
        print_node(text, dag, uses, ref);
        depth += op == OP_ELSE || dag_opens_region(dag, ref);
    }
}
