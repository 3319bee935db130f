/* Documents as JSON. */
#include "abi/document.h"

#include <jansson.h>

const char *document_utf8(Arena *arena, const char *text)
{
    json_t *valid = json_string(text);

    json_decref(valid);
    if (valid)
        return text;

    Text escaped = {.arena = arena};
    for (; *text; text++)
        text_format(&escaped, *text & 0x80 ? "\\x%02x" : "%c", (unsigned char)*text);
    return text_terminated(&escaped);
}

typedef struct JsonJob {
    json_t *json;
    Arena *arena;
    Text *text;
    Document *document;
} JsonJob;

/* Frees jansson's tree, however the job ends. */
static void run_and_release(void (*work)(void *job), JsonJob job)
{
    Outcome outcome = escape_run(job.arena->escape, work, &job);

    json_decref(job.json);
    if (outcome != OUTCOME_FINISHED)
        escape_leave(job.arena->escape, outcome);
}

/* NULL if memory ran out. */
static json_t *json_from_document(const Document *node)
{
    json_t *json = NULL;
    bool failed = false;

    switch (node->type) {
    case MSGPACK_OBJECT_BOOLEAN: return json_boolean(node->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER: /* jansson has no integer past the signed ones */
        return node->via.i64 < 0 ? json_real((double)node->via.u64) : json_integer(node->via.i64);
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return json_integer(node->via.i64);
    case MSGPACK_OBJECT_FLOAT64: return json_real(node->via.f64);
    case MSGPACK_OBJECT_STR: return json_stringn(node->via.str.ptr, node->via.str.size);
    case MSGPACK_OBJECT_ARRAY:
        json = json_array();
        for (uint32_t i = 0; i < node->via.array.size && !failed; i++)
            failed = json_array_append_new(json, json_from_document(&node->via.array.ptr[i]));
        break;
    case MSGPACK_OBJECT_MAP:
        json = json_object();
        for (uint32_t i = 0; i < node->via.map.size && !failed; i++) {
            String key = document_text(&node->via.map.ptr[i].key);

            failed = json_object_setn_new(json, key.bytes, key.length,
                                          json_from_document(&node->via.map.ptr[i].val));
        }
        break;
    default: return json_null();
    }
    if (failed)
        json_decref(json);
    return failed ? NULL : json;
}

static void dump_json(void *context)
{
    const size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(15);
    const JsonJob *job = context;
    size_t start = job->text->length, size = job->json ? json_dumpb(job->json, NULL, 0, flags) : 0;

    text_repeat(job->text, '\n', size + 1);
    if (!size || json_dumpb(job->json, job->text->bytes + start, size, flags) != size)
        escape_leave(job->arena->escape, OUTCOME_OUT_OF_MEMORY);
}

void document_to_json(Text *text, Document document)
{
    run_and_release(dump_json, (JsonJob){json_from_document(&document), text->arena, .text = text});
}

/* jansson has bounded the depth. */
static Document document_of(Arena *arena, json_t *json)
{
    Document node = json_is_array(json) ? document_array() : document_map();

    switch (json_typeof(json)) {
    case JSON_STRING: return document_string(string_copy(arena, string_from(json_string_value(json))));
    case JSON_INTEGER: return document_integer(json_integer_value(json));
    case JSON_REAL: return document_real(json_real_value(json));
    case JSON_TRUE:
    case JSON_FALSE: return document_boolean(json_is_true(json));
    case JSON_NULL: return (Document){.type = MSGPACK_OBJECT_NIL};
    default: break;
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        document_push(arena, &node, document_of(arena, json_array_get(json, i)));
    for (void *member = json_object_iter(json); member; member = json_object_iter_next(json, member)) {
        const char *key = string_copy(arena, string_from(json_object_iter_key(member)));

        document_put(arena, &node, key, document_of(arena, json_object_iter_value(member)));
    }
    return node;
}

static void adopt_json(void *context)
{
    const JsonJob *job = context;

    *job->document = document_of(job->arena, job->json);
}

const char *document_from_json(Arena *arena, String text, Document *document)
{
    json_error_t error;
    json_t *json = json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES, &error);

    if (!json)
        return string_format(arena, "line %d, column %d: %s", error.line, error.column, error.text);
    run_and_release(adopt_json, (JsonJob){json, arena, .document = document});
    return NULL;
}
