"""What counts as a test, and what its commands can use.

A test is a file with `RUN:` lines, which bash runs with -e and pipefail. An .amber file without any is
checked at -O and -O0. tests/unit/AREA/NAME.c holds the Criterion suite NAME.
Folders called Inputs hold no tests.

On the PATH are wavecc, the programs of tests/tools, and LLVM's (FileCheck, not, count, split-file, llvm-mc,
llvm-objdump, ld.lld, clang). %s is the file, %S its folder and %t a scratch name; the rest are below.
"""
import os
import sys

config = globals()["config"]
parameters = globals()["lit_config"].params
tests = os.path.dirname(os.path.abspath(__file__))
root = os.path.dirname(tests)
build = parameters.get("build", os.path.join(root, "build"))

sys.path.insert(0, tests)
config.name = "wavecc"
config.test_format = __import__("formats").WaveccTest()
config.suffixes = [".amber", ".c", ".cl", ".comp", ".dag", ".glsl", ".mir", ".s", ".test"]
config.excludes = ["Inputs", "tools"]
if parameters.get("instrumented"):
    config.available_features.add("instrumented")  # for `%if instrumented %{...%} %else %{...%}`
    config.excludes.append("packaging")  # what is shipped is the plain build
config.test_source_root = tests
config.test_exec_root = os.path.join(build, "tests")

folders = [build, os.path.join(build, "tools"), os.path.join(tests, "tools"), parameters["llvm"]]
config.environment["PATH"] = os.pathsep.join(folders + [os.environ["PATH"]])
config.environment["HOME"] = os.environ.get("HOME", build)

# A sanitizer's report must not pass for the status 1 of bad input.
config.environment["ASAN_OPTIONS"] = "exitcode=99:allocator_may_return_null=1"
config.environment["UBSAN_OPTIONS"] = "exitcode=99:print_stacktrace=1"

config.substitutions += [("%root", root), ("%build", build), ("%python", sys.executable)]
