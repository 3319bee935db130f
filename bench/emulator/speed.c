/* emulator-speed [REPEATS [NAME]]
 *
 * Times three shaders on the emulator, and the same computations in scalar C, whose results they must give.
 * Each time is the best of some repeats of the dispatch alone. The inputs are small whole numbers, so every
 * sum is exact in any order. */
#include "runtime/host/binding.h"
#include "runtime/host/kernel.h"
#include "support/half.h"
#include "support/map.h"
#include "wavecc.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ORDER = 240, BLOCKS = 1 << 16, ROWS = 1024, ROW_LENGTH = 4096 };

typedef struct Block {
    uint16_t scale;
    uint8_t pairs[16];
} Block;

typedef struct Workload {
    const char *name;
    void (*fill)(void *input, size_t size);
    void (*compute)(const void *input, float *output, uint32_t n);
    size_t input_bytes, output_count;
    uint32_t n, groups[2];
} Workload;

static void fill_floats(void *input, size_t size)
{
    for (size_t i = 0; i < size / sizeof(float); i++)
        ((float *)input)[i] = (float)(hash_mix(1, i) >> 60);
}

static void fill_blocks(void *input, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)input)[i] = i % sizeof(Block) == 1 ? 0x38 : (uint8_t)(hash_mix(1, i) >> 56);
}

static void multiply(const void *input, float *product, uint32_t n)
{
    const float *left = input, *right = left + n * n;

    for (uint32_t row = 0; row < n; row++) {
        for (uint32_t column = 0; column < n; column++) {
            float sum = 0;

            for (uint32_t k = 0; k < n; k++)
                sum += left[row * n + k] * right[k * n + column];
            product[row * n + column] = sum;
        }
    }
}

static void dequantize(const void *input, float *weights, uint32_t n)
{
    for (const Block *block = input; n--; block++, weights += 32) {
        float scale = half_to_float(block->scale);

        for (int i = 0; i < 16; i++) {
            weights[i] = scale * (float)((block->pairs[i] & 15) - 8);
            weights[i + 16] = scale * (float)((block->pairs[i] >> 4) - 8);
        }
    }
}

static void reduce(const void *input, float *sums, uint32_t n)
{
    for (uint32_t row = 0; row < ROWS; row++) {
        float sum = 0;

        for (uint32_t i = 0; i < n; i++)
            sum += ((const float *)input)[row * n + i];
        sums[row] = sum;
    }
}

static const Workload workloads[] = {
    {"product",
     fill_floats,
     multiply,
     sizeof(float[2][ORDER][ORDER]),
     ORDER * ORDER,
     ORDER,
     {ORDER / 16, ORDER / 16}},
    {"dequantize", fill_blocks, dequantize, sizeof(Block[BLOCKS]), 32 * BLOCKS, BLOCKS, {BLOCKS / 128, 1}},
    {"reduce", fill_floats, reduce, sizeof(float[ROWS][ROW_LENGTH]), ROWS, ROW_LENGTH, {ROWS, 1}},
};

typedef struct Bench {
    Arena arena;
    int repeats;
    const char *only;
    const Workload *workload;
    Device device;
    Allocation *input, *output;
    float *expected;
} Bench;

static double milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double time_host(const Bench *bench)
{
    double best = INFINITY;

    for (int i = 0; i < bench->repeats; i++) {
        double start = milliseconds();

        bench->workload->compute(bench->input->bytes, bench->expected, bench->workload->n);
        best = fmin(best, milliseconds() - start);
    }
    return best;
}

