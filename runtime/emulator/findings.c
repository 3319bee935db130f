/* Making reports, and merging those of the workers. */
#include "runtime/emulator/code.h"
#include "runtime/emulator/wave.h"
#include "target-amdgpu/isa/print.h"
#include "target-amdgpu/isa/vgpr_msb.h"

Event wave_event(const Wave *wave, CodePlace place, int lane)
{
    return (Event){place, wave->group->index, wave->index, lane};
}

static const char *disassemble(Worker *worker, CodePlace place)
{
    const CodeObject *object = worker->grid->dispatch->object;
    const uint8_t *bytes = (const uint8_t *)object->image.bytes + place.address;
    size_t size = object->code_end - place.address;
    Text text = {.arena = &worker->arena};
    Instruction instruction;
    uint32_t word = 0;

    if (instruction_decode(&worker->grid->code->decoder, bytes, size, &instruction)) {
        vgpr_msb_apply(&instruction, place.vgpr_msb);
        instruction_print(&text, object->target, &instruction);
    } else {
        memcpy(&word, bytes, MIN(size, sizeof word));
        text_format(&text, ".long 0x%08x", word);
    }
    return text_terminated(&text);
}

static ReportSite describe(Worker *worker, Event event)
{
    const Dispatch *dispatch = worker->grid->dispatch;
    ReportSite site = {
        .instruction = disassemble(worker, event.place),
        .address = event.place.address,
        .source = code_object_line(dispatch->object, event.place.address),
        .is_attributed = event.lane != ANY_WAVE,
        .wave = event.wave,
    };
    uint32_t id[3];

    grid_group_id(worker->grid, event.group, site.group);
    split_index(event.wave * dispatch->kernel->wave_size + (uint32_t)event.lane, dispatch->group_size, id);
    for (unsigned axis = 0; axis < 3; axis++)
        site.invocation[axis] = event.lane < 0 ? NO_INVOCATION : (int32_t)id[axis];
    return site;
}

/* A fault of the shader belongs to its line, however often that was unrolled or inlined. */
static uint64_t site_identity(ReportKind kind, const ReportSite *site)
{
    if (kind >= REPORT_MISSING_BARRIER && site->source.file)
        return hash_mix(hash_string(string_from(site->source.file)), site->source.line);
    return hash_mix(1, site->address);
}

static bool first_time(Arena *arena, IntegerMap *seen, uint64_t key)
{
    uint32_t *slot = integer_map_slot(arena, seen, key), before = *slot;

    *slot = 1;
    return !before;
}

bool findings_is_new(Wave *wave, const Conflict *conflict)
{
    Findings *findings = &wave->worker->findings;
    uint64_t places = (uint64_t)wave->step->place.address << 32 | conflict->other.place.address;

    uint64_t subject = conflict->subject ? hash_string(string_from(conflict->subject)) : 0;

    findings->occurrences++;

    /* Merging may drop one report without a subject for each that has one. A worker keeps twice the limit,
     * so that enough are left. */
    return findings->report_count / 2 < report_limit(&wave->grid->dispatch->options) &&
           first_time(&wave->worker->arena, &findings->seen_places,
                      hash_mix(hash_mix(places, 0), subject) + conflict->kind);
}

/* Whether the finding is new. After one with a subject, the same fault without a subject is not. */
static bool is_distinct(Arena *arena, IntegerMap *seen, const WorkerFinding *finding)
{
    bool is_new = first_time(arena, seen, finding->report.identity);

    first_time(arena, seen, finding->broader_identity);
    return is_new;
}

