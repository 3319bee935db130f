/* A stopwatch for the benchmarks. Python's own would add more to a process than a compile takes.
 *
 *     measure process RUNS COMMAND...   prints the best time in milliseconds, and the peak memory in KiB
 *     measure library RUNS OPTIONS...   prints the best time of wavecc_compile, from text to object, and the
 *                                       best processor time, which other work on the machine disturbs less */
#include "tools/wavecc/arguments.h"

#include "support/clock.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct Measurement {
    Arena *arena;
    long runs;
    char **arguments;
} Measurement;

static void measure_process(void *context)
{
    const Measurement *measurement = context;
    char **command = measurement->arguments;
    struct rusage usage = {0};
    double best = INFINITY;

    for (long run = 0; run < measurement->runs; run++) {
        double start = clock_milliseconds();
        pid_t child;
        int status;

        if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) != 0 ||
            wait4(child, &status, 0, &usage) < 0 || status != 0) {
            (void)fprintf(stderr, "measure: error: %s failed\n", command[0]);
            exit(EXIT_FAILURE);
        }
        best = fmin(best, clock_milliseconds() - start);
    }
    printf("%.4f %ld\n", best, usage.ru_maxrss);
}

/* Reading the source and the files that it includes is part of the time. */
static void measure_library(void *context)
{
    static const Subcommand command = {.name = "", .compiles = true};
    const Measurement *measurement = context;
    Invocation invocation = {.command = &command, .arena = measurement->arena};
    double best = INFINITY, least_used = INFINITY;

    arguments_parse(&invocation, (const char *const *)measurement->arguments);
    if (invocation.files.count != 1)
        command_fail(&invocation, "measure takes one file");
    for (long run = 0; run < measurement->runs; run++) {
        clock_t used_before = clock();
        double start = clock_milliseconds();
        wavecc_result *result;

        if (wavecc_compile(&(wavecc_source){.name = invocation.files.items[0]}, &invocation.compile,
                           &result) != WAVECC_OK)
            exit(command_report(&invocation, result));
        wavecc_result_free(result);
        best = fmin(best, clock_milliseconds() - start);
        least_used = fmin(least_used, 1000.0 * (double)(clock() - used_before) / CLOCKS_PER_SEC);
    }
    printf("%.4f %.4f\n", best, least_used);
}

int main(int count, char **arguments)
{
    Escape escape = {0};
    Arena arena = {.escape = &escape};

    if (count < 4) {
        (void)fputs("usage: measure process|library RUNS ARGUMENT...\n", stderr);
        return EXIT_FAILURE;
    }

    Measurement measurement = {&arena, strtol(arguments[2], NULL, 10), arguments + 3};
    Outcome outcome = escape_run(&escape, strcmp(arguments[1], "library") ? measure_process : measure_library,
                                 &measurement);
    arena_release(&arena);
    return outcome == OUTCOME_FINISHED ? EXIT_SUCCESS : EXIT_FAILURE;
}
