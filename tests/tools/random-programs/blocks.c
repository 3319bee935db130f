/* Random blocks, and where their scalars lie, by section 7.6.2.2 of the OpenGL 4.6 specification and
 * GL_EXT_scalar_block_layout. */
#include "tests/tools/random-programs/forms.h"

#include <inttypes.h>

typedef enum Packing { STD140, STD430, SCALAR, PACKING_COUNT } Packing;

typedef struct Rules {
    Packing packing;
    bool is_row_major;
} Rules;

typedef struct Extent {
    unsigned size, alignment;
    unsigned stride; /* between the elements of an array, or the vectors of a matrix */
} Extent;

static unsigned round_up(unsigned size, unsigned alignment)
{
    return (unsigned)align_up(size, alignment);
}

static Extent vector_extent(Kind kind, unsigned length, Rules rules)
{
    unsigned bytes = stored_bytes(kind);

    return (Extent){bytes * length, rules.packing == SCALAR ? bytes : bytes * (length + (length == 3)),
                    bytes};
}

static Extent array_extent(Extent element, unsigned length, Rules rules)
{
    unsigned alignment = round_up(element.alignment, rules.packing == STD140 ? 16 : 1);
    unsigned stride = round_up(element.size, alignment);

    return (Extent){stride * (length - 1) + (rules.packing == SCALAR ? element.size : stride), alignment,
                    stride};
}

static Extent extent_of(const Form *form, Rules rules)
{
    if (form->build <= FORM_VECTOR)
        return vector_extent(form->kind, form->leaves, rules);
    if (form->build == FORM_MATRIX && rules.is_row_major)
        return array_extent(vector_extent(form->kind, form->length, rules), form->parts[0]->length, rules);
    if (form->build != FORM_STRUCT)
        return array_extent(extent_of(form->parts[0], rules), form->length, rules);

    Extent whole = {.alignment = rules.packing == STD140 ? 16 : 1};

    for (unsigned index = 0; index < form->length; index++) {
        Extent member = extent_of(form->parts[index], rules);

        whole.size = round_up(whole.size, member.alignment) + member.size;
        whole.alignment = MAX(whole.alignment, member.alignment);
    }
    whole.size = round_up(whole.size, rules.packing == SCALAR ? 1 : whole.alignment);
    return whole;
}

static void place_leaves(Generator *generator, Leaves *leaves, const Form *form, Rules rules, unsigned offset)
{
    unsigned stride = extent_of(form, rules).stride, end = 0;

    if (form->build == FORM_SCALAR)
        VECTOR_PUSH(generator->arena, leaves, (Leaf){form->kind, .offset = offset});
    for (unsigned index = 0; index < form->length; index++) {
        const Form *part = form_part(form, index);
        Extent extent = extent_of(part, rules);
        unsigned start = form->build == FORM_STRUCT ? round_up(end, extent.alignment) : index * stride;

        if (form->build == FORM_MATRIX && rules.is_row_major)
            for (unsigned row = 0; row < part->length; row++)
                place_leaves(generator, leaves, part->parts[0], rules,
                             offset + row * stride + index * stored_bytes(form->kind));
        else
            place_leaves(generator, leaves, part, rules, offset + start);
        end = start + extent.size;
    }
}

typedef struct Block {
    Area area;
    Rules rules;
    Text members, tables;
    unsigned size;
} Block;

/* Declares a member, with qualifiers that may move it. Returns the rules for it, and moves the block's end to
 * its start. */
static Rules begin_member(Generator *generator, Block *block, const Form *form)
{
    Rules rules = block->rules;

    if (one_in(generator, 3)) {
        rules.is_row_major = one_in(generator, 2);
        text_append(&block->members, rules.is_row_major ? "layout(row_major) " : "layout(column_major) ");
    }

    unsigned alignment = extent_of(form, rules).alignment;

    block->size = round_up(block->size, alignment);
    if (one_in(generator, 5)) {
        block->size += alignment * below(generator, 3);
        text_format(&block->members, "layout(offset = %u) ", block->size);
    }
    if (one_in(generator, 6)) {
        alignment = 4U << below(generator, 5);
        block->size = round_up(block->size, alignment);
        text_format(&block->members, "layout(align = %u) ", alignment);
    }
    return rules;
}

