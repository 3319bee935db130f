"""Writes a shader in which COUNT values are live at once, and in which the rounding changes while they are.

Usage: live_values.py COUNT PREFIX. It makes PREFIX.comp, its buffer PREFIX.in and the result PREFIX.out.
The products are rounded here, in exact arithmetic.
"""
import math
import random
import struct
import sys

LANES = 32
STRIDE = 257
RUN = 25  # products in a row with the same rounding
FACTOR = struct.unpack("f", struct.pack("f", 1.1))[0]


def product(value, upward):
    mantissa, exponent = math.frexp(value * FACTOR)  # 48 bits fit a double
    return math.ldexp((math.ceil if upward else round)(mantissa * 2**24), exponent - 24)


def main(count, prefix):
    # Bits 9:8 of the register numbers mostly stay across a change of rounding in the first part, where
    # neighbours were loaded together, and change in the second, where they were loaded far apart.
    scattered = [i * STRIDE % count for i in range(count)]
    order = [i for i in range(count) if i % 3] + [i for i in scattered if not i % 3]
    upward = {i for position, i in enumerate(order) if position // RUN % 2}
    lines = ["#version 450", f"layout(local_size_x = {LANES}) in;",
             "layout(binding = 0) buffer Data { float data[]; };",
             "void main() {", "uint lane = gl_LocalInvocationID.x;"]
    lines += [f"precise float x{i} = data[lane + {i * LANES}];" for i in range(count)]
    lines += ["barrier(); memoryBarrierBuffer();"]
    for start in range(0, count, RUN):
        lines += ["{", f"#pragma wavecc round({'rtp' if order[start] in upward else 'rte'})"]
        lines += [f"x{i} *= {FACTOR!r};" for i in order[start:start + RUN]] + ["}"]
    lines += [f"data[lane + {(count - 1 - i) * LANES}] = x{i};" for i in range(count)] + ["}"]

    generator = random.Random(count)
    rows = [[1 + generator.getrandbits(23) / 2**23 for _ in range(LANES)] for _ in range(count)]
    results = [[product(value, i in upward) for value in row] for i, row in enumerate(rows)][::-1]
    with open(prefix + ".comp", "w") as shader:
        shader.write("\n".join(lines) + "\n")
    for suffix, table in ((".in", rows), (".out", results)):
        with open(prefix + suffix, "wb") as buffer:
            buffer.write(b"".join(struct.pack(f"{LANES}f", *row) for row in table))


main(int(sys.argv[1]), sys.argv[2])
