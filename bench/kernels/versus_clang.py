"""Counts the instructions that one computation executes as GLSL from wavecc and as OpenCL C from clang.

The twins in pairs/ are written alike, statement for statement. Each takes its input buffers, an output buffer
of zeros, and some whole numbers, in that order. Floats are small whole numbers, so that no order of summation
rounds, and the twins must give the same bits.
"""
import os
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from corpus import BUILD, Failure, Goal, geometric_mean, output_of

from .emulate import Outcome, Profile, differences, emulate
from .tensors import pack

CLANG = os.environ.get("CLANG") or "clang-22"
SOURCES = Path(__file__).with_name("pairs")


@dataclass(frozen=True)
class Pair:
    name: str
    inputs: Sequence[tuple[str, int]]  # the kind and count of each: f32, or u32 for random bits
    output_words: int
    numbers: Sequence[int]
    groups: Sequence[int]


PAIRS = [
    Pair("product", [("f32", 64 * 128), ("f32", 128 * 128)], 64 * 128, [128, 128], [2, 1]),
    Pair("quantized_dot", [("u32", 16 * 512), ("f32", 16 * 128), ("f32", 4096)], 16, [128], [16]),
    Pair("reduce", [("f32", 20000)], 4, [20000, 4], [4]),
    Pair("stencil", [("f32", 70 * 45)], 70 * 45, [70, 45], [5, 6]),
    Pair("histogram", [("u32", 10000)], 256, [10000, 4], [4]),
    Pair("scan", [("u32", 4000)], 4000, [4000], [4]),
    Pair("transpose", [("u32", 100 * 75)], 100 * 75, [100, 75], [4, 3]),
    Pair("collatz", [("u32", 1000)], 1000, [1000], [16]),
    Pair("nearest", [("f32", 500 * 4), ("f32", 50 * 4)], 500, [500, 50], [8]),
]


def random_buffer(source: random.Random, kind: str, count: int) -> bytes:
    if kind == "u32":
        return source.randbytes(4 * count)
    return pack(kind, [source.randint(-4, 4) for _ in range(count)])


def buffers_of(pair: Pair) -> dict[str, bytes]:
    source = random.Random(pair.name)
    contents = [*(random_buffer(source, *shape) for shape in pair.inputs), bytes(4 * pair.output_words)]
    return {f"{place}.bin": data for place, data in enumerate(contents)}


def run_glsl(pair: Pair, target: str, options: Sequence[str]) -> Outcome:
    files = buffers_of(pair)
    arguments = [str(SOURCES / f"{pair.name}.comp"), f"-mcpu={target}", "--verify", *options,
                 "--push", "u32:" + ",".join(map(str, pair.numbers)),
                 *(f"--buffer={place}={name}" for place, name in enumerate(files))]
    return emulate(arguments, files, pair.groups, f"{len(pair.inputs)}:u32")


def run_opencl(pair: Pair, target: str, options: Sequence[str]) -> Outcome:
    path = BUILD / "bench" / f"{pair.name}-{target}.hsaco"
    path.parent.mkdir(parents=True, exist_ok=True)
    output_of([CLANG, "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-nogpulib", "-cl-std=CL2.0", "-O3",
               *(option for option in options if option == "-mwavefrontsize64"),
               str(SOURCES / f"{pair.name}.cl"), "-o", str(path)])
    files = buffers_of(pair)
    arguments = [str(path), *(f"--arg={argument}" for argument in [*files, *pair.numbers])]
    return emulate(arguments, files, pair.groups, f"{len(pair.inputs)}:u32")


def compare(pair: Pair, target: str, options: Sequence[str]) -> tuple[Profile, Profile]:
    """The emulator's reports on clang's code are not ours to judge; docs/emulator.md lists them."""
    ours, theirs = run_glsl(pair, target, options), run_opencl(pair, target, options)
    problem = ours.reports or differences(ours.values, theirs.values, 0)
    if problem or not any(ours.values):
        raise Failure(problem or "nothing was written")
    return ours.profile, theirs.profile


def measure(patterns: Sequence[str], target: str, options: Sequence[str]) -> list[Goal]:
    pairs = [pair for pair in PAIRS if not patterns or any(wanted in pair.name for wanted in patterns)]
    if not pairs:
        raise Failure(f"no pair of kernels matches {' '.join(patterns)}")
    print(f"\n{target:16}", *(f"{heading:>14}  clang ratio" for heading in ("executed", "work", "cycles")))
    ratios = []
    for pair in pairs:
        try:
            profiles = compare(pair, target, options)
        except Failure as failure:
            print(f"FAILED {pair.name}: {failure}")
            continue
        figures = list(zip(*((profile.instructions, profile.work, profile.cycles) for profile in profiles)))
        ratios.append([ours / theirs for ours, theirs in figures])
        print(f"{pair.name:16}", *(f"{ours:14}{theirs:7}{ours / theirs:6.2f}" for ours, theirs in figures))
    return [Goal(f"{target}: twin kernels that agree", len(ratios), len(pairs), more_is_better=True),
            Goal(f"{target}: executed instructions / clang's", geometric_mean(row[0] for row in ratios), 1),
            Goal(f"{target}: the same without waits and hints", geometric_mean(row[1] for row in ratios), 1)]
