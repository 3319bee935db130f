/* Image accesses: from the components that GLSL gives to the registers that an instruction reads.
 *
 * An access gets as few registers as it can. Unused components are dropped from the mask, a level or offset
 * of zero is dropped from the address, and values that started as 16 bits wide stay so, two to a register. */
#include "lower/memory/image.h"

#include "support/half.h"

/* How the users of a texel read it. */
enum { USED_COMPONENTS = IMAGE_WHOLE_MASK, USED_WHOLE_WORDS = 1 << 4 };

static bool returns_texel(const Dag *dag, Ref ref)
{
    return dag_op(dag, ref) == OP_LOAD_TEXEL || dag_op(dag, ref) == OP_SAMPLE;
}

/* D16 may truncate where a conversion would round. Vulkan allows either, unless the shader asks for more. */
static bool narrows_freely(const Node *node)
{
    return node->op == OP_FLOAT_TO_FLOAT && node->type == VALUE_B16 && node->flags == 0;
}

static void note_use(const Dag *in, uint8_t *uses, const Node *user, Ref operand)
{
    const Node *used = dag_node(in, operand);

    if (returns_texel(in, operand) && user->op == OP_EXTRACT) {
        bool is_integer = used->immediate & (IMAGE_FORM_SIGNED | IMAGE_FORM_UNSIGNED);
        unsigned end = user->immediate + value_bits(user->type);

        uses[operand] |= (uint8_t)(low_mask((end + 31) / 32) & ~low_mask(user->immediate / 32));
        if (user->immediate % 32 || (is_integer ? value_bits(user->type) > 16 : user->type != VALUE_B32))
            uses[operand] |= USED_WHOLE_WORDS;
    } else if (returns_texel(in, operand)) {
        uses[operand] = USED_COMPONENTS | USED_WHOLE_WORDS;
    } else if (used->op == OP_EXTRACT && used->type == VALUE_B32 && returns_texel(in, used->arg[0]) &&
               !narrows_freely(user)) {
        uses[used->arg[0]] |= USED_WHOLE_WORDS;
    }
}

/* One sweep serves all texels, and is made when the first one is met. */
static unsigned texel_uses(Lowering *lowering)
{
    const Dag *in = lowering->in;

    if (!lowering->texel_uses) {
        lowering->texel_uses = ARENA_ARRAY(lowering->rewrite.scratch, uint8_t, dag_end(in));
        for (Ref ref = FIRST_REF; ref < dag_end(in); ref++) {
            Refs operands = dag_operands(in, ref);

            for (uint32_t index = 0; index < operands.count && lowering->rewrite.uses[ref]; index++)
                note_use(in, lowering->texel_uses, dag_node(in, ref), operands.items[index]);
        }
    }
    return lowering->texel_uses[lowering->current];
}

/* A gather always gives four values, and a texel buffer only leading components. */
static ImageForm shrink_result(Lowering *lowering, ImageForm form)
{
    unsigned uses = texel_uses(lowering), mask = MAX(uses & image_form_mask(form), 1U);
    bool is_integer = form & (IMAGE_FORM_SIGNED | IMAGE_FORM_UNSIGNED);

    if (!(uses & USED_WHOLE_WORDS) &&
        (is_integer ? form & IMAGE_FORM_SHORT_FORMAT : !(form & IMAGE_FORM_LONG_FORMAT)))
        form |= IMAGE_FORM_D16;
    if (form & IMAGE_FORM_GATHER)
        return form;
    return image_form_with_mask(form, form & IMAGE_FORM_BUFFER ? (unsigned)low_mask(bit_length(mask)) : mask);
}

/* What a 16-bit value must have been widened by, for the hardware to do the same. */
typedef enum Widening { FROM_HALF, FROM_SIGNED, FROM_UNSIGNED, FROM_COORDINATE } Widening;

static bool constant_fits(uint32_t bits, Widening widening, uint16_t *half)
{
    *half =
        widening == FROM_HALF ? half_from_double(float_from_bits(bits), ROUND_NEAREST_EVEN) : (uint16_t)bits;
    if (widening == FROM_HALF)
        return float_to_bits(half_to_float(*half)) == bits;
    if (widening == FROM_SIGNED)
        return (uint32_t)sign_extend(bits, 16) == bits;
    return bits <= (widening == FROM_UNSIGNED ? UINT16_MAX : MAX_IMAGE_EXTENT - 1);
}

/* The output's B16 that an input word was made from, or NO_REF. */
static Ref half_behind(Lowering *lowering, Ref word, Widening widening)
{
    const Node *node = dag_node(lowering->in, word);
    bool widens = widening == FROM_HALF ? node->op == OP_FLOAT_TO_FLOAT && !(node->flags & FLOAT_FLUSH)
                                        : (node->op == OP_SIGN_EXTEND && widening != FROM_UNSIGNED) ||
                                              (node->op == OP_ZERO_EXTEND && widening != FROM_SIGNED);
    uint16_t half;

    if (node->op == OP_CONSTANT && constant_fits((uint32_t)node_constant(node), widening, &half))
        return dag_constant(lowering->out, VALUE_B16, half);
    return widens && dag_type(lowering->in, node->arg[0]) == VALUE_B16
               ? rewrite_value(&lowering->rewrite, node->arg[0])
               : NO_REF;
}

