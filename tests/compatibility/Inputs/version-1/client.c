/* A program against version 1 of wavecc.h. It calls every function, and its assertions hold the header to the
 * layouts and numbers that a binary built then relies on. */
#include <wavecc.h>

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT(type, member, offset) static_assert(offsetof(wavecc_##type, member) == (offset), #member)
#define SIZE(type, size) static_assert(sizeof(wavecc_##type) == (size), #type)

/* clang-format off */
AT(bytes, data, 0); AT(bytes, size, 8); SIZE(bytes, 16);
AT(source, name, 0); AT(source, text, 8); AT(source, size, 16); SIZE(source, 24);
AT(macro, name, 0); AT(macro, value, 8); SIZE(macro, 16);
AT(specialization, name, 0); AT(specialization, id, 8); AT(specialization, value, 16);
AT(specialization, bits, 24); SIZE(specialization, 32);
AT(options, size, 0); AT(options, goal, 8); AT(options, target, 16); AT(options, wave_size, 24);
AT(options, max_vgprs, 28); AT(options, compact_images, 32); AT(options, macros, 40); AT(options, macro_count, 48);
AT(options, specializations, 56); AT(options, specialization_count, 64); AT(options, include_folders, 72);
AT(options, include_folder_count, 80); AT(options, include, 88); AT(options, include_context, 96);
AT(options, standard, 104); AT(options, unoptimized, 112); AT(options, source_lines, 113);
AT(options, hide_warnings, 114); AT(options, warnings_are_errors, 115); AT(options, verify, 116);
AT(options, clamp_indices, 117); AT(options, debug_printf, 118); AT(options, sanitizers, 120);
AT(diagnostic, severity, 0); AT(diagnostic, message, 8); AT(diagnostic, file, 16); AT(diagnostic, line, 24);
AT(diagnostic, column, 28);
AT(statistics, target, 0); AT(statistics, wave_size, 8); AT(statistics, workgroup_size, 12);
AT(statistics, instructions, 24); AT(statistics, work_instructions, 28); AT(statistics, code_bytes, 32);
AT(statistics, vgprs, 36); AT(statistics, sgprs, 40); AT(statistics, vgpr_spills, 44); AT(statistics, sgpr_spills, 48);
AT(statistics, scratch_bytes, 52); AT(statistics, lds_bytes, 56); AT(statistics, waves_per_simd, 60);
AT(statistics, occupancy_limiter, 64);
AT(binding, set, 0); AT(binding, binding, 4); AT(binding, element, 8); AT(binding, data, 16); AT(binding, size, 24);
AT(binding, format, 32); AT(binding, width, 40); AT(binding, height, 44); AT(binding, depth, 48);
AT(binding, layers, 52); AT(binding, levels, 56); AT(binding, linear, 60); AT(binding, repeats, 61); SIZE(binding, 64);
AT(dispatch, size, 0); AT(dispatch, groups, 8); AT(dispatch, bindings, 24); AT(dispatch, binding_count, 32);
AT(dispatch, push_constants, 40); AT(dispatch, push_constant_size, 48); AT(dispatch, sanitizers, 56);
AT(dispatch, threads, 60); AT(dispatch, max_steps, 64);
/* clang-format on */

enum { OPTIONS_BYTES = 128, DISPATCH_BYTES = 72 };

static_assert(WAVECC_OK == 0 && WAVECC_BAD_INPUT == 1 && WAVECC_BAD_USAGE == 2 && WAVECC_CHECK_FAILED == 3 &&
                  WAVECC_OUT_OF_MEMORY == 4 && WAVECC_INTERNAL_ERROR == 70,
              "statuses");
static_assert(WAVECC_GOAL_OBJECT == 0 && WAVECC_GOAL_CHECK == 1 && WAVECC_GOAL_PREPROCESS == 2, "goals");
static_assert(WAVECC_NOTE == 0 && WAVECC_WARNING == 1 && WAVECC_ERROR == 2, "severities");
static_assert(WAVECC_SANITIZE_RACE == 1 && WAVECC_SANITIZE_BOUNDS == 2 && WAVECC_SANITIZE_UNINIT == 4 &&
                  WAVECC_SANITIZE_BARRIER == 8,
              "sanitizers");

static bool find_kernel(void *path, const char *name, const char *includer, bool angled, wavecc_source *found)
{
    static char text[4096];
    FILE *file = fopen(path, "r");

    assert(file && !strcmp(name, "kernel") && !strcmp(includer, "outer") && angled);
    assert(fgets(text, sizeof text, file)); /* its #version */
    *found = (wavecc_source){name, text, fread(text, 1, sizeof text, file)};
    return fclose(file) == 0;
}

static void run(wavecc_bytes object)
{
    uint32_t base = 8, bias = 40, words[] = {1, 2, 3, 4}, results[8] = {0};
    uint8_t texel[] = {0, 0, 0, 5};
    wavecc_binding bindings[] = {
        {1, 0, .data = results, .size = sizeof results},
        {0, 0, .data = &bias, .size = sizeof bias},
        {0, 1, 0, .data = &bias, .size = sizeof bias},
        {0, 1, 1, .data = words, .size = sizeof words},
        {0, 2, .data = texel, .size = sizeof texel, .format = "R8G8B8A8_UINT"},
    };
    wavecc_dispatch dispatch = {DISPATCH_BYTES, {2}, bindings, 5, &base, .push_constant_size = sizeof base};
    wavecc_report *report;

    assert(wavecc_run(object, &dispatch, &report) == WAVECC_OK);
    assert(!*wavecc_report_log(report) && !*wavecc_report_printed(report));
    wavecc_report_free(report);
    for (int i = 0; i < 8; i++)
        printf("%u\n", results[i]);
}

int main(int count, char **words)
{
    static const char outer[] = "#version 450\n#include <kernel>\n", faulty[] = "#version 450\nint i = j;";
    wavecc_source source = {"outer", outer, strlen(outer)};
    wavecc_options options = {
        .size = OPTIONS_BYTES,
        .target = "gfx1100",
        .macros = &(wavecc_macro){"IMAGES", ""},
        .macro_count = 1,
        .specializations = &(wavecc_specialization){.id = 7, .bits = 100},
        .specialization_count = 1,
        .include = find_kernel,
        .include_context = words[count - 1],
    };
    wavecc_result *result;

    assert(!strcmp(wavecc_version(), WAVECC_VERSION));
    assert(wavecc_compile(&source, &options, &result) == WAVECC_OK);
    assert(strstr(wavecc_result_listing(result).data, "s_endpgm"));
    assert(strstr(wavecc_result_reflection(result).data, "\"picture\""));
    assert(!strcmp(wavecc_result_dependency(result, 1), "kernel"));
    assert(wavecc_result_statistics(result)->lds_bytes == 16);
    run(wavecc_result_object(result));
    wavecc_result_free(result);

    options.goal = WAVECC_GOAL_PREPROCESS;
    assert(wavecc_compile(&source, &options, &result) == WAVECC_OK);
    assert(strstr(wavecc_result_preprocessed(result).data, "textureLod"));
    wavecc_result_free(result);

    assert(wavecc_compile(&(wavecc_source){"faulty", faulty, strlen(faulty)}, NULL, &result) ==
           WAVECC_BAD_INPUT);
    assert(wavecc_result_diagnostic(result, 0)->line == 2 &&
           wavecc_result_diagnostic(result, 0)->column == 9);
    assert(strstr(wavecc_result_log(result, false), "faulty:2:9: error: "));
    wavecc_result_free(result);
    return EXIT_SUCCESS;
}
