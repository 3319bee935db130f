/* Finding affinities, with union-find. Cost: two sweeps over the code. */
#include "target-amdgpu/regalloc/affinity.h"

#include "support/bits.h"
#include "target-amdgpu/mir/liveness.h"
#include "target-amdgpu/mir/pairs.h"

enum {
    MAX_VCC_SPAN = 48
}; /* instructions; a mask that stayed longer in VCC would keep too many others out */

typedef struct Span {
    uint32_t start, end;
} Span;

typedef struct AffinitySurvey {
    MirFunction *function;
    Affinity *affinities;
    uint32_t *claimed_in; /* by Value: the join, from 1, where it cannot share a register with another phi */
    ValueList defined;    /* in order of time */
    MirInstructions accumulations;
    VECTOR(Span) vcc_named; /* the blocks in which instructions name VCC themselves */
    uint32_t time;
} AffinitySurvey;

static Value find_web(Affinity *affinities, Value value)
{
    while (affinities[value].web != value)
        value = affinities[value].web = affinities[affinities[value].web].web;
    return value;
}

static unsigned anchor_size(const AffinitySurvey *survey, Value web)
{
    return survey->function->values.items[survey->affinities[web].anchor].size;
}

static void unite(AffinitySurvey *survey, Value source, Value result)
{
    Value kept = find_web(survey->affinities, source), joined = find_web(survey->affinities, result);
    Affinity *web = &survey->affinities[kept], *other = &survey->affinities[joined];

    if (anchor_size(survey, joined) > anchor_size(survey, kept))
        web->anchor = other->anchor;
    web->has_phi |= other->has_phi;
    other->web = kept;
}

/* `result` is the Value that the first register of `source` goes to. */
static void unite_dying(AffinitySurvey *survey, const MirOperand *source, Value result, unsigned count)
{
    if (!mir_is_in_bank(source, survey->function->values.items[result].bank))
        return;
    for (unsigned i = 0; i < count; i++)
        if (source->dying >> i & 1)
            unite(survey, source->value + i, result + i);
}

static void survey_phis(AffinitySurvey *survey, uint32_t index)
{
    const MirBlock *block = &survey->function->blocks.items[index];
    uint32_t phi_count = mir_phi_count(block);

    if (!phi_count)
        return;
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++) {
        const ValueList *live = liveness_in(survey->function, index, bank);

        for (uint32_t i = 0; i < live->count; i++)
            survey->claimed_in[live->items[i]] = index + 1;
    }
    for (uint32_t i = 0; i < phi_count; i++)
        survey->claimed_in[block->instructions.items[i]->operands[0].value] = index + 1;
    for (uint32_t i = 0; i < phi_count; i++) {
        const MirInstruction *phi = block->instructions.items[i];
        Value result = phi->operands[0].value;

        survey->affinities[find_web(survey->affinities, result)].has_phi = true;
        FOR_EACH_SOURCE (source, phi)
            if (source->kind == MIR_VALUE && survey->claimed_in[source->value] != index + 1) {
                survey->claimed_in[source->value] = index + 1;
                unite(survey, source->value, result);
            }
    }
}

static void survey_unions(AffinitySurvey *survey, MirInstruction *instruction)
{
    const MirOperand *result = mir_results(instruction);

    if (!instruction->result_count || result->kind != MIR_VALUE)
        return;
    if (instruction->kind == MIR_COPY) {
        Value part = result->value;

        FOR_EACH_SOURCE (source, instruction) {
            unite_dying(survey, source, part, source->size);
            part += source->size;
        }
    } else if (instruction->flags & MIR_TIED) {
        unite_dying(survey, &mir_sources(instruction)[instruction->tied], result->value, result->size);
    } else if (pair_accumulator(instruction)) {
        VECTOR_PUSH(survey->function->scratch, &survey->accumulations, instruction);
    }
}

/* Whether two webs are the same part of tuples of one size, as when a vector is loaded, updated and stored.
 */
static bool are_like_parts(const AffinitySurvey *survey, const Affinity *from, const Affinity *to)
{
    const ValueInfo *values = survey->function->values.items;

    return !from->has_phi && !to->has_phi && values[from->anchor].size == values[to->anchor].size &&
           values[from->anchor].index == values[to->anchor].index;
}

/* An accumulator in another register costs a longer encoding but no copy, so this wish gives way to a web's
 * place in a tuple. */
static void unite_accumulations(AffinitySurvey *survey)
{
    for (uint32_t i = 0; i < survey->accumulations.count; i++) {
        const MirInstruction *instruction = survey->accumulations.items[i];
        Value addend = find_web(survey->affinities, pair_accumulator(instruction)->value);
        Value sum = find_web(survey->affinities, instruction->operands[0].value);
        const Affinity *from = &survey->affinities[addend], *to = &survey->affinities[sum];

        if ((!from->anchor && !from->has_phi) || (!to->anchor && !to->has_phi) ||
            are_like_parts(survey, from, to))
            unite(survey, addend, sum);
    }
}

