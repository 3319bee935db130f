/* Decoding a kernel into blocks, and blocks into actions. */
#include "runtime/emulator/code.h"
#include "runtime/emulator/host.h"
#include "runtime/emulator/wave.h"

#include <stdlib.h>

enum { LONGEST_BLOCK = 1024 };

DecodedKernel *decoded_kernel_new(const CodeObject *object, const Kernel *kernel)
{
    DecodedKernel *code = calloc(1, sizeof *code);

    if (!code)
        return NULL;
    code->object = object;
    code->kernel = kernel;
    code->target = object->target;
    code->wave_size = kernel->wave_size;
    decoder_start(&code->decoder, code->target, code->wave_size);
    pthread_mutex_init(&code->lock, NULL);
    return code;
}

void decoded_kernel_free(DecodedKernel *code)
{
    if (!code)
        return;
    arena_release(&code->arena);
    pthread_mutex_destroy(&code->lock);
    free(code);
}

/* Bytes that are no instruction hide where the next one starts, so they count as such a write. */
static bool find_pointer_write(const DecodedKernel *code)
{
    const CodeObject *object = code->object;
    Instruction instruction = {0};

    for (size_t address = code->kernel->entry;
         address < object->code_end && instruction.opcode != S_CODE_END;) {
        size_t size = instruction_decode(&code->decoder, (const uint8_t *)object->image.bytes + address,
                                         object->code_end - address, &instruction);

        if (!size || writes_through_pointer(instruction.opcode))
            return true;
        address += size;
    }
    return false;
}

bool code_writes_through_pointers(DecodedKernel *code)
{
    enum { NOT_SEARCHED, NOT_FOUND, FOUND };

    if (atomic_load(&code->pointer_writes) == NOT_SEARCHED)
        atomic_store(&code->pointer_writes, find_pointer_write(code) ? FOUND : NOT_FOUND);
    return atomic_load(&code->pointer_writes) == FOUND;
}

void code_lock(DecodedKernel *code, Worker *worker)
{
    worker_lock(worker, &code->lock);
    code->arena.escape = &worker->escape;
}

static void decode_steps(DecodedKernel *code, Arena *scratch, CodeBlock *block)
{
    CodePlace place = {(uint32_t)block->key, (uint8_t)(block->key >> KEY_MSB_SHIFT)};
    VECTOR(Step) steps = {0};
    Step step;

    do {
        step_decode(code, place, &step);
        if (step.starts_block && steps.count)
            break;
        VECTOR_PUSH(scratch, &steps, step);
        place.address += step.size;
        if (step.instruction.opcode == S_SET_VGPR_MSB)
            place.vgpr_msb = (uint8_t)step.instruction.immediate;
    } while (!step.ends_block && steps.count < LONGEST_BLOCK);
    if (block->key & KEY_LINKED)
        steps.items->register_count = steps.items->read_count;
    for (unsigned i = 0; i < MAX_OBSERVERS; i++)
        if (observers[i] && observers[i]->prepare)
            observers[i]->prepare(code->target, steps.items, steps.count);
    block->steps = arena_copy(&code->arena, steps.items, steps.count * sizeof step);
    block->step_count = steps.count;
    block->end = place.address;
}

static void call_handler(Wave *wave, const Action *action)
{
    wave->step = action->step;
    action->step->execute(wave, action->step);
}

static void notify_watchers(Wave *wave, const Action *action)
{
    wave->step = action->step;
    NOTIFY(action->step->watchers & wave->grid->observers, step, wave, action->step);
}

/* Lists the step's actions, and returns its work. Work decides the order of waves and must not depend on the
 * host, so it is that of the fast actions even on a host that cannot run them. */
static uint32_t list_step(ActionList *list, const Step *step)
{
    uint32_t first = list->actions.count;

    list->step_number++;
    list->work = 0;

    bool is_fast = !step->fault && !(list->key & KEY_AVOIDS_FAST_PATHS) &&
                   (vector_list_actions(list, step) ||
                    (!step->plan && (control_list_actions(list, step) || scalar_list_actions(list, step))));

    if (!is_fast || (step->plan && !host_is_native())) {
        list->actions.count = first;
        action_add(list, step, (Action){.run = call_handler}, 0);
    }
    for (SpareRow *spare = list->spares; spare < list->spares + SPARE_ROWS; spare++)
        if (step_writes(step, spare->source) || (!is_fast && spare->last_used == list->step_number))
            *spare = (SpareRow){0};
    return is_fast ? list->work : step->work;
}

static void list_actions(DecodedKernel *code, Arena *scratch, CodeBlock *block)
{
    ActionList list = {code, scratch, .key = block->key};

    for (const Step *step = block->steps; step < block->steps + block->step_count; step++) {
        if (step->watchers)
            action_add(&list, step, (Action){.run = notify_watchers}, 0);
        block->work += step->execute ? list_step(&list, step) : 0;
    }
    block->actions = arena_copy(&code->arena, list.actions.items, list.actions.count * sizeof(Action));
    block->actions_end = block->actions + list.actions.count;
}

const CodeBlock *code_find_block(Wave *wave, uint64_t key)
{
    DecodedKernel *code = wave->grid->code;
    Arena *scratch = &wave->worker->arena;

    code_lock(code, wave->worker);
    if (!integer_map_find(&code->block_numbers, key)) {
        CodeBlock *block = ARENA_NEW(&code->arena, CodeBlock);
        ArenaMark mark = arena_mark(scratch);

        block->key = key;
        decode_steps(code, scratch, block);
        list_actions(code, scratch, block);
        arena_rewind(scratch, mark);
        VECTOR_PUSH(&code->arena, &code->blocks, block);
        *integer_map_slot(&code->arena, &code->block_numbers, key) = code->blocks.count;
    }

    const CodeBlock *block = code->blocks.items[integer_map_find(&code->block_numbers, key) - 1];

    worker_unlock(wave->worker);
    return block;
}
