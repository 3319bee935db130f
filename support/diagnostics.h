/* Errors, warnings and notes about the user's input. They are collected here; only the caller prints. */
#ifndef WAVECC_SUPPORT_DIAGNOSTICS_H
#define WAVECC_SUPPORT_DIAGNOSTICS_H

#include "support/source.h"

/* The limits that more than one part of wavecc enforces. */
enum {
    LIMIT_ERRORS = 50,
    LIMIT_WARNINGS = 200,
    LIMIT_NESTING = 1000,
    LIMIT_SOURCE_BYTES = 64 << 20,
};

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Diagnostic {
    Severity severity;
    Place place; /* its file is NULL if there is no place */
    const char *message;
} Diagnostic;

/* Start one with `(Diagnostics){.sources = sources}`. It lives in the arena of the sources. */
typedef struct Diagnostics {
    Sources *sources;
    bool hide_warnings, warnings_are_errors;
    uint32_t error_count, warning_count;
    bool last_was_dropped; /* so its notes are dropped too */
    VECTOR(Diagnostic) list;
} Diagnostics;

/* Each adds notes for the macros and includes that lead to the location.
 * The error that reaches LIMIT_ERRORS does not return: it leaves with OUTCOME_BAD_INPUT. */
void diagnose_error(Diagnostics *diagnostics, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
void diagnose_warning(Diagnostics *diagnostics, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
void diagnose_note(Diagnostics *diagnostics, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
void diagnose_list(Diagnostics *diagnostics, Severity severity, Location location, const char *format,
                   va_list arguments) PRINTF_LIKE(4, 0);

/* An error after which the job cannot go on. Leaves with OUTCOME_BAD_INPUT. */
_Noreturn void diagnose_fatal(Diagnostics *diagnostics, Location location, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Appends `file:line:column: error: message`, the source line and a caret. */
void diagnostic_render(Text *text, const Diagnostic *diagnostic, bool colour);
void diagnostics_render(Text *text, const Diagnostics *diagnostics, bool colour);

#endif
