/* Documents as YAML, in the dialect of LLVM's .amdgpu_metadata.
 *
 * LLVM gives a scalar its type by trying a number, then a boolean, whether it is quoted or not. So a string
 * that would pass for one of those, such as a variable named `n`, carries the tag `!str`. */
#include "support/document.h"

#include "support/bits.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <strings.h>
#include <yaml.h>

enum { MAX_DEPTH = 30 }; /* msgpack-c reads no deeper */

static const char string_tag[] = "!str";
static const char *const true_words[] = {"true", "y", "yes", "on"};
static const char *const false_words[] = {"false", "n", "no", "off"};

/* What an untagged scalar means. `text` is terminated. */
static Document read_scalar(const char *text)
{
    char *end = NULL;

    errno = 0;
    if (isdigit((unsigned char)text[text[0] == '-'])) {
        Document number = text[0] == '-' ? document_integer(strtoll(text, &end, 0))
                                         : document_number(strtoull(text, &end, 0));
        if (!*end && !errno)
            return number;
    }
    for (size_t i = 0; i < COUNT_OF(true_words); i++)
        if (!strcasecmp(text, true_words[i]) || !strcasecmp(text, false_words[i]))
            return document_boolean(!strcasecmp(text, true_words[i]));

    double real = strtod(text, &end);
    return *text && !*end ? document_real(real) : document_string(text);
}

/* Writing */

typedef struct YamlEmitter {
    yaml_emitter_t yaml;
    yaml_event_t event;
    Text *text;
    const Document *root;
} YamlEmitter;

static int append_yaml(void *text, unsigned char *bytes, size_t size)
{
    text_append_bytes(text, bytes, size);
    return 1;
}

/* `made` says whether the emitter's event could be made. */
static void emit(YamlEmitter *emitter, int made)
{
    if (!made || !yaml_emitter_emit(&emitter->yaml, &emitter->event))
        escape_leave(emitter->text->arena->escape, OUTCOME_OUT_OF_MEMORY);
}

/* llvm-mc takes comments out of the block before it reads the YAML, and only double quotes protect from that.
 */
static int make_scalar(YamlEmitter *emitter, const char *text, bool tagged)
{
    bool needs_quotes = strpbrk(text, ";\"'") || strstr(text, "//") || strstr(text, "/*");

    return yaml_scalar_event_initialize(
        &emitter->event, NULL, tagged ? (const yaml_char_t *)string_tag : NULL, (const yaml_char_t *)text, -1,
        !tagged, !tagged, needs_quotes ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

static void emit_scalar(YamlEmitter *emitter, const Document *node)
{
    Arena *arena = emitter->text->arena;
    const char *text = "~";

    switch (node->type) {
    case MSGPACK_OBJECT_STR: text = string_copy(arena, document_text(node)); break;
    case MSGPACK_OBJECT_BOOLEAN: text = node->via.boolean ? "true" : "false"; break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: text = string_format(arena, "%" PRIu64, node->via.u64); break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: text = string_format(arena, "%" PRId64, node->via.i64); break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: text = string_format(arena, "%#.17g", node->via.f64); break;
    default: break;
    }
    bool tagged =
        node->type == MSGPACK_OBJECT_STR && (!*text || read_scalar(text).type != MSGPACK_OBJECT_STR);

    /* Another compiler's metadata may hold a string that is not UTF-8, which libyaml refuses. */
    emit(emitter, make_scalar(emitter, text, tagged) || make_scalar(emitter, "?", false));
}

static bool is_collection(const Document *node)
{
    return node->type == MSGPACK_OBJECT_ARRAY || node->type == MSGPACK_OBJECT_MAP;
}

static uint32_t child_count(const Document *node)
{
    return node->type == MSGPACK_OBJECT_MAP ? 2 * node->via.map.size : node->via.array.size;
}

/* A map's children are its keys and values in turn. */
static const Document *child(const Document *node, uint32_t index)
{
    if (node->type == MSGPACK_OBJECT_ARRAY)
        return &node->via.array.ptr[index];
    return index % 2 ? &node->via.map.ptr[index / 2].val : &node->via.map.ptr[index / 2].key;
}

static bool holds_map(const Document *node)
{
    for (uint32_t i = 0; is_collection(node) && i < child_count(node); i++)
        if (child(node, i)->type == MSGPACK_OBJECT_MAP || holds_map(child(node, i)))
            return true;
    return false;
}

/* A collection with no map inside it goes on one line. */
static void emit_node(YamlEmitter *emitter, const Document *node)
{
    yaml_event_t *event = &emitter->event;
    bool flat = !holds_map(node), map = node->type == MSGPACK_OBJECT_MAP;

    if (!is_collection(node)) {
        emit_scalar(emitter, node);
        return;
    }

    if (map)
        emit(emitter,
             yaml_mapping_start_event_initialize(event, NULL, NULL, true,
                                                 flat ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE));
    else
        emit(emitter,
             yaml_sequence_start_event_initialize(
                 event, NULL, NULL, true, flat ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE));
    for (uint32_t i = 0; i < child_count(node); i++)
        emit_node(emitter, child(node, i));
    emit(emitter, map ? yaml_mapping_end_event_initialize(event) : yaml_sequence_end_event_initialize(event));
}

static void emit_stream(void *context)
{
    YamlEmitter *emitter = context;

    yaml_emitter_set_output(&emitter->yaml, append_yaml, emitter->text);
    yaml_emitter_set_width(&emitter->yaml, -1);
    emit(emitter, yaml_stream_start_event_initialize(&emitter->event, YAML_UTF8_ENCODING));
    emit(emitter, yaml_document_start_event_initialize(&emitter->event, NULL, NULL, NULL, false));
    emit_node(emitter, emitter->root);
    emit(emitter, yaml_document_end_event_initialize(&emitter->event, false));
    emit(emitter, yaml_stream_end_event_initialize(&emitter->event));
}

void document_to_yaml(Text *text, Document document)
{
    YamlEmitter emitter = {.text = text, .root = &document};
    Outcome outcome = OUTCOME_OUT_OF_MEMORY;

    if (yaml_emitter_initialize(&emitter.yaml)) {
        outcome = escape_run(text->arena->escape, emit_stream, &emitter);
        yaml_emitter_delete(&emitter.yaml);
    }
    if (outcome != OUTCOME_FINISHED)
        escape_leave(text->arena->escape, outcome);
}

/* Reading */

typedef struct YamlParser {
    yaml_parser_t yaml;
    yaml_event_t event;
    Arena *arena;
    Document *root;
    const char *problem;
    size_t offset;
} YamlParser;

static _Noreturn void refuse(YamlParser *parser, const char *problem, size_t offset)
{
    parser->problem = problem;
    parser->offset = offset;
    escape_leave(parser->arena->escape, OUTCOME_BAD_INPUT);
}

static yaml_event_type_t next_event(YamlParser *parser)
{
    const yaml_parser_t *yaml = &parser->yaml;

    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event))
        return parser->event.type;
    if (!yaml->problem)
        escape_leave(parser->arena->escape, OUTCOME_OUT_OF_MEMORY);
    refuse(parser, yaml->problem,
           yaml->error == YAML_READER_ERROR ? yaml->problem_offset : yaml->problem_mark.index);
}

