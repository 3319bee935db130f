"""One dispatch through `wavecc run`, and what comes back: the values of one buffer, a profile and reports."""
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Optional, Sequence

from corpus import WAVECC, Failure

CHECK_FAILED = 3
TIMEOUT_SECONDS = 600

Place = tuple[int, int]  # a descriptor set and a binding


@dataclass(frozen=True)
class Texels:
    """Makes a buffer's bytes a texel buffer, or with a size a 2D image."""
    format: str  # as GLSL names it
    size: Optional[tuple[int, int]] = None
    filter: Optional[str] = None  # "nearest" or "linear", if the image comes with a sampler. That one clamps


@dataclass(frozen=True)
class Dispatch:
    """A launch of a shader, whichever compiler has made its code."""
    push: bytes
    buffers: dict[Place, bytes]
    texels: dict[Place, Texels]  # for those that are not plain buffers
    groups: Sequence[int]
    output: Place  # of the buffer whose values are wanted
    kind: str  # of those values


@dataclass(frozen=True)
class Profile:
    waves: int
    instructions: int
    hints: int  # waits, delays, clauses and nops, which `instructions` includes
    vector_alu: int
    vector_memory: int
    lds: int
    trips: int  # round trips to vector memory that the waves wait for, one after another
    cycles: int
    alu_stalls: int
    memory_stalls: int
    hidden_stalls: int  # by other waves, so `cycles` leaves them out

    @property
    def cycles_alone(self) -> int:
        """If each wave had a SIMD to itself."""
        return self.cycles + self.hidden_stalls

    @property
    def work(self) -> int:
        return self.instructions - self.hints


@dataclass(frozen=True)
class Outcome:
    values: list[float]
    profile: Profile
    reports: str  # of the emulator's checks and the sanitizers; empty if they found nothing


def parse_profile(lines: Sequence[str]) -> Profile:
    totals = takewhile(bool, lines)  # the rows for source lines follow an empty one
    counts = {label.strip(): int(count) for label, count in (line.rsplit(maxsplit=1) for line in totals)}
    return Profile(counts["waves"], counts["instructions executed"], counts["waits and hints"],
                   counts["vector ALU"], counts["vector memory"], counts["LDS"], counts["memory round trips"],
                   counts["cycles, estimated"], counts["ALU stalls"], counts["memory stalls"],
                   -counts["hidden by other waves"])


def emulate(arguments: Sequence[str], files: dict[str, bytes], groups: Sequence[int], shown: str) -> Outcome:
    """The arguments may name the files. `shown` is the PLACE:TYPE whose values are wanted."""
    command = [WAVECC, "run", *arguments, "--groups", ",".join(map(str, groups)), "--print", shown,
               "--profile"]
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in files.items():
            Path(folder, name).write_bytes(contents)
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace",
                                  timeout=TIMEOUT_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failure(str(error)) from None
    lines = done.stdout.splitlines()
    start = next((index for index, line in enumerate(lines) if line.startswith("waves")), None)
    if start is None or done.returncode not in (0, CHECK_FAILED):
        raise Failure(done.stderr.rstrip() or f"status {done.returncode}")
    return Outcome([float(line) for line in lines[:start]], parse_profile(lines[start:]),
                   done.stderr.rstrip() if done.returncode else "")


def differences(values: Sequence[float], expected: Sequence[float], allowed: float) -> str:
    """Empty if no value is further than `allowed` from its twin. A NaN is far from everything."""
    if len(values) != len(expected):
        return f"{len(values)} values in place of {len(expected)}"
    wrong = [index for index, value in enumerate(values) if not abs(value - expected[index]) <= allowed]
    if not wrong:
        return ""
    return (f"{len(wrong)} of {len(values)} values differ; "
            f"element {wrong[0]} is {values[wrong[0]]:.9g}, not {expected[wrong[0]]:.9g}")
