/* The checker, whose functions are the grammar's actions. Each checks one construct and returns its part of
 * the tree. The other headers of this folder declare them by topic.
 *
 * After an error, an action returns something of TYPE_ERROR, or no statement, and the parse goes on. An
 * action that is given such a part reports nothing more. */
#ifndef WAVECC_FRONTEND_GLSL_CHECK_CHECKER_H
#define WAVECC_FRONTEND_GLSL_CHECK_CHECKER_H

#include "frontend/glsl/fold/fold.h"

/* A full expression, with the run of Program.mentions that it made. */
typedef struct Flow {
    Expression *root;
    Mentions mentions;
} Flow;

typedef struct BlockDefaults {
    Packing packing;
    MatrixOrder order;
} BlockDefaults;

typedef struct WorkgroupAxis {
    bool has_size, has_id;
    uint32_t size, id;
} WorkgroupAxis;

typedef struct Checker {
    Program *program;
    Arena *arena;
    Diagnostics *diagnostics;
    const Language *language;
    Token token, previous; /* the last two that the parser has read; `token` may be its lookahead */

    struct Scope *scope, *global_scope;
    Function *function; /* whose body is being read */
    uint32_t return_count;
    Signatures candidates;  /* of the call at hand; kept so that its memory is reused */
    uint64_t overload_work; /* toward its limit */

    /* For `precise`. */
    VECTOR(Flow) flows;
    bool has_precise, writes_precise_member;

    /* What declarations at file scope have said so far. */
    BlockDefaults defaults[RESIDENCE_BUFFER + 1];
    WorkgroupAxis axes[AXIS_COUNT];
    Location workgroup_location;
    bool workgroup_size_is_used, has_specialized_array;
    IntegerMap constants_by_id;    /* to an index in Program.constants, plus one */
    IntegerMap default_precisions; /* the opaque types that have one */
    Object *push_constants;
    bool has_shared_block, has_shared_variable;

    /* For OpenGL. */
    IntegerMap uniform_locations;      /* those that are taken */
    IntegerMap counter_offsets;        /* from a binding to the offset of its next atomic counter */
    uint64_t handle_defaults;          /* the QUALIFIER_BITs of `bindless_sampler` and `bindless_image` */
    bool has_handles;                  /* some image or sampler is bindless */
    VECTOR(const Type *) handle_types; /* that built-ins are given, other than as a bound uniform */
} Checker;

#define check_error(checker, location, ...) diagnose_error((checker)->diagnostics, location, __VA_ARGS__)

_Noreturn void report_too_deep(Checker *checker, Location location);
void charge_overloads(Checker *checker, Location location, uint64_t count, uint32_t argument_count);
bool check_extension(Checker *checker, Location location, Extension extension, const char *feature);
void blame_unsupported_extension(Checker *checker, Location location, String word);
bool blame_extension(Checker *checker, Location location, const Name *name);
bool allows_handles(Checker *checker, const Type *type);
const char *spell_type(Checker *checker, const Type *type);

#endif