static bool names_vcc(const MirInstruction *instruction)
{
    FOR_EACH_RESULT_AND_SOURCE (operand, instruction)
        if (operand->kind == MIR_REGISTER &&
            (operand->reg == REGISTER_VCC || operand->reg == REGISTER_VCC_HI))
            return true;
    return false;
}

static bool gives_or_takes_mask(const MirInstruction *instruction, const MirOperand *operand)
{
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    size_t index = (size_t)(operand - instruction->operands);

    if (operand->kind != MIR_VALUE || (info->family != FAMILY_VOP2 && info->family != FAMILY_VOPC))
        return false;
    if (index < instruction->result_count)
        return info->dst[index] == SLOT_MASK;
    return index - instruction->result_count == 2 && info->src[2] == SLOT_MASK;
}

static void survey_times(AffinitySurvey *survey, const MirInstruction *instruction, bool is_paired)
{
    Affinity *affinities = survey->affinities;

    FOR_EACH_RESULT_AND_SOURCE (operand, instruction) {
        bool is_result = operand < mir_sources(instruction);

        if (gives_or_takes_mask(instruction, operand)) {
            affinities[operand->value].wants_vcc = true;
            affinities[operand->value].selects_in_pair |= is_paired;
        }
        if (instruction->kind == MIR_PHI && !is_result)
            break;
        FOR_EACH_VALUE (value, operand) {
            affinities[value].end = survey->time;
            if (is_result && !affinities[value].start) {
                affinities[value].start = survey->time;
                VECTOR_PUSH(survey->function->scratch, &survey->defined, value);
            }
        }
    }
}

static void survey_block(AffinitySurvey *survey, uint32_t index)
{
    const MirInstructions *list = &survey->function->blocks.items[index].instructions;
    uint32_t start = survey->time;
    bool vcc_is_named = false;

    survey_phis(survey, index);
    for (uint32_t i = 0; i < list->count; i++) {
        survey->time++;
        survey_times(survey, list->items[i],
                     (list->items[i]->flags | list->items[i - (i > 0)]->flags) & MIR_PAIRED);
        survey_unions(survey, list->items[i]);
        vcc_is_named |= names_vcc(list->items[i]);
    }
    if (vcc_is_named)
        VECTOR_PUSH(survey->function->scratch, &survey->vcc_named, (Span){start, survey->time});
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++) {
        const ValueList *live = liveness_out(survey->function, index, bank);

        for (uint32_t i = 0; i < live->count; i++)
            survey->affinities[live->items[i]].end = survey->time + 1;
    }
}

static void chain_definitions(AffinitySurvey *survey)
{
    for (uint32_t i = survey->defined.count; i--;) {
        Value value = survey->defined.items[i];
        Affinity *member = &survey->affinities[value];

        member->web = find_web(survey->affinities, value);
        member->next_definition = survey->affinities[member->web].first_definition;
        survey->affinities[member->web].first_definition = member->start;
    }
}

/* A mask that only makes an encoding shorter gives way to one that makes a pair. */
static void ration_vcc(AffinitySurvey *survey)
{
    uint32_t needed_at = UINT32_MAX, named_at = UINT32_MAX;

    for (uint32_t i = survey->defined.count; i--;) {
        Value value = survey->defined.items[i];
        Affinity *mask = &survey->affinities[value];

        if (!mask->wants_vcc)
            continue;
        while (survey->vcc_named.count && VECTOR_LAST(&survey->vcc_named).end >= mask->start)
            named_at = VECTOR_POP(&survey->vcc_named).start;
        if (mask->end > named_at ||
            survey->function->values.items[value].size != mir_mask_size(survey->function))
            mask->wants_vcc = false;
        else if (mask->selects_in_pair)
            needed_at = mask->start;
        else
            mask->wants_vcc = mask->end <= needed_at && mask->end - mask->start <= MAX_VCC_SPAN;
    }
}

Affinity *affinity_find(MirFunction *function)
{
    uint32_t count = function->values.count;
    AffinitySurvey survey = {.function = function};

    survey.affinities = ARENA_UNSET_ARRAY(function->scratch, Affinity, count);
    survey.claimed_in = ARENA_ARRAY(function->scratch, uint32_t, count);
    VECTOR_RESERVE(function->scratch, &survey.defined, count);
    for (Value value = 0; value < count; value++) {
        Value anchor = function->values.items[value].size > 1 ? value : NO_VALUE;

        survey.affinities[value] = (Affinity){.web = value, .planned = NO_REGISTER, .anchor = anchor};
    }
    for (uint32_t block = 0; block < function->blocks.count; block++)
        survey_block(&survey, block);
    unite_accumulations(&survey);
    chain_definitions(&survey);
    ration_vcc(&survey);
    return survey.affinities;
}
