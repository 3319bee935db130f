/* Loads, stores and filtered samples, for 32 lanes at once, where all of them use one level of detail.
 *
 * Cubes, gathers, comparisons, gradients, 16-bit operands and stray coordinates are left to execute.c and
 * sample.c, whose arithmetic this follows step by step. */
#include "runtime/texture/rows.h"

#include "runtime/emulator/host.h"
#include "target-amdgpu/isa/instruction.h"

#include <math.h>

enum { WORK_OF_A_ROW = 32 };

/* Below this, floats count texels exactly. */
#define COORDINATE_LIMIT 0x1p22F

/* One mip level. The layer, if there is one, counts as the axis after the last. */
typedef struct LevelLayout {
    uint64_t address, size;
    uint32_t extents[MAX_AXES], strides[MAX_AXES];
} LevelLayout;

typedef struct RowAccess {
    const TextureAccess *image;
    unsigned first_lane;
    uint32_t lanes;
    uint32_t *vectors; /* at the first lane of v0 */
    uint32_t wave_size;
    unsigned next_address; /* the index of the next address register to read */
} RowAccess;

/* Decoding has checked the registers that the instruction names. */
ALWAYS_INLINE uint32_t *row_of(const RowAccess *row, unsigned number)
{
    return row->vectors + number * row->wave_size;
}

ALWAYS_INLINE const uint32_t *next_address(RowAccess *row)
{
    const TextureAccess *image = row->image;

    return row_of(row, image->instruction->image.address[row->next_address++] - REGISTER_V0);
}

/* Returns false unless all its lanes hold the same word. */
ALWAYS_INLINE bool next_uniform(RowAccess *row, uint32_t *word)
{
    const uint32_t *words = next_address(row);
    uint32_t first = words[trailing_zeros(row->lanes)], differences = 0;

    FOR_EACH_ROW_LANE (lane)
        differences |= (words[lane] ^ first) & lane_word(row->lanes, lane);
    *word = first;
    return !differences;
}

/* Returns false if there is no such level, or if it is too large for 32-bit offsets. */
ALWAYS_INLINE bool find_level(const TextureAccess *image, uint32_t level, LevelLayout *layout)
{
    const ImageView *view = &image->view;
    uint64_t first = 0, stride = view->format.bytes;

    if ((level || view->base_level || view->base_layer) &&
        !view_texel_index(view, (TexelPosition){.level = level}, &first))
        return false;
    layout->address = view->address + first * view->format.bytes;
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < MAX_AXES; axis++) {
        bool is_layer = image->type.layered && axis == image->type.axes;

        layout->extents[axis] = is_layer ? view->layers - view->base_layer : view_extent(view, axis, level);
        layout->strides[axis] = (uint32_t)stride;
        stride *=
            axis == 0 && view->pitch && view->base_level + level == 0 ? view->pitch : layout->extents[axis];
    }
    layout->size = stride;
    return stride <= UINT32_MAX;
}

/* The offsets of the other lanes are zero. NULL if the level does not lie in an allocation. */
static uint8_t *touch_texels(const RowAccess *row, const LevelLayout *level, uint32_t lanes,
                             const uint32_t *offsets, AccessKind kind)
{
    wave_add_work(row->image->wave, WORK_OF_A_ROW);
    return wave_access_row(row->image->wave,
                           &(RowOfAccesses){level->address, level->size, row->first_lane, lanes, offsets},
                           row->image->view.format.bytes, kind);
}

ALWAYS_INLINE void write_result(const RowAccess *row, const TexelRows *texels, uint32_t lanes)
{
    const Instruction *instruction = row->image->instruction;
    unsigned number = instruction->dst[0].first - REGISTER_V0;

    FOR_EACH_LANE (component, instruction->image.dmask)
        row_store(row_of(row, number++), texels->bits[component], lanes);
}

/* Loads and stores */

/* As data_read, for a row. */
ALWAYS_INLINE void read_data(const RowAccess *row, TexelRows *texels)
{
    const Instruction *instruction = row->image->instruction;
    unsigned first = instruction->src[SRC_DATA].first - REGISTER_V0, next = first;
    bool repeats = target_has(wave_target(row->image->wave), FEATURE_STORES_REPEAT_RED);

    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++) {
        bool is_given = has_lane(instruction->image.dmask, i);

        if (is_given || repeats)
            row_copy_words(texels->bits[i], row_of(row, is_given ? next++ : first));
        else
            memset(texels->bits[i], 0, sizeof texels->bits[i]);
    }
}

