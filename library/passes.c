/* The pipeline. One table of passes drives the run, and with it the dumps, the timers and the verifiers. */
#include "library/passes.h"

#include "abi/elf_file.h"
#include "dag/analysis/push_constants.h"
#include "dag/analysis/verifier.h"
#include "dag/builder.h"
#include "dag/marks.h"
#include "dag/text/text.h"
#include "library/anchors.h"
#include "library/dag_passes.h"
#include "library/device/module.h"
#include "support/clock.h"
#include "target-amdgpu/finish/finish.h"
#include "target-amdgpu/mir/text/text.h"
#include "target-amdgpu/mir/verify.h"
#include "target-amdgpu/regalloc/regalloc.h"
#include "target-amdgpu/schedule/schedule.h"
#include "target-amdgpu/select/select.h"

/* What a pass leaves behind, which decides how that is printed and verified. */
typedef enum PassProduct { PRODUCT_OTHER, PRODUCT_DAG, PRODUCT_MIR } PassProduct;

typedef struct Pass {
    const char *name;
    PassProduct product;
    PassCondition condition;
    MirStage stage; /* of a PRODUCT_MIR */

    /* Exactly one of these is set. */
    void (*step)(Pipeline *pipeline);
    DagPass *on_dag;
    void (*on_mir)(MirFunction *function);
} Pass;

static Dag *latest_dag(Pipeline *pipeline)
{
    return &pipeline->dags[pipeline->current];
}

/* Empties the arena that does not hold the latest form, for the next one. */
static Arena *spare_arena(Pipeline *pipeline)
{
    Arena *arena = &pipeline->arenas[!pipeline->current];

    arena_reset(arena);
    return arena;
}

/* The arguments are laid out before the DAG is built, since that needs the size of each image's descriptor.
 */
static void lay_out_interface(Pipeline *pipeline)
{
    wavecc_result *result = pipeline->result;

    interface_lay_out(&result->shader->interface, pipeline->options->compact_images, &result->arena);
    result->interface = &result->shader->interface;
}

static void parse(Pipeline *pipeline)
{
    Shader *shader = pipeline->result->shader;
    Arena *arena = &pipeline->arenas[pipeline->current];

    if (pipeline->options->language == WAVECC_LANGUAGE_DAG)
        return;
    if (pipeline->options->language == WAVECC_LANGUAGE_SPIRV)
        pipeline->module = spirv_parse(shader, pipeline->preprocessor.source, &pipeline->frontend, arena);
    else
        pipeline->program = frontend_parse(shader, &pipeline->frontend, arena);
    if (!pipeline->module && !pipeline->program)
        escape_leave(&pipeline->result->escape, OUTCOME_BAD_INPUT);
    lay_out_interface(pipeline);
}

static void read_dag(Pipeline *pipeline, Dag *dag)
{
    SourceText source = pipeline->preprocessor.source;
    String text = source_without_mark(source.text);

    dag_parse(dag, text, sources_add_file(&pipeline->result->sources, source.path, text, NO_LOCATION),
              &pipeline->scratch);
    if (!dag->shader->interface.argument_bytes)
        lay_out_interface(pipeline);
    pipeline->result->interface = &dag->shader->interface;
}

static bool list_has(const char *names, const char *wanted);

/* Someone who asks for the text of the built DAG may read it back under any sanitizer. */
static unsigned marks_wanted(const Pipeline *pipeline)
{
    const Shader *shader = pipeline->result->shader;

    if (list_has(pipeline->hooks->stop_after, "build") || list_has(pipeline->hooks->dump, "build"))
        return ALL_MARKS;
    return shader->checked_marks | (shader->clamps_indices ? MARKS_OF_INDICES : 0);
}

static void build(Pipeline *pipeline)
{
    wavecc_result *result = pipeline->result;
    Dag *dag = &pipeline->dags[!pipeline->current];

    result->shader->wanted_marks = marks_wanted(pipeline);
    dag_begin(dag, result->shader, spare_arena(pipeline));
    if (pipeline->options->language == WAVECC_LANGUAGE_DAG)
        read_dag(pipeline, dag);
    else if (pipeline->module)
        spirv_build(pipeline->module, dag);
    else
        frontend_build(pipeline->program, dag);
    dag_finish(dag);
    pipeline->current = !pipeline->current;

    const char *fault =
        pipeline->options->language == WAVECC_LANGUAGE_DAG ? dag_verify(dag, &pipeline->scratch) : NULL;
    if (fault)
        diagnose_fatal(&result->diagnostics, NO_LOCATION, "%s: %s", pipeline->preprocessor.source.path,
                       fault);
    if (pipeline->module && pipeline->options->source_lines)
        anchors_describe_dag(result, dag, &pipeline->scratch);
    result->shader->interface.sanitizers = pipeline->options->sanitizers;
    result->shader->interface.push_bytes_read = push_constant_bytes_read(dag);
}

