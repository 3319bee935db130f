/* Which loads read memory that nothing writes during the dispatch.
 *
 * Only those may use the scalar cache, which does not see vector stores. Two bindings may be one buffer, so
 * any write counts against any load, unless one of the two is `restrict` or the load's binding is `readonly`.
 *
 * On a reference, `readonly` promises less: it says only that this reference is not written through. Shaders
 * cast one address to a `readonly` type and to a writable one, so only `restrict` parts two references. */
#include "lower/memory/memory.h"

#include "dag/analysis/access.h"

enum { LONGEST_EXPLANATION = 8, LONGEST_CHAIN = 2000 };

/* Where the shader writes global memory. */
typedef struct Writes {
    Ref *by_resource; /* a node that writes it */
    Ref *by_address;  /* likewise, by the B64 that a reference is made from */
    Ref unrestricted; /* a write that may alias any other variable */
    Ref through_pointer;
} Writes;

static Op base_of(const Dag *dag, const Node *access)
{
    return dag_op(dag, access->arg[0]);
}

/* References of two types are one place if they are made from one address, give or take a constant. */
static Ref address_of(const Dag *dag, const Node *access)
{
    const Node *pointer = dag_node(dag, access->arg[0]);
    Ref address = pointer->op == OP_POINTER ? pointer->arg[0] : access->arg[0];

    return dag_op(dag, address) == OP_IADD && dag_op(dag, dag_node(dag, address)->arg[1]) == OP_CONSTANT
               ? dag_node(dag, address)->arg[0]
               : address;
}

const Writes *find_writes(const Lowering *lowering)
{
    const Dag *in = lowering->in;
    Writes writes = {.by_resource =
                         ARENA_ARRAY(lowering->rewrite.scratch, Ref, in->shader->interface.resources.count)};

    writes.by_address = ARENA_ARRAY(lowering->rewrite.scratch, Ref, dag_end(in));
    for (Ref ref = dag_end(in); ref-- > FIRST_REF;) {
        const Node *node = dag_node(in, ref);

        if (!op_is(node->op, IS_MEMORY_WRITE) || !lowering->rewrite.uses[ref])
            continue;
        if (node->op != OP_STORE && node->op != OP_ATOMIC) {
            writes.unrestricted = ref; /* a texel buffer may share its memory with a block */
            continue;
        }
        if (dag_type(in, node->arg[0]) == VALUE_PTR32)
            continue;
        if (base_of(in, node) == OP_BUFFER)
            writes.by_resource[dag_node(in, node->arg[0])->immediate] = ref;
        else
            writes.through_pointer = writes.by_address[address_of(in, node)] = ref;
        if (!(node->flags & ACCESS_RESTRICT))
            writes.unrestricted = ref;
    }
    return arena_copy(lowering->rewrite.scratch, &writes, sizeof writes);
}

/* The promise goes into the interface, where the emulator finds it and holds each dispatch to it. */
void assume_unwritten_bindings(const Lowering *lowering)
{
    const Dag *in = lowering->in;
    Interface *interface = &lowering->shader->interface;
    bool *is_coherent = ARENA_ARRAY(lowering->rewrite.scratch, bool, interface->resources.count);

    for (Ref ref = FIRST_REF; ref < dag_end(in); ref++) {
        const Node *node = dag_node(in, ref);

        if (node->op == OP_LOAD && base_of(in, node) == OP_BUFFER && !access_is_plain(node))
            is_coherent[dag_node(in, node->arg[0])->immediate] = true;
    }
    for (uint32_t index = 0; index < interface->resources.count; index++) {
        Resource *resource = &interface->resources.items[index];

        resource->read_only |=
            resource_is_buffer(resource) && !lowering->writes->by_resource[index] && !is_coherent[index];
    }
}

static Ref aliasing_write(const Lowering *lowering, const Node *load)
{
    const Dag *in = lowering->in;
    const Writes *writes = lowering->writes;
    bool is_binding = base_of(in, load) == OP_BUFFER;
    Ref same = is_binding ? writes->by_resource[dag_node(in, load->arg[0])->immediate]
                          : writes->by_address[address_of(in, load)];

    if (same)
        return same;
    if (is_binding && ((load->flags & ACCESS_READ_ONLY) || in->shader->assumes_no_alias))
        return NO_REF;

    /* Two references of one `restrict` type may still be equal. */
    if (!is_binding && !(load->flags & ACCESS_READ_ONLY) && writes->through_pointer)
        return writes->through_pointer;
    return load->flags & ACCESS_RESTRICT ? NO_REF : writes->unrestricted;
}

bool reads_unwritten_memory(const Lowering *lowering, Ref load)
{
    const Node *node = dag_node(lowering->in, load);

    if (node_is_shareable(lowering->in, node))
        return true;
    return dag_type(lowering->in, node->arg[0]) != VALUE_PTR32 &&
           !(node->flags & (ACCESS_VOLATILE | ACCESS_SCOPE)) && !aliasing_write(lowering, node);
}

/* A narrow scalar load may read its whole dword, through a descriptor whose size is rounded up. The
 * emulator's checks of an unoptimized build need the exact bytes and the exact size. */
bool may_load_on_scalar_unit(const Lowering *lowering, Ref load)
{
    const Dag *in = lowering->in;

    if (!in->shader->optimize && dag_bits(in, load) < 32 && base_of(in, dag_node(in, load)) == OP_BUFFER)
        return false;
    return !is_divergent(&lowering->divergence, load) && reads_unwritten_memory(lowering, load);
}