/* This and the next return the lanes that they have served. */
FOR_EACH_HOST(static, uint32_t, load_or_store, (RowAccess * row), (row))
{
    const TextureAccess *image = row->image;
    unsigned axes = image->type.axes + image->type.layered;
    uint32_t offsets[ROW_LANES], inside[ROW_LANES], level = 0;
    const uint32_t *coordinates[MAX_AXES];
    LevelLayout layout;
    TexelRows texels;

    for (unsigned axis = 0; axis < axes; axis++)
        coordinates[axis] = next_address(row);
    if ((image->access & MEMORY_LEVEL && !next_uniform(row, &level)) || !find_level(image, level, &layout))
        return 0;
    row_copy_words(offsets, row_of_zeros);
    FOR_EACH_ROW_LANE (lane)
        inside[lane] = lane_word(row->lanes, lane);
    for (unsigned axis = 0; axis < axes; axis++) {
        const uint32_t *at = coordinates[axis], extent = layout.extents[axis], stride = layout.strides[axis];

        FOR_EACH_ROW_LANE (lane) {
            inside[lane] &= -(uint32_t)(at[lane] < extent);
            offsets[lane] = (offsets[lane] + at[lane] * stride) & inside[lane];
        }
    }

    uint32_t lanes = row_lanes(inside);
    uint8_t *bytes =
        touch_texels(row, &layout, lanes, offsets, image->access & MEMORY_STORE ? ACCESS_STORE : ACCESS_LOAD);

    if (!bytes)
        return 0;
    if (image->access & MEMORY_STORE) {
        read_data(row, &texels);
        format_encode_rows(&image->view.format, &texels, bytes, offsets, lanes);
    } else {
        format_decode_rows(&image->view.format, bytes, offsets, &texels);
        write_result(row, &texels, lanes);
    }
    return lanes;
}

/* Samples */

/* The two texels around each lane's coordinate on one axis. For the nearest filter, only the first is set. */
typedef struct AxisTexels {
    uint32_t offsets[2][ROW_LANES], is_inside[2][ROW_LANES];
    float weights[2][ROW_LANES];
} AxisTexels;

ALWAYS_INLINE int32_t modulo(int32_t value, int32_t divisor)
{
    int32_t rest = value - (int32_t)((float)value / (float)divisor) * divisor;

    return rest < 0 ? rest + divisor : rest;
}

ALWAYS_INLINE void wrap_row(int32_t *indices, AddressMode mode, int32_t extent)
{
    if (mode == ADDRESS_REPEAT && is_power_of_two((uint32_t)extent))
        FOR_EACH_ROW_LANE (lane)
            indices[lane] &= extent - 1;
    else if (mode == ADDRESS_REPEAT)
        FOR_EACH_ROW_LANE (lane)
            indices[lane] = modulo(indices[lane], extent);
    else if (mode == ADDRESS_MIRROR)
        FOR_EACH_ROW_LANE (lane) {
            int32_t index = modulo(indices[lane], 2 * extent);

            indices[lane] = MIN(index, 2 * extent - 1 - index);
        }
    else if (mode == ADDRESS_CLAMP_TO_EDGE)
        FOR_EACH_ROW_LANE (lane)
            indices[lane] = MIN(MAX(indices[lane], 0), extent - 1);
}

/* Returns false if a lane is too far outside. */
ALWAYS_INLINE bool find_texels(const RowAccess *row, const Lookup *lookup, const LevelLayout *level,
                               unsigned axis, const uint32_t *coordinates, bool is_linear,
                               AxisTexels *restrict found)
{
    uint32_t extent = level->extents[axis], stride = level->strides[axis], is_far = 0;
    float scale = lookup->sampler->unnormalized ? 1 : (float)extent, offset = (float)lookup->offsets[axis];
    float shift = is_linear ? 0.5F : 0;
    int32_t first[ROW_LANES], indices[ROW_LANES];

    FOR_EACH_ROW_LANE (lane) {
        float at = float_from_bits(coordinates[lane] & lane_word(row->lanes, lane)) * scale + offset - shift;

        is_far |= !(fabsf(at) < COORDINATE_LIMIT);
        at = fabsf(at) < COORDINATE_LIMIT ? at : 0;
        first[lane] = (int32_t)floorf(at);
        found->weights[1][lane] = at - floorf(at);
        found->weights[0][lane] = 1 - found->weights[1][lane];
    }
    for (int32_t step = 0; step <= is_linear; step++) {
        FOR_EACH_ROW_LANE (lane)
            indices[lane] = first[lane] + step;
        wrap_row(indices, lookup->sampler->address_modes[axis], (int32_t)extent);
        FOR_EACH_ROW_LANE (lane) {
            found->is_inside[step][lane] = -(uint32_t)((uint32_t)indices[lane] < extent);
            found->offsets[step][lane] = (uint32_t)indices[lane] * stride;
        }
    }
    return !is_far;
}

