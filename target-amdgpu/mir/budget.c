/* Register budgets. Every wave has all the SGPRs, so only VGPRs cost occupancy. */
#include "target-amdgpu/mir/budget.h"

#include "support/bits.h"

static KernelShape shape_of(const MirFunction *function)
{
    return (KernelShape){function->wave_size, function->workgroup_size, function->kernel.lds_bytes};
}

static uint32_t vgpr_limit(const MirFunction *function)
{
    uint32_t limit = target_vgpr_limit(function->target, shape_of(function));

    return function->max_vgprs ? MIN(limit, function->max_vgprs) : limit;
}

/* Whole-wave tuples may need the reserved registers to start at an even one. */
static uint32_t leave_reserved(const MirFunction *function, uint32_t vgprs)
{
    uint32_t reserved = function->reserved.whole_wave_count + function->reserved.lane_count;

    if (vgprs <= reserved)
        return 0;
    return (vgprs - reserved) & ~(mir_alignment(function, BANK_WHOLE_WAVE, reserved ? 2 : 1) - 1);
}

uint32_t budget_ceiling(const MirFunction *function, Bank bank)
{
    return bank == BANK_SCALAR ? function->target->max_sgprs : vgpr_limit(function);
}

uint32_t budget_limit(const MirFunction *function, Bank bank)
{
    if (bank == BANK_SCALAR)
        return function->target->max_sgprs - 1U; /* for the spare one */
    return leave_reserved(function, vgpr_limit(function));
}

Occupancy budget_occupancy(const MirFunction *function, uint32_t vgprs)
{
    return target_occupancy(function->target, shape_of(function), vgprs);
}

uint32_t budget_for(const MirFunction *function, Bank bank, uint32_t pressure)
{
    if (bank == BANK_SCALAR)
        return budget_limit(function, bank);

    uint32_t limit = vgpr_limit(function), best = 0;

    for (uint32_t waves = MAX_WAVES_PER_SIMD; waves; waves--) {
        uint32_t vgprs = MIN(limit, target_vgprs_for_waves(function->target, function->wave_size, waves));

        if (best && leave_reserved(function, best) >= pressure &&
            budget_occupancy(function, vgprs).waves < budget_occupancy(function, best).waves)
            break;
        best = vgprs;
    }
    return leave_reserved(function, best);
}

void budget_exceeded(const MirFunction *function, Location location)
{
    diagnose_fatal(function->diagnostics, location,
                   "this needs more than the limit of %u VGPRs, even with spilling", vgpr_limit(function));
}
