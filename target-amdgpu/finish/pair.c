/* Pairing: two independent vector instructions become one VOPD, which issues in the time of one.
 *
 * The scheduler has put likely partners side by side and the allocator has tried to suit them, so most are
 * found at once. For the rest the search goes a little way ahead, and moves whichever of the two can move. */
#include "target-amdgpu/finish/finish.h"

#include "target-amdgpu/isa/dual.h"
#include "target-amdgpu/mir/code.h"

enum { SEARCH_DISTANCE = 16, SET_WORDS = 4 };

/* The scalar registers, with SCC in the place of null, then the VGPRs modulo 128. */
typedef struct RegisterSet {
    uint64_t words[SET_WORDS];
} RegisterSet;

typedef struct RegisterFootprint {
    RegisterSet reads, writes;
} RegisterFootprint;

typedef struct Candidate {
    Code *code; /* NULL once it is part of a pair elsewhere */
    RegisterFootprint footprint;
    uint8_t positions; /* a mask of DualHalf */
    bool is_measured;  /* has its footprint */
} Candidate;

static void add_ranges(RegisterSet *set, const RegisterRange *ranges, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        for (unsigned reg = ranges[i].first; reg < ranges[i].first + ranges[i].count; reg++) {
            unsigned bit = reg >= REGISTER_V0 ? SCALAR_REGISTER_COUNT + reg % SCALAR_REGISTER_COUNT
                           : reg >= SCALAR_REGISTER_COUNT ? REGISTER_NULL
                                                          : reg;

            set->words[bit / 64] |= UINT64_C(1) << bit % 64;
        }
}

static const RegisterFootprint *footprint_of(Candidate *candidate)
{
    if (!candidate->is_measured) {
        RegisterUse use;

        instruction_registers(&candidate->code->instruction, 32, &use);
        candidate->footprint = (RegisterFootprint){0};
        add_ranges(&candidate->footprint.reads, use.reads, use.read_count);
        add_ranges(&candidate->footprint.writes, use.writes, use.write_count);
        candidate->is_measured = true;
    }
    return &candidate->footprint;
}

static bool intersect(const RegisterSet *a, const RegisterSet *b)
{
    uint64_t common = 0;

    for (unsigned i = 0; i < SET_WORDS; i++)
        common |= a->words[i] & b->words[i];
    return common;
}

static bool needs_result_of(const RegisterFootprint *later, const RegisterFootprint *earlier)
{
    return intersect(&earlier->writes, &later->reads) || intersect(&earlier->writes, &later->writes);
}

static bool can_exchange(const RegisterFootprint *earlier, const RegisterFootprint *later)
{
    return !needs_result_of(later, earlier) && !intersect(&earlier->reads, &later->writes);
}

static void include(RegisterFootprint *all, const RegisterFootprint *part)
{
    for (unsigned i = 0; i < SET_WORDS; i++) {
        all->reads.words[i] |= part->reads.words[i];
        all->writes.words[i] |= part->writes.words[i];
    }
}

/* From gfx12 on, the dot product that adds in place exists only as half of a pair, so shrinking cannot choose
 * it. */
static Opcode opcode_as_half(const Instruction *instruction)
{
    const Operand *addend = &instruction->src[2];
    bool adds_in_place = instruction->opcode == V_DOT2_F32_F16 && operand_is_vgpr(addend) &&
                         addend->first == instruction->dst[0].first && !addend->modifiers;

    return adds_in_place ? V_DOT2ACC_F32_F16 : instruction->opcode;
}

/* Returns the instruction itself, or `changed`. */
static const Instruction *as_half(const Instruction *instruction, Instruction *changed)
{
    if (opcode_as_half(instruction) == instruction->opcode)
        return instruction;
    *changed = *instruction;
    changed->opcode = opcode_as_half(instruction);
    changed->src[2] = (Operand){0};
    return changed;
}