/* What the corners of one level share. */
typedef struct LevelSample {
    LevelLayout layout;
    bool is_linear;
    AxisTexels axes[MAX_AXES];
    uint32_t layer_offsets[ROW_LANES];
} LevelSample;

/* Reads one corner's texel for the lanes that give it any weight. Returns false if the memory is missing. */
ALWAYS_INLINE bool fetch_corner(const RowAccess *row, const Lookup *lookup, const LevelSample *level,
                                unsigned corner, float *restrict weights, TexelRows *restrict texels)
{
    uint32_t offsets[ROW_LANES], inside[ROW_LANES];

    FOR_EACH_ROW_LANE (lane)
        offsets[lane] = level->layer_offsets[lane] + level->axes->offsets[corner & 1][lane];
    row_copy_words(inside, level->axes->is_inside[corner & 1]);
    row_copy_words(weights, level->axes->weights[corner & 1]);
    for (unsigned axis = 1; axis < row->image->type.axes; axis++) {
        const AxisTexels *found = &level->axes[axis];
        unsigned step = corner >> axis & 1;

        FOR_EACH_ROW_LANE (lane) {
            offsets[lane] += found->offsets[step][lane];
            inside[lane] &= found->is_inside[step][lane];
            weights[lane] *= found->weights[step][lane];
        }
    }

    uint32_t border = row->lanes & ~row_lanes(inside), is_nearest = !level->is_linear;

    FOR_EACH_ROW_LANE (lane) {
        inside[lane] &= lane_word(row->lanes, lane) & -((weights[lane] > 0) | is_nearest);
        offsets[lane] &= inside[lane];
    }

    const uint8_t *bytes = touch_texels(row, &level->layout, row_lanes(inside), offsets, ACCESS_LOAD);

    if (bytes)
        format_decode_rows(&lookup->view->format, bytes, offsets, texels);
    FOR_EACH_LANE (lane, border)
        for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
            texels->bits[i][lane] = sample_border_colour(lookup).bits[i];
    return bytes;
}

ALWAYS_INLINE void accumulate(TexelRows *restrict sum, const TexelRows *texels, const float *weights)
{
    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
        FOR_EACH_ROW_LANE (lane)
            sum->values[i][lane] += float_from_bits(float_to_bits(weights[lane] * texels->values[i][lane]) &
                                                    -(uint32_t)(weights[lane] > 0));
}

FOR_EACH_HOST(static, bool, sample_level,
              (const RowAccess *row, const Lookup *lookup, const uint32_t *const *coordinates, bool is_linear,
               uint32_t level_number, TexelRows *result),
              (row, lookup, coordinates, is_linear, level_number, result))
{
    unsigned axes = row->image->type.axes;
    float weights[ROW_LANES];
    LevelSample level;
    TexelRows texels;

    if (!find_level(row->image, level_number, &level.layout))
        return false;
    level.is_linear = is_linear;
    for (unsigned axis = 0; axis < axes; axis++)
        if (!find_texels(row, lookup, &level.layout, axis, coordinates[axis], is_linear, &level.axes[axis]))
            return false;
    row_copy_words(level.layer_offsets, row_of_zeros);
    if (row->image->type.layered) {
        float last = (float)(level.layout.extents[axes] - 1);

        FOR_EACH_ROW_LANE (lane) {
            float layer = float_from_bits(coordinates[axes][lane]);

            level.layer_offsets[lane] =
                (uint32_t)(int32_t)(layer > 0 ? MIN(layer, last) : 0) * level.layout.strides[axes];
        }
    }
    if (!is_linear)
        return fetch_corner(row, lookup, &level, 0, weights, result);
    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
        row_copy_words(result->bits[i], row_of_zeros);
    for (unsigned corner = 0; corner < 1U << axes; corner++) {
        if (!fetch_corner(row, lookup, &level, corner, weights, &texels))
            return false;
        accumulate(result, &texels, weights);
    }
    return true;
}

