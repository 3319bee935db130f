/* Fuzzes the disassembler. An input that is no object is taken as code, for a target that its size chooses,
 * and its disassembly must then assemble to the same bytes. */
#include "target-amdgpu/assembler/disassembler.h"
#include "abi/elf_file.h"
#include "target-amdgpu/assembler/assembler.h"
#include "target-amdgpu/object/elf.h"
#include "tests/fuzz/job.h"
#include "tests/fuzz/targets.h"

static void round_trip(Arena *arena, String code)
{
    const Target *target = target_at(code.length % count_targets());
    ObjectFile object = {elf_default_code_object_version(target->elf_flags), target->elf_flags,
                         .contents[OBJECT_TEXT] = code};
    Sources sources = {.arena = arena};
    Diagnostics diagnostics = {.sources = &sources};
    Text text = {.arena = arena};
    ElfFile again;

    disassemble(&text, object_write(arena, &object), (DisassemblerOptions){0});

    Location start = sources_add_file(&sources, "fuzz.s", text_string(&text), NO_LOCATION);

    if (elf_open(assemble(arena, &diagnostics, text_string(&text), start, (AssemblerOptions){0}), &again) ||
        !string_equal(elf_contents(&again, elf_section_named(&again, ".text")), code))
        escape_bug(arena->escape, "the disassembly stands for other bytes");
}

static void run_job(void *context)
{
    Job *job = context;
    Text text = {.arena = &job->arena};

    if (string_starts_with(job->bytes, ELFMAG))
        disassemble(&text, job->bytes, (DisassemblerOptions){0});
    else
        round_trip(&job->arena, job->bytes);
}
