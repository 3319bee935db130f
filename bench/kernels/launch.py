"""A launch of a shader: its data, what it must write, and how our code runs it."""
import random
import struct
from dataclasses import dataclass, field
from typing import Any, Callable, Mapping, Optional, Sequence, Union

from corpus import Failure, Row, rows

from .emulate import Dispatch, Outcome, Place, Texels, differences, emulate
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

# Faults that suit most shaders: the first invocation does the work of the second.
WRONG_INVOCATION = "gl_GlobalInvocationID=max(gl_GlobalInvocationID, uvec3(1, 0, 0))"
WRONG_LOCAL_INVOCATION = "gl_LocalInvocationID=max(gl_LocalInvocationID, uvec3(1, 0, 0))"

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
    texels: Mapping[Binding, Texels] = field(default_factory=dict)  # of the images and texel buffers

    @property
    def margin(self) -> list[float]:
        """An image has none."""
        return [] if self.output in self.texels else [UNWRITTEN] * MARGIN

    def dispatch(self) -> Dispatch:
        buffers = {place_of(binding): data for binding, data in self.inputs.items()}
        output = place_of(self.output)
        initial = buffers.get(output) or pack(self.kind, [UNWRITTEN] * len(self.expected or ()))
        buffers[output] = initial + pack(self.kind, self.margin)
        texels = {place_of(binding): form for binding, form in self.texels.items()}
        return Dispatch(words(*self.push), buffers, texels, self.groups, output, self.kind)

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
        return differences(outcome.values, [*expected, *self.margin], allowed)


def corpus_row(name: str) -> Row:
    return rows([name])[0]


class Case:
    """A shader and a shape. `prepare` takes the row, a seeded source of random numbers, and the shape."""

    def __init__(self, row_name: str, prepare: Callable[..., Launch],
                 find_row: Callable[[str], Row] = corpus_row, **shape: Any) -> None:
        self.row_name, self.prepare, self.find_row, self.shape = row_name, prepare, find_row, shape
        self.name = " ".join([self.row_name, *(f"{key}={value}" for key, value in shape.items())])

    def row(self) -> Row:
        return self.find_row(self.row_name)

    def launch(self, row: Row) -> Launch:
        return self.prepare(row, random.Random(self.name), **self.shape)


def cases_matching(cases: Sequence[Case], patterns: Sequence[str]) -> list[Case]:
    chosen = [case for case in cases if not patterns or any(wanted in case.name for wanted in patterns)]
    if not chosen:
        raise Failure(f"no launch matches {' '.join(patterns)}")
    return chosen


def binding_option(place: Place, file: str, texels: Optional[Texels]) -> str:
    value = f"{place[0]}:{place[1]}={file}" + (f",format={texels.format}" if texels else "")
    if texels is None or texels.size is None:
        return f"--buffer={value}"
    width, height = texels.size
    return f"--image={value},size={width}x{height}" + (f",{texels.filter},clamp" if texels.filter else "")


def run(row: Row, launch: Launch, target: str, options: Sequence[str]) -> Outcome:
    """Compiles the row with wavecc, and runs it."""
    dispatch = launch.dispatch()
    files = {f"{number}-{binding}.bin": data for (number, binding), data in dispatch.buffers.items()}
    buffers = [binding_option(place, name, dispatch.texels.get(place))
               for place, name in zip(dispatch.buffers, files)]
    push = ["--push", "push.bin"] if dispatch.push else []
    spec = ["--spec", launch.wave64_spec] if launch.wave64_spec and "-mwavefrontsize64" in options else []
    number, binding = dispatch.output
    return emulate([*row.arguments(target), "--verify", *push, *buffers, *spec, *options],
                   {**files, "push.bin": dispatch.push}, launch.groups, f"{number}:{binding}:{launch.kind}")
