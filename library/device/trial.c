/* Two checks are about the loads that the shader's source makes: that a `readonly` binding does not read what
 * the dispatch writes, and that nothing reads what an earlier command wrote without a barrier.
 *
 * Optimized code cannot be judged on either. It reuses a `readonly` load, or starts it before a store, which
 * hides a stale value. It also lifts loads out of their conditions and merges them across gaps, and so reads
 * bytes that the source does not. Where the bindings make such a fault possible, the shader is therefore
 * compiled again without optimization, and that build runs first, as a trial that leaves memory as it was.
 * Its verdict on those two checks stands in for the optimized build's. */
#include "library/device/trial.h"

#include "library/device/module.h"
#include "support/bits.h"

/* Unoptimized code needs more instructions for the same work. */
enum { TRIAL_STEP_FACTOR = 16 };

static bool needs_trial(const Dispatch *dispatch)
{
    for (size_t i = 0; dispatch->unreadable_count && i < dispatch->bound_count; i++)
        if (ranges_overlap(dispatch->unreadable, dispatch->unreadable_count,
                           (AddressRange){dispatch->bound[i].address, dispatch->bound[i].size}))
            return true;
    return dispatch->has_read_only_views;
}

/* Both builds lay their arguments out alike, so the trial takes those of the dispatch. */
static DispatchResult run_trial(Device *memory, const wavecc_module *unoptimized, Dispatch dispatch)
{
    dispatch.object = unoptimized->object;
    dispatch.kernel = unoptimized->kernel;
    dispatch.decoded = unoptimized->decoded;
    dispatch.is_trial = true;
    dispatch.lists_writes = dispatch.options.profile = false;
    dispatch.options.sanitizers = 0;
    dispatch.options.max_steps =
        MIN(dispatch.options.max_steps, UINT64_MAX / TRIAL_STEP_FACTOR) * TRIAL_STEP_FACTOR;
    return runtime_dispatch(memory->arena, memory, &dispatch);
}

/* Drops the reports that are the optimized build's to make. Returns whether a stale load stopped the trial.
 */
static bool keep_verdicts(DispatchResult *trial)
{
    uint32_t kept = 0;
    bool has_stale_load = false;

    for (uint32_t i = 0; i < trial->reports.count; i++) {
        ReportKind kind = trial->reports.items[i].kind;
        bool is_stale_load = kind == REPORT_READ_ONLY || kind == REPORT_SCALAR_CACHE;

        if (is_stale_load || kind == REPORT_MISSING_BARRIER)
            trial->reports.items[kept++] = trial->reports.items[i];
        has_stale_load |= is_stale_load;
    }
    trial->reports.count = kept;
    return has_stale_load;
}

bool emulate_dispatch(Device *memory, const wavecc_module *module, Dispatch dispatch, wavecc_report *report)
{
    const wavecc_module *unoptimized =
        needs_trial(&dispatch) ? module_unoptimized(module, memory->arena->escape) : NULL;
    DispatchResult trial = unoptimized ? run_trial(memory, unoptimized, dispatch) : (DispatchResult){0};

    if (trial.has_strayed)
        return false;
    if (keep_verdicts(&trial)) {
        report_add_findings(report, &trial, unoptimized, &dispatch.options, true);
        report_publish(report, &trial, unoptimized, false);
        return true;
    }

    /* A trial that stopped for another reason has judged only a part, so the optimized build is judged. */
    if (trial.completed) {
        dispatch.unreadable_count = dispatch.unwritable_count = 0;
        dispatch.trusts_readonly = !(dispatch.options.sanitizers & SANITIZE_RACE);
    }

    DispatchResult result = runtime_dispatch(memory->arena, memory, &dispatch);

    if (result.has_strayed)
        return false;
    if (trial.completed)
        report_add_findings(report, &trial, unoptimized, &dispatch.options, true);
    report_add_findings(report, &result, module, &dispatch.options, false);
    report_publish(report, &result, module, dispatch.options.profile);
    return true;
}
