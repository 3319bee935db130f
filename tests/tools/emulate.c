/* emulate [OPTION=NUMBER...] OBJECT
 *
 * Runs every kernel of an object that was written in assembly, with the address of a zeroed buffer as its
 * argument. Prints each kernel's name, its reports, and the buffer's first words. */
#include "runtime/runtime.h"
#include "support/bits.h"

#include <stdio.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 1022, LARGEST_OBJECT = 16 << 20 };

typedef struct Session {
    Arena arena;
    int count;
    char **arguments;
} Session;

static uint32_t option(const Session *session, const char *prefix, uint32_t otherwise)
{
    for (int i = 1; i < session->count; i++)
        if (string_starts_with(string_from(session->arguments[i]), prefix))
            return (uint32_t)strtoul(session->arguments[i] + strlen(prefix), NULL, 0);
    return otherwise;
}

static void run_kernel(Session *session, const CodeObject *object, const Kernel *kernel)
{
    Device device = {.arena = &session->arena};
    const Allocation *buffer = device_allocate(&device, "data", BUFFER_BYTES);
    Dispatch dispatch = {
        .object = object,
        .kernel = kernel,
        .groups = {option(session, "groups=", 1), 1, 1},
        .group_size = {option(session, "size=", kernel->wave_size), 1, 1},
        .arguments = {(const char *)&buffer->address, sizeof buffer->address},
        .options = {.threads = option(session, "threads=", 1),
                    .max_steps = option(session, "steps=", 10000),
                    .perturb_seed = option(session, "perturb=", 0),
                    .setreg_bug = option(session, "bug=", 0),
                    .sanitizers = option(session, "sanitize=", 0) ? SANITIZE_ALL : 0,
                    .profile = option(session, "profile=", 0)},
    };
    DispatchResult result = runtime_dispatch(&session->arena, &device, &dispatch);
    Text text = {.arena = &session->arena};

    text_format(&text, "kernel %s\n%.*s", kernel->name, STRING_ARGUMENTS(result.printed));
    for (uint32_t i = 0; i < result.reports.count; i++)
        report_render(&text, &result.reports.items[i], kernel->name);
    if (dispatch.options.profile)
        profile_render(&text, &result.profile);
    text_append(&text, result.completed ? "completed" : "stopped");
    for (uint32_t i = 0; i < MIN(option(session, "words=", 0), BUFFER_BYTES / 4); i++)
        text_format(&text, " %x", ((const uint32_t *)buffer->bytes)[i]);
    puts(text.bytes);
}

static void run_all(void *context)
{
    Session *session = context;
    char *bytes = arena_allocate(&session->arena, LARGEST_OBJECT, 1);
    FILE *file = fopen(session->arguments[session->count - 1], "rb");
    size_t size = file ? fread(bytes, 1, LARGEST_OBJECT, file) : 0;
    const char *error;
    const CodeObject *object = code_object_load(&session->arena, (String){bytes, size}, &error);

    if (file)
        fclose(file);
    if (!object)
        escape_bug(session->arena.escape, "%s", error);
    for (uint32_t i = 0; i < object->kernel_count; i++) {
        ArenaMark mark = arena_mark(&session->arena);

        run_kernel(session, object, &object->kernels[i]);
        arena_rewind(&session->arena, mark);
    }
}

int main(int count, char **arguments)
{
    Escape escape = {0};
    Session session = {{.escape = &escape}, count, arguments};
    Outcome outcome = escape_run(&escape, run_all, &session);

    if (outcome != OUTCOME_FINISHED)
        fprintf(stderr, "error: %s\n", escape.message);
    arena_release(&session.arena);
    return outcome != OUTCOME_FINISHED;
}