/* The same operation with its first two sources exchanged, if that can be half of a pair too. */
static bool commute(const Instruction *instruction, Instruction *commuted)
{
    if (!operand_is_vgpr(&instruction->src[0]) || opcode_swapped(instruction->opcode) == NO_OPCODE)
        return false;
    *commuted = *instruction;
    commuted->opcode = opcode_swapped(instruction->opcode);
    commuted->src[0] = instruction->src[1];
    commuted->src[1] = instruction->src[0];
    return true;
}

static bool join_in_order(const Target *target, const Instruction *first, const Instruction *second,
                          Instruction *pair)
{
    Instruction commuted;

    return dual_join(target, first, second, pair) ||
           (commute(second, &commuted)
                ? dual_join(target, first, &commuted, pair)
                : commute(first, &commuted) && dual_join(target, &commuted, second, pair));
}

/* The first half must not write what the second reads, so only the second may overwrite the other's
 * source. */
static bool join(const Target *target, Candidate *earlier, Candidate *later, Instruction *pair)
{
    Instruction changed[2];
    const Instruction *a = as_half(&earlier->code->instruction, &changed[0]);
    const Instruction *b = as_half(&later->code->instruction, &changed[1]);

    if (needs_result_of(footprint_of(later), footprint_of(earlier)) ||
        ((a->dst[0].first ^ b->dst[0].first) % 2 == 0 && !target_has(target, FEATURE_VOPD3)))
        return false;
    if (earlier->positions & DUAL_FIRST && later->positions & DUAL_SECOND &&
        join_in_order(target, a, b, pair))
        return true;
    return !(earlier->positions & DUAL_FIRST) && later->positions & DUAL_FIRST &&
           can_exchange(footprint_of(earlier), footprint_of(later)) && join_in_order(target, b, a, pair);
}

static void find_partner(const Target *target, Candidate *candidates, uint32_t count)
{
    Candidate *earlier = candidates;
    RegisterFootprint between = {0};

    for (uint32_t i = 1; i < count && i <= SEARCH_DISTANCE; i++) {
        Candidate *later = &candidates[i];
        Instruction pair;

        if (!later->code)
            continue;
        if (later->code->instruction.opcode == S_SETREG_IMM32_B32)
            return;
        if (later->positions) {
            bool can_rise = can_exchange(&between, footprint_of(later));

            if ((can_rise || can_exchange(footprint_of(earlier), &between)) &&
                join(target, earlier, later, &pair)) {
                Candidate *kept = can_rise ? earlier : later;

                (can_rise ? later : earlier)->code = NULL;
                pair.location = kept->code->instruction.location;
                kept->code->instruction = pair;
                kept->positions = 0;
                kept->is_measured = false;
                return;
            }
        }
        include(&between, footprint_of(later));
    }
}

static void pair_block(const MirFunction *function, CodeList *list)
{
    const Target *target = function->target;
    ArenaMark mark = arena_mark(function->scratch);
    Candidate *candidates = ARENA_UNSET_ARRAY(function->scratch, Candidate, list->count);
    uint32_t count = list->count;

    for (uint32_t i = 0; i < count; i++) {
        Opcode opcode = opcode_as_half(&list->items[i]->instruction);

        candidates[i].code = list->items[i];
        candidates[i].is_measured = false;
        candidates[i].positions = opcode_is_valu(opcode)
                                      ? (uint8_t)(dual_halves(target, opcode, FORM_SHORTEST) |
                                                  dual_halves(target, opcode, FORM_LONG))
                                      : 0;
    }
    list->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (candidates[i].code && candidates[i].positions)
            find_partner(target, &candidates[i], count - i);
        if (candidates[i].code)
            list->items[list->count++] = candidates[i].code;
    }
    arena_rewind(function->scratch, mark);
}

void finish_pair(MirFunction *function)
{
    if (!function->optimize || function->wave_size != 32)
        return;
    for (uint32_t block = 0; block < function->blocks.count; block++)
        pair_block(function, &function->blocks.items[block].code);
}
