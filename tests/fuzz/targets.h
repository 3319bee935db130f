/* For the fuzzers that choose among all targets. */
#ifndef WAVECC_TESTS_FUZZ_TARGETS_H
#define WAVECC_TESTS_FUZZ_TARGETS_H

#include "target-amdgpu/isa/target.h"

static inline size_t count_targets(void)
{
    size_t count = 1;

    while (target_at(count))
        count++;
    return count;
}

#endif
