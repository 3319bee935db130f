"""descriptors.py TARGET SCRATCH [OPTION...]: assembles a kernel for each directive, here and with LLVM."""
import re
import subprocess
import sys

target, scratch, *options = sys.argv[1:]
llvm_mc = ["llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", *options]
VALUES = {"next_free_vgpr": 97, "named_barrier_count": 5, "user_sgpr_count": 13, "inst_pref_size": 63}
TIED_TO_THE_WAVE_SIZE = ("wavefront_size32", "shared_vgpr_count")


def output(*command, given=None):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


def kernel(name, **directives):
    lines = "".join(f".amdhsa_{key} {value}\n"
                    for key, value in {"next_free_vgpr": 1, "next_free_sgpr": 0, **directives}.items())
    return (f".text\n.globl {name}\n.p2align 8\n{name}: s_endpgm\n"
            f".rodata\n.p2align 6\n.amdhsa_kernel {name}\n{lines}.end_amdhsa_kernel\n")


defaults = re.findall(r"\.amdhsa_(\w+) (\d+)", output(*llvm_mc, given=kernel("k")))
assert len(defaults) > 30
source = "".join(kernel(f"k_{key}", **{key: VALUES.get(key, int(value) ^ 1)})
                 for key, value in defaults if key not in TIED_TO_THE_WAVE_SIZE)
output("wavecc", "as", f"-mcpu={target}", *options, "-", "-o", f"{scratch}.ours", given=source)
output(*llvm_mc, "-filetype=obj", "-o", f"{scratch}.o", given=source)
output("ld.lld", "-shared", f"{scratch}.o", "-o", f"{scratch}.theirs")
ours, theirs = (output("llvm-readelf", "-x", ".rodata", f"{scratch}.{side}") for side in ("ours", "theirs"))
for our_line, their_line in zip(ours.splitlines(), theirs.splitlines(), strict=True):
    assert our_line == their_line, (our_line, their_line)
