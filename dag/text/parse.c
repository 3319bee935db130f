/* Reading the text that dag/text/print.c writes. The nodes go through the constructor, so they fold as usual.
 * Folding trusts their types, so each is verified first. */
#include "dag/text/text.h"

#include "dag/analysis/verifier.h"
#include "dag/builder.h"
#include "dag/image.h"
#include "dag/marks.h"
#include "dag/text/appendix.h"
#include "dag/text/spelling.h"
#include "support/map.h"

#include <ctype.h>
#include <stdlib.h>

/* A region as the text has it, before the constructor dissolves any. */
typedef struct TextRegion {
    Region region;
    Op arm; /* what opened the arm that is being read */
} TextRegion;

typedef struct DagParser {
    Dag *dag;
    Arena *scratch;
    const char *start, *cursor; /* the text is terminated */
    Location location;
    String word; /* the one in hand; empty at the end of a line */
    IntegerMap values, regions;
    VECTOR(Ref) operands;
    VECTOR(Ref) offered; /* to the PARAMETER or RESULT lines that follow */
    uint32_t taken;
    VECTOR(TextRegion) open;
    IntegerMap is_open; /* by Region */
} DagParser;

static _Noreturn void fail(const DagParser *parser, const char *expected)
{
    diagnose_fatal(parser->dag->shader->diagnostics,
                   parser->location + (Location)(parser->word.bytes - parser->start), "expected %s",
                   expected);
}

/* Commas count as spaces. A comment starts with `;` or `//`. */
static void advance(DagParser *parser)
{
    parser->cursor += strspn(parser->cursor, " \t\r,");
    if (*parser->cursor == ';' || *parser->cursor == '/')
        parser->cursor += strcspn(parser->cursor, "\n");
    parser->word = (String){parser->cursor, strcspn(parser->cursor, " \t\r\n,;")};
    if (*parser->cursor == '"') {
        parser->word.length = 1 + strcspn(parser->cursor + 1, "\"\n");
        parser->word.length += parser->cursor[parser->word.length] == '"';
    }
    parser->cursor += parser->word.length;
}

static bool accept(DagParser *parser, const char *word)
{
    if (!string_is(parser->word, word))
        return false;
    advance(parser);
    return true;
}

static bool accept_prefix(DagParser *parser, const char *prefix)
{
    if (!string_starts_with(parser->word, prefix))
        return false;
    parser->word = (String){parser->word.bytes + strlen(prefix), parser->word.length - strlen(prefix)};
    return true;
}

static uint32_t number(DagParser *parser)
{
    char *end = NULL;
    unsigned long long value = strtoull(parser->word.bytes, &end, 0);

    if (!parser->word.length || end != parser->word.bytes + parser->word.length || value > UINT32_MAX)
        fail(parser, "a number");
    advance(parser);
    return (uint32_t)value;
}

/* Cuts the word at `separator`, and returns the type that follows it, or B32. */
static ValueType cut_type(DagParser *parser, char separator)
{
    const char *cut = memchr(parser->word.bytes, separator, parser->word.length);

    if (!cut)
        return VALUE_B32;

    String name = {cut + 1, parser->word.length - (size_t)(cut + 1 - parser->word.bytes)};

    parser->word.length -= name.length + 1;
    for (unsigned type = VALUE_BOOL; type < VALUE_TYPE_COUNT; type++)
        if (string_is(name, value_type_spelling((ValueType)type)))
            return (ValueType)type;
    fail(parser, "a type");
}

static Op operation(DagParser *parser)
{
    for (unsigned op = 0; op < OP_COUNT; op++)
        if (op != OP_NOTHING && accept(parser, op_table[op].name))
            return (Op)op;
    fail(parser, "an operation");
}

static uint32_t defined(DagParser *parser, const IntegerMap *names)
{
    DagParser before = *parser;
    uint32_t value = integer_map_find(names, number(parser));

    if (!value)
        fail(&before, "a name that an earlier line defines");
    return value;
}