bool *find_vector_accesses(const Lowering *lowering)
{
    const Dag *in = lowering->in;
    bool *found = ARENA_ARRAY(lowering->rewrite.scratch, bool, in->shader->interface.resources.count);

    for (Ref ref = FIRST_REF; ref < dag_end(in); ref++) {
        const Node *node = dag_node(in, ref);

        if (op_kind(node->op) == KIND_ACCESS && lowering->rewrite.uses[ref] && base_of(in, node) == OP_BUFFER)
            found[dag_node(in, node->arg[0])->immediate] |=
                node->op != OP_LOAD || !may_load_on_scalar_unit(lowering, ref);
    }
    return found;
}

static const char *describe_source(const Dag *dag, Ref ref)
{
    switch (dag_op(dag, ref)) {
    case OP_LOCAL_ID:
    case OP_LOCAL_INDEX:
    case OP_LANE_ID: return "it depends on the invocation's id, read here";
    case OP_ATOMIC: return "it depends on the result of this atomic operation";
    case OP_LOCAL_VARIABLE: return "it depends on this array in scratch memory";
    default: return "it depends on this value, which differs between lanes";
    }
}

/* Follows the causes back to where lanes first differ, with a remark for each line on the way. */
static void explain_divergence(const Lowering *lowering, Ref ref)
{
    const Dag *in = lowering->in;
    const Shader *shader = lowering->shader;
    const Ref *causes = lowering->divergence.cause;
    uint32_t line = sources_place(shader->diagnostics->sources, dag_node(in, ref)->location).line;
    Ref source = ref;

    for (unsigned steps = 0; causes[source] != source && steps < LONGEST_CHAIN; steps++)
        source = causes[source];

    uint32_t source_line = sources_place(shader->diagnostics->sources, dag_node(in, source)->location).line;

    for (unsigned shown = 0; ref != source;) {
        ref = causes[ref];

        Location location = dag_node(in, ref)->location;
        uint32_t next_line = sources_place(shader->diagnostics->sources, location).line;

        if (next_line != line && next_line != source_line && shown++ < LONGEST_EXPLANATION)
            remark(shader->remarks, REMARK_BECAUSE, location,
                   dag_op(in, ref) == OP_RESULT
                       ? "through a value that leaves a divergent branch or loop here"
                       : "through this value");
        line = next_line;
    }
    remark(shader->remarks, REMARK_BECAUSE, dag_node(in, ref)->location, "%s", describe_source(in, ref));
}

static bool is_parted_by(const Lowering *lowering, Node load, uint32_t qualifiers)
{
    load.flags |= qualifiers;
    return !aliasing_write(lowering, &load);
}

/* Names the least that the author could add, if anything would help. */
static void explain_aliasing(const Lowering *lowering, const Node *load)
{
    const Dag *in = lowering->in;
    bool readonly_helps = is_parted_by(lowering, *load, ACCESS_READ_ONLY);
    const char *remedy = "no qualifier can help, as the store is to the same buffer";

    if (is_parted_by(lowering, *load, ACCESS_RESTRICT))
        remedy = readonly_helps ? "`readonly` or `restrict` would rule that out"
                                : "`restrict` would rule that out";
    else if (readonly_helps)
        remedy = "`readonly` would rule that out";
    else if (is_parted_by(lowering, *load, ACCESS_READ_ONLY | ACCESS_RESTRICT))
        remedy = "`readonly restrict` would rule that out";
    remark(lowering->shader->remarks, REMARK_VECTOR_LOAD, load->location,
           "vector load: the shader may write this memory; %s%s", remedy,
           readonly_helps && base_of(in, load) == OP_BUFFER ? ", and so would --assume=no-alias" : "");
    remark(lowering->shader->remarks, REMARK_BECAUSE, dag_node(in, aliasing_write(lowering, load))->location,
           "this store may alias it");
}

/* A divergent load stays a vector load whatever is promised, but a promise could let it start sooner. */
static void explain_late_start(const Lowering *lowering, Ref load)
{
    const Node *node = dag_node(lowering->in, load);
    Ref write = aliasing_write(lowering, node);

    if (!write || write > load || !access_is_plain(node) || base_of(lowering->in, node) != OP_BUFFER ||
        !is_parted_by(lowering, *node, ACCESS_READ_ONLY))
        return;
    remark(lowering->shader->remarks, REMARK_PROMISE, node->location,
           "this load must follow earlier stores; with `readonly` or --assume=no-alias it could start before "
           "them");
    remark(lowering->shader->remarks, REMARK_BECAUSE, dag_node(lowering->in, write)->location,
           "this store may alias it");
}

void explain_vector_load(const Lowering *lowering, Ref load)
{
    const Node *node = dag_node(lowering->in, load);
    Remarks *remarks = lowering->shader->remarks;

    if (!remarks)
        return;
    if (is_divergent(&lowering->divergence, load)) {
        remark(remarks, REMARK_VECTOR_LOAD, node->location, "vector load: its address differs between lanes");
        explain_divergence(lowering, load);
        explain_late_start(lowering, load);
    } else if (node->flags & (ACCESS_VOLATILE | ACCESS_SCOPE)) {
        remark(remarks, REMARK_VECTOR_LOAD, node->location,
               "vector load: the scalar cache cannot be coherent or volatile");
    } else if (reads_unwritten_memory(lowering, load)) {
        remark(remarks, REMARK_VECTOR_LOAD, node->location,
               "vector load: the reference is not aligned enough");
    } else {
        explain_aliasing(lowering, node);
    }
}
