/* Loads that can give a stale value, because they rely on memory staying as it was when the dispatch began.
 *
 * A scalar load does, since its cache does not see vector stores. So does a load through a `readonly`
 * binding, which the compiler may move or reuse. Such a load must not read a byte that the dispatch has
 * written. And since another order of waves would have put the store first, no other wave may write the byte
 * later, unless a barrier lies between. That leaves work in place, where a wave overwrites what it has read.
 */
#include "runtime/checks/observers.h"

enum { PAGE_WORDS = PAGE_BYTES / 4 };

/* Instructions are remembered by a mark of one byte. 0 is none, and the last is shared once all are taken. */
enum { SHARED_MARK = UINT8_MAX };

/* In place of a wave: several waves have read the bytes with no barrier between, or several workgroups have.
 */
enum { SEVERAL_WAVES = UINT8_MAX - 1, SEVERAL_GROUPS };

/* Who has loaded a dword or a byte. */
typedef struct CachedRead {
    uint32_t position; /* of its workgroup */
    uint16_t barriers; /* that the workgroup had passed */
    uint8_t mark;      /* 0 if nobody has */
    uint8_t wave;
} CachedRead;

typedef struct WrittenPage {
    uint8_t word_writers[PAGE_WORDS];
    uint8_t *byte_writers; /* for stores of less than whole dwords; this and the next are made when needed */
    CachedRead *reads;     /* for each dword; or for each byte, once a load has taken part of a dword */
    unsigned read_shift;   /* from an offset to its entry there */
} WrittenPage;

typedef struct WriteRecord {
    Shadow pages;
    const Step *marked[SHARED_MARK + 1];
} WriteRecord;

static void start_group(Workgroup *group)
{
    Worker *worker = group->worker;

    if (!worker->observations[OBSERVER_READ_ONLY])
        worker->observations[OBSERVER_READ_ONLY] = ARENA_NEW(&worker->arena, WriteRecord);
    if (!group->observations[OBSERVER_READ_ONLY])
        group->observations[OBSERVER_READ_ONLY] = ARENA_NEW(&worker->arena, uint16_t);
}

static void count_barrier(Workgroup *group)
{
    ++*(uint16_t *)group->observations[OBSERVER_READ_ONLY];
}

static uint8_t mark_of(WriteRecord *record, const Step *step)
{
    for (unsigned tries = 0; tries < SHARED_MARK - 1; tries++) {
        unsigned mark = 1 + (step->place.address / 4 + tries) % (SHARED_MARK - 1);

        if (!record->marked[mark])
            record->marked[mark] = step;
        if (record->marked[mark] == step)
            return (uint8_t)mark;
    }
    return SHARED_MARK;
}

static CachedRead current_read(const Wave *wave, uint8_t mark)
{
    return (CachedRead){(uint32_t)wave->group->position,
                        *(uint16_t *)wave->group->observations[OBSERVER_READ_ONLY], mark,
                        .wave = (uint8_t)wave->index};
}

static bool is_unordered(CachedRead earlier, CachedRead now)
{
    return earlier.mark && (earlier.position != now.position || earlier.wave == SEVERAL_GROUPS ||
                            (earlier.barriers == now.barriers && earlier.wave != now.wave));
}

static void make_room_for_reads(Arena *arena, WrittenPage *page, ByteRun run)
{
    const CachedRead *words = page->reads;
    unsigned shift = (run.start | run.end) % 4 ? 0 : 2;

    if (words && page->read_shift <= shift)
        return;
    page->reads = ARENA_ARRAY(arena, CachedRead, PAGE_BYTES >> shift);
    page->read_shift = shift;
    for (uint32_t at = 0; words && at < PAGE_BYTES; at++)
        page->reads[at] = words[at / 4];
}

_Noreturn static void report(Wave *wave, const MemoryAccess *access, uint32_t offset, uint8_t other_mark)
{
    const Step *other = ((WriteRecord *)wave->worker->observations[OBSERVER_READ_ONLY])->marked[other_mark];
    const Step *load = access->kind == ACCESS_LOAD ? wave->step : other;
    NamedByte byte = access_name_byte(wave, access, offset);
    bool is_scalar = load && load->unit == UNIT_SCALAR_MEMORY;
    Conflict conflict = {.kind = is_scalar ? REPORT_SCALAR_CACHE : REPORT_READ_ONLY, .lane = WHOLE_WAVE};
    const char *reader = is_scalar ? "a scalar load" : "a load through a readonly binding";
    const char *reason = is_scalar ? "the scalar cache does not see vector stores"
                                   : "the compiler takes readonly memory to stay as it is";

    if (other) {
        conflict.note =
            access->kind == ACCESS_LOAD ? "this instruction wrote it" : "this instruction read it";
        conflict.other = (Event){other->place, .lane = ANY_WAVE};
    }
    if (access->kind == ACCESS_LOAD)
        findings_report(wave, &conflict, "%s reads byte %u of %s, which this dispatch has written; %s",
                        reader, byte.offset, byte.name, reason);
    else
        findings_report(wave, &conflict, "the %s writes byte %u of %s, which another wave reads with %s; %s",
                        access_kind_name(access->kind), byte.offset, byte.name, reader, reason);
    findings_stop(wave);
}

