"""Whether time, memory and code grow in step with the shader, and whether limits stop what is too large."""
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Callable

from corpus import GLSLC, WAVECC, Failure, Goal, output_of
from timing import RUNS, Cost, first_compile_processor_milliseconds, process_cost

GROWTH = 10
CALL_CHAINS = 20  # so that even the smaller shader takes long enough to time


def shader(body: str, functions: str = "") -> str:
    return ("#version 450\n#extension GL_EXT_control_flow_attributes : require\n"
            "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
            "layout(local_size_x = 64) in;\nlayout(binding = 0) buffer Data { uint data[]; };\n"
            f"{functions}void main() {{\nuint i = gl_GlobalInvocationID.x, x = data[i], y = data[i + 64u];\n"
            f"{body}data[i] = x ^ y;\n}}\n")


def straight_line(size: int) -> str:
    return shader("".join(f"x = x * y + {n}u; y ^= x >> {1 + n % 15};\n" for n in range(size)))


def many_branches(size: int) -> str:
    return shader("".join(f"if (x % 8u > y % 4u) {{ data[i + {n}u] = x; x += y; }} else y = y * x + {n}u;\n"
                          for n in range(size)))


def many_live_values(size: int) -> str:
    made = "".join(f"uint v{n} = x; x = x * y + {n}u;\n" for n in range(size))
    return shader(made + "".join(f"x = x * v{n} + y;\n" for n in reversed(range(size))))


def deep_calls(size: int) -> str:
    functions = "uint f0(uint x, uint y) { return x; }\n" + "".join(
        f"uint f{n + 1}(uint x, uint y) {{ x = x * y + {n}u; y ^= x >> 3; return f{n}(y, x) * x + y; }}\n"
        for n in range(size))
    return shader(f"x = f{size}(x, y);\n" * CALL_CHAINS, functions)


def own_variables(size: int, opening: str, case: str, closing: str) -> str:
    """Each case of a divergent choice sets a variable of its own."""
    return shader("".join(f"uint v{n} = 0u;\n" for n in range(size)) + opening +
                  "".join(case.format(n=n) for n in range(size)) + closing +
                  "".join(f"y = y * 3u + v{n};\n" for n in range(size)))


def long_switch(size: int) -> str:
    return own_variables(size, "switch (x) {\n", "case {n}u: v{n} = data[y + {n}u]; break;\n", "}\n")


def else_ifs(size: int) -> str:
    return own_variables(size, "", "if (x == {n}u) v{n} = data[y + {n}u]; else\n", ";\n")


def unrolled_break(size: int) -> str:
    return shader(f"uint a[{size}];\n"
                  f"[[unroll]] for (uint k = 0u; k < {size}u; k++) {{\n"
                  "if (x == k) break; a[k] = data[y + k]; }\n"
                  f"[[unroll]] for (uint k = 0u; k < {size}u; k++) y = y * 3u + a[k];\n")


def wide_divisions(size: int) -> str:
    return shader("uint64_t z = x;\n" + "z = ~z / (z + y);\n" * size + "x = uint(z);\n")


def values_across_branches(size: int) -> str:
    return own_variables(size, "", "if (x == {n}u) v{n} = data[y + {n}u];\n", "")


def falling_switch(size: int) -> str:
    cases = "".join(f"case {n}u: y = data[y + {n}u];\n" for n in range(size))
    return shader(f"switch (x) {{\n{cases}}}\n")


def nested_branches(size: int) -> str:
    openings = "".join(f"if (x > {n}u) {{ x = data[x + {n}u];\n" for n in range(size))
    return shader(openings + "y += x; }\n" * size)


def many_loops(size: int) -> str:
    return shader("".join(f"for (uint k = 0u; k < x; k++) y += data[k + {n}u];\n" for n in range(size)))


def many_accesses(size: int) -> str:
    return shader("".join(f"data[y + {n}u] = data[x * {n}u];\n" for n in range(size)))


def many_bindings(size: int) -> str:
    blocks = "".join(f"layout(binding = {n + 1}) buffer B{n} {{ uint b{n}[]; }};\n" for n in range(size))
    return shader("".join(f"b{n}[i] = x += b{n}[y];\n" for n in range(size)), blocks)


def large_table(size: int) -> str:
    entries = ", ".join(f"{n * 2654435761 % 2**32}u" for n in range(size))
    return shader("x = table[y];\n", f"const uint table[] = {{{entries}}};\n")


def breaks_among_variables(size: int) -> str:
    """Each `break` passes on all the variables, so this one is quadratic, and only a limit stops it."""
    return own_variables(size, "do {\n", "if (x == {n}u) break; v{n} = data[y + {n}u];\n",
                         "} while (false);\n")


def unrolled_divisions(size: int) -> str:
    return shader(f"uint64_t z = x;\n[[unroll]] for (uint k = 0u; k < {size}u; k++) z = ~z / (z + y);\n"
                  "x = uint(z);\n")


Shape = Callable[[int], str]

