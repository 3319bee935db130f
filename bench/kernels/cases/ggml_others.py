"""Launches of ggml's convolutions, and of its short kernels whose listings we make longer by unrolling.

Push constants are listed in the order of the shader's own block.
"""
import itertools
import math
import random
import struct
from typing import Sequence

from corpus import Row

from ..launch import EXACT, FLOAT_SUMS, HALF_VALUES, WRONG_INVOCATION, WRONG_LOCAL_INVOCATION, Case, Launch
from ..tensors import pack, random_tensor, reference, unpack
from .ggml_inference import constant, dense_shape, kind_of, tiles

IQ4_NL_LEVELS = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113]


def fast_divisor(divisor: int) -> tuple[int, int]:
    """The multiplier and the shift with which ggml's shaders divide."""
    shift = (divisor - 1).bit_length()
    return 2 ** 32 * (2 ** shift - divisor) // divisor + 1, shift


def convolution(row: Row, source: random.Random, size: Sequence[int], channels: int, filters: int) -> Launch:
    """Three taps along each axis, and padding that keeps the size. `size` starts with the innermost axis."""
    places = list(itertools.product(*map(range, reversed(size))))
    taps = list(itertools.product((-1, 0, 1), repeat=len(size)))
    weights = random_tensor(source, kind_of(row, "A_TYPE"), filters * channels * len(taps))
    image = random_tensor(source, "f32", channels * len(places))
    planes = [dict(zip(places, image.values[channel * len(places):])) for channel in range(channels)]
    patches = [plane.get(tuple(at + step for at, step in zip(place, tap)), 0.0)
               for place in places for plane in planes for tap in taps]

    def strides(*sizes: int) -> list[int]:
        return dense_shape(*[*sizes, 1][:4])[5:]

    divisors = [word for count in range(len(size)) for word in fast_divisor(math.prod(size[:count + 1]))]
    return Launch(push=[filters, channels, 1, *size, *size, *strides(*[3] * len(size), channels),
                        *strides(*size, channels), *strides(*size, filters), *divisors],
                  inputs={0: weights.data, 1: image.data}, output=2,
                  groups=[tiles(filters, constant(row, 1)), tiles(len(places), constant(row, 3))],
                  expected=reference("product", filters * len(places), patches, weights.values, len(places),
                                     filters, channels * len(taps)),
                  tolerance=FLOAT_SUMS, fault=WRONG_LOCAL_INVOCATION)


