/* Fuzzes the assembler, and the disassembler with what it makes. The size of the input chooses the options.
 */
#include "target-amdgpu/assembler/assembler.h"
#include "target-amdgpu/assembler/disassembler.h"
#include "tests/fuzz/job.h"
#include "tests/fuzz/targets.h"

enum { MOST_DISASSEMBLED = 1 << 16 };

static void run_job(void *context)
{
    Job *job = context;
    size_t target_choices = count_targets() + 1; /* the last is none */
    size_t choice = job->bytes.length / target_choices;
    Sources sources = {.arena = &job->arena};
    Diagnostics diagnostics = {.sources = &sources};
    AssemblerOptions options = {target_at(job->bytes.length % target_choices), .shows_encoding = choice & 1};
    Text text = {.arena = &job->arena};

    options.lowers_vgpr_msb = choice & 2 && options.target && target_has(options.target, FEATURE_VGPR_MSB);

    Location start = sources_add_file(&sources, "fuzz.s", job->bytes, NO_LOCATION);
    String object = assemble(&job->arena, &diagnostics, job->bytes, start, options);

    diagnostics_render(&text, &diagnostics, false);
    if (!diagnostics.error_count && !options.shows_encoding && object.length < MOST_DISASSEMBLED)
        disassemble(&text, object, (DisassemblerOptions){0});
}