/* In the next two functions, the run's offsets count from its page, and `base` is the page's offset in the
 * allocation. */

static void read_run(Wave *wave, const MemoryAccess *access, WrittenPage *page, uint32_t base, ByteRun run,
                     uint8_t mark)
{
    CachedRead now = current_read(wave, mark);

    for (uint32_t at = run.start; page->byte_writers && at < run.end; at++)
        if (page->byte_writers[at])
            report(wave, access, base + at, page->byte_writers[at]);
    for (uint32_t word = run.start / 4; 4 * word < run.end; word++)
        if (page->word_writers[word])
            report(wave, access, base + MAX(4 * word, run.start), page->word_writers[word]);
    make_room_for_reads(&wave->worker->arena, page, run);
    for (uint32_t at = run.start; at < run.end; at += 1U << page->read_shift) {
        CachedRead *earlier = &page->reads[at >> page->read_shift];

        /* After two unordered loads, a store by either wave conflicts with the other's load. */
        if (!is_unordered(*earlier, now))
            *earlier = now;
        else if (earlier->wave != SEVERAL_GROUPS)
            earlier->wave = earlier->position == now.position ? SEVERAL_WAVES : SEVERAL_GROUPS;
    }
}

static void write_run(Wave *wave, const MemoryAccess *access, WrittenPage *page, uint32_t base, ByteRun run,
                      uint8_t mark)
{
    for (uint32_t entry = run.start >> page->read_shift; page->reads && entry << page->read_shift < run.end;
         entry++)
        if (is_unordered(page->reads[entry], current_read(wave, mark)))
            report(wave, access, base + MAX(entry << page->read_shift, run.start), page->reads[entry].mark);
    if ((run.start | run.end) % 4) {
        if (!page->byte_writers)
            page->byte_writers = ARENA_ARRAY(&wave->worker->arena, uint8_t, PAGE_BYTES);
        memset(page->byte_writers + run.start, mark, run.end - run.start);
    } else if (run.end - run.start == 4) {
        page->word_writers[run.start / 4] = mark;
    } else {
        memset(page->word_writers + run.start / 4, mark, (run.end - run.start) / 4);
    }
}

/* Marks the bytes of a scattered store in the pages that no cached load has read, which is the usual case.
 * Returns the other lanes, for write_run.
 */
ALWAYS_INLINE LaneSet mark_lanes(Wave *wave, const MemoryAccess *access, uint8_t mark, uint32_t size)
{
    WriteRecord *record = wave->worker->observations[OBSERVER_READ_ONLY];
    uint32_t page_number = UINT32_MAX;
    uint8_t *marks = NULL;
    LaneSet rest = 0;

    FOR_EACH_LANE (lane, access->lanes) {
        uint32_t offset = access->offsets[lane];

        if (offset >> PAGE_SHIFT != page_number) {
            WrittenPage *page = shadow_record(&wave->worker->arena, &record->pages,
                                              page_address(access->allocation, offset), sizeof *page);

            page_number = offset >> PAGE_SHIFT;
            marks = page->reads ? NULL : size < 4 ? page->byte_writers : page->word_writers;
        }
        if (!marks || offset % size)
            rest |= only_lane(lane);
        else
            memset(marks + offset % PAGE_BYTES / (size < 4 ? 1 : 4), mark, size < 4 ? size : size / 4);
    }
    return rest;
}

static LaneSet mark_scattered(Wave *wave, const MemoryAccess *access, uint8_t mark)
{
    switch (access->size) {
    case 1: return mark_lanes(wave, access, mark, 1);
    case 2: return mark_lanes(wave, access, mark, 2);
    case 4: return mark_lanes(wave, access, mark, 4);
    case 8: return mark_lanes(wave, access, mark, 8);
    case 16: return mark_lanes(wave, access, mark, 16);
    default: return access->lanes;
    }
}

static void check_access(Wave *wave, const MemoryAccess *access)
{
    WriteRecord *record = wave->worker->observations[OBSERVER_READ_ONLY];
    uint8_t mark = mark_of(record, wave->step);
    ByteRun run = access_runs(access);

    if (access->kind != ACCESS_LOAD && !access->is_consecutive)
        run.rest = mark_scattered(wave, access, mark);
    while (access_next_run(access, &run)) {
        uint32_t base = run.start & -(uint32_t)PAGE_BYTES;
        WrittenPage *page = shadow_record(&wave->worker->arena, &record->pages,
                                          access->allocation->address + base, sizeof *page);
        ByteRun in_page = {.start = run.start - base, .end = run.end - base};

        if (access->kind == ACCESS_LOAD)
            read_run(wave, access, page, base, in_page, mark);
        else
            write_run(wave, access, page, base, in_page, mark);
    }
}

const Observer read_only_observer = {
    .start_group = start_group,
    .access = check_access,
    .classes = 1 << ACCESS_READS_CACHED | 1 << ACCESS_WRITES_OUTPUT,
    .pass_barrier = count_barrier,
};
