/* The front end: GLSL source to a DAG and the shader's interface.
 *
 * The grammar's actions check the source and leave a typed tree for each function. Building walks the
 * tree of main and inlines every call. */
#ifndef WAVECC_FRONTEND_FRONTEND_H
#define WAVECC_FRONTEND_FRONTEND_H

#include "support/diagnostics.h"

struct Dag;
struct Interface;
struct PreprocessorOptions;

/* One `--spec KEY=VALUE`. */
typedef struct Specialization {
    const char *key;   /* a constant_id in decimal, or the constant's name */
    const char *value; /* a number, "true" or "false", read as the constant's type; NULL to use `bits` */
    uint64_t bits;     /* the value as Vulkan would pass it */
} Specialization;

typedef struct FrontendOptions {
    const struct PreprocessorOptions *preprocessor; /* the source, with its defines and includes */
    const Specialization *specializations;          /* the last one for a constant wins */
    size_t specialization_count;

    /* The target. */
    uint32_t wave_size;
    uint32_t max_shared_bytes, max_workgroup_invocations;

    bool debug_printf; /* otherwise debugPrintfEXT only evaluates its arguments */
    bool check_bounds; /* for the sanitizers */
    bool check_unset;
} FrontendOptions;

/* A checked shader. */
typedef struct Shader Shader;

/* Preprocesses, parses and checks. Returns NULL if there were errors.
 * The shader lives in `arena`, and keeps the other two arguments. */
Shader *frontend_parse(Arena *arena, Diagnostics *diagnostics, const FrontendOptions *options);

/* Fills an empty DAG and a zeroed interface. Nothing in them points into the shader's arena: the interface's
 * parts are put in `interface_arena`. Returns false if there were errors. */
bool frontend_build(Shader *shader, struct Dag *dag, struct Interface *interface, Arena *interface_arena);

#endif
