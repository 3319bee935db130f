/* Making reports, and merging those of the workers. */
#include "runtime/emulator/wave.h"
#include "target-amdgpu/isa/print.h"
#include "target-amdgpu/isa/vgpr_msb.h"

enum { MAX_REPORTS = 100, MAX_PRINTED_BYTES = 64 << 20 };

Event wave_event(const Wave *wave, CodePlace place, int lane)
{
    return (Event){place, wave->worker->group, wave->index, lane};
}

static const char *disassemble(Worker *worker, CodePlace place)
{
    const CodeObject *object = worker->launch->dispatch->object;
    const uint8_t *bytes = (const uint8_t *)object->image.bytes + place.address;
    size_t size = object->code_end - place.address;
    Text text = {.arena = &worker->arena};
    Instruction instruction;
    uint32_t word = 0;

    if (instruction_decode(&worker->launch->decoder, bytes, size, &instruction)) {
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
    const Dispatch *dispatch = worker->launch->dispatch;
    ReportSite site = {
        .instruction = disassemble(worker, event.place),
        .address = event.place.address,
        .source = code_object_line(dispatch->object, event.place.address),
        .is_attributed = event.lane != ANY_WAVE,
        .wave = event.wave,
    };
    uint32_t id[3];

    split_index(event.group, dispatch->groups, site.group);
    split_index(event.wave * dispatch->kernel->wave_size + (uint32_t)event.lane, dispatch->group_size, id);
    for (unsigned axis = 0; axis < 3; axis++)
        site.invocation[axis] = event.lane < 0 ? NO_INVOCATION : (int32_t)id[axis];
    return site;
}

/* A fault of the shader belongs to its line, however often that was unrolled or inlined. */
static uint64_t site_identity(ReportKind kind, const ReportSite *site)
{
    if (kind >= REPORT_RACE && site->source.file)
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

    return findings->report_count < MAX_REPORTS &&
           first_time(&wave->worker->arena, &findings->seen_places, hash_mix(places, 0) + conflict->kind);
}

static void report_list(Wave *wave, const Conflict *conflict, const char *format, va_list arguments)
{
    Worker *worker = wave->worker;
    Text message = {.arena = &worker->arena};
    Report report = {.kind = conflict->kind, .other_message = conflict->note};

    text_format_list(&message, format, arguments);
    report.message = text_terminated(&message);
    report.site = describe(worker, wave_event(wave, wave->step->place, conflict->lane));
    if (conflict->note)
        report.other = describe(worker, conflict->other);

    /* The sum is the same whichever of two racing accesses came first. */
    uint64_t sites = site_identity(report.kind, &report.site) + site_identity(report.kind, &report.other);
    Findings *findings = &worker->findings;

    report.identity = hash_mix(sites, report.kind) | 1;

    /* A report without a subject would only repeat one that has it. */
    if (conflict->subject) {
        first_time(&worker->arena, &findings->seen_identities, report.identity);
        report.identity = hash_mix(report.identity, hash_string(string_from(conflict->subject))) | 1;
    }
    if (first_time(&worker->arena, &findings->seen_identities, report.identity)) {
        VECTOR_PUSH(&worker->arena, &findings->list, (Finding){worker->group, report});
        findings->report_count++;
    } else if (conflict->prevails) {
        Finding *last = &findings->list.items[findings->list.count - 1];

        while (last > findings->list.items && last->group == worker->group &&
               last->report.identity != report.identity)
            last--;
        if (last->group == worker->group && last->report.identity == report.identity)
            last->report = report;
    }
}

void findings_report(Wave *wave, const Conflict *conflict, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report_list(wave, conflict, format, arguments);
    va_end(arguments);
}

void findings_stop(Wave *wave)
{
    Worker *worker = wave->worker;
    uint64_t last = atomic_load(&worker->launch->last_group);

    while (worker->group < last &&
           !atomic_compare_exchange_weak(&worker->launch->last_group, &last, worker->group))
        continue;
    escape_leave(&worker->escape, OUTCOME_BAD_INPUT);
}

void wave_fault(Wave *wave, ReportKind kind, int lane, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report_list(wave, &(Conflict){.kind = kind, .lane = lane}, format, arguments);
    va_end(arguments);
    findings_stop(wave);
}

void wave_out_of_bounds(Wave *wave, unsigned lane, const char *format, ...)
{
    Conflict conflict = {.kind = REPORT_BOUNDS, .lane = (int)lane};
    va_list arguments;

    if (!(wave->launch->sanitizers & SANITIZE_BOUNDS) || !findings_is_new(wave, &conflict))
        return;
    va_start(arguments, format);
    report_list(wave, &conflict, format, arguments);
    va_end(arguments);
}

static uint32_t current_line(Wave *wave)
{
    uint32_t address = wave->step->place.address;
    uint32_t *line = integer_map_slot(&wave->worker->arena, &wave->worker->findings.lines, address);

    if (!*line)
        *line = 1 + code_object_line(wave->launch->dispatch->object, address).line;
    return *line;
}

void findings_excuse(Wave *wave, unsigned lane)
{
    uint32_t line = current_line(wave);

    wave->excused.lanes = (line == wave->excused.line ? wave->excused.lanes : 0) | only_lane(lane);
    wave->excused.line = line;
}

LaneSet findings_excused_lanes(Wave *wave)
{
    return wave->excused.lanes && current_line(wave) == wave->excused.line ? wave->excused.lanes : 0;
}

void findings_print(Wave *wave, const char *text)
{
    Worker *worker = wave->worker;

    worker->findings.printed_bytes += strlen(text) + sizeof(Finding);
    if (worker->findings.printed_bytes > MAX_PRINTED_BYTES)
        wave_fault(wave, REPORT_STEP_LIMIT, WHOLE_WAVE, "the shader's output passes the limit of 64 MiB");
    VECTOR_PUSH(&worker->arena, &worker->findings.list,
                (Finding){.group = worker->group, .report.message = text});
}

const char *findings_register_name(Wave *wave, unsigned number)
{
    Text text = {.arena = &wave->worker->arena};

    register_print(&text, number, 1);
    return text_terminated(&text);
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
    report.site.instruction = keep(arena, report.site.instruction);
    report.other.instruction = keep(arena, report.other.instruction);
    return report;
}

/* Takes the finding of the lowest group. `taken` counts those already taken from each worker. */
static const Finding *take_next(const Worker *workers, unsigned count, uint32_t *taken)
{
    const Finding *lowest = NULL;
    unsigned owner = 0;

    for (unsigned i = 0; i < count; i++) {
        const Findings *findings = &workers[i].findings;

        if (taken[i] < findings->list.count &&
            (!lowest || findings->list.items[taken[i]].group < lowest->group)) {
            lowest = &findings->list.items[taken[i]];
            owner = i;
        }
    }
    taken[owner] += lowest != NULL;
    return lowest;
}

static bool stops_dispatch(ReportKind kind)
{
    return kind != REPORT_WAIT && kind != REPORT_HAZARD && kind < REPORT_RACE;
}

void findings_merge(Arena *arena, const Worker *workers, unsigned count, DispatchResult *result)
{
    uint64_t last_group = atomic_load(&workers->launch->last_group);
    uint32_t *taken = ARENA_ARRAY(arena, uint32_t, count);
    Text printed = {.arena = arena};
    IntegerMap seen = {0};

    for (const Finding *next; (next = take_next(workers, count, taken)) && next->group <= last_group;) {
        if (!next->report.identity)
            text_append(&printed, next->report.message);
        else if ((result->reports.count < MAX_REPORTS || stops_dispatch(next->report.kind)) &&
                 first_time(arena, &seen, next->report.identity))
            VECTOR_PUSH(arena, &result->reports, keep_report(arena, next->report));
    }
    result->printed = text_string(&printed);
}