void findings_report_list(Wave *wave, const Conflict *conflict, const char *format, va_list arguments)
{
    Worker *worker = wave->worker;
    Text message = {.arena = &worker->arena};
    Report report = {.kind = conflict->kind, .other_message = conflict->note, .address = conflict->address};

    text_format_list(&message, format, arguments);
    report.message = text_terminated(&message);
    report.subject = conflict->subject ? string_copy(&worker->arena, string_from(conflict->subject)) : NULL;
    report.site = describe(worker, wave_event(wave, wave->step->place, conflict->lane));
    if (conflict->note)
        report.other = describe(worker, conflict->other);
    if ((report.advice = conflict->advice))
        report.advice_line = code_object_line(worker->grid->dispatch->object, conflict->advice_place.address);

    /* The sum is the same whichever of two racing accesses came first. */
    uint64_t sites = site_identity(report.kind, &report.site) + site_identity(report.kind, &report.other);
    Findings *findings = &worker->findings;
    WorkerFinding finding = {wave->group->position, hash_mix(sites, report.kind) | 1, report};

    finding.report.identity = finding.broader_identity;
    if (conflict->subject)
        finding.report.identity =
            hash_mix(finding.broader_identity, hash_string(string_from(conflict->subject))) | 1;
    if (is_distinct(&worker->arena, &findings->seen_identities, &finding)) {
        VECTOR_PUSH(&worker->arena, &findings->list, finding);
        findings->report_count++;
        return;
    }
    for (uint32_t i = findings->list.count;
         conflict->prevails && i-- && findings->list.items[i].position == finding.position;)
        if (findings->list.items[i].report.identity == finding.report.identity)
            findings->list.items[i] = finding;
}

void findings_report(Wave *wave, const Conflict *conflict, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    findings_report_list(wave, conflict, format, arguments);
    va_end(arguments);
}

void findings_stop(Wave *wave)
{
    escape_leave(&wave->worker->escape, OUTCOME_BAD_INPUT);
}

void wave_fault(Wave *wave, ReportKind kind, int lane, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    findings_report_list(wave, &(Conflict){.kind = kind, .lane = lane}, format, arguments);
    va_end(arguments);
    findings_stop(wave);
}

void wave_out_of_bounds(Wave *wave, unsigned lane, const char *format, ...)
{
    FOR_EACH_LANE (number, wave->grid->observers) {
        va_list arguments;

        va_start(arguments, format);
        if (observers[number]->out_of_bounds)
            observers[number]->out_of_bounds(wave, lane, format, arguments);
        va_end(arguments);
    }
}

void findings_print(Wave *wave, const char *text)
{
    Worker *worker = wave->worker;

    worker->findings.printed_bytes += strlen(text) + sizeof(WorkerFinding);
    if (worker->findings.printed_bytes > MAX_PRINTED_BYTES)
        wave_fault(wave, REPORT_STEP_LIMIT, WHOLE_WAVE, "the shader's output passes the limit of 64 MiB");
    VECTOR_PUSH(&worker->arena, &worker->findings.list,
                (WorkerFinding){.position = wave->group->position, .report.message = text});
}

const char *findings_register_name(Wave *wave, unsigned number)
{
    return register_name(&wave->worker->arena, number);
}

/* Merging */

static const char *keep(Arena *arena, const char *text)
{
    return text ? string_copy(arena, string_from(text)) : NULL;
}

static Report keep_report(Arena *arena, Report report)
{
    report.message = keep(arena, report.message);
    report.other_message = keep(arena, report.other_message);
    report.subject = keep(arena, report.subject);
    report.advice = keep(arena, report.advice);
    report.site.instruction = keep(arena, report.site.instruction);
    report.other.instruction = keep(arena, report.other.instruction);
    return report;
}

/* Takes the finding of the earliest workgroup. `taken` counts those already taken from each worker. */
static const WorkerFinding *take_next(Worker *const *workers, unsigned count, uint32_t *taken)
{
    const WorkerFinding *lowest = NULL;
    unsigned owner = 0;

    for (unsigned i = 0; i < count; i++) {
        const Findings *findings = &workers[i]->findings;

        if (taken[i] < findings->list.count &&
            (!lowest || findings->list.items[taken[i]].position < lowest->position)) {
            lowest = &findings->list.items[taken[i]];
            owner = i;
        }
    }
    taken[owner] += lowest != NULL;
    return lowest;
}

void findings_merge(Arena *arena, Worker *const *workers, unsigned count, DispatchResult *result)
{
    uint32_t *taken = ARENA_ARRAY(arena, uint32_t, count);
    Text printed = {.arena = arena};
    IntegerMap seen = {0};

    for (const WorkerFinding *next; (next = take_next(workers, count, taken));) {
        if (!next->report.identity)
            text_append(&printed, next->report.message);
        else if ((result->reports.count < report_limit(&workers[0]->grid->dispatch->options) ||
                  report_stops_dispatch(next->report.kind)) &&
                 is_distinct(arena, &seen, next))
            VECTOR_PUSH(arena, &result->reports, keep_report(arena, next->report));
    }
    result->printed = text_string(&printed);
}