# Each with its smaller size. What nests must stay under the limit on nesting at its larger size.
SHAPES: dict[str, tuple[Shape, int]] = {
    "straight line": (straight_line, 2000),
    "many branches": (many_branches, 500),
    "many live values": (many_live_values, 1000),
    "values across branches": (values_across_branches, 200),
    "deep calls": (deep_calls, 30),
    "nested branches": (nested_branches, 90),
    "long switch": (long_switch, 200),
    "long switch, SPIR-V": (long_switch, 200),
    "falling switch": (falling_switch, 300),
    "else-ifs": (else_ifs, 90),
    "else-ifs, SPIR-V": (else_ifs, 90),
    "unrolled break": (unrolled_break, 300),
    "wide divisions": (wide_divisions, 200),
    "many loops": (many_loops, 200),
    "many accesses": (many_accesses, 1000),
    "many bindings": (many_bindings, 300),
    "large table": (large_table, 10000),
}

# These are just under a limit, or past it.
EXTREMES: dict[str, tuple[Shape, int]] = {
    "long switch": (long_switch, 20000),
    "unrolled break": (unrolled_break, 1400),
    "unrolled divisions": (unrolled_divisions, 30000),
    "wide divisions": (wide_divisions, 30000),
    "longest straight line": (straight_line, 190000),
    "15 MB of source": (straight_line, 440000),
    "breaks among variables": (breaks_among_variables, 1000),
}


def write_input(path: Path, source: str, is_spirv: bool = False) -> str:
    path.write_text(source)
    if is_spirv:
        output_of([GLSLC, str(path), "-o", f"{path}.spv"])
    return f"{path}.spv" if is_spirv else str(path)


def costs_of(paths: list[str]) -> list[Cost]:
    """The time is the library's, since starting a process would flatter the smaller size. Each compile is the
    first of its process: in a later one, malloc would have kept the smaller size's pages and not the
    larger's. The sizes alternate, so that both meet the same load on the machine."""
    rounds = [[first_compile_processor_milliseconds([path]) for path in paths] for _ in range(RUNS)]
    return [Cost(min(times), process_cost([WAVECC, path, "-o", os.devnull], runs=1).mebibytes)
            for path, times in zip(paths, zip(*rounds))]


def measure_growth(folder: str) -> list[Goal]:
    goals = []
    print(f"\n{'Shape':24}" + f"{'size':>8}{'ms':>9}{'MiB':>7}" * 2)
    for name, (make, size) in SHAPES.items():
        sizes = [size, GROWTH * size]
        small, large = costs_of([write_input(Path(folder, f"{count}.comp"), make(count), "SPIR-V" in name)
                                 for count in sizes])
        print(f"{name:24}" + "".join(f"{count:8}{cost.milliseconds:9.2f}{cost.mebibytes:7.1f}"
                                     for count, cost in zip(sizes, (small, large))))
        goals += [Goal(f"ten times as large, {name}: time", large.milliseconds / small.milliseconds, 13, 10),
                  Goal(f"ten times as large, {name}: memory", large.mebibytes / small.mebibytes, 13, 10)]
    return goals


def instruction_count(folder: str, source: str) -> int:
    report = output_of([WAVECC, "stats", "--json", write_input(Path(folder, "chain.comp"), source)])
    return int(json.loads(report)["shaders"][0]["instructions"])


def measure_code(folder: str) -> list[Goal]:
    """Spilling adds instructions to each case, so two sizes are compared only if both or neither spill."""
    goals = []
    print()
    for name, make in ("long switch", long_switch), ("else-ifs", else_ifs):
        counts = {size: instruction_count(folder, make(size)) for size in (32, 64, 128, 480, 960)}
        print(f"{name}: " + ", ".join(f"{count} instructions for {size}" for size, count in counts.items()))
        goals.append(Goal(f"twice the cases, {name}: instructions",
                          max(counts[2 * size] / counts[size] for size in (32, 64, 480)), 2.2, 2))
    return goals


def compile_or_be_refused(path: str) -> tuple[float, float, str]:
    """The processor seconds, the MiB, and how it ended."""
    with subprocess.Popen([WAVECC, path, "-o", os.devnull], stderr=subprocess.PIPE, text=True) as process:
        messages = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    error = messages.partition("error: ")[2].partition("\n")[0]
    if status and (os.waitstatus_to_exitcode(status) != 1 or "limit" not in error):
        raise Failure(f"{path} failed without naming a limit: {error}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, error or "compiled"


def measure_extremes(folder: str) -> list[Goal]:
    costs = []
    print(f"\n{'Extreme':24}{'size':>8}{'s':>9}{'MiB':>7}")
    for name, (make, size) in EXTREMES.items():
        path = write_input(Path(folder, "large.comp"), make(size))
        seconds, mebibytes, end = compile_or_be_refused(path)
        print(f"{name:24}{size:8}{seconds:9.2f}{mebibytes:7.0f}  {end}")
        costs.append((seconds, mebibytes))
    return [Goal("the slowest extreme input, in seconds", max(cost[0] for cost in costs), 5),
            Goal("the largest extreme input, in MiB", max(cost[1] for cost in costs), 1024)]


def measure() -> list[Goal]:
    with tempfile.TemporaryDirectory() as folder:
        return measure_growth(folder) + measure_code(folder) + measure_extremes(folder)
