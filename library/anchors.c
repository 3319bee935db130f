/* A line of GLSL is known by its function and its text, without comments or spacing. A line or an id of
 * SPIR-V is known by its main operation, and a hash of the few nodes that compute its operands. Where several
 * lines would have one name, the later ones are numbered. */
#include "library/anchors.h"

#include "library/device/module.h"
#include "library/device/recipe.h"
#include "library/result.h"
#include "target-amdgpu/object/kernel.h"

#include <ctype.h>

enum { SHAPE_DEPTH = 3 };

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* `name` must last as long as `counts`, which is in `scratch`. */
static const char *numbered(Arena *scratch, StringMap *counts, const char *name)
{
    void **slot = string_map_slot(scratch, counts, string_from(name));
    uint32_t *count = *slot ? *slot : (*slot = ARENA_NEW(scratch, uint32_t));

    return ++*count == 1 ? name : string_format(scratch, "%s #%u", name, *count);
}

/* Lines without text */

/* Leaves out what is numbered through the whole shader, and the marks, which only some builds have. */
static uint64_t shape_of(const Dag *dag, Ref ref, unsigned depth)
{
    while (depth < SHAPE_DEPTH && (dag_op(dag, ref) == OP_MARK_INDEX || dag_op(dag, ref) == OP_MARK_DOMAIN))
        ref = dag_node(dag, ref)->arg[0];

    const Node *node = dag_node(dag, ref);
    Op op = node->op == OP_MARK_UNSET ? OP_UNDEFINED : node->op;
    uint64_t detail = op_is(op, IS_CONTROL) || op_kind(op) == KIND_MARK ? 0 : node->immediate;
    Refs operands = node_operands(dag, node);

    if (op == OP_CONSTANT) {
        match_constant(dag, ref, &detail);
    } else if (op == OP_BUFFER || op == OP_DESCRIPTOR) {
        const Resource *resource = &dag->shader->interface.resources.items[node->immediate];

        detail = (uint64_t)resource->set << 32 | resource->binding;
    } else if (op_kind(op) == KIND_VARIABLE) {
        detail = dag->shader->storage.items[node->immediate].size;
    }

    uint64_t hash = hash_mix(hash_string(string_from(op_table[op].name)), detail);

    /* An access is known by its address. */
    for (uint32_t i = 0; depth && i < (op_kind(op) == KIND_ACCESS ? 2 : operands.count); i++)
        hash = hash_mix(hash, shape_of(dag, operands.items[i], depth - 1));
    return hash;
}

/* The node that stands for a line is the first of the highest rank, and 0 is never taken. */
static unsigned rank_of(Op op)
{
    if (op_is(op, IS_MEMORY_READ | IS_MEMORY_WRITE) || op == OP_BARRIER)
        return 4;
    if (op == OP_MARK_INDEX || op == OP_IF)
        return 3;
    if (op_is(op, IS_DIVISION | IS_CONVERGENT))
        return 2;
    return op_kind(op) != KIND_GLOBAL && op_kind(op) != KIND_MARK;
}

void anchors_describe_dag(wavecc_result *result, const Dag *dag, Arena *scratch)
{
    VECTOR(Ref) chosen = {0};
    StringMap counts = {0};

    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        Place place = sources_place(&result->sources, dag_node(dag, ref)->location);

        if (!place.file || !rank_of(dag_op(dag, ref)))
            continue;

        uint32_t *number =
            integer_map_slot(&result->arena, &result->shape_numbers, line_key(place.file, place.line));

        if (!*number) {
            VECTOR_PUSH(scratch, &chosen, ref);
            *number = chosen.count;
        } else if (rank_of(dag_op(dag, ref)) > rank_of(dag_op(dag, chosen.items[*number - 1]))) {
            chosen.items[*number - 1] = ref;
        }
    }
    result->shapes = ARENA_ARRAY(&result->arena, const char *, chosen.count);
    for (uint32_t i = 0; i < chosen.count; i++) {
        const char *shape = string_format(scratch, "%s %08x", op_table[dag_op(dag, chosen.items[i])].name,
                                          (uint32_t)shape_of(dag, chosen.items[i], SHAPE_DEPTH));

        result->shapes[i] = string_copy(&result->arena, string_from(numbered(scratch, &counts, shape)));
    }
}

/* Lines with text */

/* Follows a file's comments and braces, which is enough to tell which function a line is in. */
typedef struct LineReader {
    bool is_in_comment;
    int depth;
    String word,
        function; /* the last word outside all braces; the last of those that a parenthesis followed */
    int parentheses;
    Text code;
} LineReader;

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static void follow_structure(LineReader *reader, const char *at, bool starts_word)
{
    if (*at == '(' && !reader->depth && !reader->parentheses)
        reader->function = reader->word;
    if (is_in_word(*at))
        reader->word = starts_word ? (String){at, 1} : (String){reader->word.bytes, reader->word.length + 1};
    reader->parentheses = MAX(reader->parentheses + (*at == '(') - (*at == ')'), 0);
    reader->depth = MAX(reader->depth + (*at == '{') - (*at == '}'), 0);
}

