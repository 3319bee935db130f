/* Finding the loads and stores that may be brought together.
 *
 * A group is accesses of one kind in straight-line code whose addresses differ by constants. Loads would move
 * up to the first of them and stores down to the last, so a group is closed by any node that its members may
 * not be moved across. Loads may also move up across a short branch that all lanes come out of again. */
#include "combine/memory/merge_plan.h"

enum {
    MOST_OPEN_GROUPS = 48,
    MOST_OVERWRITTEN = 8,
    MOST_COMPARED_STORES = 256,
    LONGEST_CROSSED_REGION = 64 /* nodes */
};

typedef struct AccessGroup {
    Op family;
    Access place;
    uint32_t depth; /* of the region that its members are in */
    VECTOR(GroupMember) members;

    /* Constants, from the root, that the group's loads may not move up across, or that its stores cover. */
    int64_t written_start, written_end;
} AccessGroup;

typedef struct Grouper {
    MergePlan plan;
    AccessGroup groups[MOST_OPEN_GROUPS]; /* oldest first */
    uint32_t count;
    uint32_t depth; /* of the current region */
    Ref last_load;  /* the latest access to LDS other than a plain store */
} Grouper;

static void close_group(Grouper *grouper, uint32_t index)
{
    AccessGroup closed = grouper->groups[index];

    if (closed.members.count > 1)
        divide_group(&grouper->plan, closed.members.items, closed.members.count);
    grouper->count--;
    memmove(&grouper->groups[index], &grouper->groups[index + 1],
            (grouper->count - index) * sizeof(AccessGroup));
    grouper->groups[grouper->count] = closed; /* its memory serves the next */
}

static bool same_root(const Access *a, const Access *b)
{
    return a->space == b->space && a->base == b->base && a->root == b->root && a->bytes && b->bytes;
}

static bool touches_written(const AccessGroup *group, const Access *access)
{
    int64_t start = sign_extend(access->constant, 32);

    return start < group->written_end && start + access->bytes > group->written_start;
}

static bool overlaps_member(const AccessGroup *group, const Access *access)
{
    Access place = group->place;

    for (uint32_t index = 0; touches_written(group, access) && index < group->members.count; index++) {
        place.constant = group->members.items[index].constant;
        place.bytes = group->members.items[index].bytes;
        if (index >= MOST_COMPARED_STORES || accesses_overlap(&place, access))
            return true;
    }
    return false;
}

static void note_written(AccessGroup *group, const Access *access)
{
    int64_t start = sign_extend(access->constant, 32);

    group->written_start = MIN(group->written_start, start);
    group->written_end = MAX(group->written_end, start + access->bytes);
}

static bool conflicts(AccessGroup *group, const Node *node, const Access *access)
{
    bool holds_stores = op_is_family_store(group->family);

    if (group->place.flags & ACCESS_READ_ONLY)
        return false;
    if (op_kind(node->op) == KIND_ORDER || !access_is_plain(node))
        return true;
    if (!same_root(&group->place, access))
        return (holds_stores || op_is(node->op, IS_MEMORY_WRITE)) && accesses_overlap(&group->place, access);
    if (holds_stores)
        return overlaps_member(group, access);
    if (op_is(node->op, IS_MEMORY_WRITE))
        note_written(group, access);
    return !op_is(node->op, IS_MEMORY_WRITE) && touches_written(group, access);
}

/* Earlier stores that are still in a group may yet move down, past where a new group of loads stands. */
static void note_pending_stores(const Grouper *grouper, AccessGroup *loads)
{
    for (const AccessGroup *stores = grouper->groups; stores < loads; stores++) {
        if (op_is_family_store(stores->family) && same_root(&stores->place, &loads->place)) {
            loads->written_start = MIN(loads->written_start, stores->written_start);
            loads->written_end = MAX(loads->written_end, stores->written_end);
        }
    }
}

