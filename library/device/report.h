/* What lies behind a wavecc_report. */
#ifndef WAVECC_LIBRARY_DEVICE_REPORT_H
#define WAVECC_LIBRARY_DEVICE_REPORT_H

#include "runtime/runtime.h"
#include "wavecc/device.h"

struct wavecc_report {
    Escape escape;
    Arena arena;
    wavecc_status status;
    const char *error;
    bool completed;
    Text log, printed;
    VECTOR(wavecc_finding) findings;
    VECTOR(wavecc_range) written;
    const wavecc_profile *profile;
};

/* NULL if memory runs out. */
wavecc_report *report_new(void);

/* Ends the job if there is a `fault`. The log has `what` in front of it. */
void report_refuse_if(wavecc_report *report, wavecc_status status, const char *what, const char *fault);

/* Copies the findings of a dispatch of the module, up to the limit in `options`. */
void report_add_findings(wavecc_report *report, const DispatchResult *result, const wavecc_module *module,
                         const RunOptions *options, bool is_from_trial);

/* Copies the rest of the result, after all findings, and sets the status. */
void report_publish(wavecc_report *report, const DispatchResult *result, const wavecc_module *module,
                    bool with_profile);

/* In profile.c. */
const wavecc_profile *profile_publish(Arena *arena, const Profile *own, const wavecc_module *module);

/* Turns the way that the job ended into the report's status. */
wavecc_status report_finish(wavecc_report *report, Outcome outcome);

#endif
