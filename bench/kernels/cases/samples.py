"""Launches of the simulation, culling and image shaders of Sascha Willems' and Khronos' Vulkan samples.

Uniform blocks and push constants are listed in the order of the shader's own block, with its padding.
"""
import math
import random
from typing import Sequence

from corpus import Row

from ..emulate import Texels
from ..launch import (EXACT, FLOAT_SUMS, HALF_SUMS, HALF_VALUES, UNWRITTEN, WRONG_INVOCATION, Case, Launch,
                      words)
from ..tensors import numbers, pack, random_tensor

FLOAT_CHAINS = 1e-4  # for results of divisions and roots, whose errors a stiff spring or a power magnifies
ONE_LEVEL = 1.5 / 255  # of a channel of 8 bits

# The planes of a view along -z with a right angle of sight, as (a, b, c, d) with the inside positive.
SLANT = math.sqrt(0.5)
FRUSTUM = [(SLANT, 0, -SLANT, 0), (-SLANT, 0, -SLANT, 0), (0, SLANT, -SLANT, 0), (0, -SLANT, -SLANT, 0),
           (0, 0, -1, -0.1), (0, 0, 1, 100)]


def is_inside(planes: Sequence[Sequence[float]], centre: Sequence[float], radius: float) -> bool:
    x, y, z = centre
    return all(a * x + b * y + c * z + d + radius >= 0 for a, b, c, d in planes)


