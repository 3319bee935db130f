"""Writes random AmberScript tests for selection: lanes.py FOLDER WAVE_SIZE FIRST_SEED COUNT.

The programs mix what selection decides: uniform and divergent operands, the shapes that idioms look for,
truth values that cross control flow, exits from several regions at once, and subgroup operations under all
of these. The expected values come from running the lanes side by side here. Floats hold only small integers.

An expression is (text, function from the active lanes to their values). A lane is a dictionary of variables.
"""
import functools
import operator
import random
import sys

WORD = 0xffffffff
CONSTANTS = [0, 1, 2, 3, 4, 5, 8, 9, 15, 16, 24, 31, 0xff, 0xff00, 0xffff, 0xff0000, 0xffffff, 0x0f0f0f0f,
             0xf0f0f0f0, 0xff000000, 0xffff0000, 0x00ff00ff, 0x80000000, 1000, 12345, WORD]
WORDS = ["a", "b", "c", "u", "v", "w"]  # the last three start uniform
TRUTHS = ["p", "q"]


def signed(x):
    return x - (x >> 31 << 32)


BINARY = [
    ("({} + {})", operator.add), ("({} + {})", operator.add), ("({} - {})", operator.sub),
    ("({} * {})", operator.mul), ("({} & {})", operator.and_), ("({} & {})", operator.and_),
    ("({} | {})", operator.or_), ("({} | {})", operator.or_), ("({} ^ {})", operator.xor),
    ("({} << ({} & 31u))", lambda x, y: x << (y & 31)), ("({} >> ({} & 31u))", lambda x, y: x >> (y & 31)),
    ("uint(int({}) >> ({} & 31u))", lambda x, y: signed(x) >> (y & 31)),
    ("min({}, {})", min), ("max({}, {})", max),
    ("uint(min(int({}), int({})))", lambda x, y: min(signed(x), signed(y))),
    ("uint(max(int({}), int({})))", lambda x, y: max(signed(x), signed(y))),
    ("(({} & 0xffffffu) * ({} >> 8))", lambda x, y: (x & 0xffffff) * (y >> 8)),
    ("uint((int({}) >> 8) * (int({}) >> 9))", lambda x, y: (signed(x) >> 8) * (signed(y) >> 9)),
    ("({} & ((1u << ({} & 31u)) - 1u))", lambda x, y: x & ((1 << (y & 31)) - 1)),
    ("(({} << 8) | ({} >> 24))", lambda x, y: x << 8 | y >> 24),
    ("(({} & 0xffffu) | ({} << 16))", lambda x, y: x & 0xffff | y << 16),
    ("(({} & 0xf0f0f0f0u) | ({} & 0x0f0f0f0fu))", lambda x, y: x & 0xf0f0f0f0 | y & 0x0f0f0f0f),
    ("((({} >> 8) & 0xffu) | (({} & 0xffu) << 16))", lambda x, y: x >> 8 & 0xff | (y & 0xff) << 16),
    ("bitfieldExtract({}, int({} & 15u), 7)", lambda x, y: x >> (y & 15) & 127),
    ("uint((uint64_t({}) * 0x123456789ul + uint64_t({})) >> 20)", lambda x, y: (x * 0x123456789 + y) >> 20),
]
UNARY = [("(~{})", operator.invert), ("uint(bitCount({}))", lambda x: bin(x).count("1")),
         ("uint(abs(int({}) >> 1))", lambda x: abs(signed(x) >> 1)), ("({} << 2)", lambda x: x << 2),
         ("uint(int8_t({}))", lambda x: (x & 0xff) - (x & 0x80) * 2),
         ("uint(float(({} >> 16) & 0xffu))", lambda x: x >> 16 & 0xff)]
COMPARISONS = [("({} < {})", operator.lt), ("({} >= {})", operator.ge), ("({} == {})", operator.eq),
               ("(int({}) <= int({}))", lambda x, y: signed(x) <= signed(y)),
               ("(({} & 3u) != ({} & 3u))", lambda x, y: x & 3 != y & 3),
               ("((({} >> ({} & 31u)) & 1u) != 0u)", lambda x, y: x >> (y & 31) & 1 != 0),
               ("(({} & {}) == 0u)", lambda x, y: x & y == 0)]
