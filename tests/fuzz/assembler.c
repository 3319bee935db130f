/* Fuzzes the assembler, and the disassembler with what it makes. The size of the input chooses the options.
 */
#include "target-amdgpu/assembler/assembler.h"
#include "target-amdgpu/assembler/disassembler.h"

enum { TARGET_CHOICES = 11, MOST_DISASSEMBLED = 1 << 16 };

typedef struct Job {
    Arena arena;
    String text;
} Job;

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void assemble_input(void *context)
{
    Job *job = context;
    size_t choice = job->text.length / TARGET_CHOICES;
    Sources sources = {.arena = &job->arena};
    Diagnostics diagnostics = {.sources = &sources};
    AssemblerOptions options = {target_at(job->text.length % TARGET_CHOICES), .shows_encoding = choice & 1};
    Text text = {.arena = &job->arena};

    options.lowers_vgpr_msb = choice & 2 && options.target && target_has(options.target, FEATURE_VGPR_MSB);

    Location start = sources_add_file(&sources, "fuzz.s", job->text, NO_LOCATION);
    String object = assemble(&job->arena, &diagnostics, job->text, start, options);

    diagnostics_render(&text, &diagnostics, false);
    if (!diagnostics.error_count && !options.shows_encoding && object.length < MOST_DISASSEMBLED)
        disassemble(&text, object, NULL, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Escape escape = {0};
    Job job = {{.escape = &escape}, {(const char *)bytes, size}};

    if (escape_run(&escape, assemble_input, &job) == OUTCOME_BUG)
        __builtin_trap();
    arena_release(&job.arena);
    return 0;
}
