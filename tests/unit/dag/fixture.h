/* A shader to build DAGs for, and a way to run passes on them. Criterion gives each test its own process. */
#ifndef WAVECC_TESTS_UNIT_DAG_FIXTURE_H
#define WAVECC_TESTS_UNIT_DAG_FIXTURE_H

#include "dag/builder.h"

#include <criterion/criterion.h>

enum { FIXTURE_LANES = 64 };

typedef struct Fixture {
    Escape escape;
    Arena arena;
    Sources sources;
    Diagnostics diagnostics;
    Shader shader;
} Fixture;

/* A gfx1200 with one buffer, at argument offset 0. */
void fixture_begin(Fixture *fixture);
void fixture_end(Fixture *fixture);

Dag *fixture_new_dag(Fixture *fixture);
Dag *fixture_parse(Fixture *fixture, const char *text);

/* Verifies the result, which is the input itself if the pass found nothing to do. */
const Dag *fixture_run(Fixture *fixture, DagPass *pass, const Dag *in);

/* One workgroup, with `bytes` as the buffer. */
void fixture_interpret(Fixture *fixture, const Dag *dag, void *bytes, size_t size);

const char *fixture_print(Fixture *fixture, const Dag *dag);

/* The next of a seeded sequence, and a value that is likely to sit on an edge. */
uint64_t next_random(uint64_t *state);
uint64_t edge_value(uint64_t *state);

#endif