/* The output's values for some input words: B16s if all of them can be and one is no constant, else B32s. */
static bool translate(Lowering *lowering, Refs words, Widening widening, bool may_narrow, Ref *values)
{
    bool narrow = may_narrow && lowering->shader->optimize, pays = false;

    for (uint32_t index = 0; index < words.count && narrow; index++) {
        values[index] = half_behind(lowering, words.items[index], widening);
        narrow = values[index] != NO_REF;
        pays |= dag_op(lowering->in, words.items[index]) != OP_CONSTANT;
    }
    for (uint32_t index = 0; index < words.count && !(narrow && pays); index++)
        values[index] = rewrite_value(&lowering->rewrite, words.items[index]);
    return narrow && pays;
}

static void add_registers(Dag *dag, ImageOperands *operands, const Ref *values, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        Ref word = values[index];

        if (dag_type(dag, word) == VALUE_B16)
            word = ++index < count ? dag_pair(dag, word, values[index]) : dag_unary(dag, OP_ANY_EXTEND, word);
        image_operands_add(operands, word);
    }
}

static Refs take(Refs *rest, uint32_t count)
{
    Refs taken = {rest->items, count};

    *rest = (Refs){rest->items + count, rest->count - count};
    return taken;
}

static bool is_needless(const Lowering *lowering, Ref word, bool is_float)
{
    return lowering->shader->optimize &&
           (dag_is_constant(lowering->in, word, 0) ||
            (is_float && dag_is_constant(lowering->in, word, float_to_bits(-0.0F))));
}

static void add_word(Lowering *lowering, ImageOperands *operands, Refs *rest)
{
    image_operands_add(operands, rewrite_value(&lowering->rewrite, take(rest, 1).items[0]));
}

/* The hardware may truncate a layer, so it is rounded here. */
static void lower_address(Lowering *lowering, Node *node, Refs address, ImageOperands *operands)
{
    Dag *dag = lowering->out;
    ImageType type = image_form_type(node->immediate);
    ImageTypeInfo info = image_type_info(type);
    bool samples = op_samples((Op)node->op), is_cube = type == IMAGE_TYPE_CUBE;
    unsigned given_axes = is_cube ? 3 : info.axes;
    ImageAddress parts = {0};

    if (node->immediate & IMAGE_FORM_OFFSET && is_needless(lowering, address.items[0], false)) {
        node->immediate &= ~(ImageForm)IMAGE_FORM_OFFSET;
        take(&address, 1);
    }
    if (node->immediate & IMAGE_FORM_LEVEL &&
        is_needless(lowering, address.items[address.count - 1], samples)) {
        node->immediate &= ~(ImageForm)IMAGE_FORM_LEVEL;
        address.count--;
    }
    if (node->immediate & IMAGE_FORM_OFFSET)
        add_word(lowering, operands, &address);
    if (node->immediate & IMAGE_FORM_COMPARE)
        add_word(lowering, operands, &address);
    if (node->immediate & IMAGE_FORM_GRADIENTS &&
        translate(lowering, take(&address, 2 * given_axes), FROM_HALF, !is_cube, parts.gradients))
        node->immediate |= IMAGE_FORM_G16;
    if (translate(lowering, address, samples ? FROM_HALF : FROM_COORDINATE,
                  !is_cube && !(node->immediate & IMAGE_FORM_BUFFER), parts.body))
        node->immediate |= IMAGE_FORM_A16;
    parts.body_count = address.count;

    if (is_cube)
        project_onto_cube(dag, node->immediate, &parts);
    else if (samples && info.layered)
        parts.body[info.axes] = dag_unary(dag, OP_ROUND_EVEN, parts.body[info.axes]);
    for (unsigned direction = 0; direction < 2 && node->immediate & IMAGE_FORM_GRADIENTS; direction++)
        add_registers(dag, operands, parts.gradients + (direction * given_axes), info.axes);
    add_registers(dag, operands, parts.body, parts.body_count);
}

/* Leaves out the components that the hardware fills in by itself. Returns how many are left. */
static uint32_t drop_implied_components(const Lowering *lowering, Node *node, Ref *values, uint32_t count)
{
    uint32_t kept = 1, mask = 1;

    for (uint32_t component = 1; component < count; component++) {
        if (lowering->shader->target.stores_repeat_red ? values[component] == values[0]
                                                       : dag_is_constant(lowering->out, values[component], 0))
            continue;
        values[kept++] = values[component];
        mask |= 1U << component;
    }
    node->immediate = image_form_with_mask(node->immediate, mask);
    return kept;
}

