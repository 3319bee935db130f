/* Running the workgroups of a grid, in one order that a seed fixes. */
#ifndef WAVECC_RUNTIME_EMULATOR_SCHEDULE_H
#define WAVECC_RUNTIME_EMULATOR_SCHEDULE_H

#include "runtime/emulator/wave.h"

/* Work stands in for time wherever the emulator must decide that something has gone on for long. Its unit is
 * one simple instruction, and what is slower to emulate counts for more. */
#define DEFAULT_WORK_LIMIT (UINT64_C(1) << 32)

static inline uint64_t grid_work_limit(const Grid *grid)
{
    return grid->dispatch->options.max_work ? grid->dispatch->options.max_work : DEFAULT_WORK_LIMIT;
}

/* schedule.c: runs workgroups until the team has none left. */
void schedule_run(Worker *worker);

/* team.c: runs the whole grid, on as many threads as give the result of one, and adds to `result`. */
void team_run(Arena *arena, const Grid *grid, DispatchResult *result);

/* Gives the worker the next positions. Returns false if there are none. */
bool team_take_batch(Worker *worker);

/* Between rounds of a workgroup: starts the other threads once that pays, and leaves if they have given up.
 */
void team_check_in(Worker *worker);

/* Says that the result depends on the order of workgroups, so that no other thread may start. If one has,
 * this does not return, and the dispatch starts again on one thread. */
void team_keep_order(Worker *worker);

/* A pointer is about to write bytes whose readers nobody has recorded. The dispatch is undone, for the caller
 * to make again. */
_Noreturn void team_stray(Worker *worker);

/* entry.c: makes a workgroup's waves and memory; and puts them in the state in which it starts. */
Workgroup *entry_allocate(Worker *worker);
void entry_start_group(Workgroup *group);

/* How many SGPRs the dispatcher initializes. */
unsigned entry_scalar_count(const Grid *grid);

/* path.c: puts a wave at the start of its path; and runs it until it stops, or is to pause. */
void path_start(Wave *wave);
void path_run(Wave *wave);

/* workgroup.c: runs it until it ends, and then returns true; or until it should let others run. */
bool workgroup_run(Workgroup *group);
void workgroup_signal(Wave *wave);

_Noreturn void workgroup_exceed_steps(Wave *wave);

/* The wave reads global memory that the dispatch may write, as it would to wait for another workgroup. */
void workgroup_note_read(Wave *wave, uint64_t address, bool is_coherent);

#endif
