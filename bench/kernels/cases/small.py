"""Launches of the shaders in kernels/small, each of which shows one way to be slower than ACO.

Every shader reads binding 0 and writes binding 1. Floats are small whole numbers, so that no order of
summation rounds, and the results must be exact.
"""
import itertools
import random
from pathlib import Path
from typing import Callable, Sequence

from corpus import Row

from ..launch import EXACT, UNWRITTEN, WRONG_INVOCATION, WRONG_LOCAL_INVOCATION, Case, Launch
from ..tensors import pack

FOLDER = Path(__file__).parents[1] / "small"


def whole_numbers(source: random.Random, count: int, limit: int = 100) -> list[int]:
    return source.choices(range(-limit, limit + 1), k=count)


def exact(a: Sequence[int], b: Sequence[int], push: Sequence[int] = (), groups: Sequence[int] = (1,),
          kind: str = "f32", fault: str = WRONG_INVOCATION) -> Launch:
    return Launch(push, {0: pack(kind, a)}, 1, groups, b, EXACT, fault, kind)


def barrier_wait(_: Row, source: random.Random) -> Launch:
    a = source.choices(range(1000), k=256)
    return exact(a, [*itertools.accumulate(a[:128]), *itertools.accumulate(a[128:])], groups=[2], kind="u32")


def branch_in_loop(_: Row, source: random.Random) -> Launch:
    a = whole_numbers(source, 4 * 192 * 8, limit=2)

    def term(index: int) -> int:
        u, v, m = (a[4 * (index + offset):][:4] for offset in (0, 64, 128))
        scale, bias = (m[1], m[0]) if m[0] else (1, 0)
        return sum((x * scale + bias) * (y * scale + bias) for x, y in zip(u, v))

    return exact(a, [sum(term(t + 192 * k) for k in range(8)) for t in range(64)])


def guarded_loads(_: Row, source: random.Random) -> Launch:
    a = whole_numbers(source, 500)
    return exact(a, (a + [0] * 12)[511::-8], push=[5], fault=WRONG_LOCAL_INVOCATION)


def half_shuffle(_: Row, source: random.Random) -> Launch:
    a = whole_numbers(source, 4 * 64)
    return exact(a, [sum(a[t // 8 * 32 + k::4][:8]) for t in range(64) for k in range(4)])


def idle_waves(_: Row, source: random.Random) -> Launch:
    a = whole_numbers(source, 512)
    return exact(a, [sum(a)] * 512, fault=WRONG_LOCAL_INVOCATION)


def indexed_array(_: Row, source: random.Random) -> Launch:
    a = whole_numbers(source, 16 * 64)
    return exact(a, [value - max(0, *a[index % 64::64]) for index, value in enumerate(a)], push=[16])


def long_address(_: Row, source: random.Random) -> Launch:
    def scramble(x: int) -> int:
        for k in range(7):
            x = min((x ^ x >> 3 + k) * 5 + k, 99991)
        return x

    a = whole_numbers(source, 99992)
    return exact(a, [2 * a[scramble(index)] for index in range(256)])


def neighbours(_: Row, source: random.Random) -> Launch:
    a = whole_numbers(source, 3 + 256)
    return exact(a, [UNWRITTEN] * 3 + [2 * value for value in a[3:]], push=[3])


def paired_chains(_: Row, source: random.Random) -> Launch:
    iterations = 4
    a = whole_numbers(source, 4 * 1024, limit=4)

    def total(x: int, y: int) -> int:
        return sum(a[4 * (x + i) + n] * a[4 * (y + i) + n] for i in range(iterations) for n in range(32))

    return exact(a, [total((t & 3) * 72 + r * 9, 512 + (t >> 4) * 36 + c * 9)
                     for c in range(4) for r in range(8) for t in range(128)], push=[iterations],
                 fault="fma(x, y, z)=fma(x, y, z + 1.0)")


def rolled_loop(_: Row, source: random.Random) -> Launch:
    a = whole_numbers(source, 64 * 1024)
    return exact(a, [sum(a[t::1024]) for t in range(128)], groups=[2])


def small_table(_: Row, source: random.Random) -> Launch:
    """The data never picks the last two widths, since GLSL does not define a shift by 32 or more."""
    widths = [2, 5, 9, 14, 20, 27]
    a = [source.getrandbits(29) << 3 | source.randrange(len(widths)) for _ in range(64)]
    return exact(a, [x >> widths[x & 7] for x in a], kind="u32")


def transpose(_: Row, source: random.Random) -> Launch:
    """Two tiles, one below the other."""
    size = 1024
    a = whole_numbers(source, 64 * size)
    return exact(a, [a[x * size + y] if x < 64 else UNWRITTEN for y in range(32) for x in range(size)],
                 groups=[1, 2], fault="gl_WorkGroupID=gl_WorkGroupID.xxx")


def unqualified_input(_: Row, source: random.Random) -> Launch:
    a = [3, *whole_numbers(source, 511)]
    return exact(a, [3 * value for value in a])


def case(prepare: Callable[[Row, random.Random], Launch], suffix: str = "", *flags: str) -> Case:
    name = prepare.__name__.replace("_", "-")
    return Case(f"small_{name}{suffix}", prepare, lambda row: Row(row, FOLDER, f"{name}.comp", None, flags))


CASES = [
    case(barrier_wait),
    case(branch_in_loop),
    case(guarded_loads),
    case(half_shuffle),
    case(idle_waves),
    case(indexed_array),
    case(long_address),
    case(neighbours),
    case(paired_chains),
    case(rolled_loop),
    case(small_table),
    case(transpose),
    case(transpose, "-tiled", "-DPITCH=33"),
    case(unqualified_input),
]
