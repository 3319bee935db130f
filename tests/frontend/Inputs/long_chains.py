"""Writes AmberScript tests of long chains of cases that each set their own variable: long_chains.py FOLDER.

The front ends cut such a chain into segments, and its variables far outnumber the registers. Each shader
is made twice, as GLSL and as Python that computes the expected values.
"""
import sys

CASES, LANES, MASK = 520, 32, 2**32 - 1

# The cases around the cuts, the special ones below, and some that no case matches.
SELECTORS = [0, 1, 6, 7, 8, 50, 126, 127, 128, 129, 130, 131, 200, 254, 255, 256, 257, 258, 259, 300, 301,
             383, 384, 385, 386, 400, 511, 512, 513, CASES - 1, CASES, 9999]
FALLS, RETURNS, BREAKS_EARLY, DEFAULT_AFTER = (7, 128, 300), (50, 257), (200, 385), 130


def switch(selector):
    text = f"switch ({selector}) {{\n"
    for n in range(CASES):
        leave = "" if n in FALLS else "return;" if n in RETURNS else "break;"
        early = "if (id > 5u) break;" if n in BREAKS_EARLY else ""
        text += f"case {n}u: {early} v{n} = source[id] + {n}u; {leave}\n"
        text += "default: sum = 77u; break;\n" * (n == DEFAULT_AFTER)
    return text + "}\n"


def run_switch(selector, lane, values):
    """Sets the variables, and returns the start of the sum, or None if the invocation returns."""
    if selector >= CASES:
        return 77
    for n in range(selector, selector + 1 + (selector in FALLS)):
        if n in BREAKS_EARLY and lane > 5:
            break
        values[n] = SELECTORS[lane] + n
    return None if selector in RETURNS else 0


def else_ifs(selector):
    """The tests overlap, so their order matters, and some have an effect or a branch of their own."""
    text = ""
    for n in range(CASES):
        test = f"++sum > 0u && {selector} <= {n}u" if n % 64 == 0 else f"{selector} <= {n}u"
        text += f"if ({test}) {{ v{n} = source[id] + {n}u; {'return;' * (n in RETURNS)} }} else\n"
    return text + "sum += 77u;\n"


def run_else_ifs(selector, lane, values):
    tests = min(selector, CASES - 1) // 64 + 1
    if selector >= CASES:
        return tests + 77
    values[selector] = SELECTORS[lane] + selector
    return None if selector in RETURNS else tests


def expected(run, selector, lane):
    values = [lane if n % 3 == 0 else n for n in range(CASES)]
    total = run(selector, lane, values)
    if total is None:
        return 0
    for value in values:
        total = total * 3 + value & MASK
    return total


def script(chain, run, is_uniform):
    """A uniform chain gets one selector in each workgroup, and a divergent one gets one in each lane."""
    groups = len(SELECTORS) if is_uniform else 1
    results = [expected(run, SELECTORS[group if is_uniform else lane], lane)
               for group in range(groups) for lane in range(LANES)]
    return "\n".join([
        "#!amber", "SHADER compute shader GLSL", "#version 460", f"layout(local_size_x = {LANES}) in;",
        "layout(binding = 0) readonly restrict buffer Source { uint source[]; };",
        "layout(binding = 1) buffer Results { uint results[]; };",
        "void main() {", "uint id = gl_LocalInvocationID.x, sum = 0u;",
        f"uint selector = source[{'gl_WorkGroupID.x' if is_uniform else 'id'}];",
        *(f"uint v{n} = {'id' if n % 3 == 0 else f'{n}u'};" for n in range(CASES)), chain("selector"),
        *(f"sum = sum * 3u + v{n};" for n in range(CASES)), "results[gl_GlobalInvocationID.x] = sum;", "}",
        "END", f"BUFFER source DATA_TYPE uint32 DATA {' '.join(map(str, SELECTORS))} END",
        f"BUFFER results DATA_TYPE uint32 SIZE {len(results)} FILL 0",
        "PIPELINE compute pipeline", "ATTACH shader",
        "BIND BUFFER source AS storage DESCRIPTOR_SET 0 BINDING 0",
        "BIND BUFFER results AS storage DESCRIPTOR_SET 0 BINDING 1", "END", f"RUN pipeline {groups} 1 1",
        f"EXPECT results IDX 0 EQ {' '.join(map(str, results))}", ""])


for name, make, model in ("switch", switch, run_switch), ("else-ifs", else_ifs, run_else_ifs):
    for kind in "divergent", "uniform":
        with open(f"{sys.argv[1]}/{kind}-{name}.amber", "w", encoding="utf-8") as file:
            file.write(script(make, model, kind == "uniform"))