static Ref operand(DagParser *parser)
{
    Dag *dag = parser->dag;
    bool truth = accept(parser, "true");

    if (truth || accept(parser, "false"))
        return dag_truth(dag, truth);
    if (accept_prefix(parser, "t"))
        return defined(parser, &parser->values);

    ValueType type = cut_type(parser, ':');
    String word = parser->word;
    char *end = NULL;

    if (accept(parser, "undefined"))
        return dag_undefined(dag, type);
    if (value_bits(type) > 64)
        fail(parser, "a constant of at most 64 bits");

    Ref constant = memchr(word.bytes, '.', word.length)
                       ? dag_float(dag, type, strtod(word.bytes, &end))
                       : dag_constant(dag, type, strtoull(word.bytes, &end, 0));

    if (!word.length || end != word.bytes + word.length)
        fail(parser, "an operand");
    advance(parser);
    return constant;
}

static bool at_operand(const DagParser *parser)
{
    return parser->word.length &&
           (strchr("t-0123456789", parser->word.bytes[0]) || string_is(parser->word, "false") ||
            string_starts_with(parser->word, "undefined"));
}

static bool parse_image_word(DagParser *parser, Node *node)
{
    const ImageFormWord *word = image_form_words;

    if (accept_prefix(parser, "mask:")) {
        node->immediate = image_form_with_mask(node->immediate, number(parser) & IMAGE_WHOLE_MASK);
        return true;
    }
    while (word->mask && !accept(parser, word->word))
        word++;
    node->immediate |= word->value;
    return word->mask != 0;
}

static char hexadecimal_byte(const char *digits)
{
    return (char)strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
}

static uint32_t label(DagParser *parser)
{
    String word = parser->word;
    Text text = {.arena = parser->scratch};

    if (word.length < 2 || word.bytes[0] != '"' || word.bytes[word.length - 1] != '"')
        fail(parser, "a label in quotes");
    for (size_t at = 1; at + 1 < word.length; at += word.bytes[at] == '\\' ? 3 : 1)
        text_append_character(&text, word.bytes[at] == '\\' ? hexadecimal_byte(word.bytes + at + 1)
                                                            : word.bytes[at]);
    advance(parser);
    return dag_add_label(parser->dag, text_string(&text));
}

static void parse_attribute(DagParser *parser, Node *node)
{
    if (accept_prefix(parser, "by:")) {
        node->immediate |= dag_reduction(operation(parser), 0);
    } else if (accept_prefix(parser, "cluster:")) {
        node->immediate |= dag_reduction(OP_NOTHING, number(parser));
    } else if (accept_prefix(parser, "flags:")) {
        node->flags |= number(parser);
    } else if (accept_prefix(parser, "offset:") || at_operand(parser)) {
        node->immediate = number(parser);
    } else if (!op_has_image_form((Op)node->op) || !parse_image_word(parser, node)) {
        const FlagWord *word = flag_words;

        while (word->family != FLAGS_NONE && (word->family != flag_family((Op)node->op) ||
                                              !(word->value ? accept : accept_prefix)(parser, word->word)))
            word++;
        if (word->family == FLAGS_NONE)
            fail(parser, "a flag of this operation");
        node->flags |= word->value ? word->value : number(parser) << trailing_zeros(word->mask) & word->mask;
    }
}

static void offer(DagParser *parser, Refs values)
{
    parser->offered.count = parser->taken = 0;
    for (uint32_t position = 0; position < values.count; position++)
        VECTOR_PUSH(parser->scratch, &parser->offered, values.items[position]);
}

static bool have_same_types(const Dag *dag, Refs some, Refs others)
{
    for (uint32_t position = 0; position < MIN(some.count, others.count); position++)
        if (dag_type(dag, some.items[position]) != dag_type(dag, others.items[position]))
            return false;
    return some.count == others.count;
}

/* The constructor trusts its callers to keep regions in shape. */
static void check_shape(const DagParser *parser, const Node *node, Refs operands)
{
    const Dag *dag = parser->dag;

    if (node->op == OP_EXIT ? !integer_map_find(&parser->is_open, node->immediate) : !parser->open.count)
        fail(parser, "an open region");

    Op arm = VECTOR_LAST(&parser->open).arm;
    Ref earlier_exit = node->op == OP_EXIT ? dag_region(dag, node->immediate)->last_exit : NO_REF;

    if (earlier_exit && !have_same_types(dag, operands, dag_operands(dag, earlier_exit)))
        fail(parser, "values like those of the region's other exits");
    if (node->op == OP_CONTINUE && arm != OP_LOOP)
        fail(parser, "a LOOP directly around this line");
    if (op_kind(node->op) == KIND_CLOSER && dag->reachable)
        fail(parser, "an EXIT before this line");
    if (op_kind(node->op) == KIND_CLOSER && (node->op == OP_ELSE) != (arm == OP_IF))
        fail(parser, arm == OP_IF ? "ELSE" : "END");
}

