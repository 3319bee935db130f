"""The corpus of real shaders, what ACO makes of each, and the programs that the benchmarks run."""
import concurrent.futures
import math
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Optional, Sequence, TypeVar

BENCH = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("BUILD") or BENCH.parent / "build").resolve()
WAVECC = str(BUILD / "wavecc")
GLSLC = os.environ.get("GLSLC") or "glslc"
TIMEOUT_SECONDS = 60
RADV_ASSUMPTIONS = "--assume=in-bounds,no-alias"

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Row:
    name: str
    folder: Path
    path: str
    spec: Optional[str]
    flags: Sequence[str]

    def glslc_arguments(self) -> list[str]:
        return ["-fshader-stage=compute", "--target-env=vulkan1.3", *self.flags, str(self.folder / self.path)]

    def spec_arguments(self) -> list[str]:
        return ["--spec", self.spec] if self.spec else []

    def wave64_spec(self) -> str:
        """What a row with cooperative matrices needs in wave64: as many subgroups, and their new size."""
        if "-DCOOPMAT=1" not in self.flags:
            return ""
        invocations = int(dict(pair.split("=") for pair in (self.spec or "").split(","))["0"])
        subgroup_size = {"mul_mm.comp": ",10=64", "flash_attn_cm1.comp": ",8=64"}
        return f"0={2 * invocations}{subgroup_size.get(Path(self.path).name, '')}"

    def arguments(self, target: str, options: Sequence[str] = ()) -> list[str]:
        spec = self.wave64_spec() if "-mwavefrontsize64" in options else ""
        return [*options, f"-mcpu={target}", *self.spec_arguments(), *(["--spec", spec] if spec else []),
                *self.glslc_arguments()]


@dataclass(frozen=True)
class Peer:
    """ACO's figures for a row."""
    work: int
    waves: int
    uses_scratch: bool
    has_real_workgroup: bool
    is_timed: bool  # not a matrix row, which Debian 12's RADV cannot compile


def read_table(name: str) -> list[list[str]]:
    lines = (BENCH / "corpus" / name).read_text().splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def checkout(repository: str) -> Path:
    folder = Path(os.environ.get("CORPUS", "")).resolve() / repository.replace("/", "+")
    if not folder.is_dir():
        sys.exit(f"bench: set CORPUS to a folder that holds {folder.name}; bench/README.md says how")
    return folder


def resolve_flag(flag: str, folder: Path) -> str:
    return f"-I{folder / flag[2:]}" if flag.startswith("-I") and flag[2:] else flag


def rows(patterns: Sequence[str] = ()) -> list[Row]:
    """The rows whose names hold any of the patterns; a pattern that is a whole name stands for that row."""
    table = read_table("shaders.tsv")
    names = {fields[0] for fields in table}
    chosen = []
    for name, repository, _, path, spec, flags in table:
        if not patterns or any(name == wanted if wanted in names else wanted in name for wanted in patterns):
            folder = checkout(repository)
            words = [] if flags == "-" else [resolve_flag(flag, folder) for flag in flags.split(" ")]
            chosen.append(Row(name, folder, path, None if spec == "-" else spec, words))
    if not chosen:
        sys.exit(f"bench: no row matches {' '.join(patterns)}")
    return chosen


def peers(target: str) -> dict[str, Peer]:
    """Empty for a target that ACO does not have."""
    if not (BENCH / "corpus" / f"aco-{target}.tsv").exists():
        return {}
    return {name: Peer(int(work), int(waves), int(spills) > 0 or int(scratch) > 0, group != "1x1x1",
                       ms != "-")
            for name, group, work, _, _, _, spills, scratch, _, waves, ms in read_table(f"aco-{target}.tsv")}


class Failure(Exception):
    """A program that a benchmark runs has failed."""


def output_of(command: Sequence[str], **environment: str) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                              timeout=TIMEOUT_SECONDS, env={**os.environ, **environment})
    except subprocess.TimeoutExpired:
        raise Failure(f"no answer in {TIMEOUT_SECONDS} seconds") from None
    except OSError as error:
        raise Failure(f"cannot run {shlex.quote(command[0])}: {error.strerror}") from None
    if done.returncode:
        lines = done.stderr.splitlines()
        errors = [line for line in lines if "error" in line] or lines or [f"status {done.returncode}"]
        raise Failure(errors[0].replace(os.environ.get("CORPUS", "") + "/", "", 1))
    return done.stdout


def attempt_all(work: Callable[[Row], Answer], chosen: Sequence[Row]) -> dict[str, Answer]:
    """Does the work for each row, on all cores. A row that fails is printed, and left out of the answer."""
    answers = {}
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        for row, future in [(row, pool.submit(work, row)) for row in chosen]:
            try:
                answers[row.name] = future.result()
            except Failure as failure:
                print(f"FAILED {row.name}: {failure}")
    return answers


def assumed_and_default(options: Sequence[str]) -> tuple[list[str], Optional[list[str]]]:
    """The options under which we are compared with ACO, and those of the figures that stand beside that.

    There are no second figures if the options name assumptions of their own.
    """
    if any(option.startswith("--assume") for option in options):
        return list(options), None
    return [RADV_ASSUMPTIONS, *options], list(options)


def geometric_mean(values: Iterable[float]) -> float:
    logarithms = [math.log(value) for value in values]
    return math.exp(sum(logarithms) / len(logarithms)) if logarithms else math.nan


@dataclass(frozen=True)
class Goal:
    """A measured figure beside the bound that it must meet, and the one that we aim for."""
    what: str
    measured: float
    must: float
    aim: Optional[float] = None
    more_is_better: bool = False
    by_default: Optional[float] = None  # where `measured` is under assumptions, the figure without them

    def holds(self) -> bool:
        return self.measured >= self.must if self.more_is_better else self.measured <= self.must


def print_goals(goals: Sequence[Goal]) -> None:
    def cell(figure: Optional[float]) -> str:
        return "" if figure is None else f"{figure:.3g}" if figure < 100 else f"{figure:.0f}"

    width = max(len(goal.what) for goal in goals)
    print(f"\n| {'What':{width}} | Measured | By default | Must reach |  Aim | Holds |")
    print(f"|{'-' * (width + 2)}|---------:|-----------:|-----------:|-----:|-------|")
    for goal in goals:
        print(f"| {goal.what:{width}} | {cell(goal.measured):>8} | {cell(goal.by_default):>10} "
              f"| {cell(goal.must):>10} | {cell(goal.aim):>4} | {'yes' if goal.holds() else 'NO':5} |")
