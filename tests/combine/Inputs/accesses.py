"""Writes random AmberScript tests for addressing, reuse and merging: accesses.py FOLDER FIRST_SEED COUNT.

Each shader makes runs of neighbouring loads and stores, and interleaves them. Arrays of several types share
one memory and follow headers of odd sizes. An index is a variable, often negative, plus a constant that
brings it into range. The expected values come from making the same accesses here, on bytes.
"""
import random
import struct
import sys

RESULTS = 200  # words for each invocation
WRITABLE = ["buffer", "reference", "shared", "local"]
READ_ONLY = ["constant_buffer", "constant_reference", "uniform", "push", "table"]
EXTENSIONS = ["shader_explicit_arithmetic_types", "scalar_block_layout", "buffer_reference2",
              "control_flow_attributes"]
BINDINGS = ["buffer", "constant_buffer", "uniform"]


class Array:
    """`count` elements for each invocation that may write them, after `header` scalars."""

    def __init__(self, script, name):
        dice = script.dice
        self.name = name
        taken = {array.kind for array in script.arrays} & {"push"}
        kinds = WRITABLE + READ_ONLY + ["constant_buffer"]
        self.kind = dice.choice([kind for kind in kinds if kind not in taken])
        self.size, self.signed = dice.choice([1, 1, 2, 2, 4, 8]), dice.random() < 0.3
        self.width = dice.choice([1, 1, 1, 2, 3, 4])
        self.scalar = f"{'' if self.signed else 'u'}int{8 * self.size}_t"
        rooms = {"push": 64, "table": 96, "local": dice.choice([96, 600]), "shared": 1024}
        room = rooms.get(self.kind, script.room)
        self.count = room // (self.size * self.width)
        self.header = dice.choice([0, 0, 1, 2, 3, 5, 7] + [4095 // self.size] * (room == script.room))
        self.start = 0
        self.is_divided = self.kind in ["buffer", "reference", "shared"]
        self.declare(script)

    def declare(self, script):
        dice, name, kind = script.dice, self.name, self.kind
        element, length = self.scalar, self.count * (script.lanes if self.is_divided else 1)
        if self.width > 1:
            element = f"{name}_element"
            script.top.append(f"struct {element} {{ {self.scalar} {', '.join('xyzw'[:self.width])}; }};")
        header = f"{self.scalar} header[{self.header}]; " if self.header else ""
        sized, unsized = (f"{{ {header}{element} at[{count}]; }}" for count in [length, ""])
        access = "readonly " if kind.startswith("constant") else ""

        if kind in BINDINGS:
            storage, members = ("uniform", sized) if kind == "uniform" else (f"{access}buffer", unsized)
            rest = f"{storage} {name}_block {members}"
            script.top.append(f"layout(binding = {BINDINGS.index(kind)}, scalar) {rest} {name};")
        elif kind == "push":
            script.top.append(f"layout(push_constant, scalar) uniform {name}_block {sized} {name};")
        elif kind.endswith("reference"):
            alignment = dice.choice([size for size in [1, 2, 4, 8, 16] if size >= self.size])
            self.start = alignment * dice.randrange(4)
            script.top.append(f"layout(buffer_reference, scalar, buffer_reference_align = {alignment}) "
                              f"{access}buffer {name}_block {dice.choice([sized, unsized])};")
            script.body.append(f"{name}_block {name} = {name}_block({kind}_address + {self.start}u);")
        else:
            self.declare_variable(script, element, sized)
            return
        self.memories = [script.memory(kind)] * script.lanes

    def declare_variable(self, script, element, members):
        """Scalar n of each invocation's part starts as n."""
        name, scalars = self.name, self.count * self.width
        values = b"".join(self.encode(n) for n in range(scalars))
        header = bytes(self.header * self.size)
        self.memories = [bytearray(header + values * script.lanes) for _ in range(script.lanes)]
        if self.kind == "table":
            rows = [", ".join(f"{self.scalar}({n + c})" for c in range(self.width))
                    for n in range(0, scalars, self.width)]
            elements = ", ".join(f"{element}({row})" for row in rows)
            script.top.append(f"const {element} {name}[] = {{{elements}}};")
            return
        script.top.append(f"struct {name}_type {members};")
        script.top.append(f"{'shared ' if self.kind == 'shared' else ''}{name}_type {name};")
        index = f"k + id * {self.count}" if self.is_divided else "k"
        stores = [f"{self.place(index, c)} = {self.scalar}(k * {self.width} + {c});"
                  for c in range(self.width)]
        script.body.append(f"[[dont_unroll]] for (int k = 0; k < {self.count}; k++) {{ {' '.join(stores)} }}")

    def encode(self, value):
        return (value % (1 << 8 * self.size)).to_bytes(self.size, "little")

    def place(self, index, component):
        member = f".{'xyzw'[component]}" if self.width > 1 else ""
        return f"{self.name}{'' if self.kind == 'table' else '.at'}[{index}]{member}"

    def bytes_of(self, lane, element, component):
        element += lane * self.count * self.is_divided
        first = self.start + (self.header + element * self.width + component) * self.size
        return slice(first, first + self.size)


class Script:
    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        self.lanes, self.room = dice.choice([1, 4, 4]), dice.choice([256, 256, 256, 5120])
        self.top, self.body, self.late, self.arrays = [], [], [], []
        self.memories, self.initial, self.owners = {}, {}, {}
        self.variables = [dice.choice([-3, -1, 0, 1, 2, 3]) for _ in range(4)]
        self.results = [[] for _ in range(self.lanes)]
        for index in range(dice.randint(1, 3)):
            self.arrays.append(Array(self, f"array{index}"))

    def memory(self, kind):
        if kind not in self.memories:
            self.initial[kind] = self.dice.randbytes(128 if kind == "push" else self.room * self.lanes + 4224)
            self.memories[kind] = bytearray(self.initial[kind])
        return self.memories[kind]

    def plan_run(self):
        """Accesses as (array, index in GLSL, element, component)."""
        dice, array = self.dice, self.dice.choice(self.arrays)
        which, mask = dice.randrange(4), dice.choice([-1, -1, 3, 255])
        factor = dice.choice([0, 1, 2, 4, 4, 8, -1, -4])
        root = f"(variables[{which}] & {mask}) * {factor}"
        root += f" + id * {array.count}" if array.is_divided else dice.choice(["", "", " + divergent_zero"])
        start = dice.randrange(dice.choice([min(8, array.count), array.count]))
        step = dice.choice([1, 1, 1, 1, 2, -1, 64])
        convert = dice.choice(["int", "uint"])
        run = []
        for element in range(start, start + step * dice.randint(1, 8), step):
            index = f"{convert}({root}) + {convert}({element - (self.variables[which] & mask) * factor})"
            run += [(array, index, element, component) for component in range(array.width)
                    if 0 <= element < array.count and dice.random() < 0.93]
        if dice.random() < 0.2:
            dice.shuffle(run)
        return run

    def claim(self, array, places):
        """Whether each invocation can have these bytes to itself."""
        keys = [((array.kind, byte), lane) for lane, place in enumerate(places)
                for byte in range(place.start, place.stop)]
        is_global = array.kind in ["buffer", "reference"]
        return not is_global or all(self.owners.setdefault(*key) == key[1] for key in keys)

    def access(self, array, index, element, component, stores):
        places = [array.bytes_of(lane, element, component) for lane in range(self.lanes)]
        place, value, number = array.place(index, component), self.dice.getrandbits(30), len(self.results[0])
        if not self.claim(array, places) or number == RESULTS - 1:
            return
        if stores:
            self.body.append(f"{place} = {array.scalar}({value} + id);")
        else:
            self.body.append(f"uint loaded{number} = uint({place});")
            sink = self.late if self.dice.random() < 0.9 else self.body
            sink.append(f"results[id * {RESULTS} + {number}] = loaded{number};")
        for lane, memory in enumerate(array.memories):
            if stores:
                memory[places[lane]] = array.encode(value + lane)
            else:
                loaded = int.from_bytes(memory[places[lane]], "little", signed=array.signed)
                self.results[lane].append(loaded % 2**32)

    def make_accesses(self):
        dice, runs = self.dice, []
        for run in filter(None, (self.plan_run() for _ in range(dice.randint(1, 4)))):
            share = dice.choice([0, 0, 0.5, 1, 1]) if run[0][0].kind in WRITABLE else 0
            runs.append([access + (dice.random() < share,) for access in run])
            if share:
                runs.append([access + (False,) for access in run])
        restlessness, run = dice.choice([0, 0.2, 0.8]), []
        while any(runs):
            if not run or dice.random() < restlessness:
                run = dice.choice(list(filter(None, runs)))
            self.access(*run.pop(0))

    def lines(self):
        def words(data):
            return " ".join(map(str, struct.unpack(f"<{len(data) // 4}I", data)))

        self.make_accesses()
        yield from ["#!amber", "SHADER compute shader GLSL", "#version 460"]
        yield from (f"#extension GL_EXT_{name} : require" for name in EXTENSIONS)
        yield f"layout(local_size_x = {self.lanes}) in;"
        yield "layout(binding = 3) uniform Inputs {"
        yield "uint64_t reference_address, constant_reference_address; ivec4 variables; };"
        yield "layout(binding = 4) buffer Results { uint results[]; };"
        yield from self.top + ["void main() {", "int id = int(gl_LocalInvocationID.x);"]
        yield f"int divergent_zero = int(results[id * {RESULTS} + {RESULTS - 1}]);"
        yield from self.body + self.late + ["}", "END"]
        for kind, data in self.initial.items():
            yield f"BUFFER {kind}_data DATA_TYPE uint32 DATA {words(data)} END"
        yield f"BUFFER inputs DATA_TYPE int32 DATA 0 0 0 0 {' '.join(map(str, self.variables))} END"
        yield f"BUFFER results DATA_TYPE uint32 SIZE {RESULTS * self.lanes} FILL 0"
        yield from ["PIPELINE compute pipeline", "ATTACH shader"]
        for binding, name in enumerate([f"{kind}_data" for kind in BINDINGS] + ["inputs", "results"]):
            if binding >= len(BINDINGS) or BINDINGS[binding] in self.memories:
                use = "uniform" if binding in [2, 3] else "storage"
                yield f"BIND BUFFER {name} AS {use} DESCRIPTOR_SET 0 BINDING {binding}"
        yield from ["BIND BUFFER push_data AS push_constant"] * ("push" in self.memories) + ["END"]
        for offset, kind in [(0, "reference"), (8, "constant_reference")]:
            yield from [f"COPY ADDRESS_OF {kind}_data TO inputs IDX {offset}"] * (kind in self.memories)
        yield "RUN pipeline 1 1 1"
        for lane, values in enumerate(self.results):
            yield f"EXPECT results IDX {4 * RESULTS * lane} EQ {' '.join(map(str, values + [0]))}"
        for kind, data in self.memories.items():
            if kind in WRITABLE:
                yield f"EXPECT {kind}_data IDX 0 EQ {words(data)}"


if __name__ == "__main__":
    folder, first_seed, script_count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    for script_seed in range(first_seed, first_seed + script_count):
        with open(f"{folder}/{script_seed}.amber", "w", encoding="utf-8") as file:
            file.write("\n".join(Script(script_seed).lines()) + "\n")
