/* The entry point of a fuzzer whose work lives in one arena. The fuzzer defines run_job. */
#ifndef WAVECC_TESTS_FUZZ_JOB_H
#define WAVECC_TESTS_FUZZ_JOB_H

#include "support/text.h"

typedef struct Job {
    Arena arena;
    String bytes;
} Job;

static void run_job(void *context);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Escape escape = {0};
    Job job = {{.escape = &escape}, {(const char *)bytes, size}};

    if (escape_run(&escape, run_job, &job) == OUTCOME_BUG)
        __builtin_trap();
    arena_release(&job.arena);
    return 0;
}

#endif
