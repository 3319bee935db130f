/* Writing and reading the appendix of a DAG's text:
 *
 *     ---
 *     wave_size: 32
 *     uses_group_count: 0                           1 once lowering has found it read
 *     interface: ...                                as --reflect has it
 *     places: [[sum.comp, 5, 6, 7, 12], ...]        a file, then a line and a column for each node in it
 *     ...
 */
#include "dag/text/appendix.h"

#include "abi/reflection.h"
#include "dag/text/text.h"
#include "dag/uses.h"

static Document write_places(Arena *arena, const Dag *dag)
{
    const uint32_t *uses = dag_uses(dag, arena);
    Document runs = document_array();
    const char *file = NULL;

    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        if (!uses[ref] || dag_is_global(dag, ref))
            continue;
        Place place = sources_place(dag->shader->diagnostics->sources, dag_node(dag, ref)->location);
        bool starts_run = !file || (place.file && strcmp(place.file, file) != 0);

        if (starts_run)
            document_push(arena, &runs, document_array());
        Document *run = &runs.via.array.ptr[runs.via.array.size - 1];

        if (starts_run)
            document_push(arena, run,
                          document_string(document_utf8(arena, file = place.file ? place.file : "")));
        document_push(arena, run, document_number(place.line));
        document_push(arena, run, document_number(place.column));
    }
    return runs;
}

void dag_print_appendix(Text *text, const Dag *dag, Arena *scratch)
{
    Document root = document_map();

    document_put(scratch, &root, "wave_size", document_number(dag->shader->target.wave_size));
    document_put(scratch, &root, "uses_group_count",
                 document_number(dag->shader->interface.uses_group_count));
    document_put(scratch, &root, "interface", reflection_write(scratch, &dag->shader->interface));
    document_put(scratch, &root, "places", write_places(scratch, dag));
    document_to_yaml(text, root);
}

static uint32_t number_of(const Document *node)
{
    return node && node->type == MSGPACK_OBJECT_POSITIVE_INTEGER ? (uint32_t)node->via.u64 : 0;
}

static void read_places(Appendix *appendix, Sources *sources, DocumentItems runs, Arena *scratch)
{
    for (uint32_t i = 0; i < runs.size; i++) {
        DocumentItems run = document_items(&runs.ptr[i]);
        const char *file = run.size ? string_copy(sources->arena, document_text(run.ptr)) : "";

        for (uint32_t k = 1; k + 1 < run.size; k += 2)
            VECTOR_PUSH(scratch, &appendix->locations,
                        sources_add_place(sources, file, number_of(&run.ptr[k]), number_of(&run.ptr[k + 1])));
    }
}

Appendix appendix_read(Shader *shader, String *text, Location start, Arena *scratch)
{
    const char *marker = memmem(text->bytes, text->length, "\n---", strlen("\n---"));
    Document root;
    size_t offset = 0;

    if (!marker)
        return (Appendix){0};
    size_t length = (size_t)(marker + 1 - text->bytes);
    Appendix appendix = {true, .location = start + (Location)length};
    const char *fault =
        document_from_yaml(shader->arena, (String){marker + 1, text->length - length}, &root, &offset);

    if (!fault)
        fault = reflection_read(shader->arena, document_find(&root, "interface"), &appendix.interface);
    if (fault)
        diagnose_fatal(shader->diagnostics, appendix.location + (Location)offset,
                       "cannot read the appendix: %s", fault);
    if (number_of(document_find(&root, "wave_size")) != shader->target.wave_size)
        diagnose_fatal(shader->diagnostics, appendix.location,
                       "this DAG was built for waves of %u lanes, not %u",
                       number_of(document_find(&root, "wave_size")), shader->target.wave_size);
    appendix.interface.uses_group_count = number_of(document_find(&root, "uses_group_count"));
    read_places(&appendix, shader->diagnostics->sources, document_items(document_find(&root, "places")),
                scratch);
    text->length = length;
    return appendix;
}

void appendix_complete_interface(Shader *shader, const Appendix *appendix)
{
    Interface *outline = &shader->interface, whole = appendix->interface;
    bool agree = outline->resources.count == whole.resources.count &&
                 interface_push_bytes(outline) == interface_push_bytes(&whole) &&
                 memcmp(outline->workgroup_size, whole.workgroup_size, sizeof whole.workgroup_size) == 0;

    interface_lay_out(outline, false, shader->arena);
    for (uint32_t i = 0; agree && i < whole.resources.count; i++) {
        Resource *resource = &outline->resources.items[outline->argument_order[i]],
                 read = whole.resources.items[i];

        agree = resource->set == read.set && resource->binding == read.binding &&
                resource->count == read.count && resource_is_buffer(resource) == resource_is_buffer(&read);
        *resource = read;
    }
    if (!agree)
        diagnose_fatal(shader->diagnostics, appendix->location,
                       "this interface is not the one that the first lines of the text outline");
    whole.resources = outline->resources;
    whole.argument_order = outline->argument_order;
    *outline = whole;
}
