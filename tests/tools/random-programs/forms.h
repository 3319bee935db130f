/* The types of random aggregates, and the places that hold them.
 *
 * In C an aggregate is a View (see views.c): a flat run of integers, which lie in an array of their own or at
 * the offsets that a block's layout gives them. A float in an aggregate is a whole number from 0 to 15. */
#ifndef WAVECC_TESTS_RANDOM_FORMS_H
#define WAVECC_TESTS_RANDOM_FORMS_H

#include "tests/tools/random-programs/generator.h"

enum { MOST_MEMBERS = 4 };

typedef enum Build { FORM_SCALAR, FORM_VECTOR, FORM_MATRIX, FORM_ARRAY, FORM_STRUCT } Build;

/* Each exists once, so they compare by address. */
struct Form {
    Build build;
    Kind kind; /* of a scalar, vector or matrix */
    const char *name;
    unsigned length, leaves;         /* how many parts it has, and how many scalars in all */
    const Form *parts[MOST_MEMBERS]; /* only a struct has more than the first */
};

static inline const Form *form_part(const Form *form, unsigned index)
{
    return form->parts[form->build == FORM_STRUCT ? index : 0];
}

static inline bool form_is_of_floats(const Form *form)
{
    return form->build <= FORM_MATRIX && kind_is_float(form->kind);
}

/* forms.c: one column gives a vector, and with one row a scalar. */
const Form *basic_form(Generator *generator, Kind kind, unsigned columns, unsigned rows);
const Form *array_form(Generator *generator, const Form *element, unsigned length);
const Form *random_form(Generator *generator, unsigned most_leaves);
void choose_forms(Generator *generator);

/* blocks.c: adds a root for each member, and gives the declaration. */
Piece *make_block(Generator *generator, Area area);

#endif
