/* opencl-compare HOST.so OBJECT...
 *
 * Runs each kernel of the objects on the emulator, and the function of the same name on the host, and prints
 * what differs and what the emulator reports. Every other object runs perturbed, and with the sanitizers. */
#include "runtime/runtime.h"
#include "support/bits.h"
#include "support/map.h"
#include "tests/opencl/Inputs/launch.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TOTAL_OUTPUT_WORDS = GROUP_COUNT * GROUP_SIZE * OUTPUT_WORDS,
    LARGEST_OBJECT = 1 << 20,
    HOST_STACK = 1 << 18
};

typedef void HostKernel(uint32_t *out, const uint32_t *in, uint32_t n, const Item *item);

typedef struct HostLaunch {
    HostKernel *kernel;
    uint32_t *out;
    const uint32_t *in;
    pthread_barrier_t barrier;
} HostLaunch;

typedef struct Test {
    Arena arena;
    char **arguments;
    void *library;
    _Alignas(64) uint32_t input[INPUT_WORDS];
    StringMap expected;
    bool failed;
} Test;

/* Random bits, with the values that arithmetic finds hard mixed in. */
static void make_input(uint32_t *input)
{
    static const uint32_t edges[] = {0,          1,          0xffffffff, 0x80000000, 0x7fffffff, 0x7f800000,
                                     0xff800000, 0x7fc00000, 0x007fffff, 0x3f800000, 0x00008000, 0x7f7fffff};

    for (uint32_t i = 0; i < INPUT_WORDS; i++) {
        uint64_t bits = hash_mix(hash_mix(1, i), 2);

        input[i] = bits >> 61 ? (uint32_t)bits : edges[(uint32_t)bits % COUNT_OF(edges)];
    }
}

static void host_barrier(const Item *item)
{
    pthread_barrier_wait(&((HostLaunch *)item->launch)->barrier);
}

static void *run_item(void *context)
{
    Item *item = context;
    const HostLaunch *launch = item->launch;

    for (unsigned group = 0; group < GROUP_COUNT; group++) {
        item->group_x = group % GROUPS_X;
        item->group_y = group / GROUPS_X % GROUPS_Y;
        item->group_z = group / GROUPS_X / GROUPS_Y;
        launch->kernel(launch->out, launch->in, SCALAR_ARGUMENT, item);
        host_barrier(item);
    }
    return NULL;
}

static uint32_t *run_on_host(Test *test, const char *name)
{
    HostLaunch launch = {.out = ARENA_ARRAY(&test->arena, uint32_t, TOTAL_OUTPUT_WORDS + 16),
                         .in = test->input};
    pthread_t threads[GROUP_SIZE];
    pthread_attr_t attributes;
    Item items[GROUP_SIZE];

    while ((uintptr_t)launch.out % 64) /* the widest vector */
        launch.out++;
    *(void **)&launch.kernel = dlsym(test->library, name);
    pthread_barrier_init(&launch.barrier, NULL, GROUP_SIZE);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, HOST_STACK);
    for (unsigned i = 0; i < GROUP_SIZE; i++) {
        items[i] = (Item){i % SIZE_X, i / SIZE_X % SIZE_Y, i / SIZE_X / SIZE_Y, .barrier = host_barrier,
                          .launch = &launch};
        if (!launch.kernel || pthread_create(&threads[i], &attributes, run_item, &items[i]))
            escape_bug(test->arena.escape, "cannot run %s on the host", name);
    }
    for (unsigned i = 0; i < GROUP_SIZE; i++)
        pthread_join(threads[i], NULL);
    return launch.out;
}

static bool agree(const char *name, uint32_t actual, uint32_t expected)
{
    float wanted = float_from_bits(expected);

    if (!strstr(name, "approximate"))
        return actual == expected;
    return fabsf(float_from_bits(actual) - wanted) <= fabsf(wanted) * 0x1p-22F + 0x1p-40F;
}

static void compare(Test *test, const char *path, const char *name, const uint32_t *actual)
{
    void **expected = string_map_slot(&test->arena, &test->expected, string_from(name));
    const uint32_t *wanted = *expected ? *expected : (*expected = run_on_host(test, name));
    unsigned shown = 0;

    for (uint32_t i = 0; i < TOTAL_OUTPUT_WORDS; i++) {
        if (!agree(name, actual[i], wanted[i]) && !(shown >> i % OUTPUT_WORDS & 1)) {
            printf("%s: %s: word %u of invocation %u is 0x%08x, and on the host 0x%08x\n", path, name,
                   i % OUTPUT_WORDS, i / OUTPUT_WORDS, actual[i], wanted[i]);
            shown |= 1U << i % OUTPUT_WORDS;
            test->failed = true;
        }
    }
}

static void run_kernel(Test *test, const char *path, Dispatch dispatch)
{
    Device device = {.arena = &test->arena};
    Allocation *out = device_allocate(&device, "out", TOTAL_OUTPUT_WORDS * sizeof(uint32_t));
    Allocation *in = device_allocate(&device, "in", sizeof test->input);
    uint64_t arguments[] = {out->address, in->address, SCALAR_ARGUMENT};
    Text text = {.arena = &test->arena};

    memcpy(in->bytes, test->input, sizeof test->input);
    dispatch.arguments = (String){(const char *)arguments, sizeof arguments};

    DispatchResult result = runtime_dispatch(&test->arena, &device, &dispatch);

    for (uint32_t i = 0; i < result.reports.count; i++)
        report_render(&text, &result.reports.items[i],
                      string_format(&test->arena, "%s: %s", path, dispatch.kernel->name));
    fputs(text_terminated(&text), stdout);
    test->failed |= !result.completed;
    if (result.completed)
        compare(test, path, dispatch.kernel->name, (const uint32_t *)out->bytes);
}

static void run_object(Test *test, const char *path, RunOptions options)
{
    char *bytes = arena_allocate(&test->arena, LARGEST_OBJECT, 1);
    FILE *file = fopen(path, "rb");
    const char *error = "cannot read it";
    const CodeObject *object =
        file ? code_object_load(&test->arena, (String){bytes, fread(bytes, 1, LARGEST_OBJECT, file)}, &error)
             : NULL;

    if (!object)
        escape_bug(test->arena.escape, "%s: %s", path, error);
    fclose(file);
    for (uint32_t i = 0; i < object->kernel_count; i++)
        run_kernel(test, path,
                   (Dispatch){object,
                              &object->kernels[i],
                              {GROUPS_X, GROUPS_Y, GROUPS_Z},
                              {SIZE_X, SIZE_Y, SIZE_Z},
                              .options = options});
}

static void run_all(void *context)
{
    Test *test = context;

    if (!test->arguments[1] || !(test->library = dlopen(test->arguments[1], RTLD_NOW)))
        escape_bug(test->arena.escape, "usage: opencl-compare HOST.so OBJECT...");
    make_input(test->input);
    for (uint32_t i = 2; test->arguments[i]; i++)
        run_object(test, test->arguments[i],
                   i % 2 ? (RunOptions){.perturb_seed = i,
                                        .sanitizers = SANITIZE_RACE | SANITIZE_BARRIER | SANITIZE_UNINIT}
                         : (RunOptions){.threads = 2, .profile = true});
}

int main(int count, char **arguments)
{
    Escape escape = {0};
    Test test = {.arena.escape = &escape, .arguments = arguments};
    Outcome outcome = escape_run(&escape, run_all, &test);

    (void)count;
    if (outcome != OUTCOME_FINISHED)
        fprintf(stderr, "%s\n", escape.message);
    arena_release(&test.arena);
    return outcome != OUTCOME_FINISHED || test.failed;
}
