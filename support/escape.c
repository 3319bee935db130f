/* Leaving a job that cannot go on. */
#include "support/escape.h"

#include <stdarg.h>
#include <stdio.h>

Outcome escape_run(Escape *escape, void (*job)(void *context), void *context)
{
    jmp_buf landing;
    jmp_buf *const outer = escape->landing;

    escape->landing = &landing;
    if (setjmp(landing) == 0) {
        job(context);
        escape->outcome = OUTCOME_FINISHED;
    }
    escape->landing = outer;
    return escape->outcome;
}

_Noreturn void escape_leave(Escape *escape, Outcome outcome)
{
    escape->outcome = outcome;
    longjmp(*escape->landing, 1);
}

_Noreturn void escape_bug(Escape *escape, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(escape->message, sizeof escape->message, format, arguments);
    va_end(arguments);
    escape_leave(escape, OUTCOME_BUG);
}
