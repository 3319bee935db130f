/* Leaving a job that cannot go on. */
#include "support/escape.h"

#include <fenv.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>

static Outcome run_to_landing(Escape *escape, void (*job)(void *context), void *context)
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

Outcome escape_run(Escape *escape, void (*job)(void *context), void *context)
{
    if (escape->landing)
        return run_to_landing(escape, job, context);

    /* The C locale is built in, so this allocates nothing. Were it to fail, uselocale would change nothing.
     */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), callers_locale = uselocale(plain);
    fenv_t callers_modes;

    (void)fegetenv(&callers_modes);
    (void)fesetenv(FE_DFL_ENV);

    Outcome outcome = run_to_landing(escape, job, context);

    (void)fesetenv(&callers_modes);
    uselocale(callers_locale);
    if (plain)
        freelocale(plain);
    return outcome;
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
