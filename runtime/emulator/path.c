/* Running a wave from block to block, and checking each block only once for each state in which it is
 * entered.
 *
 * The states of the PathCheck are interned as nodes. Once a block has been checked from one node, a passage
 * leads to the next, and later waves just run the block's actions. Whether a passage exists changes only the
 * speed. */
#include "runtime/emulator/code.h"
#include "runtime/emulator/schedule.h"

/* Past this, a wave that comes to a new state checks every instruction until it is in a known one again. */
enum { MAX_PATH_BYTES = 128 << 20 };

enum { WORK_OF_WATCHING = 4 }; /* for each step */

typedef struct Passage {
    uint64_t key;
    const struct Passage *sibling; /* from the same node */
    const PathNode *destination;
    bool is_plain; /* it has no findings, and does not start with a sample, which might be linked */
    bool has_findings;
    CodeBlock block;
} Passage;

static uint64_t block_key(const Wave *wave)
{
    return wave->next | (uint64_t)wave->vgpr_msb << KEY_MSB_SHIFT |
           (uint64_t)!wave_has_usual_mode(wave) << KEY_UNUSUAL_MODE_SHIFT | wave->key_of_options;
}

static inline const Passage *find_passage(const PathNode *node, uint64_t key)
{
    const Passage *passage = node ? atomic_load_explicit(&node->passages, memory_order_acquire) : NULL;

    while (passage && passage->key != key)
        passage = passage->sibling;
    return passage;
}

/* Nodes */

/* With the lock held. States after different blocks stay apart, so that a node has few passages. */
static PathNode *intern(DecodedKernel *code, const void *state, size_t size, uint64_t after)
{
    uint64_t hash = hash_mix(hash_string((String){state, size}), after);
    uint32_t *first = integer_map_slot(&code->arena, &code->node_numbers, hash);
    PathNode *same_hash = *first ? code->nodes.items[*first - 1] : NULL, *node = same_hash;

    while (node && (node->size != size || memcmp(node->state, state, size) != 0))
        node = node->same_hash;
    if (node || code->path_bytes > MAX_PATH_BYTES)
        return node;
    node = arena_allocate(&code->arena, 1, sizeof *node + size);
    *node = (PathNode){.same_hash = same_hash, .size = size};
    memcpy(node->state, state, size);
    VECTOR_PUSH(&code->arena, &code->nodes, node);
    *first = code->nodes.count;
    code->path_bytes += sizeof *node + size;
    return node;
}

static void *own_path(Wave *wave)
{
    if (!wave->own_path)
        wave->own_path = arena_allocate(&wave->worker->arena, 1, path_check.state_bytes);
    return wave->own_path;
}

void path_start(Wave *wave)
{
    const RunOptions *options = &wave->grid->dispatch->options;
    DecodedKernel *code = wave->grid->code;

    wave->key_of_options = (options->perturb_seed ? KEY_PERTURBED : 0) |
                           (options->avoids_fast_paths ? KEY_AVOIDS_FAST_PATHS : 0);
    wave->node = atomic_load_explicit(&code->first_node, memory_order_acquire);
    if (wave->node)
        return;
    path_check.start(own_path(wave), code->target, code->wave_size);
    code_lock(code, wave->worker);
    wave->node = intern(code, wave->own_path, path_check.settle(wave->own_path), 0);
    atomic_store(&code->first_node, wave->node);
    worker_unlock(wave->worker);
}

/* Running a block */

/* Runs the block from `step` on, one step at a time, and shows each to the observers that watch the wave.
 * Unless `has_findings` is NULL, the PathCheck follows too. */
static void run_steps(Wave *wave, const CodeBlock *block, const Action *action, const Step *step,
                      bool *has_findings)
{
    uint64_t allowed = wave->step_limit - wave->step_count;

    for (; step < block->steps + block->step_count; step++) {
        if ((uint64_t)(step - block->steps) == allowed)
            workgroup_exceed_steps(wave);
        wave->step = step;
        if (has_findings && !step->fault) {
            uint64_t before = wave->worker->findings.occurrences;

            path_check.follow(wave, step);
            *has_findings |= wave->worker->findings.occurrences != before;
        }
        if (!step->fault)
            NOTIFY(wave->watchers | (step->watchers & wave->grid->observers), step, wave, step);
        for (action += step->watchers != 0; action < block->actions_end && action->step == step; action++)
            action->run(wave, action);
    }
}