def cloth(_: Row, source: random.Random, normals: bool) -> Launch:
    """A rumpled sheet whose middle has reached the sphere."""
    side, gap = 30, 5 / 29

    def shaken(*values: float) -> list[float]:
        return [value + source.uniform(-0.01, 0.01) for value in values]

    particles = [value for row in range(side) for column in range(side)
                 for value in [*shaken(column * gap - 2.5, -0.9, row * gap - 2.5), 1, *shaken(0, 1, 0), 0,
                               column / side, row / side, 0, 0, 0, 1, 0, 0]]
    parameters = words(0.0005, 0.1, 2000.0, 0.25, gap, gap, gap * math.sqrt(2), 1.0, *[0.0] * 4,
                       0.0, 9.8, 0.0, 0.0, side, side, 0, 0)
    data = pack("f32", particles)
    return Launch(push=[int(normals)], inputs={0: data, 1: data, 2: parameters}, output=1,
                  groups=[side // 10, side // 10], expected=None, tolerance=FLOAT_CHAINS,
                  fault="length(x)=(1.01 * length(x))")


def cull_and_choose_detail(_: Row, source: random.Random) -> Launch:
    centres = [(2.0 * x - 15.25, 2.0 * y - 3.25, -5.0 * z - 2) for x in range(16) for y in range(4)
               for z in range(8)]
    levels = [(1000 * level, 900 - 100 * level, 5.0 + 5 * level, 0) for level in range(6)]

    def command(centre: Sequence[float]) -> list[int]:
        if not is_inside(FRUSTUM, centre, 1):
            return [UNWRITTEN, 0, UNWRITTEN, UNWRITTEN, UNWRITTEN]
        first, count, *_ = next((level for level in levels if math.hypot(*centre) < level[2]), levels[-1])
        return [count, 1, first, UNWRITTEN, UNWRITTEN]

    view = pack("f32", [0] * 36 + [value for plane in FRUSTUM for value in plane])
    return Launch(push=[], inputs={0: b"".join(words(*centre, 2.0) for centre in centres), 2: view,
                                   3: bytes(28), 4: b"".join(words(*level) for level in levels)},
                  output=1, kind="u32", groups=[len(centres) // 16],
                  expected=[word for centre in centres for word in command(centre)], tolerance=EXACT,
                  fault="distance(x, y)=(1.05 * distance(x, y))")


def cull(_: Row, source: random.Random, models: int) -> Launch:
    """The shader does not test the top and bottom planes."""
    near, far = 0.1, 100
    spheres = [numbers("f32", [*(source.uniform(-60, 60) for _ in range(3)), source.uniform(1, 5)])
               for _ in range(models)]
    projection = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, (far + near) / (near - far), -1,
                  0, 0, 2 * far * near / (near - far), 0]
    seen = [is_inside(FRUSTUM[:2] + FRUSTUM[4:], sphere.values[:3], sphere.values[3]) for sphere in spheres]
    return Launch(push=[], inputs={0: b"".join(sphere.data + bytes(16) for sphere in spheres),
                                   2: pack("f32", [0] * 32 + projection) + words(models, 0, 0, 0)},
                  output=3, kind="u32", groups=[math.ceil(models / 64)],
                  expected=[word for visible in seen for word in [UNWRITTEN, int(visible), *[UNWRITTEN] * 3]],
                  tolerance=EXACT, fault="sqrt(x)=(x)")


def attract_bodies(_: Row, source: random.Random, bodies: int) -> Launch:
    """The first workgroup of the dispatch. The shader takes 256 of every 1,024 bodies as attractors."""
    step, gravity, power, soften = 0.05, 0.002, 0.75, 0.05
    state = numbers("f32", [source.uniform(*bounds) for _ in range(bodies)
                            for bounds in [*[(-2, 2)] * 3, (1, 4), *[(-1, 1)] * 3, (0, 0.9)]])
    attractors = [(state.values[8 * body:8 * body + 3], state.values[8 * body + 3])
                  for body in range(bodies) if body % 1024 < 256]
    expected = list(state.values)
    for start in range(0, 8 * 256, 8):
        here = expected[start:start + 3]
        pulls = [gravity * mass / (math.dist(here, there) ** 2 + soften) ** power
                 for there, mass in attractors]
        for axis in range(3):
            expected[start + 4 + axis] += step * sum(pull * (there[axis] - here[axis])
                                                     for pull, (there, _) in zip(pulls, attractors))
        expected[start + 7] += 0.1 * step
    return Launch(push=[], inputs={0: state.data, 1: words(step, bodies, gravity, power, soften)}, output=0,
                  groups=[1], expected=expected, tolerance=FLOAT_SUMS, fault="pow(x, y)=pow(x, y + 0.01)")


def move_bodies(_: Row, source: random.Random, bodies: int) -> Launch:
    step, time_factor = 0.5, 0.05
    state = random_tensor(source, "f32", 8 * bodies)
    return Launch(push=[], inputs={0: state.data, 1: words(step, bodies)}, output=0, groups=[bodies // 256],
                  expected=[value + (step * time_factor * state.values[index + 4] if index % 8 < 4 else 0)
                            for index, value in enumerate(state.values)],
                  tolerance=FLOAT_SUMS, fault=WRONG_INVOCATION)


def particles(_: Row, source: random.Random, count: int) -> Launch:
    """Some of them bounce off the edge."""
    before, after = (random_tensor(source, "f32", 8 * count) for _ in range(2))
    return Launch(push=[], inputs={0: before.data, 1: after.data, 2: words(0.04, 0.3, -0.2, count)}, output=1,
                  groups=[count // 256], expected=None, tolerance=FLOAT_CHAINS,
                  fault="sqrt(x)=(1.01 * sqrt(x))")


def ray_tracing(_: Row, source: random.Random, width: int, height: int) -> Launch:
    """Three spheres in a room."""
    spheres = [(1.75, -0.5, 0.0, 1.0), (0.0, 1.0, -0.5, 1.0), (-1.75, -0.75, -0.5, 1.25)]
    walls = [(*(side * float(axis == along) for axis in range(3)), 4.0)
             for along in range(3) for side in (1, -1)]
    scene = b"".join(words(*shape, source.random(), source.random(), source.random(), 32.0,
                           number, int(shape in walls), 0, 0)
                     for number, shape in enumerate([*spheres, *walls]))
    view = pack("f32", [1.1, 0.7, 2.0, width / height, 0, 0, 0, 0, 0.13, -0.11, 3.9, 0, *[0] * 20])
    return Launch(push=[], inputs={0: bytes(4 * width * height), 1: view, 2: scene}, output=0, kind="u8",
                  texels={0: Texels("rgba8", (width, height))}, groups=[width // 16, height // 16],
                  expected=None, tolerance=ONE_LEVEL, fault="sqrt(x)=(1.05 * sqrt(x))")


def sharpen(_: Row, source: random.Random, side: int) -> Launch:
    picture = bytes(source.choices(range(110, 146), k=4 * side * side))

    def sharpened(x: int, y: int, channel: int) -> int:
        around = sum(picture[4 * (row * side + column) + channel] for row in range(side)[max(y - 1, 0):y + 2]
                     for column in range(side)[max(x - 1, 0):x + 2])
        return 255 if channel == 3 else min(max(10 * picture[4 * (y * side + x) + channel] - around, 0), 255)

    image = Texels("rgba8", (side, side))
    return Launch(push=[], inputs={0: picture, 1: bytes(len(picture))}, texels={0: image, 1: image}, output=1,
                  kind="u8", groups=[side // 16, side // 16],
                  expected=[sharpened(x, y, channel) for y in range(side) for x in range(side)
                            for channel in range(4)],
                  tolerance=EXACT, fault="clamp(x, y, z)=clamp(0.99 * (x), y, z)")


def blur_down(_: Row, source: random.Random, width: int, height: int) -> Launch:
    """A step of bloom, from an image of twice the size."""
    picture = pack("f16", [4 * source.random() ** 4 for _ in range(16 * width * height)])
    return Launch(push=[width, height, 1 / width, 1 / height, 0.5 / width, 0.5 / height],
                  inputs={0: picture, 1: bytes(8 * width * height)}, output=1, kind="f16",
                  texels={0: Texels("rgba16f", (2 * width, 2 * height), "linear"),
                          1: Texels("rgba16f", (width, height))},
                  groups=[math.ceil(width / 8), math.ceil(height / 8)], expected=None,
                  tolerance=2 * HALF_VALUES, fault="textureLod(t, uv, lod)=textureLod(t, uv + 0.001, lod)")


def blobs(_: Row, source: random.Random, count: int) -> Launch:
    """A corner of the picture, with the blobs around it. The push constants have 16 bits each."""
    side = 16
    shapes = pack("f16", [source.uniform(*bounds) for _ in range(count)
                          for bounds in [(-0.6, -0.4), (-0.6, -0.4), (0.4, 0.8), (4, 8)]])
    push = pack("u16", [count]) + pack("f16", [0.125]) + pack("u16", [2, 1])
    return Launch(push=[int.from_bytes(push[start:start + 4], "little") for start in (0, 4)],
                  inputs={0: shapes, 1: bytes(8 * side * side)}, texels={1: Texels("rgba16f", (side, side))},
                  output=1, kind="f16", groups=[side // 8, side // 8], expected=None, tolerance=HALF_SUMS,
                  fault="max(x, y)=max(1.02hf * (x), y)")


def game_of_life(_: Row, source: random.Random, side: int) -> Launch:
    cells = b"".join(source.randbytes(4) if source.random() < 0.3 else bytes(4) for _ in range(side * side))
    return Launch(push=[], inputs={0: bytes(len(cells)), (1, 0): cells}, output=0, kind="u8",
                  texels={0: Texels("rgba8", (side, side)), (1, 0): Texels("rgba8", (side, side), "nearest")},
                  groups=[side // 8, side // 8], expected=None, tolerance=ONE_LEVEL,
                  fault="notEqual(x, y)=greaterThan(x, y + 0.5)")


CASES = [
    Case("sascha_cloth", cloth, normals=False),
    Case("sascha_cloth", cloth, normals=True),
    Case("sascha_cull", cull_and_choose_detail),
    Case("sascha_nbody_calculate", attract_bodies, bodies=2048),
    Case("sascha_particle", particles, count=1024),
    Case("sascha_raytracing", ray_tracing, width=48, height=32),
    Case("sascha_sharpen", sharpen, side=32),
    Case("samples_blobs_fp16", blobs, count=16),
    Case("samples_blur_down", blur_down, width=30, height=17),
    Case("samples_cull", cull, models=500),
    Case("samples_life_update", game_of_life, side=32),
    Case("samples_nbody_integrate", move_bodies, bodies=1024),
]