static Ref lower_stored_data(Lowering *lowering, Node *node, Refs data)
{
    Widening widening = node->immediate & IMAGE_FORM_SIGNED     ? FROM_SIGNED
                        : node->immediate & IMAGE_FORM_UNSIGNED ? FROM_UNSIGNED
                                                                : FROM_HALF;
    ImageOperands words = {0};
    Ref values[4] = {0};

    /* The ISA guides contradict themselves on a mask with gaps under D16, and a texel buffer has no mask. */
    if (translate(lowering, data, widening, true, values))
        node->immediate |= IMAGE_FORM_D16;
    else if (lowering->shader->optimize && !(node->immediate & IMAGE_FORM_BUFFER))
        data.count = drop_implied_components(lowering, node, values, data.count);
    add_registers(lowering->out, &words, values, data.count);
    return dag_concat(lowering->out, value_type_of_bits(32 * words.count), (Refs){words.items, words.count});
}

static Ref emit_access(Dag *dag, Node node, const ImageOperands *operands)
{
    return dag_emit_list(dag, node, (Refs){operands->items, operands->count});
}

/* Spreads what the instruction returns over the four words that its users expect. Those that want halves
 * then find a conversion there and back, which the combiner removes. */
static Ref read_texel(Dag *dag, Node node, const ImageOperands *operands)
{
    ImageForm form = node.immediate;
    unsigned mask = form & IMAGE_FORM_GATHER ? IMAGE_WHOLE_MASK : image_form_mask(form);
    unsigned bits = form & IMAGE_FORM_D16 ? 16 : 32;
    Ref packed, words[4];

    node.type = value_type_of_bits((unsigned)align_up(count_ones(mask) * bits, 32));
    packed = emit_access(dag, node, operands);
    for (unsigned component = 0, first_bit = 0; component < COUNT_OF(words); component++) {
        words[component] = dag_undefined(dag, VALUE_B32);
        if (!(mask >> component & 1))
            continue;
        words[component] = dag_extract(dag, value_type_of_bits(bits), packed, first_bit);
        if (bits == 16)
            words[component] = dag_convert(
                dag, form & (IMAGE_FORM_SIGNED | IMAGE_FORM_UNSIGNED) ? OP_ANY_EXTEND : OP_FLOAT_TO_FLOAT,
                VALUE_B32, words[component]);
        first_bit += bits;
    }
    return dag_concat(dag, VALUE_B128, (Refs){words, COUNT_OF(words)});
}

/* Lowers all of an access but its data, which it returns as the input has it. */
static Refs begin_access(Lowering *lowering, Node *node, ImageOperands *operands)
{
    Op op = (Op)node->op;
    Refs rest = dag_operands(lowering->in, lowering->current), data;
    uint32_t data_count =
        op == OP_STORE_TEXEL ? count_ones(image_form_mask(node->immediate)) : op == OP_UPDATE_TEXEL;

    add_word(lowering, operands, &rest);
    if (op_samples(op))
        add_word(lowering, operands, &rest);
    data = rest;
    lower_address(lowering, node, take(&data, rest.count - data_count), operands);
    node->op = op_table[op].lowered;
    return data;
}

/* For a target that has float atomics on texel buffers but not on images. */
Ref lower_texel_update(Lowering *lowering, Node node)
{
    Dag *dag = lowering->out;
    Atomic atomic = node_atomic(&node);
    ImageOperands operands = {0};

    if (!atomic_is_on_floats(atomic) || node.immediate & IMAGE_FORM_BUFFER)
        return lower_image(lowering, node);

    Ref value = rewrite_value(&lowering->rewrite, begin_access(lowering, &node, &operands).items[0]);
    SwapLoop loop = open_swap_loop(dag, VALUE_B32);

    image_operands_add(&operands,
                       dag_pair(dag, updated_value(dag, atomic, loop.expected, value), loop.expected));
    node.flags = (node.flags & ~ACCESS_ATOMIC_MASK) | ATOMIC_COMPARE_SWAP << ACCESS_ATOMIC_SHIFT;
    return close_swap_loop(dag, loop, emit_access(dag, node, &operands), loop.expected);
}

Ref lower_image(Lowering *lowering, Node node)
{
    ImageOperands operands = {0};
    Refs data = begin_access(lowering, &node, &operands);

    if (node.op == OP_IMAGE_ATOMIC)
        add_word(lowering, &operands, &data);
    if (node.op == OP_IMAGE_STORE)
        image_operands_add(&operands, lower_stored_data(lowering, &node, data));
    if (op_is(node.op, IS_MEMORY_WRITE))
        return emit_access(lowering->out, node, &operands);
    if (lowering->shader->optimize)
        node.immediate = shrink_result(lowering, node.immediate);
    return read_texel(lowering->out, node, &operands);
}