static Region enter(DagParser *parser, Op opener, Region region)
{
    *integer_map_slot(parser->scratch, &parser->is_open, region) = true;
    VECTOR_PUSH(parser->scratch, &parser->open, (TextRegion){region, opener});
    return region;
}

/* Returns the Region or Ref that the line's name stands for. */
static uint32_t build(DagParser *parser, Node node)
{
    Dag *dag = parser->dag;
    Refs operands = {parser->operands.items, parser->operands.count};

    if (op_kind(node.op) == KIND_CLOSER || op_kind(node.op) == KIND_JUMP)
        check_shape(parser, &node, operands);
    switch (node.op) {
    case OP_BLOCK: return enter(parser, OP_BLOCK, dag_open_block(dag));
    case OP_IF: return enter(parser, OP_IF, dag_open_if(dag, operands.items[0], node.flags));
    case OP_LOOP:
        offer(parser, operands);
        return enter(parser, OP_LOOP, dag_open_loop(dag, parser->offered.items, operands.count, node.flags));
    case OP_EXIT: return dag_exit(dag, node.immediate, operands);
    case OP_CONTINUE: dag_continue(dag, operands); return NO_REF;
    case OP_ELSE:
        dag_else(dag);
        VECTOR_LAST(&parser->open).arm = OP_ELSE;
        return NO_REF;
    case OP_END:
        offer(parser, dag_close(dag));
        *integer_map_slot(parser->scratch, &parser->is_open, VECTOR_POP(&parser->open).region) = false;
        return NO_REF;
    case OP_PARAMETER:
    case OP_RESULT:
        if (parser->taken == parser->offered.count)
            fail(parser, "no more parameters or results");
        return parser->offered.items[parser->taken++];
    default: break;
    }
    return op_table[node.op].operands == OPERAND_LIST ? dag_emit_list(dag, node, operands)
                                                      : dag_emit(dag, node);
}

/* Gives the node its operands, unless they are a list, and its type. */
static void complete_and_verify(const DagParser *parser, Node *node, const char *line)
{
    const Dag *dag = parser->dag;
    Refs operands = {parser->operands.items, parser->operands.count};

    if (op_table[node->op].operands != OPERAND_LIST)
        for (uint32_t position = 0; position < operands.count; position++)
            node->arg[position] = operands.items[position];
    node->type = node_result_type(dag, node);

    const char *fault = op_kind(node->op) == KIND_GLOBAL ? "is written as an operand, and not on a line"
                                                         : dag_verify_node(dag, node, operands);

    if (fault)
        diagnose_fatal(dag->shader->diagnostics, parser->location + (Location)(line - parser->start),
                       "this %s %s", op_table[node->op].name, fault);
}

static void parse_node(DagParser *parser)
{
    const char *line = parser->word.bytes;
    IntegerMap *names = accept_prefix(parser, "t")   ? &parser->values
                        : accept_prefix(parser, "r") ? &parser->regions
                                                     : NULL;
    uint32_t name = names ? number(parser) : 0;
    Node node = {0};

    if (names && !accept(parser, "="))
        fail(parser, "=");
    node.type = cut_type(parser, '.');
    node.op = operation(parser);
    if (node.op == OP_EXIT && !accept_prefix(parser, "r"))
        fail(parser, "a region");
    if (node.op == OP_EXIT)
        node.immediate = defined(parser, &parser->regions);

    unsigned count = op_table[node.op].operands;

    parser->operands.count = 0;
    while (count == OPERAND_LIST ? at_operand(parser) || (node.op == OP_CONCAT && !parser->operands.count)
                                 : parser->operands.count < count)
        VECTOR_PUSH(parser->scratch, &parser->operands, operand(parser));
    if (op_has_label(node.op))
        node.immediate = label(parser);
    while (parser->word.length)
        parse_attribute(parser, &node);
    complete_and_verify(parser, &node, line);
    if (names && (names == &parser->regions ? op_kind(node.op) != KIND_OPENER : node.type == VALUE_VOID))
        fail(parser, "r before the name of a region, and t before that of a value");

    uint32_t value = build(parser, node);

    if (names)
        *integer_map_slot(parser->scratch, names, name) = value;
}