/* Returns whether the pass made a new DAG. */
static bool rewrite_dag(Pipeline *pipeline, DagPass *pass)
{
    Dag *out = &pipeline->dags[!pipeline->current];

    dag_begin(out, pipeline->result->shader, spare_arena(pipeline));
    if (!pass(out, latest_dag(pipeline), &pipeline->scratch))
        return false;
    dag_finish(out);
    pipeline->current = !pipeline->current;
    return true;
}

static MirFunction *begin_function(Pipeline *pipeline)
{
    wavecc_result *result = pipeline->result;
    Arena *arena = spare_arena(pipeline);

    pipeline->function = ARENA_NEW(arena, MirFunction);
    *pipeline->function = (MirFunction){
        .arena = arena,
        .scratch = &pipeline->scratch,
        .diagnostics = &result->diagnostics,
        .remarks = result->shader->remarks,
        .max_vgprs = pipeline->options->max_vgprs,
        .optimize = result->shader->optimize,
    };
    return pipeline->function;
}

static void select_machine_code(Pipeline *pipeline)
{
    const wavecc_result *result = pipeline->result;
    MirFunction *function = begin_function(pipeline);

    function->target = result->target;
    function->wave_size = result->shader->target.wave_size;
    function->workgroup_size = interface_invocations(result->interface);
    select_instructions(function, latest_dag(pipeline));

    /* The later passes allocate where the DAG was, since those pages are already faulted in. */
    pipeline->current = !pipeline->current;
    function->arena = spare_arena(pipeline);
}

static void write_object(Pipeline *pipeline)
{
    wavecc_result *result = pipeline->result;
    const FinishedKernel *kernel = &pipeline->function->kernel;
    String object = kernel_object(&pipeline->scratch, kernel, result->interface, result->object_options);

    result->object = (String){string_copy(&result->arena, object), object.length};
    result->kernel = kernel;
}

#define DAG_ROW(name, function, condition) {name, PRODUCT_DAG, condition, .on_dag = function},

/* clang-format off */
static const Pass passes[] = {
    {"parse",    PRODUCT_OTHER, .step = parse},
    {"build",    PRODUCT_DAG,   .step = build},
    {"instrument", PRODUCT_DAG, .on_dag = instrument_marks},
    DAG_PASSES(DAG_ROW)
    {"select",   PRODUCT_MIR,   .stage = STAGE_SELECTED,  .step = select_machine_code},
    {"prepare",  PRODUCT_MIR,   .stage = STAGE_PREPARED,  .on_mir = regalloc_prepare},
    {"schedule", PRODUCT_MIR,   .stage = STAGE_PREPARED,  .on_mir = schedule_blocks},
    {"spill",    PRODUCT_MIR,   .stage = STAGE_SPILLED,   .on_mir = regalloc_spill},
    {"allocate", PRODUCT_MIR,   .stage = STAGE_ALLOCATED, .on_mir = regalloc_allocate},
    {"copies",   PRODUCT_MIR,   .stage = STAGE_CODE,      .on_mir = regalloc_lower_copies},
    {"tidy",     PRODUCT_MIR,   .stage = STAGE_CODE,      .on_mir = finish_tidy},
    {"shrink",   PRODUCT_MIR,   .stage = STAGE_CODE,      .on_mir = finish_shrink},
    {"modes",    PRODUCT_MIR,   .stage = STAGE_CODE,      .on_mir = finish_set_modes},
    {"pair",     PRODUCT_MIR,   .stage = STAGE_CODE,      .on_mir = finish_pair},
    {"waits",    PRODUCT_MIR,   .stage = STAGE_CODE,      .on_mir = finish_insert_waits},
    {"hazards",  PRODUCT_MIR,   .stage = STAGE_CODE,      .on_mir = finish_resolve_hazards},
    {"hints",    PRODUCT_MIR,   .stage = STAGE_CODE,      .on_mir = finish_insert_hints},
    {"encode",   PRODUCT_OTHER, .on_mir = finish_emit},
    {"object",   PRODUCT_OTHER, .step = write_object},
};
/* clang-format on */