/* `is_each` makes it an array without a size, with an element for each invocation. */
static void add_member(Generator *generator, Block *block, bool is_each)
{
    const Form *form = random_form(generator, MOST_LEAVES);
    const char *name = FORMAT("m%u", ++generator->names), *area = areas[block->area].name;
    const char *table = FORMAT("leaves%" PRIu64 "_%s", generator->program.seed, name);
    Leaves *leaves = &generator->program.leaves[block->area];
    uint32_t first = leaves->count;
    bool is_far = block->area == FAR_RECORDS;
    Rules rules = begin_member(generator, block, is_each ? array_form(generator, form, 1) : form);
    Extent extent = extent_of(form, rules);

    text_format(&block->members, "%s %s%s;\n", form->name, name, is_each ? "[]" : "");
    place_leaves(generator, leaves, form, rules, block->size);
    text_format(&block->tables, "static const u32 %s[] = {", table);
    for (uint32_t index = first; index < leaves->count; index++) {
        text_format(&block->tables, "%u, %u, ", leaves->items[index].kind, leaves->items[index].offset);
        leaves->items[index].is_each = is_each || is_far;
    }
    text_append(&block->tables, "};\n");
    block->size += extent.size;
    if (is_each)
        generator->program.strides[block->area] = array_extent(extent, 1, rules).stride;

    Root root = {
        form, FORMAT("%s.%s%s", area, name, is_each ? "[ID]" : ""),
        FORMAT("laid(memory[%d] + %s, %s, %u)", block->area,
               is_each || is_far ? FORMAT("ID * stride%" PRIu64 "_%s", generator->program.seed, area) : "0",
               table, form->leaves),
        .is_writable = is_each || is_far, .is_in_memory = true};

    if (is_far)
        root.glsl = FORMAT(one_in(generator, 2) ? "Block_%s(push.%s)[ID].%s" : "(Block_%s(push.%s) + ID).%s",
                           area, area, name);
    VECTOR_PUSH(generator->arena, &generator->roots, root);
}

/* All invocations read the members of a uniform block, and all but the last of a buffer. Behind the
 * reference, each has a whole block to itself. */
Piece *make_block(Generator *generator, Area area)
{
    static const char *const packings[] = {"std140", "std430", "scalar"};
    Block block = {area, .members.arena = generator->arena, .tables.arena = generator->arena};
    const char *name = areas[area].name, *place = FORMAT("binding = %d", area);
    unsigned *stride = &generator->program.strides[area];

    block.rules.packing = below(generator, PACKING_COUNT);
    block.rules.is_row_major = one_in(generator, 3);
    for (unsigned left = 1 + below(generator, 3); left; left--)
        add_member(generator, &block, false);
    if (area == FAR_RECORDS) {
        unsigned alignment = 8U << below(generator, 3);

        place = FORMAT("buffer_reference, buffer_reference_align = %u", alignment);
        *stride = round_up(block.size, alignment);
    } else if (area != UNIFORM_RECORDS) {
        add_member(generator, &block, true);
    }
    generator->program.record_bytes[area] =
        round_up(block.size + *stride * group_size(generator) * GROUPS, 16);
    return piece_fixed(generator,
                       FORMAT("layout(%s, %s%s) %s Block_%s {\n%s} %s;\n", place,
                              packings[block.rules.packing], block.rules.is_row_major ? ", row_major" : "",
                              area == UNIFORM_RECORDS ? "uniform" : "buffer", name, block.members.bytes,
                              area == FAR_RECORDS ? "" : name),
                       FORMAT("enum { stride%" PRIu64 "_%s = %u };\n%s", generator->program.seed, name,
                              *stride, block.tables.bytes));
}