LOGIC = [("({} && {})", operator.and_), ("({} || {})", operator.or_), ("({} ^^ {})", operator.xor)]
FLOATS = [("({} + {})", operator.add), ("({} - {})", operator.sub), ("({} * {})", operator.mul),
          ("min({}, {})", min), ("max({}, {})", max), ("(-abs({}) * {})", lambda x, y: -abs(x) * y)]
REDUCTIONS = [("Add", operator.add, 0), ("Mul", lambda x, y: x * y & WORD, 1), ("Min", min, WORD),
              ("Max", max, 0), ("And", operator.and_, WORD), ("Xor", operator.xor, 0)]


def apply(template, function, *operands):
    return (template.format(*(text for text, _ in operands)),
            lambda lanes: [function(*values) for values in zip(*(run(lanes) for _, run in operands))])


def wrapped(expression):
    return apply("{}", lambda x: x & WORD, expression)


def variable(name):
    return name, lambda lanes: [lane[name] for lane in lanes]


def leave(lanes, how):
    for lane in lanes:
        lane["left"] = how


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.loops = 0
        self.counters = []

    def leaf(self, uniform):
        if self.random.random() < 0.25:
            value = self.pick(CONSTANTS)
            return f"{value}u", lambda lanes: [value] * len(lanes)
        return variable(self.pick((["x", "y", "u", "v", "w"] if uniform else WORDS + ["x"]) + self.counters))

    def word(self, depth, uniform):
        choice = self.random.random()
        if depth == 0 or choice < 0.1:
            return self.leaf(uniform)
        left, right = self.word(depth - 1, uniform), self.word(depth - 1, uniform or choice < 0.3)
        if choice < 0.7:
            return wrapped(apply(*self.pick(BINARY), left, right))
        if choice < 0.8:
            return wrapped(apply(*self.pick(UNARY), left))
        if choice < 0.86:
            return apply("({} ? {} : {})", lambda p, x, y: x if p else y, self.truth(1, uniform), left, right)
        if choice < 0.92:
            template, function = self.pick(BINARY[1:3])
            return wrapped(apply(template, function, left, apply("uint({})", int, self.truth(1, uniform))))
        kind = self.pick(["float", "float16_t", "float16_t", "double"])
        return wrapped(apply("uint(int({}))", int, self.number(2, uniform, kind)))

    def number(self, depth, uniform, kind):
        """Of at most 4, squared at each level."""
        choice = self.random.random()
        if depth == 0 and choice < 0.5:
            return apply(kind + "(int({} & 7u) - 3)", lambda x: (x & 7) - 3, self.leaf(uniform))
        if depth == 0 and choice < 0.65:  # the same field of three bytes
            return apply(kind + "(float({0} >> 4 & 3u) - max(float({0} >> 12 & 3u), float({0} >> 28 & 3u)))",
                         lambda x: (x >> 4 & 3) - max(x >> 12 & 3, x >> 28 & 3), self.leaf(uniform))
        if depth == 0:  # 2 or 4 as a half float
            shift, member = self.pick([(0, "x"), (16, "y")])
            return apply(f"{kind}(unpackFloat2x16(({{}} & 0x84008400u) | 0x40004000u).{member})",
                         lambda x: (4 if x >> shift & 0x400 else 2) * (-1 if x >> shift & 0x8000 else 1),
                         self.leaf(uniform))
        inner = self.pick([kind, "float", "float16_t"])
        left, right = self.number(depth - 1, uniform, inner), self.number(depth - 1, uniform, inner)
        result = apply(*self.pick(FLOATS), left, right)
        if choice < 0.15:
            result = apply(f"clamp({{}}, {inner}(0), {inner}(1))", lambda x: min(max(x, 0), 1), result)
        elif choice < 0.25:
            bit = self.pick([0, 3, 31])
            result = apply(f"((({{1}} >> {bit}) & 1u) != 0u ? -{{0}} : {{0}})",
                           lambda x, y: -x if y >> bit & 1 else x, result, self.leaf(uniform))
        elif choice < 0.4:
            result = apply("unpackFloat2x16(packFloat2x16(f16vec2({}, {})) ^ (x & 0u)).y", lambda x, y: y,
                           left, result)
        return apply(kind + "({})", lambda x: x, result)

    def truth(self, depth, uniform):
        choice = self.random.random()
        if depth and choice < 0.35:
            return apply(*self.pick(LOGIC), self.truth(depth - 1, uniform), self.truth(depth - 1, uniform))
        if depth and choice < 0.5:
            return apply("(!{})", operator.not_, self.truth(depth - 1, uniform))
        if choice > 0.8 and not uniform:
            return variable(self.pick(TRUTHS))
        if choice > 0.72 and not uniform:
            bound = self.pick([0, 1, 5, 13, 31, 32, 33, 63])
            operands = [variable("id"), (f"{bound}u", lambda lanes: [bound] * len(lanes))]
            return apply(*self.pick(COMPARISONS[:4]), *self.random.sample(operands, 2))
        if choice > 0.67:
            return apply("({} < {})", operator.lt, *(self.number(0, uniform, "float") for _ in range(2)))
        uniform = uniform or self.random.random() < 0.2
        return apply(*self.pick(COMPARISONS), self.word(depth, uniform), self.leaf(uniform))

    def subgroup(self):
        text, run = self.word(1, False)
        name, function, identity = self.pick(REDUCTIONS)
        size = self.pick([2, 4, 8, 16, 32])

        def over(template, includes):
            def reduce(lanes):
                values = list(zip((lane["id"] for lane in lanes), run(lanes)))
                parts = [[x for other, x in values if includes(other, own)] for own, _ in values]
                return [functools.reduce(function, part, identity) & WORD for part in parts]
            return template, reduce

        truth, test = self.truth(1, False)
        return self.pick([
            over(f"subgroup{name}({text})", lambda other, own: True),
            over(f"subgroupInclusive{name}({text})", operator.le),
            over(f"subgroupExclusive{name}({text})", operator.lt),
            over(f"subgroupClustered{name}({text}, {size})", lambda other, own: other // size == own // size),
            (f"subgroupBroadcastFirst({text})", lambda lanes: run(lanes)[:1] * len(lanes)),
            (f"subgroupBallotBitCount(subgroupBallot({truth}))",
             lambda lanes: [sum(test(lanes))] * len(lanes)),
            (f"uint(subgroupAll({truth}))", lambda lanes: [int(all(test(lanes)))] * len(lanes)),
        ])

    def assignment(self):
        name = self.pick(WORDS + TRUTHS)
        if name in TRUTHS:
            value = self.pick([True, False])
            text, run = self.pick([self.truth(2, False), self.truth(1, True),
                                   (str(value).lower(), lambda lanes: [value] * len(lanes))])
        elif self.random.random() < 0.12:
            text, run = self.subgroup()
        else:
            text, run = self.word(self.pick([0, 2, 3]), name in "uvw")

        def assign(lanes):
            for lane, value in zip(lanes, run(lanes)):
                lane[name] = value
        return f"{name} = {text};", assign

    def branch(self, depth):
        text, test = self.truth(self.pick([0, 0, 2]), self.random.random() < 0.35)
        arms = [self.block(depth - 1, self.pick([0, 0, 1, 2]), 0.45) for _ in range(2)]

        def run(lanes):
            taken = test(lanes)
            arms[0][1]([lane for lane, p in zip(lanes, taken) if p])
            arms[1][1]([lane for lane, p in zip(lanes, taken) if not p])
        return f"if ({text}) {arms[0][0]} else {arms[1][0]}", run

    def loop(self, depth):
        self.loops += 1
        name, bound = f"i{self.loops}", self.pick(["x", "y", "id"])
        self.counters.append(name)
        text, body = self.block(depth - 1, 3, 0.1)
        self.counters.pop()

        def run(lanes):
            for count in range(4):
                lanes = [lane for lane in lanes if count <= lane[bound] & 3]
                for lane in lanes:
                    lane[name] = count
                body(lanes)
                going_on = [lane for lane in lanes if lane["left"] in (None, "continue")]
                leave([lane for lane in lanes if lane["left"] != "return"], None)
                lanes = going_on
        return f"for (uint {name} = 0u; {name} <= ({bound} & 3u); {name}++) {text}", run

    def block(self, depth, length, leaving):
        parts = []
        for _ in range(length):
            choice = self.random.random() if depth else 1
            nested = self.branch if choice < 0.4 else self.loop
            parts.append(nested(depth) if choice < 0.55 else self.assignment())
        if self.random.random() < leaving:
            how = self.pick(["break", "break", "continue", "return"] if self.counters else ["return"])
            parts.append((how + ";", lambda lanes: leave(lanes, how)))

        def run(lanes):
            for _, part in parts:
                active = [lane for lane in lanes if not lane["left"]]
                if active:
                    part(active)
        return "{\n" + "".join(text + "\n" for text, _ in parts) + "}", run


EXTENSIONS = ["EXT_shader_explicit_arithmetic_types", "EXT_maximal_reconvergence"] + [
    "KHR_shader_subgroup_" + family for family in ("arithmetic", "ballot", "clustered", "vote")]
SCRIPT = """#!amber
SHADER compute shader GLSL
#version 450
{extensions}
layout(local_size_x = {size}) in;
layout(binding = 0) readonly buffer Inputs {{ uint inputs[]; }};
layout(binding = 1) buffer Outputs {{ uint outputs[]; }};
uint id, a, b, c, u, v, w, x, y;
bool p, q;
{functions}
void main() {{
id = gl_LocalInvocationID.x;
u = inputs[0]; v = inputs[1]; w = inputs[2]; x = inputs[3]; y = inputs[4];
a = inputs[id + 5u]; b = inputs[id + 6u] ^ id; c = id; p = (a & 1u) != 0u; q = x < y;
first(); second(); third();
uint results[] = {{a, b, c, u, v, w, uint(p), uint(q)}};
for (uint i = 0u; i < 8u; i++) outputs[8u * id + i] = results[i];
}}
END
BUFFER inputs DATA_TYPE uint32 DATA {inputs} END
BUFFER outputs DATA_TYPE uint32 SIZE {count} FILL 0
PIPELINE compute pipeline
ATTACH shader
BIND BUFFER inputs AS storage DESCRIPTOR_SET 0 BINDING 0
BIND BUFFER outputs AS storage DESCRIPTOR_SET 0 BINDING 1
END
RUN pipeline 1 1 1
EXPECT outputs IDX 0 EQ {expected}
"""


def script(seed, wave_size):
    program = Program(seed)
    size = program.pick([wave_size, wave_size, wave_size + 7, 13, wave_size - 3])
    inputs = [program.pick([program.random.getrandbits(32)] * 3 + [program.pick(CONSTANTS)])
              for _ in range(size + 6)]
    bodies = {name: program.block(program.pick([1, 3, 4]), 4, 0) for name in ("first", "second", "third")}
    lanes = [dict(zip("uvwxy", inputs), id=i, a=inputs[i + 5], b=inputs[i + 6] ^ i, c=i,
                  p=inputs[i + 5] & 1 != 0, q=inputs[3] < inputs[4]) for i in range(size)]
    for _, run in bodies.values():
        leave(lanes, None)
        for first in range(0, size, wave_size):
            run(lanes[first:first + wave_size])
    return SCRIPT.format(extensions="\n".join(f"#extension GL_{name} : require" for name in EXTENSIONS),
                         functions="\n".join(f"void {name}() {text}" for name, (text, _) in bodies.items()),
                         size=size, inputs=" ".join(map(str, inputs)), count=8 * size,
                         expected=" ".join(str(int(lane[name])) for lane in lanes for name in WORDS + TRUTHS))


if __name__ == "__main__":
    folder, wave, start, total = sys.argv[1], *map(int, sys.argv[2:])
    for number in range(start, start + total):
        with open(f"{folder}/{number}.amber", "w") as file:
            file.write(script(number, wave))
