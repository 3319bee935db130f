/* Leaving a job that cannot go on.
 *
 * Exhausted memory, a fatal diagnostic and a fault in wavecc itself all unwind straight to the job's
 * entry point. That is safe because a job keeps everything in arenas, which its caller releases. */
#ifndef WAVECC_SUPPORT_ESCAPE_H
#define WAVECC_SUPPORT_ESCAPE_H

#include <setjmp.h>

#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

typedef enum Outcome {
    OUTCOME_FINISHED,  /* the job returned; it may still have reported errors */
    OUTCOME_BAD_INPUT, /* a diagnostic says why */
    OUTCOME_OUT_OF_MEMORY,
    OUTCOME_BUG, /* Escape.message says what went wrong */
} Outcome;

/* One per thread of work. Zero is a valid initial state. */
typedef struct Escape {
    jmp_buf *landing;
    Outcome outcome;
    char message[512];
} Escape;

/* Calls `job`, and returns how it ended. Calls may nest.
 * A job runs in the C locale and the default floating-point modes, whatever the program around it has set. */
Outcome escape_run(Escape *escape, void (*job)(void *context), void *context);

/* These leave the innermost escape_run, which must exist. */
_Noreturn void escape_leave(Escape *escape, Outcome outcome);
_Noreturn void escape_bug(Escape *escape, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
