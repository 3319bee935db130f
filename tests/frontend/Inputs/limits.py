"""Shaders at and past each limit of the front end, compiled on a stack of a given size.

usage: limits.py STACK_KIB [NAME...]
"""
import resource
import subprocess
import sys

HEAD = """#version 450
#extension GL_EXT_null_initializer : require
layout(binding = 0) buffer B { int x; int a[]; };
"""
TOO_DEEP = "nesting is deeper than the limit of 1000"
TOO_LARGE = "limit of 1000000"


def body(text, declarations=""):
    return f"{HEAD}{declarations}\nvoid main() {{ {text} }}\n"


def nest(count, before, middle, after):
    return before * count + middle + after * count


def chain(count, first, link):
    return first + "".join(link.format(n=n + 1, last=n) for n in range(count))


def block(members, instance=""):
    return f"layout(binding = 1) buffer C {{ {members} }} {instance};"


def structs(count, members):
    types = chain(count, "struct S0 { int m; };", "struct S{n} {{ S{last} " + members + "; }};")
    return types + block(f"S{count} c;")


def stacked(before, middle, after):
    """Functions that each stay within the limit, and call one another from their deepest point."""
    link = "int f{n}(int v) {{ " + nest(990, before, middle, after) + "; return v; }}"
    return body("f8(x);", chain(8, "int f0(int v) { return v; }", link))


# Each takes a depth, and must compile at 998 and be refused at 20000.
NESTINGS = {
    "parentheses": lambda n: body(f"x = {nest(n, '(', 'x', ')')};"),
    "sums": lambda n: body(f"x = {nest(n, '(x + ', 'x', ')')};"),
    "negations": lambda n: body(f"x = {nest(n, '- ', 'x', '')};"),
    "assignments": lambda n: body(nest(n, "x = ", "1;", "")),
    "conditionals": lambda n: body(f"x = {nest(n, 'x > 0 ? a[x] : ', '0', '')};"),
    "short-circuits": lambda n: body(f"x = int({nest(n - 2, '(x > 0 && ', 'a[0] > 0', ')')});"),
    "subscripts": lambda n: body(f"x = {nest(n, 'a[', '0', ']')};"),
    "swizzles": lambda n: body(f"x = {nest(n, '', 'x', '.x')};"),
    "arguments": lambda n: body(f"x = {nest(n, 'f(', 'x', ')')};", "int f(float v) { return int(v); }"),
    "built-ins": lambda n: body(f"x = int({nest(n - 1, 'abs(', 'x', ')')});"),
    "blocks": lambda n: body(nest(n, "{", "x++;", "}")),
    "ifs": lambda n: body(nest(n, "if (x > 0) {", "x++;", "}")),
    "else-ifs": lambda n: body(nest(n, "if (x > 0) x++; else ", ";", "")),
    "loops": lambda n: body(nest(n, "for (int i = 0; i < x; i++) {", "x++;", "}")),
    "switches": lambda n: body(nest(n, "switch (x) { case 1: ", "x++;", "}")),
    "both": lambda n: body(nest(n, "switch (x) { case 1: ", f"x = {nest(n, 'f(', 'x', ')')};", "}"),
                           "int f(float v) { return int(v); }"),
    "dimensions": lambda n: body(f"int v{'[1]' * n} = {nest(n, '{', 'x', '}')}; x = int(v == v);"),
    "structs": lambda n: body(f"S{n} s = {{}}; x = int(s == c);", structs(n, "m")),
    "calls": lambda n: body(f"x = f{n}(x);", chain(
        n, "int f0(int v) { return v; }",
        "int f{n}(int v) {{ if (v > 0) v = f{last}(v - 1) + 1; return v; }}")),
}

# Long is not deep.
LENGTHS = {
    "long-sum": body("x = x" + " + x" * 20000 + ";"),
    "long-and": body("x = int(x > 0" + " && a[x] > 0" * 5000 + ");"),
    "long-switch": body("switch (x) {" + "".join(f"case {n}: x++; break;" for n in range(5000)) + "}"),
    "constants": body("x = c20000;", chain(20000, "const int c0 = 0;", "const int c{n} = c{last} + 1;")),
    "members": body("x = m20000;", block(chain(20000, "", "int m{n};"))),
    "huge-local": body("int v[10000000] = {}, w[10000000]; v[x] = 1; w = v; x = w[x];"),
    "huge-unused": body("x = 1;", "shared int s[2000000000]; int g[2000000000][2000000000];"),
}

REFUSALS = {
    "inlining": (TOO_LARGE, body("f60();", chain(
        60, "void f0() {}", "void f{n}() {{ f{last}(); f{last}(); }}"))),
    "huge-value": (TOO_LARGE, body("const int v[2000000000] = {}; x = v[x];")),
    "huge-variable": ("limit of 256 MiB", body("int v[2000000000][2000000000]; v[x][x] = 1;")),
    "huge-block": ("limit of 4 GiB", body("", block("vec4 v[2000000000][2000000000];"))),
    "doubling-structs": ("limit of 1048576 members", body("", structs(24, "l, r"))),
    "stacked-switches": (TOO_DEEP, stacked("switch (x) {{ case 1: ", "x = f{last}(x);", "}}")),
    "stacked-loops": (TOO_DEEP, stacked("while (x > 0) ", "x = f{last}(x);", "")),
    "stacked-arguments": (TOO_DEEP, stacked("abs(", "f{last}(x)", ")")),
    "stacked-subscripts": (TOO_DEEP, stacked("a[", "f{last}(x)", "]")),
    "stacked-assignments": (TOO_DEEP, stacked("x += ", "f{last}(x)", "")),
    "stacked-conditionals": (TOO_DEEP, stacked("x > 0 ? 1 : ", "f{last}(x)", "")),
    "deep-and-long": ("limit of 250 million", body(
        nest(990, "if (x > 0) {", "f17();", "}"),
        chain(17, "void f0() { x++; }", "void f{n}() {{ f{last}(); f{last}(); }}"))),
    "long-name": ("limit of 1024 characters", body(f"int {'v' * 1025};")),
    "overloads": ("limit of 1000 overloads", body("", chain(1001, "", "void f(int v[{n}]);"))),
    "overload-work": ("limit of 50 million comparisons", body(
        f"f({'x, ' * 999}x);" * 60, chain(999, f"void f({'int, ' * 999}int);", "void f(int v[{n}]);"))),
    "many-resources": ("limit of 65536", body("", block("int c;", "v[1000][1000]"))),
}


def main(stack_kib, *names):
    _, ceiling = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (int(stack_kib) << 10, ceiling))
    cases = [(name, None, make(998)) for name, make in NESTINGS.items()]
    cases += [(name, TOO_DEEP, make(20000)) for name, make in NESTINGS.items()]
    cases += [(name, None, source) for name, source in LENGTHS.items()]
    cases += [(name, message, source) for name, (message, source) in REFUSALS.items()]
    failed = False
    for name, message, source in cases:
        if names and name not in names:
            continue
        result = subprocess.run(["wavecc", "-fsyntax-only", "-fshader-stage=compute", "-"],
                                input=source, capture_output=True, text=True)
        if (result.returncode, (message or "") in result.stderr) != (1 if message else 0, True):
            print(f"{name}: expected {message or 'success'}, got {result.returncode}: {result.stderr[:200]}")
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