static Text hexadecimal_bytes(DagParser *parser, uint32_t size)
{
    Text bytes = {.arena = parser->dag->shader->arena};

    if (parser->word.length != 2 * (size_t)size)
        fail(parser, "two hexadecimal digits for each byte");
    for (size_t at = 0; at < parser->word.length; at += 2)
        text_append_character(&bytes, hexadecimal_byte(parser->word.bytes + at));
    advance(parser);
    return bytes;
}

static bool parse_storage(DagParser *parser)
{
    Shader *shader = parser->dag->shader;

    for (unsigned kind = STORAGE_SHARED; kind <= STORAGE_CONSTANT; kind++) {
        if (!accept(parser, storage_words[kind]))
            continue;

        Storage storage = {.kind = (StorageKind)kind, .name = storage_words[kind], .size = number(parser)};

        storage.alignment = number(parser);
        if (kind == STORAGE_CONSTANT)
            storage.contents = (const uint8_t *)hexadecimal_bytes(parser, storage.size).bytes;
        VECTOR_PUSH(shader->arena, &shader->storage, storage);
        return true;
    }
    return false;
}

static bool parse_shader_line(DagParser *parser)
{
    static const DataLayout no_members = {.kind = DATA_STRUCT};
    Shader *shader = parser->dag->shader;
    Interface *interface = &shader->interface;
    Resource resource = {.kind = RESOURCE_STORAGE_BUFFER, .name = "resource", .used = true};

    if (string_is(parser->word, "image"))
        resource.kind = RESOURCE_COMBINED_SAMPLER;
    if (accept(parser, "workgroup")) {
        for (unsigned axis = 0; axis < 3; axis++)
            interface->workgroup_size[axis] = number(parser);
    } else if (accept(parser, "push")) {
        DataLayout layout = {.kind = DATA_STRUCT, .size = number(parser)};

        interface->push_constants =
            (InterfaceBlock){"push", "", arena_copy(shader->arena, &layout, sizeof layout)};
    } else if (accept(parser, "buffer") || accept(parser, "image")) {
        resource.set = number(parser);
        resource.binding = number(parser);
        resource.count = number(parser);
        if (resource_is_buffer(&resource))
            VECTOR_PUSH(shader->arena, &resource.blocks, (InterfaceBlock){resource.name, "", &no_members});
        VECTOR_PUSH(shader->arena, &interface->resources, resource);
    } else if (accept(parser, "lowered")) {
        shader->lowered = true;
        shader->shared_bytes = number(parser);
        shader->scratch_bytes = number(parser);
        shader->constant_data = hexadecimal_bytes(parser, number(parser));
    } else {
        return parse_storage(parser);
    }
    return true;
}

/* A node is a line that starts with a name and `=`, or with an operation. */
static uint32_t count_nodes(const char *text)
{
    uint32_t count = 0;

    for (; *text; text += strcspn(text, "\n")) {
        text += strspn(text, " \t\r\n");
        count += isupper((unsigned char)text[0]) ||
                 ((*text == 't' || *text == 'r') && isdigit((unsigned char)text[1]));
    }
    return count;
}

void dag_parse(Dag *dag, String text, Location start, Arena *scratch)
{
    Appendix appendix = appendix_read(dag->shader, &text, start, scratch);
    DagParser parser = {
        .dag = dag, .scratch = scratch, .start = string_copy(scratch, text), .location = start};

    /* Once lines have been added or removed, the places no longer fit, and a node is where its own line is.
     */
    uint32_t place = count_nodes(parser.start) == appendix.locations.count ? 0 : UINT32_MAX;

    for (unsigned axis = 0; axis < 3; axis++)
        dag->shader->interface.workgroup_size[axis] = 1;
    for (parser.cursor = parser.start; *parser.cursor; parser.cursor += *parser.cursor == '\n') {
        advance(&parser);
        dag->location = start + (Location)(parser.word.bytes - parser.start);
        if (parser.word.length && !parse_shader_line(&parser)) {
            if (place < appendix.locations.count)
                dag->location = appendix.locations.items[place++];
            parse_node(&parser);
        }
        if (parser.word.length)
            fail(&parser, "the end of the line");
    }
    if (parser.open.count)
        fail(&parser, "END");
    if (appendix.is_present)
        appendix_complete_interface(dag->shader, &appendix);
}
