/* Embeds wavecc: compiles a shader from memory, prints what it costs, and runs it on the emulator.
 *
 *     cc embed.c $(pkg-config --cflags --libs wavecc) -o embed */
#include <wavecc.h>

#include <stdio.h>
#include <string.h>

enum { COUNT = 8 };

static const char shader[] = "#version 450\n"
                             "#extension GL_GOOGLE_include_directive : require\n"
                             "#include \"square.glsl\"\n"
                             "layout(local_size_x_id = 0) in;\n"
                             "layout(binding = 0) buffer Numbers { int numbers[]; };\n"
                             "layout(push_constant) uniform Parameters { int offset; };\n"
                             "void main() {\n"
                             "    uint i = gl_GlobalInvocationID.x;\n"
                             "    numbers[i] = square(numbers[i]) + offset;\n"
                             "}\n";

static bool find_include(void *context, const char *name, const char *includer, bool angled,
                         wavecc_source *found)
{
    static const char square[] = "int square(int x) { return x * x; }\n";

    (void)context, (void)includer, (void)angled;
    *found = (wavecc_source){name, square, strlen(square)};
    return strcmp(name, "square.glsl") == 0;
}

static wavecc_status run(wavecc_result *result)
{
    int32_t numbers[COUNT] = {1, 2, 3, 4, 5, 6, 7, 8}, offset = 100;
    wavecc_binding binding = {.binding = 0, .data = numbers, .size = sizeof numbers};
    wavecc_dispatch dispatch = {
        .size = sizeof dispatch,
        .groups = {1, 1, 1},
        .bindings = &binding,
        .binding_count = 1,
        .push_constants = &offset,
        .push_constant_size = sizeof offset,
        .result = result,
    };
    wavecc_report *report;
    wavecc_status status = wavecc_run(wavecc_result_object(result), &dispatch, &report);

    fputs(wavecc_report_log(report), stderr);
    wavecc_report_free(report);
    for (int i = 0; i < COUNT && status == WAVECC_OK; i++)
        printf("%d%c", numbers[i], i + 1 < COUNT ? ' ' : '\n');
    return status;
}

int main(void)
{
    wavecc_source source = {"square.comp", shader, strlen(shader)};
    wavecc_specialization width = {.id = 0, .bits = COUNT};
    wavecc_options options = {
        .size = sizeof options,
        .target = "gfx1200",
        .specializations = &width,
        .specialization_count = 1,
        .include = find_include,
    };
    wavecc_result *result;
    wavecc_status status = wavecc_compile(&source, &options, &result);

    fputs(wavecc_result_log(result, false), stderr);
    if (status == WAVECC_OK) {
        const wavecc_statistics *cost = wavecc_result_statistics(result);

        printf("%s: %u instructions, %u VGPRs\n", cost->target, cost->instructions, cost->vgprs);
        status = run(result);
    }
    wavecc_result_free(result);
    return status;
}