static Dispatch prepare(Bench *bench, RunOptions options)
{
    const Workload *workload = bench->workload;
    wavecc_source source = {.name = string_format(&bench->arena, "bench/emulator/%s.comp", workload->name)};
    wavecc_options compiling = {.size = sizeof compiling, .sanitizers = options.sanitizers};
    Binding bindings[] = {{.binding = 0, .memory = bench->input, .size = bench->input->size},
                          {.binding = 1, .memory = bench->output, .size = bench->output->size}};
    Launch launch = {{bindings, COUNT_OF(bindings), COUNT_OF(bindings)},
                     {(const char *)&workload->n, sizeof workload->n},
                     {workload->groups[0], workload->groups[1], 1}};
    wavecc_result *result;
    HostKernel loaded;

    if (wavecc_compile(&source, &compiling, &result) != WAVECC_OK)
        escape_bug(bench->arena.escape, "%s", wavecc_result_log(result, false));

    wavecc_bytes object = wavecc_result_object(result);
    const char *error = host_load(&bench->arena, (String){object.data, object.size}, NULL, &loaded);
    Dispatch dispatch = {loaded.object, loaded.kernel, .options = options};

    wavecc_result_free(result);
    if (error || (error = host_bind(&bench->arena, &bench->device, loaded.object->target,
                                    loaded.metadata.interface, &launch, &dispatch)))
        escape_bug(bench->arena.escape, "%s", error);
    return dispatch;
}

static double time_emulator(Bench *bench, RunOptions options)
{
    Dispatch dispatch = prepare(bench, options);
    double best = INFINITY;

    for (int i = 0; i < bench->repeats; i++) {
        memset(bench->output->bytes, 0, bench->output->size);

        double start = milliseconds();
        DispatchResult result = runtime_dispatch(&bench->arena, &bench->device, &dispatch);

        best = fmin(best, milliseconds() - start);
        if (result.reports.count || memcmp(bench->output->bytes, bench->expected, bench->output->size) != 0)
            escape_bug(bench->arena.escape, "%s: %s", bench->workload->name,
                       result.reports.count ? result.reports.items->message : "the results differ");
    }
    return best;
}

static void start_workload(Bench *bench, const Workload *workload)
{
    bench->workload = workload;
    bench->device = (Device){.arena = &bench->arena};
    bench->input = device_allocate(&bench->device, "input", workload->input_bytes);
    bench->output = device_allocate(&bench->device, "output", workload->output_count * sizeof(float));
    bench->expected = ARENA_ARRAY(&bench->arena, float, workload->output_count);
    workload->fill(bench->input->bytes, workload->input_bytes);
}

static void run_all(void *context)
{
    Bench *bench = context;
    double slower = 1, faster = 1, sanitized = 1, count = 0;

    printf("%-16s %10s %12s %10s %12s %12s\n", "", "C, ms", "emulator, ms", "times C", "two threads",
           "sanitizers");
    for (const Workload *workload = workloads; workload < workloads + COUNT_OF(workloads); workload++) {
        if (bench->only && strcmp(bench->only, workload->name) != 0)
            continue;
        start_workload(bench, workload);

        double host = time_host(bench), one = time_emulator(bench, (RunOptions){.threads = 1});
        double two = time_emulator(bench, (RunOptions){.threads = 2});
        double checked = time_emulator(bench, (RunOptions){.threads = 1, .sanitizers = SANITIZE_ALL});

        printf("%-16s %10.2f %12.2f %10.1f %12.2f %12.1f\n", workload->name, host, one, one / host, one / two,
               checked / one);
        slower *= one / host;
        faster *= one / two;
        sanitized *= checked / one;
        count++;
    }
    printf("%-40s %10.1f %12.2f %12.1f\n", "geometric mean", pow(slower, 1 / count), pow(faster, 1 / count),
           pow(sanitized, 1 / count));
    printf("%-40s %10s %12s %12s\n", "goal", "<= 15", ">= 1.70", "<= 5");
}

int main(int count, char **arguments)
{
    Escape escape = {0};
    Bench bench = {{.escape = &escape},
                   .repeats = count > 1 ? (int)strtol(arguments[1], NULL, 10) : 7,
                   .only = count > 2 ? arguments[2] : NULL};
    Outcome outcome = escape_run(&escape, run_all, &bench);

    if (outcome != OUTCOME_FINISHED)
        fprintf(stderr, "error: %s\n", escape.message);
    arena_release(&bench.arena);
    return outcome != OUTCOME_FINISHED;
}