/* An observer has begun to watch the wave in the middle of the block. */
static void finish_watched(Wave *wave, const CodeBlock *block, const Action *action)
{
    const Step *step = action[-1].step;

    for (; action < block->actions_end && action->step == step; action++)
        action->run(wave, action);
    run_steps(wave, block, action, step + 1, NULL);
}

static inline void end_block(Wave *wave, const CodeBlock *block)
{
    wave->step = &block->steps[block->step_count - 1];
    wave->step_count += block->step_count;
    wave->group->work += block->work + (wave->watchers ? WORK_OF_WATCHING * block->step_count : 0);
}

static void check_block(Wave *wave, const CodeBlock *block)
{
    DecodedKernel *code = wave->grid->code;
    PathNode *from = (PathNode *)wave->node;
    bool has_findings = false;

    if (from)
        memcpy(own_path(wave), from->state, from->size);
    wave->node = NULL;
    run_steps(wave, block, block->actions, block->steps, &has_findings);

    size_t size = path_check.settle(wave->own_path);

    code_lock(code, wave->worker);
    wave->node = intern(code, wave->own_path, size, block->key);
    if (from && wave->node && !find_passage(from, block->key)) {
        Passage *passage = ARENA_NEW(&code->arena, Passage);

        *passage = (Passage){block->key,   atomic_load(&from->passages),
                             wave->node,   !has_findings && !block->steps->is_sample,
                             has_findings, *block};
        atomic_store_explicit(&from->passages, passage, memory_order_release);
    }
    worker_unlock(wave->worker);
}

/* A passage's findings are the same each time, so each worker needs to make them only once. */
static bool must_check(Wave *wave, const Passage *passage)
{
    Worker *worker = wave->worker;

    if (!passage || !passage->has_findings)
        return !passage;

    uint32_t *was_checked = integer_map_slot(&worker->arena, &worker->checked_passages, (uintptr_t)passage);
    bool is_first = !*was_checked;

    *was_checked = true;
    return is_first;
}

static inline void run_actions(Wave *wave, const CodeBlock *block)
{
    for (const Action *action = block->actions, *end = block->actions_end; action < end;) {
        action->run(wave, action);
        action++;
        if (wave->watchers) {
            finish_watched(wave, block, action);
            break;
        }
    }
}

__attribute__((noinline)) static void run_with_care(Wave *wave, uint64_t key, const Passage *passage)
{
    const CodeBlock *block = passage ? &passage->block : code_find_block(wave, key);

    if (block->steps->is_sample && texture_is_linked(wave, &block->steps->instruction)) {
        passage = find_passage(wave->node, key | KEY_LINKED);
        block = passage ? &passage->block : code_find_block(wave, key | KEY_LINKED);
    }
    wave->next = block->end;
    if (must_check(wave, passage) || block->step_count > wave->step_limit - wave->step_count) {
        check_block(wave, block);
    } else {
        if (wave->watchers)
            run_steps(wave, block, block->actions, block->steps, NULL);
        else
            run_actions(wave, block);
        wave->node = passage->destination;
    }
    end_block(wave, block);
}

void path_run(Wave *wave)
{
    while (wave->state == WAVE_RUNNING && wave->group->work < wave->pause_at) {
        uint64_t key = block_key(wave);
        const Passage *passage = find_passage(wave->node, key);

        if (!passage || !passage->is_plain || wave->watchers ||
            passage->block.step_count > wave->step_limit - wave->step_count) {
            run_with_care(wave, key, passage);
            continue;
        }
        wave->next = passage->block.end;
        run_actions(wave, &passage->block);
        wave->node = passage->destination;
        end_block(wave, &passage->block);
    }
}
