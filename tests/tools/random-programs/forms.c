/* Random types for aggregates, and the GLSL functions that go with each. */
#include "tests/tools/random-programs/forms.h"

static const Form *intern(Generator *generator, Form form)
{
    for (uint32_t index = 0; index < generator->forms.count; index++)
        if (strcmp(generator->forms.items[index]->name, form.name) == 0)
            return generator->forms.items[index];
    form.leaves = form.build == FORM_SCALAR;
    for (unsigned index = 0; index < form.length; index++)
        form.leaves += form_part(&form, index)->leaves;
    VECTOR_PUSH(generator->arena, &generator->forms, arena_copy(generator->arena, &form, sizeof form));
    return VECTOR_LAST(&generator->forms);
}

const Form *basic_form(Generator *generator, Kind kind, unsigned columns, unsigned rows)
{
    Form form = {FORM_SCALAR, kind, .name = shape_name(generator->arena, (Shape){kind, rows})};

    if (columns > 1)
        form = (Form){FORM_MATRIX, kind, FORMAT("%smat%ux%u", kinds[kind].vector_prefix, columns, rows),
                      columns, .parts = {basic_form(generator, kind, 1, rows)}};
    else if (rows > 1)
        form = (Form){FORM_VECTOR, kind, form.name, rows, .parts = {basic_form(generator, kind, 1, 1)}};
    return intern(generator, form);
}

/* The later ones, which are made of the earlier, are the likelier. */
const Form *random_form(Generator *generator, unsigned most_leaves)
{
    for (;;) {
        unsigned first = below(generator, generator->forms.count);
        unsigned second = below(generator, generator->forms.count);
        const Form *form = generator->forms.items[MAX(first, second)];

        if (form->leaves <= most_leaves)
            return form;
    }
}

static void add_basic_form(Generator *generator)
{
    Kind kind = one_in(generator, 8) ? BOOL : random_kind(generator);
    unsigned columns = one_in(generator, 3) ? 2 + below(generator, 3) : 1;
    unsigned rows = columns > 1 ? 2 + below(generator, 3) : 1 + below(generator, 4);

    basic_form(generator, columns > 1 && !kind_is_float(kind) ? F32 : kind, columns, rows);
}

const Form *array_form(Generator *generator, const Form *element, unsigned length)
{
    int base = (int)strcspn(element->name, "[");
    const char *name = FORMAT("%.*s[%u]%s", base, element->name, length, element->name + base);

    return intern(generator, (Form){FORM_ARRAY, .name = name, .length = length, .parts = {element}});
}

static void add_array(Generator *generator)
{
    const Form *element = random_form(generator, MOST_LEAVES / 2);

    array_form(generator, element, 1 + below(generator, MIN(MOST_LEAVES / element->leaves, 5)));
}

static void add_struct(Generator *generator)
{
    Form form = {FORM_STRUCT, .name = FORMAT("S%u", generator->forms.count)};
    unsigned room = MOST_LEAVES, members = 1 + below(generator, MOST_MEMBERS);

    for (; form.length < members && room; form.length++) {
        form.parts[form.length] = random_form(generator, MIN(room, MOST_LEAVES / 2));
        room -= form.parts[form.length]->leaves;
    }
    intern(generator, form);
}

void choose_forms(Generator *generator)
{
    for (unsigned left = 2 + below(generator, 4); left; left--)
        add_basic_form(generator);
    for (unsigned left = 2 + below(generator, 5); left; left--) {
        if (one_in(generator, 2))
            add_array(generator);
        else
            add_struct(generator);
    }
}

/* A digest is a polynomial in 33 over all the leaves, so a part moves the sum by this much. */
static uint32_t digest_factor(unsigned leaves)
{
    return leaves ? 33 * digest_factor(leaves - 1) : 1;
}

static void declare_digest(Text *text, const Form *form)
{
    text_format(text, "uint digest(%s v) { ", form->name);
    if (form->build == FORM_SCALAR) {
        text_append(text, form->kind == BOOL ? "return uint(v); }\n"
                                             : "return uint(int64_t(v)) + uint(int64_t(v) >> 32); }\n");
        return;
    }
    text_append(text, "uint sum = 0u; ");
    if (form->build != FORM_STRUCT)
        text_format(text, "for (int i = 0; i < v.length(); i++) sum = sum * %uu + digest(v[i]); ",
                    digest_factor(form->parts[0]->leaves));
    for (unsigned index = 0; form->build == FORM_STRUCT && index < form->length; index++)
        text_format(text, "sum = sum * %uu + digest(v.m%u); ", digest_factor(form->parts[index]->leaves),
                    index);
    text_append(text, "return sum; }\n");
}

static void declare_wrap(Text *text, const Form *form)
{
    text_format(text, "%s wrap(%s v) { ", form->name, form->name);
    if (form->build == FORM_VECTOR)
        text_format(text, "return %s(uvec%u(v) & 15u); }\n", form->name, form->length);
    else
        text_format(text, "for (int i = 0; i < %u; i++) v[i] = wrap(v[i]); return v; }\n", form->length);
}

const char *declare_forms(Generator *generator)
{
    Text text = {.arena = generator->arena};

    for (uint32_t index = 0; index < generator->forms.count; index++) {
        const Form *form = generator->forms.items[index];

        if (form->build == FORM_STRUCT) {
            text_format(&text, "struct %s { ", form->name);
            for (unsigned member = 0; member < form->length; member++)
                text_format(&text, "%s m%u; ", form->parts[member]->name, member);
            text_append(&text, "};\n");
        }
        declare_digest(&text, form);
        if (form_is_of_floats(form) && form->build != FORM_SCALAR)
            declare_wrap(&text, form);
    }
    return text_terminated(&text);
}
