/* Each thread keeps a bit for each byte and each way of using it, and the bits are compared when all have
 * ended. Two threads may share a byte if both only read it, or if both only apply the same integer atomic
 * whose result is unused, since those commute. */
#include "runtime/emulator/footprint.h"

#include "runtime/emulator/schedule.h"

enum { TOUCH_READ, TOUCH_WRITE, TOUCH_FIRST_ATOMIC };

typedef struct TouchedBytes {
    struct TouchedBytes *next;
    unsigned way; /* a TOUCH_ value */
    uint64_t bits[PAGE_BYTES / 64];
} TouchedBytes;

typedef struct TouchedPage {
    TouchedBytes *ways;
    bool is_saved;
} TouchedPage;

typedef struct SavedPage {
    uint8_t *bytes;
    const uint8_t *copy; /* NULL if all were zero */
} SavedPage;

/* The saved pages are spread over several locks, so that threads rarely wait for each other. */
enum { SAVE_STRIPES = 8, CLAIMS = 128 };

struct Footprints {
    struct {
        pthread_mutex_t lock;
        Shadow pages;
    } saved[SAVE_STRIPES];
    bool is_shared;
    _Atomic uint64_t claims[CLAIMS]; /* the hash of an address, above the position of a workgroup */
};

struct ThreadFootprint {
    Footprints *shared;
    Shadow pages;
};

Footprints *footprints_start(Arena *arena)
{
    Footprints *shared = ARENA_NEW(arena, Footprints);

    for (unsigned i = 0; i < SAVE_STRIPES; i++)
        pthread_mutex_init(&shared->saved[i].lock, NULL);
    return shared;
}

ThreadFootprint *footprint_start(Arena *arena, Footprints *shared)
{
    ThreadFootprint *footprint = ARENA_NEW(arena, ThreadFootprint);

    footprint->shared = shared;
    return footprint;
}

void footprints_share(Footprints *shared)
{
    shared->is_shared = true;
}

static unsigned stripe_of(uint64_t address)
{
    return hash_mix(0, address) % SAVE_STRIPES;
}

/* Every thread comes here before its first write to a page, so the first to come copies the original. */
static void save_page(Worker *worker, const Allocation *allocation, uint32_t offset)
{
    uint64_t address = page_address(allocation, offset);
    unsigned stripe = stripe_of(address);
    Footprints *shared = worker->touched->shared;

    worker_lock(worker, &shared->saved[stripe].lock);

    SavedPage *page = shadow_record(&worker->arena, &shared->saved[stripe].pages, address, sizeof *page);

    if (!page->bytes) {
        uint8_t *bytes = allocation->bytes + (address - allocation->address);
        uint32_t size = (uint32_t)MIN(PAGE_BYTES, allocation->address + allocation->size - address);
        bool is_zero = !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;

        *page = (SavedPage){bytes, is_zero ? NULL : arena_copy(&worker->arena, bytes, size)};
    }
    worker_unlock(worker);
}

/* The rest of a page stays as it is, since the host may have written it in the meantime. */
void footprint_undo(const ThreadFootprint *footprint)
{
    for (uint32_t i = 0; i < footprint->pages.pages.count; i++) {
        const ShadowPage *entry = &footprint->pages.pages.items[i];
        const SavedPage *saved =
            shadow_find(&footprint->shared->saved[stripe_of(entry->address)].pages, entry->address);

        for (const TouchedBytes *way = ((const TouchedPage *)entry->record)->ways; way; way = way->next)
            for (uint32_t word = 0; way->way != TOUCH_READ && word < COUNT_OF(way->bits); word++)
                FOR_EACH_LANE (bit, way->bits[word])
                    saved->bytes[64 * word + bit] = saved->copy ? saved->copy[64 * word + bit] : 0;
    }
}

void footprints_finish(Footprints *shared)
{
    for (unsigned i = 0; i < SAVE_STRIPES; i++)
        pthread_mutex_destroy(&shared->saved[i].lock);
}

