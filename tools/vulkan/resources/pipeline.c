/* Compiling pipelines, and telling the journal of them. */
#include "tools/vulkan/resources/pipeline.h"

#include "support/map.h"
#include "tools/vulkan/resources/shader_module.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* The work of making one pipeline. The results and the arena are released however it ends. */
typedef struct Build {
    VkDevice device;
    const VkComputePipelineCreateInfo *info;
    VkPipeline pipeline;
    Arena arena;
    wavecc_source source;
    wavecc_options options;
    wavecc_result *shipped, *sanitized;
    VkResult result;
} Build;

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word = 0;

        memcpy(&word, (const char *)bytes + at, MIN(sizeof word, size - at));
        hash = hash_mix(hash, word);
    }
    return hash_mix(hash, size);
}

static void take_constants(Build *build, const VkSpecializationInfo *given)
{
    wavecc_specialization *constants =
        ARENA_ARRAY(&build->arena, wavecc_specialization, given->mapEntryCount);

    for (uint32_t i = 0; i < given->mapEntryCount; i++) {
        VkSpecializationMapEntry entry = given->pMapEntries[i];

        if (entry.offset > given->dataSize || entry.size > given->dataSize - entry.offset) {
            driver_report_misuse(build->device->gpu, "specialization constant %u lies outside its data",
                                 entry.constantID);
            continue;
        }
        constants[build->options.specialization_count].id = entry.constantID;
        memcpy(&constants[build->options.specialization_count++].bits,
               (const char *)given->pData + entry.offset, MIN(entry.size, sizeof(uint64_t)));
    }
    build->options.specializations = constants;
}

static bool is_robust(const Build *build, VkPipelineRobustnessBufferBehaviorEXT behavior)
{
    return behavior == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT
               ? build->device->has_robust_buffers
               : behavior != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
}

/* The stage's choice goes before the pipeline's, and that before the device's. */
static bool has_robust_buffers(const Build *build)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT;
    const VkPipelineRobustnessCreateInfoEXT *choice = chain_find(&build->info->stage, type);

    if (!choice && !(choice = chain_find(build->info, type)))
        return build->device->has_robust_buffers;
    return is_robust(build, choice->storageBuffers) || is_robust(build, choice->uniformBuffers);
}

/* Like RADV, we take it that bindings do not alias unless the shader says so, and that accesses are in bounds
 * unless the program asks for robustness. */
static void choose_options(Build *build)
{
    const VkPipelineShaderStageCreateInfo *stage = &build->info->stage;
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required =
        chain_find(stage, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    VkPhysicalDevice gpu = build->device->gpu;

    build->options = (wavecc_options){
        .size = sizeof build->options,
        .language = WAVECC_LANGUAGE_SPIRV,
        .entry = stage->pName,
        .target = gpu->target.name,
        .wave_size = required ? required->requiredSubgroupSize : gpu->settings.subgroup_size,
        .unoptimized = gpu->settings.unoptimized,
        .verify = gpu->settings.verify,
        .assumptions = WAVECC_ASSUME_NO_ALIAS | (has_robust_buffers(build) ? 0 : WAVECC_ASSUME_IN_BOUNDS),
        .source_lines = true,
        .hide_warnings = true,
        .debug_printf = true,
    };
    if (stage->pSpecializationInfo)
        take_constants(build, stage->pSpecializationInfo);
}

static void take_source(Build *build)
{
    VkShaderModule module = build->info->stage.module;
    Arena *arena = &build->pipeline->arena;
    const char *name = annotation_name(build->device, module->object.serial);

    snprintf(build->pipeline->module_hash, HASH_TEXT_BYTES, "%016" PRIx64,
             hash_bytes(0, module->code, module->size));
    build->source =
        (wavecc_source){name ? name : string_format(arena, "shader-%.8s", build->pipeline->module_hash),
                        (const char *)module->code, module->size};
}

/* Programs give constants that the module lacks, and in any order. Those make no other pipeline, so the
 * constants count as they are spelled. A pipeline that was refused has none that are. */
static void identify(Build *build, const char *constants)
{
    const wavecc_options *options = &build->options;
    bool is_refused = wavecc_result_status(build->shipped) != WAVECC_OK;
    uint64_t hash = hash_bytes(0, build->pipeline->module_hash, HASH_TEXT_BYTES);

    hash = hash_bytes(hash_bytes(hash, options->entry, strlen(options->entry)), constants, strlen(constants));
    hash = hash_mix(hash, options->wave_size << 8 | options->assumptions);
    for (size_t i = 0; is_refused && i < options->specialization_count; i++)
        hash = hash_mix(hash_mix(hash, options->specializations[i].id), options->specializations[i].bits);
    snprintf(build->pipeline->id, HASH_TEXT_BYTES, "%016" PRIx64, hash);
}

/* Processes may save one module at the same time. They write the same bytes to the same places. */
static void save_module(Build *build)
{
    VkPhysicalDevice gpu = build->device->gpu;
    const char *path = string_format(&build->arena, "%s/%s", gpu->folder, build->pipeline->module_hash);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);

    if (write(file, build->source.text, build->source.size) != (ssize_t)build->source.size)
        driver_record(gpu, (JournalRecord){RECORD_FAILURE, {"wavecc: error: cannot save a shader module\n"}});
    close(file);
}