enum { PASS_COUNT = COUNT_OF(passes) };

/* Lists of names */

/* Takes the first name off a list. `*names` becomes NULL after the last. */
static String next_name(const char **names)
{
    String name = {*names, strcspn(*names, ",")};

    *names = name.bytes[name.length] ? name.bytes + name.length + 1 : NULL;
    return name;
}

static bool list_has(const char *names, const char *wanted)
{
    while (names)
        if (string_is(next_name(&names), wanted))
            return true;
    return false;
}

/* Several rows may have one name. This is the last of them. */
static const Pass *pass_named(String name)
{
    for (size_t i = PASS_COUNT; i-- > 0;)
        if (string_is(name, passes[i].name))
            return &passes[i];
    return NULL;
}

static bool can_be_named(const Pass *pass, bool only_dag_passes)
{
    return pass && (only_dag_passes ? pass->on_dag != NULL : pass->product != PRODUCT_OTHER);
}

const char *pipeline_check_names(Arena *arena, const char *names, bool only_dag_passes)
{
    while (names) {
        String name = next_name(&names);
        Text message = {.arena = arena};

        if (can_be_named(pass_named(name), only_dag_passes))
            continue;
        text_format(&message, "unknown pass '%.*s'; the passes are", STRING_ARGUMENTS(name));
        for (const Pass *pass = passes; pass < passes + PASS_COUNT; pass++)
            if (can_be_named(pass, only_dag_passes) && pass_named(string_from(pass->name)) == pass)
                text_format(&message, " %s", pass->name);
        return message.bytes;
    }
    return NULL;
}

/* Running */

typedef struct PassTiming {
    const char *name;
    double milliseconds;
} PassTiming;

typedef VECTOR(PassTiming) PassTimings;

static void print_timings(Text *text, const PassTimings *timings)
{
    double total = 0;

    for (uint32_t i = 0; i < timings->count; i++)
        total += timings->items[i].milliseconds;
    for (const PassTiming *timing = timings->items; timing < timings->items + timings->count; timing++)
        text_format(text, "%-12s %9.3f ms %5.1f%%\n", timing->name, timing->milliseconds,
                    100 * timing->milliseconds / total);
    text_format(text, "%-12s %9.3f ms\n", "total", total);
}

/* A DAG that is printed whole can be read back and run. */
static void print_product(Text *text, Pipeline *pipeline, const Pass *pass, bool is_whole)
{
    if (pass->product == PRODUCT_DAG)
        dag_print(text, latest_dag(pipeline));
    else
        mir_print(text, pipeline->function);
    if (pass->product == PRODUCT_DAG && is_whole)
        dag_print_appendix(text, latest_dag(pipeline), &pipeline->scratch);
}

static void verify_product(Pipeline *pipeline, const Pass *pass)
{
    const char *fault =
        pass->product == PRODUCT_DAG ? dag_verify(latest_dag(pipeline), &pipeline->scratch) : NULL;

    if (fault)
        escape_bug(&pipeline->result->escape, "%s", fault);
    if (pass->product == PRODUCT_MIR)
        mir_verify(pipeline->function);
}

/* The dump comes first, so that it shows what the verifier then refuses. */
static void inspect(Pipeline *pipeline, const Pass *pass, bool changed)
{
    const wavecc_hooks *hooks = pipeline->hooks;
    wavecc_result *result = pipeline->result;

    if (pass->product == PRODUCT_OTHER)
        return;
    if (hooks->dump && (!strcmp(hooks->dump, "all") || list_has(hooks->dump, pass->name))) {
        bool is_first = result->trace.length == 0;

        text_format(&result->trace, "; after %s\n", pass->name);
        print_product(&result->trace, pipeline, pass, is_first);
    }
    if (changed && (pipeline->options->verify || pipeline->options->language == WAVECC_LANGUAGE_MIR))
        verify_product(pipeline, pass);
    if (changed && pass->product == PRODUCT_DAG && hooks->after_dag_pass &&
        !dag_has_marks(latest_dag(pipeline)))
        hooks->after_dag_pass(hooks->context, pass->name,
                              module_of_dag(&pipeline->scratch, latest_dag(pipeline), result->interface,
                                            result->target, result->shader->target.wave_size));
}

