"""Random tensors in ggml's formats, and the calls into reference.c that say what they hold."""
import ctypes
import functools
import os
import random
import struct
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence, Union

from corpus import BUILD, output_of

Argument = Union[int, float, bytes, Sequence[float], None]


@dataclass(frozen=True)
class Tensor:
    data: bytes
    values: Sequence[float]


@dataclass(frozen=True)
class BlockFormat:
    weights: int
    size: int
    scale_offsets: Sequence[int]  # where its halves lie. Every other byte may hold anything
    scale: float  # one that makes the weights about 1


BLOCK_FORMATS = {
    "q4_0": BlockFormat(32, 18, [0], 1 / 8),
    "q5_0": BlockFormat(32, 22, [0], 1 / 16),
    "q5_1": BlockFormat(32, 24, [0, 2], 1 / 32),
    "q8_0": BlockFormat(32, 34, [0], 1 / 128),
    "q4_k": BlockFormat(256, 144, [0, 2], 1 / 512),
    "q6_k": BlockFormat(256, 210, [208], 1 / 2048),
}
NUMBER_CODES = {"f32": "f", "f16": "e", "i32": "i", "u32": "I", "u16": "H", "u8": "B"}
LIBRARY_LOCK = threading.Lock()  # so that two threads do not build the library at once


@functools.cache
def library() -> ctypes.CDLL:
    path = BUILD / "bench" / "reference.so"
    path.parent.mkdir(parents=True, exist_ok=True)
    output_of([os.environ.get("CC") or "cc", "-std=c11", "-O2", "-shared", "-fPIC",
               f"-I{Path(__file__).parents[2]}", str(Path(__file__).with_name("reference.c")), "-lm",
               "-o", str(path)])
    return ctypes.CDLL(str(path))


def to_c(argument: Argument) -> object:
    if isinstance(argument, float):
        return ctypes.c_double(argument)
    if argument is None or isinstance(argument, (int, bytes)):
        return argument
    return pack("f32", argument)


def reference(function: str, count: int, *arguments: Argument) -> list[float]:
    """Calls a function of reference.h, which writes `count` floats."""
    result = (ctypes.c_float * count)()
    with LIBRARY_LOCK:
        compute = getattr(library(), f"reference_{function}")
    compute(result, *map(to_c, arguments))
    return list(result)


def pack(kind: str, values: Sequence[float]) -> bytes:
    code = NUMBER_CODES[kind]
    return struct.pack(f"<{len(values)}{code}", *(values if kind[0] == "f" else map(int, values)))


def unpack(kind: str, data: bytes) -> list[float]:
    return [value for value, in struct.iter_unpack(f"<{NUMBER_CODES[kind]}", data)]


def numbers(kind: str, values: Sequence[float]) -> Tensor:
    """Its values are those given, rounded to the kind."""
    data = pack(kind, values)
    return Tensor(data, unpack(kind, data))


def random_blocks(source: random.Random, layout: BlockFormat, count: int) -> bytes:
    data = bytearray(source.randbytes(count // layout.weights * layout.size))
    for block in range(0, len(data), layout.size):
        for offset in layout.scale_offsets:
            struct.pack_into("<e", data, block + offset, source.uniform(-layout.scale, layout.scale))
    return bytes(data)


def random_activations(source: random.Random, count: int) -> Tensor:
    """q8_1, four blocks at a time: their scales and scaled sums, and then their 128 signed bytes."""
    data = b""
    values: list[float] = []
    for _ in range(count // 128):
        blocks = [(2.0 ** -source.randint(7, 9), [source.randint(-127, 127) for _ in range(32)])
                  for _ in range(4)]
        data += b"".join(pack("f16", [scale, scale * sum(quants)]) for scale, quants in blocks)
        data += b"".join(struct.pack("32b", *quants) for _, quants in blocks)
        values += [scale * quant for scale, quants in blocks for quant in quants]
    return Tensor(data, values)


def random_tensor(source: random.Random, kind: str, count: int, limit: float = 1.0) -> Tensor:
    """`limit` bounds plain numbers, and has no effect on blocks."""
    if kind == "q8_1":
        return random_activations(source, count)
    if kind in BLOCK_FORMATS:
        data = random_blocks(source, BLOCK_FORMATS[kind], count)
        return Tensor(data, reference(f"decode_{kind}", count, data, count))
    return numbers(kind, [source.uniform(-limit, limit) for _ in range(count)])
