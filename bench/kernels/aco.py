"""Runs the machine code that Mesa's ACO makes of a shader on our emulator, word for word as it is.

RADV compiles for a GPU that it only pretends to have, and dumps the commands of one dispatch. Those give the
shader's mode and what each user SGPR holds. The code is then wrapped in a kernel with that mode, behind a few
moves that fill those SGPRs. The kernel's arguments are RADV's descriptor sets, followed by the push
constants. They lie where RADV's 32-bit pointers point, so such a pointer is an offset into the arguments.

Storage and uniform buffers are supported, but not images, texel buffers or arrays of descriptors.
"""
import os
import re
import struct
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Sequence

from corpus import BUILD, GLSLC, TIMEOUT_SECONDS, WAVECC, Failure, Row, output_of

from .emulate import Dispatch, Outcome, Place, emulate

UNSTABLE = Path(os.environ.get("UNSTABLE") or BUILD / "unstable").resolve()
RADV_GPUS = {"gfx1100": "navi31", "gfx1200": "gfx1201", "gfx1201": "gfx1201"}

# As in radv/dispatch.c. Any other user SGPR from LOWEST_POINTER up is a pointer, and the rest are numbers.
PUSH_MARK, GROUPS_MARK, LOWEST_POINTER = 0x5A5A0000, 0x7A70, 0x10000

PUSH_BYTES = 256
DESCRIPTOR_BYTES = 16
DESCRIPTOR_FLAGS = 0x30016FAC  # the last word of RADV's descriptor of a raw buffer
PADDING = [0xBF9F0000] * 5  # ACO's listing leaves out these s_code_end, between its code and its constants

# The descriptor's directives, as (register, first bit, width) of what RADV writes.
DIRECTIVES = {
    "float_round_mode_32": ("RSRC1", 12, 2), "float_round_mode_16_64": ("RSRC1", 14, 2),
    "float_denorm_mode_32": ("RSRC1", 16, 2), "float_denorm_mode_16_64": ("RSRC1", 18, 2),
    "fp16_overflow": ("RSRC1", 26, 1), "workgroup_processor_mode": ("RSRC1", 29, 1),
    "enable_private_segment": ("RSRC2", 0, 1), "user_sgpr_count": ("RSRC2", 1, 5),
    "system_sgpr_workgroup_id_x": ("RSRC2", 7, 1), "system_sgpr_workgroup_id_y": ("RSRC2", 8, 1),
    "system_sgpr_workgroup_id_z": ("RSRC2", 9, 1), "system_sgpr_workgroup_info": ("RSRC2", 10, 1),
    "system_vgpr_workitem_id": ("RSRC2", 11, 2),
}
GFX11_DIRECTIVES = {"dx10_clamp": ("RSRC1", 21, 1), "ieee_mode": ("RSRC1", 23, 1)}


@dataclass(frozen=True)
class Shader:
    """What ACO made of a row, and how RADV launches it."""
    target: str
    wave_size: int
    words: Sequence[int]
    workgroup: Sequence[int]
    vgprs: int
    lds_bytes: int
    scratch_bytes: int  # of a lane
    bindings: Sequence[Place]  # in rising order, as their descriptors lie in memory
    registers: dict[str, int]  # RSRC1, RSRC2 and USER_DATA_n

    def directives(self) -> dict[str, int]:
        fields = {**DIRECTIVES, **(GFX11_DIRECTIVES if self.target.startswith("gfx11") else {})}
        return {name: self.registers[register] >> first & (1 << width) - 1
                for name, (register, first, width) in fields.items()}


def listing_words(listing: str) -> list[int]:
    code, _, constants = listing.partition("/* constant data */")
    words: list[int] = []
    latest: list[int] = []
    for line in code.splitlines():
        if repeats := re.search(r"then repeated (\d+) times", line):
            words += latest * int(repeats[1])
        elif ";" in line:
            latest = [int(word, 16) for word in line.rpartition(";")[2].split()]
            words += latest
    return words + PADDING + [int(word, 16) for line in constants.splitlines() for word in line.split()[1:]]


def written_registers(dump: str) -> dict[str, int]:
    """Each line of the dump starts with the word that is written."""
    plain = re.sub(r"\x1b\[[0-9;]*m", "", dump)
    writes = re.findall(r"^([0-9a-f]{8}) +COMPUTE_(?:PGM_)?(RSRC[12]|USER_DATA_\d+) <-", plain, re.M)
    return {name: int(word, 16) for word, name in writes}


def run_radv(target: str, arguments: Sequence[str]) -> subprocess.CompletedProcess[str]:
    if target not in RADV_GPUS:
        raise Failure(f"ACO's code can be had for {', '.join(RADV_GPUS)}, and not for {target}")
    if not (UNSTABLE / "with-radv").exists():
        raise Failure(f"{UNSTABLE} lacks Debian unstable's RADV; bench/README.md says how to get it")
    command = [f"{UNSTABLE}/with-radv", RADV_GPUS[target], f"{BUILD}/bench/radv-stats", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                              timeout=TIMEOUT_SECONDS, env={**os.environ, "RADV_DEBUG": "dumpibs"})
    except subprocess.TimeoutExpired:
        raise Failure(f"RADV gave no answer in {TIMEOUT_SECONDS} seconds") from None
    if done.returncode:
        raise Failure((done.stderr.splitlines() or [f"radv-stats ended with status {done.returncode}"])[-1])
    return done


def spirv_of(row: Row) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output_of([GLSLC, *row.glslc_arguments(), "-o", f"{folder}/spirv"])
        return Path(folder, "spirv").read_bytes()


