/* Trials: compiling a random program one way, running it on the emulator, and comparing with its C. */
#ifndef WAVECC_TESTS_RANDOM_TRIAL_H
#define WAVECC_TESTS_RANDOM_TRIAL_H

#include "tests/tools/random-programs/program.h"
#include "wavecc.h"

typedef enum Finding {
    FOUND_NOTHING,
    FOUND_REFUSAL,    /* the compiler reported an error */
    FOUND_BUG,        /* it reported one in itself */
    FOUND_CRASH,      /* a signal, or a hang */
    FOUND_REPORT,     /* the emulator complained */
    FOUND_DIFFERENCE, /* memory differs from what C left */
    FOUND_NO_JUDGE,   /* the C could not be built or called: a fault of the generator */
} Finding;

typedef struct Verdict {
    Finding finding;
    char message[3000];
} Verdict;

typedef struct Trial {
    const Program *program;
    wavecc_options options;
    const char *folder;  /* for files */
    const char *library; /* that holds the program's C; NULL to build one if it comes to that */
    bool blames; /* after a difference, interpret the DAG after each pass to find the first that is wrong */
    bool sabotages; /* spoil one byte of the result, to show that it would be noticed */
} Trial;

/* Builds the programs into `folder`/`name`.so with $CC. Returns its path, or NULL. */
const char *trial_build_library(Arena *arena, const Program *programs, size_t count, const char *folder,
                                const char *name);

/* Runs in a child process, so that it survives a crash. */
Verdict trial_run(Arena *arena, const Trial *trial);

/* Simplifies the trial's program, in place, for as long as it fails in the same way. */
void trial_reduce(Arena *arena, const Trial *trial, const Verdict *verdict);

/* Returns false if it could not. */
bool write_file(const char *path, const void *bytes, size_t size);

#endif
