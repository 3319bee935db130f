"""Launches of the stages of parallel-rdp, a renderer for the Nintendo 64, on a batch of random triangles.

The records are those of its data_structures.h. Rows count quarters of a pixel, columns have 15 bits of
fraction, and colours and texture coordinates have 16. All of it is integer code, so results must be exact.
"""
import math
import random
import struct
from dataclasses import dataclass
from typing import Sequence

from corpus import Row

from ..emulate import Texels
from ..launch import EXACT, Binding, Case, Launch, words

TILE, TILES_IN_ROW, MASKS_IN_TILE = 8, 128, 8  # as the rows' constants have them
TILE_PIXELS = TILE * TILE
ONE = 1 << 15
DEPTH_TEST, DEPTH_UPDATE, FORCE_BLEND, READ_IMAGE, ANTIALIAS, DITHER = 1, 2, 8, 16, 128, 256
FRAME_BUFFER = words(2, -4, 2, 0)  # of 16-bit pixels


@dataclass(frozen=True)
class Triangle:
    """Its corners are (x, y) in pixels, from the top one down. No two have the same y."""
    corners: Sequence[tuple[float, int]]
    attributes: Sequence[int]  # colour, then (s, t, z, w), each with its slopes in x, along the edge and in y

    @property
    def rows(self) -> range:
        return range(self.corners[0][1], self.corners[2][1])

    def edge(self, upper: int, lower: int, y: float) -> float:
        (x0, y0), (x1, y1) = self.corners[upper], self.corners[lower]
        return x0 + (x1 - x0) * (y - y0) / (y1 - y0)

    def extent(self, y: float) -> list[float]:
        short_edge = self.edge(0, 1, y) if y < self.corners[1][1] else self.edge(1, 2, y)
        return sorted([self.edge(0, 2, y), short_edge])

    def covers(self, x: int, y: int) -> bool:
        left, right = self.extent(y)
        return y in self.rows and left <= x < right

    def tiles(self) -> list[tuple[int, int]]:
        return sorted({(x, y // TILE) for y in self.rows for left, right in [self.extent(y)]
                       for x in range(int(left) // TILE, int(right) // TILE + 1)})

    def setup(self) -> bytes:
        (top_x, top), (middle_x, middle), (_, bottom) = self.corners
        slopes = [round(ONE / 4 * (self.edge(*ends, 1) - self.edge(*ends, 0)))
                  for ends in ((0, 2), (0, 1), (1, 2))]
        long_edge_is_left = self.edge(0, 2, middle) < middle_x
        return struct.pack("<3i2h3ih2B", *(round(ONE * x) for x in (top_x, top_x, middle_x)), 4 * top,
                           4 * middle, *slopes, 4 * bottom, long_edge_is_left, 0)

    def span(self, y: int) -> bytes:
        lefts, rights = zip(*([round(8 * x) for x in self.extent(y + quarter / 4)] for quarter in range(4)))
        values = [self.attributes[part] + (y - self.rows[0]) * self.attributes[part + 8]
                  for part in (0, 1, 2, 3, 16, 17, 18, 19)]
        start, end = min(lefts) // 8, max(rights) // 8
        return struct.pack("<8i8H3ihH", *values, *lefts, *rights, int(self.edge(0, 2, y)), start, end,
                           end - start, 1)


def random_triangles(source: random.Random, count: int, width: int, height: int) -> list[Triangle]:
    """Each fits into a square of 32 pixels."""
    def gradients(starts: Sequence[int], limits: Sequence[int]) -> list[int]:
        return [*(start << 16 for start in starts),
                *(source.randint(-limit << 16, limit << 16) for _ in range(3) for limit in limits)]

    def triangle() -> Triangle:
        left, top = source.randint(0, width - 32), source.randint(0, height - 32)
        corners = [(left + source.uniform(0, 31), top + y) for y in sorted(source.sample(range(32), 3))]
        texture = [source.randrange(1024), source.randrange(1024), source.randrange(0x2000, 0x6000), 0x6000]
        return Triangle(corners, [*gradients(source.choices(range(64, 192), k=4), [2] * 4),
                                  *gradients(texture, [32, 32, 32, 64])])

    return [triangle() for _ in range(count)]


def setups(triangles: Sequence[Triangle]) -> bytes:
    return b"".join(triangle.setup() for triangle in triangles)


def attributes(triangles: Sequence[Triangle]) -> bytes:
    return b"".join(words(*triangle.attributes) for triangle in triangles)


def scissors(count: int, width: int, height: int) -> bytes:
    return words(0, 0, 4 * width, 4 * height) * count


def derived_setups(source: random.Random, count: int) -> bytes:
    """Random constants for the combiner and the blender, and a small slope of depth."""
    return b"".join(source.randbytes(44) + struct.pack("<H2B4h", 16, 4, 0, 0, 0, 0, 0) for _ in range(count))


def state_indices(count: int) -> bytes:
    """Every triangle takes the first state of each kind."""
    return bytes(16 * count)


def span_setup(_: Row, source: random.Random, count: int) -> Launch:
    width, height = 320, 240
    triangles = random_triangles(source, count, width, height)
    jobs = b"".join(struct.pack("<4H", number, triangle.rows[0], triangle.rows[-1], 0)
                    for number, triangle in enumerate(triangles))
    return Launch(push=[], inputs={0: setups(triangles), 1: attributes(triangles), (1, 0): jobs,
                                   2: scissors(count, width, height), 3: bytes(64 * 64 * count)},
                  texels={(1, 0): Texels("rgba16ui")}, output=3, kind="u32", groups=[count], expected=None,
                  tolerance=EXACT, fault="bitfieldExtract(x, y, z)=(bitfieldExtract(x, y, z) + 4096)")


def tile_binning(_: Row, source: random.Random, count: int) -> Launch:
    """The masks of each tile's triangles are judged, since the work list has no fixed order."""
    width, height = 192, 64
    triangles = random_triangles(source, count, width, height)
    tiles = TILES_IN_ROW * height // TILE
    masks = bytes(4 * MASKS_IN_TILE * tiles)
    return Launch(push=[width, height, count],
                  inputs={0: setups(triangles), 1: scissors(count, width, height), 2: state_indices(count),
                          3: masks, 4: bytes(4 * tiles), 5: masks, 6: bytes(16), 7: bytes(16 * 25 * count)},
                  output=3, kind="u32", groups=[math.ceil(count / 32), width // 64, height // 32],
                  expected=None, tolerance=EXACT, fault="clamp(x, y, z)=clamp(x + 1, y, z)")


def rasterizer(_: Row, source: random.Random, count: int) -> Launch:
    """A workgroup shades one triangle in one tile. The texture has 32 by 32 texels, and repeats."""
    triangles = random_triangles(source, count, 320, 240)
    work = [(*tile, number) for number, triangle in enumerate(triangles) for tile in triangle.tiles()]
    spans, offsets = b"", b""
    for triangle in triangles:
        offsets += words(len(spans) // 64, triangle.rows[0], triangle.rows[-1], 0)
        spans += b"".join(map(triangle.span, triangle.rows)) + bytes(64)
    texture = struct.pack("<6I8B", 0, 4 * 31, 0, 4 * 31, 0, 64, 0, 2, 0, 5, 0, 5, 0, 0)
    pixels = TILE_PIXELS * len(work)
    return Launch(push=[], inputs={0: setups(triangles), 1: attributes(triangles),
                                   2: derived_setups(source, count), 3: bytes(32), 4: state_indices(count),
                                   5: offsets, 6: spans, 7: source.randbytes(4096), 8: texture,
                                   9: bytes(4 * pixels), 10: bytes(4 * pixels), 11: bytes(pixels),
                                   12: bytes(pixels), (2, 0): FRAME_BUFFER,
                                   (1, 0): b"".join(words(x, y, index, number)
                                                    for index, (x, y, number) in enumerate(work))},
                  output=9, kind="u32", groups=[len(work)], expected=None, tolerance=EXACT,
                  fault="findLSB(x)=findMSB(x)")


def depth_blend(_: Row, source: random.Random, count: int) -> Launch:
    """Opaque and then translucent triangles, into a cleared frame. Its depths follow its colours."""
    width, height = 64, 32
    triangles = random_triangles(source, count, width, height)
    tiles = TILES_IN_ROW * height // TILE
    masks, firsts = [0] * (MASKS_IN_TILE * tiles), [0] * (MASKS_IN_TILE * tiles)
    coverage: list[int] = []
    depths: list[int] = []
    work = sorted((y, x, number) for number, triangle in enumerate(triangles) for x, y in triangle.tiles())
    for index, (tile_y, tile_x, number) in enumerate(work):
        place = MASKS_IN_TILE * (TILES_IN_ROW * tile_y + tile_x)
        firsts[place] = firsts[place] if masks[place] else index
        masks[place] |= 1 << number
        triangle = triangles[number]
        coverage += [255 if not triangle.covers(x, y) else
                     8 if triangle.covers(x - 1, y) and triangle.covers(x + 1, y) else source.randint(1, 7)
                     for y in range(TILE * tile_y, TILE * tile_y + TILE)
                     for x in range(TILE * tile_x, TILE * tile_x + TILE)]
        depths += [triangle.attributes[18] >> 13 << 9 | source.getrandbits(9) for _ in range(TILE_PIXELS)]
    common = DEPTH_TEST | READ_IMAGE | ANTIALIAS | DITHER
    opaque = struct.pack("<8BI4x", *[0, 0, 1, 1] * 2, common | DEPTH_UPDATE)
    translucent = struct.pack("<8BI4x", *[0, 0, 1, 0] * 2, common | FORCE_BLEND)
    indices = b"".join(struct.pack("<xB14x", number >= count * 3 // 4) for number in range(count))
    quotients = bytes(min(value // max(divisor, 1), 255) for divisor in range(16) for value in range(2048))
    inputs: dict[Binding, bytes] = {
        0: bytes(2 * width * height) + b"\xfc\xff" * (width * height), 1: bytes(2 * width * height),
        3: source.randbytes(4 * len(coverage)), 4: words(*depths), 5: source.randbytes(len(coverage)),
        6: bytes(coverage), 7: words(*firsts), (1, 2): derived_setups(source, count),
        (1, 5): opaque + translucent, (1, 6): indices, (1, 10): quotients, (1, 11): words(*masks),
        (1, 12): words(*(int(mask != 0) for mask in masks[::MASKS_IN_TILE])), (2, 0): FRAME_BUFFER}
    return Launch(push=[0, width * height, width, height, 1], inputs=inputs, texels={(1, 10): Texels("r8ui")},
                  output=0, kind="u16", groups=[width // TILE, height // TILE], expected=None,
                  tolerance=EXACT, fault="findLSB(x)=findMSB(x)")


CASES = [
    Case("rdp_span_setup", span_setup, count=8),
    Case("rdp_tile_binning", tile_binning, count=60),
    Case("rdp_rasterizer_shaded", rasterizer, count=6),
    Case("rdp_rasterizer_textured", rasterizer, count=6),
    Case("rdp_rasterizer_two_cycle_lod", rasterizer, count=6),
    Case("rdp_depth_blend_rgba5551", depth_blend, count=24),
]