static void join_group(Grouper *grouper, Ref ref, Op family, const Access *access)
{
    uint32_t index = grouper->count;

    while (index-- > 0) {
        const AccessGroup *group = &grouper->groups[index];

        if (group->family == family && group->depth == grouper->depth && same_root(&group->place, access) &&
            !((group->place.flags ^ access->flags) & ~(ACCESS_WRAPS | ACCESS_BEFORE | ACCESS_AFTER)))
            break;
    }
    if (index == UINT32_MAX) {
        if (grouper->count == MOST_OPEN_GROUPS)
            close_group(grouper, 0);
        index = grouper->count++;
        grouper->groups[index].family = family;
        grouper->groups[index].place = *access;
        grouper->groups[index].depth = grouper->depth;
        grouper->groups[index].members.count = 0;
        grouper->groups[index].written_start = INT64_MAX;
        grouper->groups[index].written_end = INT64_MIN;
        if (op_is_family_load(family))
            note_pending_stores(grouper, &grouper->groups[index]);
    }
    VECTOR_PUSH(grouper->plan.arena, &grouper->groups[index].members,
                (GroupMember){ref, access->constant, access->bytes, 0});
    if (op_is_family_store(family))
        note_written(&grouper->groups[index], access);
}

/* A store to LDS is dead if a later one writes the same bytes, and nothing has read LDS meanwhile. Only the
 * members of open groups are dropped, so no barrier or branch lies between the two. That is what becomes of a
 * sum that a loop keeps in shared memory, once the loop is unrolled. */
static void drop_overwritten(Grouper *grouper, const Access *access)
{
    for (AccessGroup *group = grouper->groups; group < grouper->groups + grouper->count; group++) {
        if (group->family != OP_DS_STORE || !same_root(&group->place, access))
            continue;
        for (uint32_t index = group->members.count;
             index-- > 0 && group->members.count - index <= MOST_OVERWRITTEN;) {
            GroupMember *member = &group->members.items[index];

            if (member->constant != access->constant || member->bytes != access->bytes ||
                member->ref < grouper->last_load)
                continue;
            grouper->plan.chunk_of[member->ref] = OVERWRITTEN;
            grouper->plan.has_overwritten = true;
            *member = VECTOR_POP(&group->members);
        }
    }
}

static void visit_access(Grouper *grouper, Ref ref)
{
    const Node *node = dag_node(grouper->plan.dag, ref);
    Access access = access_of(grouper->plan.dag, node);
    Op op = (Op)node->op;

    if (access_family(op) == OP_DS_STORE && access_is_plain(node))
        drop_overwritten(grouper, &access);
    else if (op_is(op, IS_IN_LDS))
        grouper->last_load = ref;
    for (uint32_t index = grouper->count; index-- > 0 && !node_is_shareable(grouper->plan.dag, node);)
        if (conflicts(&grouper->groups[index], node, &access))
            close_group(grouper, index);

    if (access_is_plain(node) && (op_is_family_load(op) || op_is_family_store(op)))
        join_group(grouper, ref, access_family(op), &access);
}

/* An exit closes the groups of all the regions that it leaves, since what follows in them is guarded. */
static void visit_control(Grouper *grouper, Ref ref)
{
    const Dag *dag = grouper->plan.dag;
    const RegionInfo *region = dag_region_of(dag, ref);
    bool may_cross =
        dag_op(dag, region->open) != OP_LOOP && region->end - region->open <= LONGEST_CROSSED_REGION;

    for (uint32_t index = grouper->count; index-- > 0;)
        if (!may_cross || grouper->groups[index].depth >= region->depth ||
            op_is_family_store(grouper->groups[index].family))
            close_group(grouper, index);
    if (dag_opens_region(dag, ref))
        grouper->depth = region->depth;
    else if (dag_op(dag, ref) == OP_END)
        grouper->depth = region->depth - 1;
}

MergePlan plan_merges(const Dag *dag, const uint32_t *uses, Arena *arena)
{
    Grouper *grouper = ARENA_NEW(arena, Grouper);

    grouper->plan = (MergePlan){.dag = dag, .arena = arena, .known = {.dag = dag, .arena = arena}};
    grouper->plan.chunk_of = ARENA_ARRAY(arena, uint32_t, dag_end(dag));
    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        if (!uses[ref])
            continue;
        if (op_is(dag_op(dag, ref), IS_MEMORY_READ | IS_EFFECT))
            visit_access(grouper, ref);
        if (op_is(dag_op(dag, ref), IS_CONTROL) && op_kind(dag_op(dag, ref)) != KIND_RECEIVER)
            visit_control(grouper, ref);
    }
    while (grouper->count)
        close_group(grouper, grouper->count - 1);
    return grouper->plan;
}