static uint64_t *bits_of(Arena *arena, TouchedPage *page, unsigned way)
{
    TouchedBytes **link = &page->ways;

    while (*link && (*link)->way != way)
        link = &(*link)->next;
    if (!*link) {
        *link = ARENA_NEW(arena, TouchedBytes);
        (*link)->way = way;
    }
    return (*link)->bits;
}

/* Whether another workgroup has lately written the same address. This catches most shared counters and flags
 * at their first use, so that no time goes into a run that would be undone. Once there are threads, the test
 * is too costly for plain stores. */
static bool is_claimed_by_another(const Wave *wave, const MemoryAccess *access)
{
    Footprints *shared = wave->worker->touched->shared;
    uint64_t hash = hash_mix(0, access->allocation->address + access->lowest);
    uint64_t claim = hash << 32 | (uint32_t)wave->group->position;

    if (shared->is_shared && access->kind != ACCESS_ATOMIC)
        return false;

    uint64_t earlier =
        atomic_exchange_explicit(&shared->claims[(hash >> 32) % CLAIMS], claim, memory_order_relaxed);

    return earlier != claim && earlier >> 32 == claim >> 32;
}

void footprint_note(Wave *wave, const MemoryAccess *access)
{
    Worker *worker = wave->worker;
    unsigned way = access->kind == ACCESS_LOAD ? TOUCH_READ : TOUCH_WRITE;
    uint32_t page_number = UINT32_MAX;
    uint64_t *bits = NULL;

    if (access->kind == ACCESS_ATOMIC && wave->step->memory.commutes)
        way = TOUCH_FIRST_ATOMIC + 2U * wave->step->memory.atomic + (access->size == 8);
    if (way == TOUCH_WRITE && is_claimed_by_another(wave, access))
        team_keep_order(worker);
    if (!worker->touched)
        return;
    for (ByteRun run = access_runs(access); access_next_run(access, &run);) {
        if (run.start >> PAGE_SHIFT != page_number) {
            TouchedPage *page = shadow_record(&worker->arena, &worker->touched->pages,
                                              page_address(access->allocation, run.start), sizeof *page);

            if (way != TOUCH_READ && !page->is_saved) {
                save_page(worker, access->allocation, run.start);
                page->is_saved = true;
            }
            page_number = run.start >> PAGE_SHIFT;
            bits = bits_of(&worker->arena, page, way);
        }
        page_set_bits(bits, run.start % PAGE_BYTES, run.start % PAGE_BYTES + (run.end - run.start));
    }
}

static bool interfere(const TouchedBytes *first, const TouchedBytes *second)
{
    uint64_t common = 0;

    if (first->way == second->way && first->way != TOUCH_WRITE)
        return false;
    for (size_t i = 0; i < COUNT_OF(first->bits); i++)
        common |= first->bits[i] & second->bits[i];
    return common;
}

bool footprint_absorb(Arena *arena, ThreadFootprint *all, const ThreadFootprint *other)
{
    for (uint32_t i = 0; i < other->pages.pages.count; i++) {
        const ShadowPage *entry = &other->pages.pages.items[i];
        TouchedPage *page = shadow_record(arena, &all->pages, entry->address, sizeof *page);
        TouchedBytes *ways = ((TouchedPage *)entry->record)->ways;

        if (!page->ways) {
            page->ways = ways;
            continue;
        }
        for (const TouchedBytes *added = ways; added; added = added->next)
            for (const TouchedBytes *present = page->ways; present; present = present->next)
                if (interfere(added, present))
                    return false;
        for (const TouchedBytes *added = ways; added; added = added->next) {
            uint64_t *bits = bits_of(arena, page, added->way);

            for (size_t j = 0; j < COUNT_OF(added->bits); j++)
                bits[j] |= added->bits[j];
        }
    }
    return true;
}