/* Leaves the line in `code`, with a space only where one parts two words. */
static void read_line(LineReader *reader, String line)
{
    bool follows_space = true;

    reader->code.length = 0;
    for (String rest = line; rest.length;) {
        size_t taken = 1;
        char character = *rest.bytes;

        if (!reader->is_in_comment && string_starts_with(rest, "//"))
            return;
        if (string_starts_with(rest, reader->is_in_comment ? "*/" : "/*")) {
            reader->is_in_comment = !reader->is_in_comment;
            follows_space = true;
            taken = 2;
        } else if (reader->is_in_comment || isspace((unsigned char)character)) {
            follows_space = true;
        } else {
            bool follows_word =
                reader->code.length && is_in_word(reader->code.bytes[reader->code.length - 1]);

            if (follows_space && follows_word && is_in_word(character))
                text_append_character(&reader->code, ' ');
            text_append_printable(&reader->code, (String){&character, 1});
            if (*reader->code.bytes != '#')
                follow_structure(reader, rest.bytes, follows_space || !follows_word);
            follows_space = false;
        }
        rest = (String){rest.bytes + taken, rest.length - taken};
    }
}

typedef struct SourceNoting {
    const wavecc_result *result;
    wavecc_module *module;
    Arena scratch;
} SourceNoting;

static void note_file(SourceNoting *noting, const SourceRange *file)
{
    const Sources *sources = &noting->result->sources;
    Arena *arena = &noting->module->arena, *scratch = &noting->scratch;
    LineReader reader = {.function = string_from(""), .word = string_from(""), .code.arena = scratch};
    const char *prefix = file->parent ? string_format(scratch, "%s:", base_name(file->name.bytes)) : "";
    StringMap counts = {0};

    for (Location start = file->start; start <= sources->last && sources_range(sources, start) == file;) {
        Place place = sources_place(sources, start);
        LineNote *note = module_line_note(noting->module, place.file, place.line);

        read_line(&reader, place.text);

        const char *anchor =
            numbered(scratch, &counts,
                     string_format(scratch, "%s%.*s `%.*s`", prefix, STRING_ARGUMENTS(reader.function),
                                   STRING_ARGUMENTS(text_string(&reader.code))));

        if (note && reader.code.length && !note->anchor)
            *note = (LineNote){string_copy(arena, place.text), string_copy(arena, string_from(anchor))};
        start += (Location)place.text.length + 1;
        start += sources_place(sources, start).column != 1; /* the LF of a CRLF */
    }
}

static void note_source(void *context)
{
    SourceNoting *noting = context;
    const wavecc_result *result = noting->result;
    const Sources *sources = &result->sources;
    wavecc_module *module = noting->module;
    bool *has_code = ARENA_ARRAY(&noting->scratch, bool, sources->ranges.count);

    for (uint32_t i = 0; i < result->kernel->instruction_count; i++) {
        Location location = sources_written_at(sources, result->kernel->emitted[i].location);
        Place place = sources_place(sources, location);

        if (!place.file || module_line_note(module, place.file, place.line))
            continue;

        uint32_t shape = integer_map_find(&result->shape_numbers, line_key(place.file, place.line));
        LineNote note = {"",
                         shape ? string_copy(&module->arena, string_from(result->shapes[shape - 1])) : NULL};

        VECTOR_PUSH(&module->arena, &module->notes, note);
        *integer_map_slot(&module->arena, &module->note_numbers, line_key(place.file, place.line)) =
            module->notes.count;
        has_code[sources_range(sources, location) - sources->ranges.items] |= !shape;
    }
    for (uint32_t i = 0; i < sources->ranges.count; i++)
        if (has_code[i])
            note_file(noting, &sources->ranges.items[i]);
    if (result->recipe)
        module->recipe = recipe_copy(&module->arena, result->recipe);
}

wavecc_status wavecc_module_load_result(wavecc_result *result, const char *name, wavecc_module **module)
{
    wavecc_status status = wavecc_module_load(wavecc_result_object(result), name, NULL, module);

    if (status != WAVECC_OK)
        return status;

    SourceNoting noting = {result, *module, .scratch.escape = &(*module)->escape};
    Outcome outcome = escape_run(&(*module)->escape, note_source, &noting);

    arena_release(&noting.scratch);
    if (outcome == OUTCOME_FINISHED)
        return WAVECC_OK;
    (*module)->error = wavecc_module_error(NULL);
    return WAVECC_OUT_OF_MEMORY;
}