static void run_pass(Pipeline *pipeline, const Pass *pass, PassTimings *timings)
{
    wavecc_result *result = pipeline->result;
    bool timed = pipeline->hooks->time_passes, changed = true;
    double start = timed ? clock_milliseconds() : 0;

    result->pass = pass->name;
    if (pass->step)
        pass->step(pipeline);
    else if (pass->on_dag)
        changed = rewrite_dag(pipeline, pass->on_dag);
    else
        pass->on_mir(pipeline->function);
    if (timed)
        VECTOR_PUSH(&result->arena, timings, (PassTiming){pass->name, clock_milliseconds() - start});
    if (result->diagnostics.error_count)
        escape_leave(&result->escape, OUTCOME_BAD_INPUT);
    inspect(pipeline, pass, changed);
    arena_reset(&pipeline->scratch);
}

static bool stage_after(String name, MirStage *stage)
{
    const Pass *pass = pass_named(name);

    if (pass)
        *stage = pass->stage;
    return pass && pass->product == PRODUCT_MIR;
}

/* Returns the pass that the text comes after. The text decides the target, unless the options name one. */
static const Pass *read_machine_ir(Pipeline *pipeline, const Pass *last)
{
    const wavecc_options *options = pipeline->options;
    wavecc_result *result = pipeline->result;
    SourceText source = pipeline->preprocessor.source;
    String text = source_without_mark(source.text);
    Location start = sources_add_file(&result->sources, source.path, text, NO_LOCATION);
    MirFunction *function = begin_function(pipeline);

    result->pass = "parse";
    result->interface = &result->shader->interface;
    function->is_from_text = true;
    function->target = options->target ? result->target : NULL;
    function->wave_size = options->wave_size;

    const Pass *pass = pass_named(mir_parse(function, (MirSource){text, start, stage_after},
                                            &result->shader->interface, &result->arena));
    uint32_t version = elf_default_code_object_version(function->target->elf_flags);

    if (pipeline->hooks->stop_after && last < pass)
        diagnose_fatal(&result->diagnostics, start, "cannot stop after %s: this comes after %s", last->name,
                       pass->name);
    if (options->code_object_version && options->code_object_version < version)
        diagnose_fatal(&result->diagnostics, start, "%s needs code object version %u", function->target->name,
                       version);
    result->object_options.version = MAX(result->object_options.version, version);
    result->target = function->target;
    if (options->max_vgprs)
        function->max_vgprs = options->max_vgprs;
    mir_verify(function);
    if (function->stage == STAGE_PREPARED || function->stage == STAGE_SPILLED)
        regalloc_resume(function);
    return pass;
}

void pipeline_run(Pipeline *pipeline)
{
    const wavecc_hooks *hooks = pipeline->hooks;
    wavecc_result *result = pipeline->result;
    const char *last_name = pipeline->options->goal == WAVECC_GOAL_CHECK ? "build" : "object";
    const Pass *last = pass_named(string_from(hooks->stop_after ? hooks->stop_after : last_name));
    const Pass *first =
        pipeline->options->language == WAVECC_LANGUAGE_MIR ? read_machine_ir(pipeline, last) + 1 : passes;
    const char *chosen = hooks->dag_passes;
    PassTimings timings = {0};

    result->shader->rules =
        (RuleProbe){hooks->trace_rules ? &result->trace : NULL, hooks->limits_rules, hooks->rule_limit, 0};
    for (const Pass *pass = first; pass <= last; pass++) {
        if (pass->on_dag && pass->on_dag != instrument_marks && hooks->dag_passes) {
            while (chosen)
                run_pass(pipeline, pass_named(next_name(&chosen)), &timings);
        } else if (pass->condition == ALWAYS_RUN || result->shader->optimize ||
                   (pass->condition == WHEN_OPTIMIZING_OR_SANITIZING && result->shader->sanitize)) {
            run_pass(pipeline, pass, &timings);
        }
    }
    if (hooks->stop_after) {
        Text text = {.arena = &result->arena};

        if (last->product == PRODUCT_MIR)
            mir_print_header(&text, pipeline->function, last->name, result->interface);
        print_product(&text, pipeline, last, true);
        result->intermediate = text_string(&text);
    }
    if (hooks->time_passes)
        print_timings(&result->trace, &timings);
}
