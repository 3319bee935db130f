/* Fuzzes the readers of a project's settings: manifests with the options in them, baselines and suppressions.
 * Each gets every input. */
#include "tests/fuzz/job.h"
#include "tools/common/suppressions.h"
#include "tools/wavecc/stats/stats.h"

typedef struct Reading {
    Invocation invocation; /* first, so that a pointer to it is one to the whole */
    String text;
} Reading;

/* The linker puts these in place of the functions that read a file and that end the program. */
String read_input(Invocation *invocation, const char *path) __asm__("__wrap_command_read_text");
_Noreturn void refuse_input(const Invocation *invocation, const char *format,
                            ...) __asm__("__wrap_command_fail");

String read_input(Invocation *invocation, const char *path)
{
    String text = ((Reading *)invocation)->text;

    (void)path;
    return (String){string_copy(invocation->arena, text), text.length};
}

_Noreturn void refuse_input(const Invocation *invocation, const char *format, ...)
{
    Text message = {.arena = invocation->arena};
    va_list arguments;

    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    escape_leave(invocation->arena->escape, OUTCOME_BAD_INPUT);
}

static void read_manifest(void *context)
{
    manifest_read(context, "project/shaders.json", &(StatsEntries){0});
}

/* A baseline is read only from a path that exists. */
static void read_baseline(void *context)
{
    StatsEntries entries = baseline_read(context, ".");

    baseline_compare(context, ".", &entries, &entries, &(Gate){0});
}

static void read_with(void (*reader)(void *), String text)
{
    Escape escape = {0};
    Arena arena = {.escape = &escape};
    Reading reading = {{.arena = &arena}, text};

    if (escape_run(&escape, reader, &reading) == OUTCOME_BUG)
        __builtin_trap();
    arena_release(&arena);
}

static void run_job(void *context)
{
    Job *job = context;
    Suppressions suppressions = {.arena = &job->arena};

    read_with(read_manifest, job->bytes);
    read_with(read_baseline, job->bytes);
    if (!suppressions_read(&suppressions, "accepted", job->bytes)) {
        suppressions_accept(&suppressions, "a.comp", "[race] main", string_copy(&job->arena, job->bytes));
        suppressions_render(&suppressions);
    }
}