static bool is_given(const wavecc_options *options, uint64_t id)
{
    for (size_t i = 0; i < options->specialization_count; i++)
        if (options->specializations[i].id == id)
            return true;
    return false;
}

/* The values come from the module, since the program's bytes do not say of which type they are. */
static const char *spell_constants(Build *build)
{
    const wavecc_interface *interface = wavecc_module_interface(build->pipeline->shipped);
    Text text = {.arena = &build->arena};

    for (size_t i = 0; interface && i < interface->constant_count; i++) {
        const wavecc_constant *constant = interface->constants[i];

        if (is_given(&build->options, constant->id))
            text_format(&text, "%s%u=%s", text.length ? "," : "", constant->id, constant->value);
    }
    return text_terminated(&text);
}

static void announce(Build *build)
{
    const char *name = annotation_name(build->device, build->info->stage.module->object.serial);
    SourceFile file = shader_module_file(&build->pipeline->arena, build->info->stage.module);
    const char *own_name = name ? name : file.name, *constants = spell_constants(build);

    identify(build, constants);
    build->pipeline->module_name = own_name ? own_name : build->source.name;
    if (build->device->gpu->journal < 0)
        return;
    if (build->device->gpu->settings.keeps_modules)
        save_module(build);
    driver_record(
        build->device->gpu,
        (JournalRecord){
            RECORD_PIPELINE,
            {
                [PIPELINE_ID] = build->pipeline->id,
                [PIPELINE_MODULE] = build->pipeline->module_hash,
                [PIPELINE_MODULE_NAME] = own_name,
                [PIPELINE_FOLDER] = file.folder,
                [PIPELINE_ENTRY] = build->options.entry,
                [PIPELINE_WAVE_SIZE] = string_format(&build->arena, "%u", build->options.wave_size),
                [PIPELINE_CONSTANTS] = constants,
                [PIPELINE_ASSUMPTIONS] =
                    build->options.assumptions & WAVECC_ASSUME_IN_BOUNDS ? "in-bounds,no-alias" : "no-alias",
            }});
}

static wavecc_status load(const Build *build, wavecc_result *result, wavecc_module **module)
{
    wavecc_status status = wavecc_result_status(result);

    return status != WAVECC_OK ? status : wavecc_module_load_result(result, build->source.name, module);
}

/* Vulkan has no error for a shader that a driver cannot compile, but for the unknown one. */
static bool is_accepted(Build *build, wavecc_status status, wavecc_result *result,
                        const wavecc_module *module)
{
    if (status == WAVECC_OK)
        return true;

    const char *log = wavecc_result_status(result) != WAVECC_OK
                          ? wavecc_result_log(result, false)
                          : string_format(&build->arena, "wavecc: error: %s\n", wavecc_module_error(module));

    driver_record(build->device->gpu, (JournalRecord){RECORD_REFUSAL, {build->pipeline->id, log}});
    build->result = status == WAVECC_OUT_OF_MEMORY ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_UNKNOWN;
    return false;
}