def compile_module(module: bytes, spec: str, target: str, wave_size: int) -> Shader:
    """A later constant in `spec` replaces an earlier one."""
    options = [*(["--spec", spec] if spec else []), *(["--wave64"] if wave_size == 64 else []), "--runs", "1"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "spirv").write_bytes(module)
        done = run_radv(target, [*options, "--dispatch", "--asm", f"{folder}/listing", f"{folder}/spirv"])
        words = listing_words(Path(folder, "listing").read_text())
    figures, *variables = (line.split("\t") for line in done.stdout.splitlines())
    workgroup, _, _, vgprs, _, scratch, lds, *_ = figures
    return Shader(target, wave_size, words, [int(size) for size in workgroup.split("x")],
                  min(int(vgprs), 256), int(lds), int(scratch) // wave_size,
                  sorted({(int(number), int(binding)) for _, number, binding in variables}),
                  written_registers(done.stderr))


def user_sgprs(shader: Shader, dispatch: Dispatch) -> list[int]:
    """RADV passes a pointer for each set, in order, and then one to the push constants if they need it."""
    sets = [number for number, _ in shader.bindings]
    pointers = [DESCRIPTOR_BYTES * index for index in [*sorted(set(map(sets.index, sets))), len(sets)]]
    push = struct.unpack(f"<{PUSH_BYTES // 4}I", dispatch.push.ljust(PUSH_BYTES, b"\0"))
    marks = {**dict(enumerate(push, PUSH_MARK)), **dict(enumerate([*dispatch.groups, 1, 1][:3], GROUPS_MARK))}
    values = []
    for number in range(shader.directives()["user_sgpr_count"]):
        word = shader.registers[f"USER_DATA_{number}"]
        if word not in marks and word >= LOWEST_POINTER and not pointers:
            raise Failure(f"RADV passes an unknown pointer in s{number}")
        values.append(marks[word] if word in marks else word if word < LOWEST_POINTER else pointers.pop(0))
    return values


def kernel_source(shader: Shader, sgprs: Sequence[int]) -> str:
    push_offset = DESCRIPTOR_BYTES * len(shader.bindings)
    arguments = [f"{{.offset: {offset + part}, .size: 8, .value_kind: {kind}}}"
                 for offset in range(0, push_offset, DESCRIPTOR_BYTES)
                 for part, kind in ((0, "global_buffer, .address_space: global"), (8, "by_value"))]
    arguments.append(f"{{.offset: {push_offset}, .size: {PUSH_BYTES}, .value_kind: by_value}}")
    sizes = {"group_segment_fixed_size": shader.lds_bytes, "private_segment_fixed_size": shader.scratch_bytes}
    directives = {**shader.directives(), **sizes, "wavefront_size32": int(shader.wave_size == 32),
                  "kernarg_size": push_offset + PUSH_BYTES, "next_free_vgpr": shader.vgprs,
                  "next_free_sgpr": 104}
    metadata = {"name": "main", "symbol": "main.kd", "args": f"[{', '.join(arguments)}]", **sizes,
                "kernarg_segment_size": push_offset + PUSH_BYTES, "kernarg_segment_align": DESCRIPTOR_BYTES,
                "wavefront_size": shader.wave_size, "sgpr_count": 106, "vgpr_count": shader.vgprs,
                "max_flat_workgroup_size": 1024}
    return "\n".join([
        ".text", ".globl main", ".p2align 8", ".type main,@function", "main:",
        *(f"s_mov_b32 s{number}, {value:#x}" for number, value in enumerate(sgprs)),
        *(f".long {word:#x}" for word in shader.words),
        ".rodata", ".p2align 6", ".amdhsa_kernel main",
        *(f".amdhsa_{name} {value}" for name, value in directives.items()), ".end_amdhsa_kernel",
        ".amdgpu_metadata", "amdhsa.version: [1, 2]",
        f"amdhsa.kernels: [{{{', '.join(f'.{key}: {value}' for key, value in metadata.items())}}}]",
        ".end_amdgpu_metadata", ""])


def kernel_object(shader: Shader, sgprs: Sequence[int]) -> bytes:
    options = [f"-mcpu={shader.target}", *(["-mwavefrontsize64"] if shader.wave_size == 64 else [])]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.s").write_text(kernel_source(shader, sgprs))
        output_of([WAVECC, "as", *options, f"{folder}/kernel.s", "-o", f"{folder}/kernel.hsaco"])
        return Path(folder, "kernel.hsaco").read_bytes()


def run(shader: Shader, dispatch: Dispatch) -> Outcome:
    """The moves in front of ACO's code are taken off the profile."""
    sgprs = user_sgprs(shader, dispatch)
    files = {"kernel.hsaco": kernel_object(shader, sgprs), "push.bin": dispatch.push.ljust(PUSH_BYTES, b"\0")}
    arguments = ["kernel.hsaco", "--local", ",".join(map(str, shader.workgroup))]
    for index, place in enumerate(shader.bindings):
        data = dispatch.buffers.get(place, bytes(4))
        files[f"{index}.bin"] = data = data + bytes(-len(data) % 4)  # RADV rounds a buffer's size up
        arguments += [f"--arg={index}.bin", f"--arg=u32:{len(data)},u32:{DESCRIPTOR_FLAGS}"]
    outcome = emulate([*arguments, "--arg=push.bin"], files, dispatch.groups,
                      f"{2 * shader.bindings.index(dispatch.output)}:{dispatch.kind}")
    profile, moves = outcome.profile, len(sgprs) * outcome.profile.waves
    return replace(outcome, profile=replace(profile, instructions=profile.instructions - moves,
                                            cycles=profile.cycles - moves))
