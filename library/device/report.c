/* A wavecc_report: how a dispatch fills one in, and what a caller then reads from it. */
#include "library/device/report.h"

#include "library/device/module.h"
#include "support/messages.h"

#include <stdlib.h>

wavecc_report *report_new(void)
{
    wavecc_report *report = calloc(1, sizeof *report);

    if (report) {
        report->arena.escape = &report->escape;
        report->log.arena = report->printed.arena = &report->arena;
    }
    return report;
}

static const char *keep(wavecc_report *report, const char *text)
{
    return text ? string_copy(&report->arena, string_from(text)) : NULL;
}

void report_refuse_if(wavecc_report *report, wavecc_status status, const char *what, const char *fault)
{
    if (!fault)
        return;
    text_format(&report->log, "wavecc: error: %s: %s\n", what, fault);
    report->error = keep(report, fault);
    report->status = status;
    escape_leave(&report->escape, OUTCOME_BAD_INPUT);
}

static const wavecc_site *publish_site(wavecc_report *report, const ReportSite *own)
{
    if (!own->instruction)
        return NULL;

    wavecc_site site = {
        .file = keep(report, own->source.file),
        .line = own->source.line,
        .column = own->source.column,
        .instruction = keep(report, own->instruction),
        .address = own->address,
        .has_wave = own->is_attributed,
        .wave = own->is_attributed ? own->wave : 0,
        .has_invocation = own->is_attributed && own->invocation[0] != NO_INVOCATION,
    };

    for (unsigned axis = 0; axis < 3; axis++) {
        site.group[axis] = site.has_wave ? own->group[axis] : 0;
        site.invocation[axis] = site.has_invocation ? (uint32_t)own->invocation[axis] : 0;
    }
    return arena_copy(&report->arena, &site, sizeof site);
}

static const char *site_anchor(Arena *arena, const wavecc_module *module, const ReportSite *site)
{
    const LineNote *note = module_line_note(module, site->source.file, site->source.line);

    if (note && note->anchor)
        return note->anchor;
    if (site->source.file)
        return string_format(arena, "%s:%u", site->source.file, site->source.line);
    return string_format(arena, "0x%x", site->address);
}

/* Either access of a race may be the one that runs second, so the sites are sorted. */
static const char *signature_of(Arena *arena, const wavecc_module *module, const Report *own,
                                const char *kind)
{
    const char *first = site_anchor(arena, module, &own->site);
    const char *second = own->other.instruction ? site_anchor(arena, module, &own->other) : first;
    int order = strcmp(first, second);
    Text text = {.arena = arena}, printable = text;

    text_format(&text, "[%s] %s", kind, order < 0 ? first : second);
    if (order)
        text_format(&text, " and %s", order < 0 ? second : first);
    if (own->subject)
        text_format(&text, " about '%s'", own->subject);
    text_append_printable(&printable, text_string(&text));
    return printable.bytes;
}

static wavecc_finding publish_finding(wavecc_report *report, const Report *own, const wavecc_module *module,
                                      bool is_from_trial)
{
    static const char *const kind_names[] = {
#define X(kind, tag) tag,
        REPORT_KINDS(X)
#undef X
    };
    Text text = {.arena = &report->arena};

    report_render(&text, own, module->name);
    if (is_from_trial)
        text_append(&text, "    these instructions are from a build without optimization\n");
    text_append(&report->log, text.bytes);
    return (wavecc_finding){
        .kind = kind_names[own->kind],
        .message = keep(report, own->message),
        .from_sanitizer = own->kind >= REPORT_RACE,
        .identity = own->identity,
        .site = publish_site(report, &own->site),
        .other = publish_site(report, &own->other),
        .note = keep(report, own->other_message),
        .text = text.bytes,
        .address = own->address,
        .signature = report_stops_dispatch(own->kind)
                         ? NULL
                         : signature_of(&report->arena, module, own, kind_names[own->kind]),
        .advice = keep(report, own->advice),
    };
}

static void publish_writes(wavecc_report *report, AddressRanges ranges)
{
    ranges_normalize(&ranges);
    for (uint32_t i = 0; i < ranges.count; i++)
        VECTOR_PUSH(&report->arena, &report->written,
                    (wavecc_range){ranges.items[i].address, ranges.items[i].size});
}

void report_add_findings(wavecc_report *report, const DispatchResult *result, const wavecc_module *module,
                         const RunOptions *options, bool is_from_trial)
{
    for (uint32_t i = 0; i < result->reports.count; i++) {
        const Report *own = &result->reports.items[i];

        if (report->findings.count < report_limit(options) || report_stops_dispatch(own->kind))
            VECTOR_PUSH(&report->arena, &report->findings,
                        publish_finding(report, own, module, is_from_trial));
    }
}

void report_publish(wavecc_report *report, const DispatchResult *result, const wavecc_module *module,
                    bool with_profile)
{
    if (result->printed.length)
        text_append_bytes(&report->printed, result->printed.bytes, result->printed.length);
    if (with_profile)
        report->profile = profile_publish(&report->arena, &result->profile, module);
    publish_writes(report, result->written);
    report->completed = result->completed;
    report->status = result->completed && !report->findings.count ? WAVECC_OK : WAVECC_CHECK_FAILED;
}

wavecc_status report_finish(wavecc_report *report, Outcome outcome)
{
    if (outcome == OUTCOME_OUT_OF_MEMORY || outcome == OUTCOME_BUG) {
        report->status = outcome == OUTCOME_BUG ? WAVECC_INTERNAL_ERROR : WAVECC_OUT_OF_MEMORY;
        report->error = outcome == OUTCOME_BUG ? report->escape.message : wavecc_report_error(NULL);
    }
    return report->status;
}

const char *wavecc_report_log(const wavecc_report *report)
{
    if (!report || report->status == WAVECC_OUT_OF_MEMORY)
        return OUT_OF_MEMORY_LINE;
    return report->status == WAVECC_INTERNAL_ERROR ? report->escape.message : text_terminated(&report->log);
}

const char *wavecc_report_printed(const wavecc_report *report)
{
    return report ? text_terminated(&report->printed) : "";
}

const char *wavecc_report_error(const wavecc_report *report)
{
    return report ? report->error : "out of memory";
}

bool wavecc_report_completed(const wavecc_report *report)
{
    return report && report->completed;
}

const wavecc_range *wavecc_report_written(const wavecc_report *report, size_t *count)
{
    *count = report ? report->written.count : 0;
    return report ? report->written.items : NULL;
}

const wavecc_finding *wavecc_report_finding(const wavecc_report *report, size_t index)
{
    return report && index < report->findings.count ? &report->findings.items[index] : NULL;
}

const wavecc_profile *wavecc_report_profile(const wavecc_report *report)
{
    return report ? report->profile : NULL;
}

void wavecc_report_free(wavecc_report *report)
{
    if (report)
        arena_release(&report->arena);
    free(report);
}