static void compile(void *context)
{
    Build *build = context;
    VkPipeline pipeline = build->pipeline;

    choose_options(build);
    take_source(build);
    wavecc_compile(&build->source, &build->options, &build->shipped);

    wavecc_status status = load(build, build->shipped, &pipeline->shipped);

    announce(build);
    if (!is_accepted(build, status, build->shipped, pipeline->shipped))
        return;
    pipeline->statistics = *wavecc_result_statistics(build->shipped);
    if (build->info->flags & VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR) {
        const char *listing = wavecc_result_listing(build->shipped).data;

        if (!listing || !(pipeline->listing = strdup(listing)))
            escape_leave(build->arena.escape, OUTCOME_OUT_OF_MEMORY);
    }
    if ((build->options.sanitizers = build->device->gpu->settings.sanitizers)) {
        wavecc_compile(&build->source, &build->options, &build->sanitized);
        status = load(build, build->sanitized, &pipeline->sanitized);
        is_accepted(build, status, build->sanitized, pipeline->sanitized);
    }
}

static void destroy_pipeline(VkDevice device UNUSED, VkPipeline pipeline, ALLOCATOR)
{
    if (!pipeline)
        return;
    wavecc_module_free(pipeline->shipped);
    wavecc_module_free(pipeline->sanitized);
    arena_release(&pipeline->arena);
    free(pipeline->listing);
    free(pipeline);
}

static VkResult create_pipeline(VkDevice device, const VkComputePipelineCreateInfo *info, VkPipeline *created)
{
    const VkPipelineCreationFeedbackCreateInfo *feedback =
        chain_find(info, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    Escape escape = {0};
    Build build = {device, info, .arena.escape = &escape};

    /* Feedback without its valid bit says that the driver gives none. */
    for (uint32_t i = 0; feedback && i < feedback->pipelineStageCreationFeedbackCount; i++)
        feedback->pPipelineStageCreationFeedbacks[i] = (VkPipelineCreationFeedback){0};
    if (feedback)
        *feedback->pPipelineCreationFeedback = (VkPipelineCreationFeedback){0};
    if (info->flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)
        return VK_PIPELINE_COMPILE_REQUIRED;
    if (!info->stage.module)
        return driver_refuse(
            device->gpu, VK_ERROR_UNKNOWN,
            "a pipeline needs a VkShaderModule, since the driver does not offer maintenance5");

    if (!(build.pipeline = driver_object_new(device, sizeof *build.pipeline)))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    build.pipeline->arena.escape = &escape;
    if (escape_run(&escape, compile, &build) != OUTCOME_FINISHED)
        build.result = VK_ERROR_OUT_OF_HOST_MEMORY;
    build.pipeline->arena.escape = NULL;
    wavecc_result_free(build.shipped);
    wavecc_result_free(build.sanitized);
    arena_release(&build.arena);
    if (build.result == VK_SUCCESS)
        *created = build.pipeline;
    else
        destroy_pipeline(device, build.pipeline, NULL);
    return build.result;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache UNUSED, uint32_t count,
                                 const VkComputePipelineCreateInfo *infos, ALLOCATOR, VkPipeline *pipelines)
{
    VkResult worst = VK_SUCCESS;

    memset(pipelines, 0, count * sizeof(VkPipeline));
    for (uint32_t i = 0; i < count; i++) {
        VkResult result = create_pipeline(device, &infos[i], &pipelines[i]);

        if (result != VK_SUCCESS && worst >= VK_SUCCESS)
            worst = result;
        if (result != VK_SUCCESS && infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)
            break;
    }
    return worst;
}

const char *pipeline_name(VkDevice device, VkPipeline pipeline)
{
    const char *name = annotation_name(device, pipeline->object.serial);

    return name ? name : pipeline->module_name;
}

const EntryPoint pipeline_entry_points[] = {
    ENTRY_POINT(vkCreateComputePipelines, create_pipelines),
    ENTRY_POINT(vkDestroyPipeline, destroy_pipeline),
    {0},
};
