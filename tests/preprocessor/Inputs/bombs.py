"""Writes sources that reach, or just pass, the preprocessor's limits into the current folder."""


def write(name, text):
    with open(name, "w") as file:
        file.write(("#version 450\n" if name.endswith(".comp") else "") + text + "\n")


def chain(length):
    return "".join(f"#define M{n} M{n + 1}\n" for n in range(length - 1)) + f"#define M{length - 1} end\nM0"


def doubling(leaf):
    return f"#define M0 {leaf}\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60)) + "M60"


for depth, name in (1000, "fits"), (1001, "deep"):
    write(f"chain-{name}.comp", chain(depth))
    write(f"calls-{name}.comp", "#define F(x) x\n" + "F(" * depth + "end" + ")" * depth)
    write(f"condition-{name}.comp", "#if " + "(" * depth + "1" + ")" * depth + "\nend\n#endif")

write("long-words.comp", doubling("x" * 1000))
write("nothing.comp", doubling(""))
write("pasting.comp", "#define G(x) x##x\n#define D(x) G(x)\n" + "D(" * 60 + "x" + ")" * 60)
write("self.comp", '#include "self.glsl"')
write("self.glsl", '#include "self.glsl"')
write("tokens.comp", '#include "lines.glsl"\n' * 170)
write("lines.glsl", "\n" * 100000)
write("includes.comp", '#include "0.glsl"')
for level in range(40):
    write(f"{level}.glsl", f'#include "{level + 1}.glsl"\n' * 2)
write("40.glsl", "//" + " " * 100000)