def add_id(_: Row, source: random.Random, width: int) -> Launch:
    """Adds the bias of each expert that a token has chosen."""
    tokens, chosen, experts = 2, 2, 8
    values = random_tensor(source, "f32", tokens * chosen * width)
    biases = random_tensor(source, "f32", experts * width)
    choices = source.choices(range(experts), k=tokens * chosen)
    return Launch(push=[width, chosen, width, chosen * width, width, chosen],
                  inputs={0: values.data, 1: biases.data, 2: pack("i32", choices)}, output=3,
                  groups=[chosen, tokens],
                  expected=[value + biases.values[choices[index // width] * width + index % width]
                            for index, value in enumerate(values.values)],
                  tolerance=FLOAT_SUMS, fault=WRONG_LOCAL_INVOCATION)


def iq4_nl_block(values: Sequence[float]) -> bytes:
    """The extreme value gets the lowest level. The scale is then fitted with the squares as weights."""
    scale = max(values, key=abs) / IQ4_NL_LEVELS[0]
    codes = [min(range(16), key=lambda code: abs(value / scale - IQ4_NL_LEVELS[code])) for value in values]
    pairs = [(value, IQ4_NL_LEVELS[code]) for value, code in zip(values, codes)]
    fitted = sum(x ** 3 * level for x, level in pairs) / sum((x * level) ** 2 for x, level in pairs)
    return struct.pack("<e", fitted) + bytes(low | high << 4 for low, high in zip(codes, codes[16:]))


def quantize_iq4_nl(_: Row, source: random.Random, width: int, rows: int) -> Launch:
    values = random_tensor(source, "f32", rows * width)
    blocks = b"".join(iq4_nl_block(values.values[start:start + 32]) for start in range(0, rows * width, 32))
    multipliers, shifts = zip(*map(fast_divisor, [rows * width, rows * width, width]))
    divisors = [*multipliers, int.from_bytes(bytes(shifts), "little")]
    return Launch(push=[rows * width, *dense_shape(width, rows, 1, 1), width, rows, 1, 1,
                        *dense_shape(width // 32, rows, 1, 1)[4:], 0, *[0.0] * 4, *divisors, *divisors],
                  inputs={0: values.data}, output=1, groups=[tiles(rows * width, 32 * 32)], kind="u16",
                  expected=unpack("u16", blocks), tolerance=EXACT, fault="abs(x)=(x)")


def to_halves(_: Row, source: random.Random, count: int) -> Launch:
    values = random_tensor(source, "f32", count)
    return Launch(push=[1, count, count, count, count], inputs={0: values.data}, output=1, kind="f16",
                  groups=[tiles(count, 256 * 16)], expected=values.values, tolerance=HALF_VALUES,
                  fault=WRONG_INVOCATION)


def soft_max_back(_: Row, source: random.Random, width: int) -> Launch:
    rows, scale = 6, 0.125
    gradient = random_tensor(source, "f32", rows * width)
    shares = random_tensor(source, "f32", rows * width, limit=2 / width)
    pairs = list(zip(gradient.values, shares.values))
    sums = [sum(g * y for g, y in pairs[row * width:][:width]) for row in range(rows)]
    return Launch(push=[width, rows, scale, 0.0, 0.0, 0.0], inputs={0: gradient.data, 1: shares.data},
                  output=2, groups=[rows],
                  expected=[scale * (g - sums[index // width]) * y for index, (g, y) in enumerate(pairs)],
                  tolerance=FLOAT_SUMS, fault=WRONG_LOCAL_INVOCATION)


def split_k_reduce(_: Row, source: random.Random, count: int, parts: int) -> Launch:
    values = random_tensor(source, "f32", parts * count)
    return Launch(push=[count, parts], inputs={0: values.data}, output=1, groups=[tiles(count, 256 * 4)],
                  expected=[sum(values.values[index::count]) for index in range(count)],
                  tolerance=FLOAT_SUMS, fault=WRONG_INVOCATION)


def ssm_conv(row: Row, source: random.Random, channels: int, tokens: int) -> Launch:
    """Mamba's convolution along the tokens, with a bias and SiLU."""
    taps = 4
    length = tokens + taps - 1
    values, weights, bias = (random_tensor(source, "f32", channels * count) for count in (length, taps, 1))
    sums = [bias.values[channel] + sum(values.values[channel * length + token + tap] *
                                       weights.values[channel * taps + tap] for tap in range(taps))
            for token in range(tokens) for channel in range(channels)]
    return Launch(push=[4 * length, 4 * length * channels, 4 * taps, 4, 4 * channels, 4 * channels * tokens,
                        taps, length, channels, tokens, 1],
                  inputs={0: values.data, 1: weights.data, 2: bias.data}, output=3,
                  groups=[tiles(channels, constant(row, 0)), tiles(tokens, constant(row, 1))],
                  expected=[x / (1 + math.exp(-x)) for x in sums], tolerance=FLOAT_SUMS,
                  fault="exp(x)=exp(1.001 * (x))")


CASES = [
    Case("ggml_conv2d_f16_f32_128x128", convolution, size=(14, 14), channels=8, filters=128),
    Case("ggml_conv3d_f32_64x32", convolution, size=(6, 5, 3), channels=8, filters=64),
    Case("ggml_add_id_f32", add_id, width=2880),
    Case("ggml_cpy_f32_iq4_nl", quantize_iq4_nl, width=1024, rows=2),
    Case("ggml_dequant_f32", to_halves, count=8000),
    Case("ggml_soft_max_back_f32", soft_max_back, width=1000),
    Case("ggml_split_k_reduce", split_k_reduce, count=4000, parts=4),
    Case("ggml_ssm_conv_f32", ssm_conv, channels=128, tokens=27),
]