static const char *scalar_text(YamlParser *parser)
{
    if (parser->event.type != YAML_SCALAR_EVENT)
        refuse(parser, "expected a number or a string", parser->event.start_mark.index);
    return string_copy(parser->arena, string_from((const char *)parser->event.data.scalar.value));
}

/* Reads the node that the current event starts. */
static Document parse_node(YamlParser *parser, unsigned depth)
{
    Document node;

    if (depth > MAX_DEPTH)
        refuse(parser, "the metadata is nested too deeply", parser->event.start_mark.index);
    if (parser->event.type == YAML_SEQUENCE_START_EVENT) {
        for (node = document_array(); next_event(parser) != YAML_SEQUENCE_END_EVENT;)
            document_push(parser->arena, &node, parse_node(parser, depth + 1));
    } else if (parser->event.type == YAML_MAPPING_START_EVENT) {
        for (node = document_map(); next_event(parser) != YAML_MAPPING_END_EVENT;) {
            const char *key = scalar_text(parser);

            next_event(parser);
            document_put(parser->arena, &node, key, parse_node(parser, depth + 1));
        }
    } else {
        const char *text = scalar_text(parser), *tag = (const char *)parser->event.data.scalar.tag;

        node = tag && !strcmp(tag, string_tag) ? document_string(text) : read_scalar(text);
    }
    return node;
}

static void parse_stream(void *context)
{
    YamlParser *parser = context;

    next_event(parser);
    if (next_event(parser) != YAML_DOCUMENT_START_EVENT)
        refuse(parser, "the metadata is empty", 0);
    next_event(parser);
    *parser->root = parse_node(parser, 0);
    next_event(parser);
    if (next_event(parser) != YAML_STREAM_END_EVENT)
        refuse(parser, "the metadata must be one document", parser->event.start_mark.index);
}

const char *document_from_yaml(Arena *arena, String yaml, Document *document, size_t *offset)
{
    YamlParser parser = {.arena = arena, .root = document};
    Outcome outcome = OUTCOME_OUT_OF_MEMORY;

    if (yaml_parser_initialize(&parser.yaml)) {
        yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)(yaml.length ? yaml.bytes : ""),
                                     yaml.length);
        outcome = escape_run(arena->escape, parse_stream, &parser);
        yaml_event_delete(&parser.event);
        yaml_parser_delete(&parser.yaml);
    }
    if (outcome == OUTCOME_OUT_OF_MEMORY)
        escape_leave(arena->escape, outcome);
    *offset = MIN(parser.offset, yaml.length);
    return parser.problem;
}
