"""A launch of a shader: its data, what it must write, and how our code runs it."""
import random
import struct
from dataclasses import dataclass
from typing import Any, Callable, Mapping, Optional, Sequence, Union

from corpus import Failure, Row, rows

from .emulate import Dispatch, Outcome, Place, differences, emulate
from .tensors import pack, unpack

# Tolerances, as shares of the largest expected value.
EXACT = 0.0
FLOAT_SUMS = 2e-6
FLOAT_ANGLES = 1e-4  # an angle of some hundred radians has lost that much before its sine is taken
HALF_VALUES = 1e-3
HALF_SUMS = 1e-2

# The output starts as this, and so does a margin after it, so that a missing or a stray store shows.
UNWRITTEN = 12344
MARGIN = 64

UNUSED = bytes(16)  # for a binding that the launch does not touch

Binding = Union[int, Place]  # a number alone is a binding of set 0


def place_of(binding: Binding) -> Place:
    return (0, binding) if isinstance(binding, int) else binding


def words(*values: Union[int, float]) -> bytes:
    """Lays out 32-bit members: a Python float as a float, and an int as an int or a uint."""
    return b"".join(struct.pack("<f" if isinstance(value, float) else "<i" if value < 0 else "<I", value)
                    for value in values)


def largest(values: Sequence[float]) -> float:
    return max(abs(value) for value in values)


@dataclass(frozen=True)
class Launch:
    push: Sequence[Union[int, float]]
    inputs: Mapping[Binding, bytes]  # they include the output, if it is read too or `expected` is None
    output: Binding
    groups: Sequence[int]
    expected: Optional[Sequence[float]]  # None if there is no reference, and ACO's code is the judge
    tolerance: float
    fault: str  # a macro that makes the shader slightly wrong, to show that the comparison notices
    kind: str = "f32"  # of the output
    wave64_spec: str = ""  # constants that replace the row's in wave64

    def dispatch(self) -> Dispatch:
        buffers = {place_of(binding): data for binding, data in self.inputs.items()}
        output = place_of(self.output)
        initial = buffers.get(output) or pack(self.kind, [UNWRITTEN] * len(self.expected or ()))
        buffers[output] = initial + pack(self.kind, [UNWRITTEN] * MARGIN)
        return Dispatch(words(*self.push), buffers, self.groups, output, self.kind)

    def expected_from(self, peer: Outcome) -> Sequence[float]:
        """The reference's values, or else the peer's. Those prove nothing unless it has written them."""
        if self.expected is not None:
            return self.expected
        initial = unpack(self.kind, self.inputs[self.output])
        values = peer.values[:len(initial)]
        allowed = self.tolerance * largest(values)
        if len({value for value, before in zip(values, initial) if abs(value - before) > allowed}) < 2:
            raise Failure("the launch writes too little for a comparison to mean anything")
        return values

    def wrong_values(self, outcome: Outcome, expected: Sequence[float]) -> str:
        """Empty if the output is as expected, and its margin is untouched."""
        allowed = self.tolerance * largest(expected)
        return differences(outcome.values, [*expected, *[UNWRITTEN] * MARGIN], allowed)


class Case:
    """A shader and a shape. `prepare` takes the row, a seeded source of random numbers, and the shape."""

    def __init__(self, row: Union[str, Row], prepare: Callable[..., Launch], **shape: Any) -> None:
        """A name stands for that row of the corpus, which is looked up only if the case is run."""
        self.source, self.prepare, self.shape = row, prepare, shape
        self.row_name = row if isinstance(row, str) else row.name
        self.name = " ".join([self.row_name, *(f"{key}={value}" for key, value in shape.items())])

    def row(self) -> Row:
        return rows([self.source])[0] if isinstance(self.source, str) else self.source

    def launch(self, row: Row) -> Launch:
        return self.prepare(row, random.Random(self.name), **self.shape)


def cases_matching(cases: Sequence[Case], patterns: Sequence[str]) -> list[Case]:
    chosen = [case for case in cases if not patterns or any(wanted in case.name for wanted in patterns)]
    if not chosen:
        raise Failure(f"no launch matches {' '.join(patterns)}")
    return chosen


def run(row: Row, launch: Launch, target: str, options: Sequence[str]) -> Outcome:
    """Compiles the row with wavecc, and runs it."""
    dispatch = launch.dispatch()
    files = {f"{number}-{binding}.bin": data for (number, binding), data in dispatch.buffers.items()}
    buffers = [f"--buffer={number}:{binding}={name}"
               for (number, binding), name in zip(dispatch.buffers, files)]
    push = ["--push", "push.bin"] if dispatch.push else []
    spec = ["--spec", launch.wave64_spec] if launch.wave64_spec and "-mwavefrontsize64" in options else []
    number, binding = dispatch.output
    return emulate([*row.arguments(target), "--verify", *push, *buffers, *spec, *options],
                   {**files, "push.bin": dispatch.push}, launch.groups, f"{number}:{binding}:{launch.kind}")
