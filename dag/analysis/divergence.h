/* Divergence: which values can differ between the active lanes of a wave, and where lanes part. */
#ifndef WAVECC_DAG_DIVERGENCE_H
#define WAVECC_DAG_DIVERGENCE_H

#include "dag/dag.h"

typedef struct Divergence {
    /* By node: the operand or condition that makes it divergent, or the node itself if it is a source of
     * divergence. NO_REF if it is uniform. An IF is divergent if its condition is. An EXIT is divergent if
     * the region that it names is, or any region that it leaves on the way there. */
    Ref *cause;

    /* By region, a condition that can make the lanes which entered together arrive at its END apart, so that
     * the first must wait there; NO_REF if there is none. Lanes that leave for a region further out do not
     * count. A loop's parameters can be uniform all the same; its results are then not. */
    Ref *region_cause;
} Divergence;

/* The answer is kept with the DAG. */
Divergence dag_divergence(const Dag *dag);

static inline bool is_divergent(const Divergence *divergence, Ref ref)
{
    return divergence->cause[ref] != NO_REF;
}

static inline bool region_is_divergent(const Divergence *divergence, Region region)
{
    return divergence->region_cause[region] != NO_REF;
}

/* Waves are filled in the order of the invocations' indices, so one may lie within a row or a plane. */
static inline bool local_id_is_uniform(const Shader *shader, unsigned axis)
{
    const uint32_t *size = shader->interface.workgroup_size;

    return size[axis] == 1 ||
           (axis > 0 && size[0] * (axis == 2 ? size[1] : 1) % shader->target.wave_size == 0);
}

#endif
