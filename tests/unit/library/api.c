/* The public API, as a caller sees it. */
#include "wavecc.h"

#include <criterion/criterion.h>
#include <string.h>

#define HEAD "#version 450\nlayout(local_size_x = 4) in;\nlayout(binding = 0) buffer B { uint b[]; };\n"

static wavecc_result *result;
static wavecc_report *report;

static void free_handles(void)
{
    wavecc_result_free(result);
    wavecc_report_free(report);
    result = NULL;
    report = NULL;
}

TestSuite(api, .fini = free_handles);

static wavecc_status compile(const char *text, wavecc_options options)
{
    options.size = sizeof options;
    free_handles();
    return wavecc_compile(&(wavecc_source){"a.comp", text, strlen(text)}, &options, &result);
}

static wavecc_status run(const wavecc_binding *bindings, size_t count, wavecc_dispatch dispatch)
{
    dispatch.size = sizeof dispatch;
    dispatch.bindings = bindings;
    dispatch.binding_count = count;
    wavecc_report_free(report);
    return wavecc_run(wavecc_result_object(result), &dispatch, &report);
}

Test(api, diagnostics_have_their_parts)
{
    cr_assert_eq(compile(HEAD "void main() {\n  b[0] = nobody;\n}\n", (wavecc_options){0}), WAVECC_BAD_INPUT);

    const wavecc_diagnostic *first = wavecc_result_diagnostic(result, 0);
    cr_assert(first->severity == WAVECC_ERROR && first->line == 5 && first->column == 10);
    cr_assert_str_eq(first->file, "a.comp");
    cr_assert_not_null(strstr(first->message, "nobody"));
    cr_assert_null(wavecc_result_diagnostic(result, 1));
    cr_assert_null(wavecc_result_object(result).data);
    cr_assert_null(wavecc_result_listing(result).data);
    cr_assert_null(wavecc_result_reflection(result).data);
    cr_assert_null(wavecc_result_statistics(result));
}

Test(api, the_source_is_neither_kept_nor_read_past_its_size)
{
    char text[] = HEAD "void main() { b[0] = 12345u; }this is not part of it";
    wavecc_source source = {NULL, text, (size_t)(strstr(text, "this") - text)};
    wavecc_options options = {.size = sizeof options, .source_lines = true};

    cr_assert_eq(wavecc_compile(&source, &options, &result), WAVECC_OK);
    memset(text, '?', sizeof text);
    cr_assert_not_null(strstr(wavecc_result_listing(result).data, "b[0] = 12345u;"));
}

Test(api, options_can_grow)
{
    struct {
        wavecc_options known;
        int later;
    } newer = {{.size = sizeof newer}, 0};
    wavecc_options older = {.size = offsetof(wavecc_options, wave_size), .target = "gfx1100", .wave_size = 7};
    wavecc_source source = {"a.comp", HEAD "void main() {}", strlen(HEAD "void main() {}")};

    cr_assert_eq(wavecc_compile(&source, &older, &result), WAVECC_OK);
    cr_assert_str_eq(wavecc_result_statistics(result)->target, "gfx1100");
    free_handles();
    cr_assert_eq(wavecc_compile(&source, &newer.known, &result), WAVECC_OK);
    free_handles();
    newer.later = 1;
    cr_assert_eq(wavecc_compile(&source, &newer.known, &result), WAVECC_BAD_USAGE);
    free_handles();
    cr_assert_eq(wavecc_compile(&source, &(wavecc_options){0}, &result), WAVECC_BAD_USAGE);
    free_handles();
    cr_assert_eq(wavecc_compile(NULL, NULL, &result), WAVECC_BAD_USAGE);
    cr_assert_eq(compile("", (wavecc_options){.wave_size = 16}), WAVECC_BAD_USAGE);
}

static bool include_one_file(void *calls, const char *name, const char *includer, bool angled,
                             wavecc_source *found)
{
    ++*(int *)calls;
    cr_assert(!strcmp(includer, "a.comp") && angled);
    *found = (wavecc_source){"virtual/one", "int included;", strlen("int included;")};
    return !strcmp(name, "one");
}

Test(api, includes_come_through_the_callback)
{
    int calls = 0;
    wavecc_options options = {
        .goal = WAVECC_GOAL_PREPROCESS, .include = include_one_file, .include_context = &calls};

    cr_assert_eq(compile(HEAD "#include <one>\n", options), WAVECC_OK);
    cr_assert_not_null(strstr(wavecc_result_preprocessed(result).data, "int included;"));
    cr_assert_str_eq(wavecc_result_dependency(result, 1), "virtual/one");
    cr_assert_null(wavecc_result_dependency(result, 2));
    cr_assert_eq(compile(HEAD "#include <two>\n", options), WAVECC_BAD_INPUT);
    cr_assert_eq(calls, 2);
}

Test(api, the_same_bytes_alias)
{
    uint32_t data[2] = {1, 0};
    wavecc_binding bindings[] = {{.binding = 0, .data = data, .size = sizeof data},
                                 {.binding = 1, .data = data, .size = sizeof data}};

    cr_assert_eq(compile(HEAD
                         "layout(binding = 1) buffer C { uint c[]; };\nvoid main() { b[0] = 7u; c[1] = 9u; }",
                         (wavecc_options){0}),
                 WAVECC_OK);
    cr_assert_eq(run(bindings, 2, (wavecc_dispatch){0}), WAVECC_OK);
    cr_assert(data[0] == 7 && data[1] == 9);
    cr_assert_eq(run(bindings, 1, (wavecc_dispatch){0}), WAVECC_BAD_USAGE);
    cr_assert_not_null(strstr(wavecc_report_log(report), "binding 1"));
}

