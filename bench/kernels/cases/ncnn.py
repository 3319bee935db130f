"""Launches of the layers in which ncnn spends its time on a convolutional network.

Numbers are halves, both in memory and in arithmetic, and four channels lie together as one vector.
"""
import math
import random

from corpus import BUILD, Row, checkout, read_table

from ..launch import HALF_SUMS, HALF_VALUES, WRONG_INVOCATION, Case, Launch
from ..tensors import random_tensor
from .ggml_inference import constant

# What ncnn's shaders expect to be defined, for halves and shared memory.
PRELUDE = """
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define NCNN_fp16_storage 1
#define NCNN_fp16_arithmetic 1
#define NCNN_shader_local_memory 1
#define afp float16_t
#define afpvec4 f16vec4
#define afpmat4 f16mat4
#define lfpvec4 f16vec4
#define sfpvec4 f16vec4
#define sfpmat4 f16mat4
#define lfp2afpvec4(value) value
#define buffer_ld4(data, index) data[index]
#define buffer_sm4(data, index) data[index]
#define buffer_st4(data, index, value) data[index] = value
#define psc(name) (name == 0 ? p.name : name)
layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;
"""


def completed_row(name: str) -> Row:
    """Writes a copy of the shader with the prelude and the workgroup size after its #version."""
    repository, _, _, path, workgroup, spec = next(line for line in read_table("ncnn.tsv") if line[2] == name)
    original = checkout(repository) / path
    before, version, after = original.read_text().partition("#version 450")
    copy = BUILD / "bench" / f"{name}.comp"
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(before + version + PRELUDE.format(*workgroup.split(",")) + after)
    return Row(name, copy.parent, copy.name, spec, [f"-I{original.parent}"])


def depthwise(row: Row, source: random.Random, side: int) -> Launch:
    """Three by three taps, a bias and ReLU. The input is padded already."""
    channels, padded = constant(row, 7), side + 2
    image, weights, bias = (random_tensor(source, "f16", 4 * channels * count)
                            for count in (padded ** 2, 9, 1))

    def output(channel: int, y: int, x: int, lane: int) -> float:
        corner = (channel * padded + y) * padded + x
        return max(0, bias.values[4 * channel + lane] +
                   sum(image.values[4 * (corner + tap // 3 * padded + tap % 3) + lane] *
                       weights.values[4 * (9 * channel + tap) + lane] for tap in range(9)))

    return Launch(push=[3, padded, padded, channels, padded ** 2, 3, side, side, channels, side ** 2],
                  inputs={0: image.data, 2: weights.data, 3: bias.data}, output=1, kind="f16",
                  groups=[math.ceil(side / 4), math.ceil(side / 4), channels // 4],
                  expected=[output(channel, y, x, lane) for channel in range(channels) for y in range(side)
                            for x in range(side) for lane in range(4)],
                  tolerance=HALF_SUMS, fault=WRONG_INVOCATION)


def inner_product(_: Row, source: random.Random, inputs: int, outputs: int) -> Launch:
    """With a bias and ReLU. The weights are blocks of four outputs by four inputs."""
    vector, weights, bias = (random_tensor(source, "f16", count)
                             for count in (inputs, inputs * outputs, outputs))
    sums = [sum(value * weights.values[output // 4 * 4 * inputs + at // 4 * 16 + output % 4 * 4 + at % 4]
                for at, value in enumerate(vector.values)) for output in range(outputs)]
    return Launch(push=[1, inputs // 4, 1, 1, inputs // 4, 1, outputs // 4, 1, 1, outputs // 4],
                  inputs={0: vector.data, 2: weights.data, 3: bias.data}, output=1, kind="f16",
                  groups=[math.ceil(outputs / 4 / 64)],
                  expected=[max(0, total + more) for total, more in zip(sums, bias.values)],
                  tolerance=HALF_SUMS, fault=WRONG_INVOCATION)


def winograd_input(row: Row, source: random.Random, side: int) -> Launch:
    """Transforms overlapping blocks of four by four. An odd side leaves the last ones partly outside."""
    channels, blocks = constant(row, 0), (side - 1) // 2
    image = random_tensor(source, "f16", 4 * channels * side * side)
    terms = [((0, 1), (2, -1)), ((2, 1), (1, 1)), ((2, 1), (1, -1)), ((3, 1), (1, -1))]  # (offset, sign)

    def pixel(channel: int, y: int, x: int, lane: int) -> float:
        return image.values[4 * ((channel * side + y) * side + x) + lane] if max(x, y) < side else 0

    return Launch(push=[side, side, side * side, blocks * blocks, blocks, blocks], inputs={0: image.data},
                  output=1, kind="f16", groups=[math.ceil(blocks / 8), math.ceil(blocks / 8), channels],
                  expected=[sum(sign_x * sign_y * pixel(channel, 2 * y + down, 2 * x + right, lane)
                                for right, sign_x in across for down, sign_y in along)
                            for across in terms for along in terms for channel in range(channels)
                            for y in range(blocks) for x in range(blocks) for lane in range(4)],
                  tolerance=2 * HALF_VALUES, fault=WRONG_INVOCATION)


def winograd_product(row: Row, source: random.Random, blocks: int) -> Launch:
    """Two of the sixteen matrix products of a layer with 64 channels on each side."""
    products, channels, filters = (constant(row, number) for number in range(3))
    image = random_tensor(source, "f16", 4 * products * channels * blocks)
    weights = random_tensor(source, "f16", 16 * products * filters * channels)

    def output(product: int, group: int, block: int, lane: int) -> float:
        first = 4 * (product * channels * blocks + block)
        first_weight = 16 * (product * filters + group) * channels + 4 * lane
        return sum(image.values[first + 4 * blocks * channel + part] *
                   weights.values[first_weight + 16 * channel + part]
                   for channel in range(channels) for part in range(4))

    return Launch(push=[blocks] * 3, inputs={0: image.data, 2: weights.data}, output=1, kind="f16",
                  groups=[math.ceil(blocks / 32), filters // 8, products],
                  expected=[output(product, group, block, lane) for product in range(products)
                            for group in range(filters) for block in range(blocks) for lane in range(4)],
                  tolerance=HALF_SUMS, fault=WRONG_INVOCATION)


CASES = [
    Case("ncnn_depthwise", depthwise, completed_row, side=14),
    Case("ncnn_inner_product", inner_product, completed_row, inputs=256, outputs=256),
    Case("ncnn_winograd_input", winograd_input, completed_row, side=17),
    Case("ncnn_winograd_product", winograd_product, completed_row, blocks=32),
]
