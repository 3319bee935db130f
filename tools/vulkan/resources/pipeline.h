/* Compute pipelines. */
#ifndef WAVECC_TOOLS_VULKAN_RESOURCES_PIPELINE_H
#define WAVECC_TOOLS_VULKAN_RESOURCES_PIPELINE_H

#include "tools/vulkan/core/device.h"

enum { HASH_TEXT_BYTES = 17 };

struct VkPipeline_T {
    DriverObject object;
    char id[HASH_TEXT_BYTES], module_hash[HASH_TEXT_BYTES]; /* as the journal knows them */
    const char *module_name;                                /* never NULL */

    /* The sanitizers need a build of their own, which is not optimized. It is NULL if they are off. */
    wavecc_module *shipped, *sanitized;
    wavecc_statistics statistics;
    char *listing; /* if the program asked to capture it */
    Arena arena;   /* holds the module's name */
};

/* What findings call it: the program's name for the pipeline, or else that of its module. */
const char *pipeline_name(VkDevice device, VkPipeline pipeline);

#endif
