/* Threads, for the dispatches in which they cannot change the result.
 *
 * The calling thread starts alone, and starts the others once the dispatch has proved long enough to pay for
 * them. Each takes workgroups in rising order and records the bytes that it touches. If no thread touched
 * what another wrote, then every workgroup saw what it would have seen on one thread. Otherwise, and after
 * any fault, memory is put back as it was and the calling thread runs the whole dispatch again.
 *
 * The same records undo a dispatch in which a pointer strays, so even one thread keeps them if that can
 * happen. */
#include "runtime/emulator/footprint.h"
#include "runtime/emulator/schedule.h"

#include <sched.h>

/* A batch is large enough that neighbouring threads rarely write to one cache line. */
enum { MAX_THREADS = 256, LARGEST_BATCH = 32 };

/* This much work takes a few times as long as starting a thread. */
enum { WORK_BEFORE_THREADS = 40000 };

typedef struct Team {
    Worker caller;
    Worker *workers[MAX_THREADS]; /* the caller is the first */
    pthread_t threads[MAX_THREADS];
    unsigned size, planned_size;
    bool has_started; /* set before the second thread exists */
    _Atomic bool has_given_up;
    _Atomic uint64_t next_position;
    Footprints *footprints;
    bool is_valid, has_strayed;
    Arena *result_arena;
    DispatchResult *result;
} Team;

static unsigned thread_count(const Grid *grid)
{
    unsigned count = grid->dispatch->options.threads;
    cpu_set_t cores;

    if (!count && grid->group_count > 1)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
    return (unsigned)MAX(MIN(MIN(count, MAX_THREADS), grid->group_count), 1);
}

static void start_worker(Worker *worker, const Grid *grid, Team *team)
{
    *worker = (Worker){.grid = grid, .team = team, .arena.escape = &worker->escape};
}

static void work(void *context)
{
    Worker *worker = context;
    Team *team = worker->team;

    if (worker == &team->caller && (team->planned_size > 1 || worker->grid->may_stray))
        team->footprints = footprints_start(&worker->arena);
    if (team->footprints)
        worker->touched = footprint_start(&worker->arena, team->footprints);
    schedule_run(worker);
}

static void *run_worker(void *context)
{
    Worker *worker = context;

    worker->escape.outcome = escape_run(&worker->escape, work, worker);
    if (worker->held_lock)
        worker_unlock(worker);
    if (worker->escape.outcome != OUTCOME_FINISHED)
        atomic_store(&worker->team->has_given_up, true);
    return NULL;
}

/* If the system refuses a thread, the others do its share. */
static void start_threads(Team *team)
{
    team->has_started = true;
    footprints_share(team->footprints);
    for (; team->size < team->planned_size; team->size++) {
        Worker *worker = team->workers[team->size] = ARENA_UNSET_ARRAY(&team->caller.arena, Worker, 1);

        start_worker(worker, team->caller.grid, team);
        if (pthread_create(&team->threads[team->size], NULL, run_worker, worker))
            break;
    }
}

void team_check_in(Worker *worker)
{
    Team *team = worker->team;

    if (atomic_load_explicit(&team->has_given_up, memory_order_relaxed))
        escape_leave(&worker->escape, OUTCOME_BAD_INPUT);
    if (!team->has_started && team->planned_size > 1 && worker->work >= WORK_BEFORE_THREADS &&
        atomic_load(&team->next_position) < worker->grid->group_count)
        start_threads(team);
}

void team_keep_order(Worker *worker)
{
    if (worker->team->has_started)
        escape_leave(&worker->escape, OUTCOME_BAD_INPUT);
    worker->team->planned_size = 1;
    if (!worker->grid->may_stray)
        worker->touched = NULL;
}

/* On threads, the address may come from a value that one thread would not have seen. */
void team_stray(Worker *worker)
{
    team_keep_order(worker);
    worker->team->has_strayed = true;
    escape_leave(&worker->escape, OUTCOME_BAD_INPUT);
}

bool team_take_batch(Worker *worker)
{
    const RunOptions *options = &worker->grid->dispatch->options;
    uint64_t count = worker->grid->group_count, size = MIN(count / MAX_THREADS + 1, LARGEST_BATCH);
    uint64_t first = atomic_fetch_add(&worker->team->next_position, size);

    if (options->progress && worker == &worker->team->caller && worker->batch_end)
        options->progress(options->progress_context, MIN(first, count), count);
    worker->batch_next = MIN(first, count);
    worker->batch_end = MIN(first + size, count);
    return first < count;
}

static void validate(void *context)
{
    Team *team = context;
    size_t printed_bytes = 0;

    for (unsigned i = 0; i < team->size; i++) {
        printed_bytes += team->workers[i]->findings.printed_bytes;
        if (i && !footprint_absorb(&team->caller.arena, team->caller.touched, team->workers[i]->touched))
            return;
    }
    team->is_valid = printed_bytes <= MAX_PRINTED_BYTES;
}

static void collect(void *context)
{
    const Team *team = context;
    Outcome outcome = team->caller.escape.outcome;

    if (outcome == OUTCOME_OUT_OF_MEMORY)
        escape_leave(team->result_arena->escape, outcome);
    team->result->completed = outcome == OUTCOME_FINISHED;
    findings_merge(team->result_arena, team->workers, team->size, team->result);
    for (unsigned i = 0; i < team->size; i++)
        NOTIFY(team->caller.grid->observers, finish, team->workers[i], team->result_arena, team->result);
}

/* Returns false if the threads could not give the result of one. Memory is then as it was. */
static bool attempt(Arena *arena, const Grid *grid, unsigned threads, DispatchResult *result)
{
    Team team = {.workers = {&team.caller},
                 .size = 1,
                 .planned_size = threads,
                 .result_arena = arena,
                 .result = result};
    Outcome outcome = OUTCOME_FINISHED;

    start_worker(&team.caller, grid, &team);
    run_worker(&team.caller);
    for (unsigned i = 1; i < team.size; i++)
        pthread_join(team.threads[i], NULL);
    team.is_valid = !team.has_started && !team.has_strayed;
    result->has_strayed = team.has_strayed;
    if (team.has_started && !atomic_load(&team.has_given_up))
        escape_run(&team.caller.escape, validate, &team);

    /* The workers' arenas must be released even if the caller's runs out. */
    if (team.is_valid)
        outcome = escape_run(arena->escape, collect, &team);
    for (unsigned i = 0; i < team.size && !team.is_valid; i++)
        if (team.workers[i]->touched)
            footprint_undo(team.workers[i]->touched);
    if (team.footprints)
        footprints_finish(team.footprints);
    while (team.size--)
        arena_release(&team.workers[team.size]->arena);
    if (outcome != OUTCOME_FINISHED)
        escape_leave(arena->escape, outcome);
    return team.is_valid || team.has_strayed;
}

void team_run(Arena *arena, const Grid *grid, DispatchResult *result)
{
    if (!attempt(arena, grid, thread_count(grid), result))
        attempt(arena, grid, 1, result);
}