static bool has_common_modes(const TextureAccess *image)
{
    for (unsigned axis = 0; axis < image->type.axes; axis++) {
        AddressMode mode = image->sampler.address_modes[axis];

        if (mode != ADDRESS_REPEAT && mode != ADDRESS_MIRROR && mode != ADDRESS_CLAMP_TO_EDGE &&
            mode != ADDRESS_CLAMP_TO_BORDER)
            return false;
    }
    return true;
}

ALWAYS_INLINE void blend_levels(TexelRows *restrict first, const TexelRows *second, float fraction)
{
    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
        FOR_EACH_ROW_LANE (lane)
            first->values[i][lane] =
                0 + (1 - fraction) * first->values[i][lane] + fraction * second->values[i][lane];
}

FOR_EACH_HOST(static, uint32_t, sample, (RowAccess * row), (row))
{
    const TextureAccess *image = row->image;
    Lookup lookup = {.view = &image->view, .sampler = &image->sampler};
    bool is_integer = format_is_integer(&image->view.format);
    const uint32_t *coordinates[MAX_AXES];
    uint32_t offsets = 0, lod = 0;
    TexelRows texels, coarser;
    Filter filter;

    if (!has_common_modes(image) || (image->access & MEMORY_OFFSET && !next_uniform(row, &offsets)))
        return 0;
    for (unsigned axis = 0; axis < (unsigned)image->type.axes + image->type.layered; axis++) {
        coordinates[axis] = next_address(row);
        lookup.offsets[axis] = sample_offset(offsets, axis);
    }
    if (image->access & MEMORY_LEVEL && !next_uniform(row, &lod))
        return 0;
    lookup.lod = float_from_bits(lod);

    float level = sample_choose_level(&lookup, &filter), fraction = level - floorf(level);
    bool is_linear = filter == FILTER_LINEAR && !is_integer;

    if (!sample_level(row, &lookup, coordinates, is_linear, (uint32_t)level, &texels) ||
        (fraction != 0 && !sample_level(row, &lookup, coordinates, is_linear, (uint32_t)level + 1, &coarser)))
        return 0;
    if (fraction != 0)
        blend_levels(&texels, &coarser, fraction);
    for (unsigned i = 0; i < TEXEL_COMPONENTS && !is_integer; i++)
        FOR_EACH_ROW_LANE (lane)
            texels.bits[i][lane] &= texels.bits[i][lane] & 0x7f800000 ? UINT32_MAX : 1U << 31;
    write_result(row, &texels, row->lanes);
    return row->lanes;
}

static bool is_common(const TextureAccess *image)
{
    uint32_t rare = MEMORY_GATHER | MEMORY_QUERY | MEMORY_ATOMIC | MEMORY_COMPARE | MEMORY_BIAS |
                    MEMORY_GRADIENTS | MEMORY_LEVEL_CLAMP;
    const ImageFields *fields = &image->instruction->image;

    if (!image->is_bound || image->access & rare || fields->a16 || fields->d16 || image->type.multisampled ||
        wave_dispatch(image->wave)->options.avoids_fast_paths)
        return false;
    return !(image->access & MEMORY_SAMPLER) ||
           (image->access & (MEMORY_LEVEL | MEMORY_LEVEL_ZERO) && image->view.type != IMAGE_TYPE_CUBE &&
            !image->view.linked_address);
}

uint64_t texture_access_rows(const TextureAccess *image, uint64_t lanes)
{
    for (unsigned first = 0; first < MAX_LANES && lanes >> first && is_common(image); first += ROW_LANES) {
        RowAccess row = {image, first, (uint32_t)(lanes >> first), wave_vector(image->wave, 0) + first,
                         .wave_size = wave_dispatch(image->wave)->kernel->wave_size};

        if (row.lanes)
            lanes &=
                ~((uint64_t)(image->access & MEMORY_SAMPLER ? sample(&row) : load_or_store(&row)) << first);
    }
    return lanes;
}