Test(api, overlapping_bindings_lose_no_write)
{
    uint32_t data[4] = {1, 2, 3, 4};
    wavecc_binding bindings[] = {{.binding = 0, .data = data + 1, .size = 3 * sizeof *data},
                                 {.binding = 1, .data = data, .size = 3 * sizeof *data}};

    cr_assert_eq(compile(HEAD "layout(binding = 1) buffer C { uint c[]; };\n"
                              "void main() { b[0] = 7u; c[2] = 9u; c[0] = uint(c.length()); }",
                         (wavecc_options){0}),
                 WAVECC_OK);
    cr_assert_eq(run(bindings, 2, (wavecc_dispatch){0}), WAVECC_OK);
    cr_assert_arr_eq(data, ((uint32_t[]){3, 7, 9, 4}), sizeof data);
}

Test(api, textures_are_sampled)
{
    static const float texels[2] = {10, 20};
    uint32_t data[1] = {0};
    wavecc_binding bindings[] = {
        {.binding = 0, .data = data, .size = sizeof data},
        {.binding = 1,
         .data = (void *)texels,
         .size = sizeof texels,
         .format = "R32_SFLOAT",
         .width = 2,
         .linear = true},
    };

    cr_assert_eq(compile(HEAD "layout(binding = 1) uniform sampler2D t;\nvoid main() { b[0] = "
                              "uint(textureLod(t, vec2(0.5), 0).x); }",
                         (wavecc_options){0}),
                 WAVECC_OK);
    cr_assert_eq(run(bindings, 2, (wavecc_dispatch){0}), WAVECC_OK);
    cr_assert_eq(data[0], 15);
    bindings[1].format = "R33_SFLOAT";
    cr_assert_eq(run(bindings, 2, (wavecc_dispatch){0}), WAVECC_BAD_USAGE);
}

Test(api, a_run_reports_faults_and_prints)
{
    uint32_t data[2] = {0};
    wavecc_binding binding = {.data = data, .size = sizeof data};
    wavecc_options options = {
        .sanitizers = WAVECC_SANITIZE_BOUNDS, .source_lines = true, .debug_printf = true};

    cr_assert_eq(
        compile(HEAD
                "#extension GL_EXT_debug_printf : require\nvoid main() {\nuint i = gl_LocalInvocationIndex;\n"
                "if (i == 3u) debugPrintfEXT(\"lane %u\", i);\nb[i] = 1u; }",
                options),
        WAVECC_OK);
    /* The dispatch need not repeat the object's sanitizers. */
    cr_assert_eq(run(&binding, 1, (wavecc_dispatch){0}), WAVECC_CHECK_FAILED);
    cr_assert_not_null(strstr(wavecc_report_log(report), "a.comp:8"));
    cr_assert_not_null(strstr(wavecc_report_printed(report), "lane 3"));
    wavecc_report_free(report);
    cr_assert_eq(wavecc_run((wavecc_bytes){"junk", 4}, NULL, &report), WAVECC_BAD_INPUT);
}

static bool give_body(void *context, const char *name, const char *includer, bool angled,
                      wavecc_source *found)
{
    (void)includer, (void)angled;
    *found = (wavecc_source){name, context, strlen(context)};
    return true;
}

/* The second build must not need the include callback or the options' strings, which may be gone. */
Test(api, a_run_with_its_result_finds_a_readonly_load_that_was_reused)
{
    char body[] = "uint old = a[i]; b[i] = 7; b[i] = old + a[i + STEP];", step[] = "0";
    uint32_t words[8] = {1, 2, 3, 4, 10, 20, 30, 40};
    wavecc_binding both[] = {{.binding = 0, .data = words, sizeof words},
                             {.binding = 1, .data = words, sizeof words}};
    wavecc_macro macro = {"STEP", step};
    wavecc_options options = {
        .macros = &macro, .macro_count = 1, .include = give_body, .include_context = body};
    const char *text = "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                       "layout(local_size_x = 4) in;\nlayout(binding = 0) buffer B { uint b[]; };\n"
                       "layout(binding = 1) readonly buffer A { uint a[]; };\n"
                       "void main() { uint i = gl_LocalInvocationIndex;\n#include \"body\"\n}";

    step[0] = '4';
    cr_assert_eq(compile(text, options), WAVECC_OK);
    step[0] = '0';
    cr_assert_eq(run(both, 2, (wavecc_dispatch){.result = result}), WAVECC_OK);
    cr_assert_arr_eq(words, ((uint32_t[]){11, 22, 33, 44}), 4 * sizeof *words);

    cr_assert_eq(compile(text, options), WAVECC_OK);
    body[0] = step[0] = '?';
    cr_assert_eq(run(both, 2, (wavecc_dispatch){.result = result}), WAVECC_CHECK_FAILED);
    cr_assert_not_null(strstr(wavecc_report_log(report), "which this dispatch has written"));
    cr_assert_eq(words[0], 11);

    wavecc_report_free(report);
    cr_assert_eq(wavecc_run((wavecc_bytes){"junk", 4},
                            &(wavecc_dispatch){sizeof(wavecc_dispatch), .result = result}, &report),
                 WAVECC_BAD_USAGE);
}
