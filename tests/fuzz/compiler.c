/* Fuzzes the preprocessor and the compiler: any source gives an object or a diagnostic, never an internal
 * error. The size of the input chooses the options. */
#include "tests/fuzz/compile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* No file is read: whatever the source includes is the source again. */
static bool include_itself(void *source, const char *name, const char *includer, bool angled,
                           wavecc_source *found)
{
    (void)includer;
    *found = *(const wavecc_source *)source;
    found->name = name;
    return !angled;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const wavecc_options choices[] = {
        {.target = "gfx1200"},
        {.target = "gfx1200", .unoptimized = true, .source_lines = true},
        {.target = "gfx1200", .wave_size = 64, .max_vgprs = 24},
        {.target = "gfx1100", .compact_images = true, .clamp_indices = true},
        {.target = "gfx1100", .wave_size = 64, .sanitizers = WAVECC_SANITIZE_ALL, .debug_printf = true},
        {.target = "gfx1250"},
        {.goal = WAVECC_GOAL_PREPROCESS},
    };
    wavecc_source source = {"fuzzed.comp", size ? (const char *)bytes : "", size};
    wavecc_options options = choices[size % (sizeof choices / sizeof *choices)];

    options.size = sizeof options;
    options.verify = true;
    options.include = include_itself;
    options.include_context = &source;

    compile_or_be_refused(&source, &options);
    return 0;
}
