"""Runs the machine code that Mesa's ACO makes of a shader on our emulator, instruction for instruction.

RADV compiles for a GPU that it only pretends to have, and dumps the commands of one dispatch. Those give the
shader's mode and what each user SGPR holds. The code is then wrapped in a kernel with that mode, behind a few
moves that fill those SGPRs. The kernel's arguments are RADV's descriptor sets, the push constants, and last a
pointer to each buffer, which only serves to have it allocated. The arguments lie where RADV's 32-bit pointers
point, so such a pointer is an offset into them.

Buffers, texel buffers and 2D images with or without a sampler are supported. Arrays of descriptors are not.
"""
import functools
import os
import re
import struct
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Sequence

from corpus import BUILD, GLSLC, TIMEOUT_SECONDS, WAVECC, Failure, Row, output_of

from .aco_listing import CONSTANTS_SGPR, Code, parse_listing
from .descriptors import IMAGE_BYTES, alignment, descriptor
from .emulate import Dispatch, Outcome, Place, emulate

UNSTABLE = Path(os.environ.get("UNSTABLE") or BUILD / "unstable").resolve()
NO_RADV = f"{UNSTABLE} lacks Debian unstable's RADV; bench/README.md says how to get it"
RADV_GPUS = {"gfx1100": "navi31", "gfx1200": "gfx1201", "gfx1201": "gfx1201"}

# As in radv/dispatch.c. Any other user SGPR from LOWEST_POINTER up is a pointer, and the rest are numbers.
PUSH_MARK, GROUPS_MARK, LOWEST_POINTER = 0x5A5A0000, 0x7A70, 0x10000

PUSH_BYTES = 256
POINTER_HIGH_WORD = 0xFFFF8000  # of the addresses that RADV's 32-bit pointers stand for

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
    code: Code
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


def written_registers(dump: str) -> dict[str, int]:
    """Each line of the dump starts with the word that is written."""
    plain = re.sub(r"\x1b\[[0-9;]*m", "", dump)
    writes = re.findall(r"^([0-9a-f]{8}) +COMPUTE_(?:PGM_)?(RSRC[12]|USER_DATA_\d+) <-", plain, re.M)
    return {name: int(word, 16) for word, name in writes}


def has_radv() -> bool:
    return (UNSTABLE / "with-radv").exists()


def require_radv(target: str) -> None:
    if target not in RADV_GPUS:
        raise Failure(f"ACO's code can be had for {', '.join(RADV_GPUS)}, and not for {target}")
    if not has_radv():
        raise Failure(NO_RADV)


def run_radv(target: str, arguments: Sequence[str]) -> subprocess.CompletedProcess[str]:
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
        code = parse_listing(Path(folder, "listing").read_text())
    figures, *variables = (line.split("\t") for line in done.stdout.splitlines())
    workgroup, _, _, vgprs, _, scratch, lds, *_ = figures
    return Shader(target, wave_size, code, [int(size) for size in workgroup.split("x")],
                  min(int(vgprs), 256), int(lds), int(scratch) // wave_size,
                  sorted({(int(number), int(binding)) for _, number, binding in variables}),
                  written_registers(done.stderr))


def user_sgprs(shader: Shader, dispatch: Dispatch, offsets: Sequence[int]) -> list[int]:
    """RADV passes a pointer for each set, in order, and then one to the push constants if they need it."""
    pointers = list(offsets)
    push = struct.unpack(f"<{PUSH_BYTES // 4}I", dispatch.push.ljust(PUSH_BYTES, b"\0"))
    marks = {**dict(enumerate(push, PUSH_MARK)), **dict(enumerate([*dispatch.groups, 1, 1][:3], GROUPS_MARK))}
    values = []
    for number in range(shader.directives()["user_sgpr_count"]):
        word = shader.registers[f"USER_DATA_{number}"]
        if word not in marks and word >= LOWEST_POINTER and not pointers:
            raise Failure(f"RADV passes an unknown pointer in s{number}")
        values.append(marks[word] if word in marks else word if word < LOWEST_POINTER else pointers.pop(0))
    return values


def kernel_source(shader: Shader, code: Sequence[str], table_bytes: int, buffers: int) -> str:
    """The arguments are a table of bytes, and then the buffers."""
    argument_bytes = table_bytes + 8 * buffers
    arguments = [f"{{.offset: 0, .size: {table_bytes}, .value_kind: by_value}}",
                 *(f"{{.offset: {offset}, .size: 8, .value_kind: global_buffer, .address_space: global}}"
                   for offset in range(table_bytes, argument_bytes, 8))]
    sizes = {"group_segment_fixed_size": shader.lds_bytes, "private_segment_fixed_size": shader.scratch_bytes}
    directives = {**shader.directives(), **sizes, "wavefront_size32": int(shader.wave_size == 32),
                  "kernarg_size": argument_bytes, "next_free_vgpr": shader.vgprs,
                  "next_free_sgpr": 106}
    metadata = {"name": "main", "symbol": "main.kd", "args": f"[{', '.join(arguments)}]", **sizes,
                "kernarg_segment_size": argument_bytes, "kernarg_segment_align": 16,
                "wavefront_size": shader.wave_size, "sgpr_count": 106, "vgpr_count": shader.vgprs,
                "max_flat_workgroup_size": 1024}
    return "\n".join([
        ".text", ".globl main", ".p2align 8", ".type main,@function", "main:",
        *code,
        ".rodata", ".p2align 6", ".amdhsa_kernel main",
        *(f".amdhsa_{name} {value}" for name, value in directives.items()), ".end_amdhsa_kernel",
        ".amdgpu_metadata", "amdhsa.version: [1, 2]",
        f"amdhsa.kernels: [{{{', '.join(f'.{key}: {value}' for key, value in metadata.items())}}}]",
        ".end_amdgpu_metadata", ""])


def kernel_object(shader: Shader, source: str) -> bytes:
    options = [f"-mcpu={shader.target}", *(["-mwavefrontsize64"] if shader.wave_size == 64 else [])]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.s").write_text(source)
        output_of([WAVECC, "as", *options, f"{folder}/kernel.s", "-o", f"{folder}/kernel.hsaco"])
        return Path(folder, "kernel.hsaco").read_bytes()


def run_code(shader: Shader, code: Sequence[str], table: bytes, buffers: Sequence[bytes],
             groups: Sequence[int], output: int, kind: str) -> Outcome:
    files = {"table.bin": table, **{f"{index}.bin": data for index, data in enumerate(buffers)}}
    kernel = kernel_object(shader, kernel_source(shader, code, len(table), len(buffers)))
    arguments = ["kernel.hsaco", "--local", ",".join(map(str, shader.workgroup)),
                 *(f"--arg={name}" for name in files)]
    return emulate(arguments, {**files, "kernel.hsaco": kernel}, groups, f"{1 + output}:{kind}")


@functools.cache
def addresses_of(sizes: tuple[int, ...]) -> list[int]:
    """Where the emulator puts buffers of these sizes, which is the same in every run.

    A descriptor holds its address in a field of its own shape, so the host must know it beforehand. A kernel
    of a few instructions copies its own pointers to one more buffer.
    """
    table_bytes, count = 8, len(sizes)
    probe = Shader("gfx1200", 32, Code([], b""), [2 * count], 8, 0, 0, [], {"RSRC1": 0, "RSRC2": 0})
    code = ["s_mov_b32 s0, 0", f"s_mov_b32 s1, {POINTER_HIGH_WORD:#x}", "v_lshlrev_b32 v0, 2, v0",
            f"s_load_b64 s[2:3], s[0:1], {table_bytes + 8 * count}",
            f"global_load_b32 v1, v0, s[0:1] offset:{table_bytes}", "s_wait_kmcnt 0", "s_wait_loadcnt 0",
            "global_store_b32 v0, v1, s[2:3]", "s_endpgm"]
    buffers = [bytes(size) for size in (*sizes, 8 * count)]
    outcome = run_code(probe, code, bytes(table_bytes), buffers, [1], count, "u32")
    if outcome.reports:
        raise Failure(outcome.reports)
    return [int(low) | int(high) << 32 for low, high in zip(outcome.values[::2], outcome.values[1::2])]


def argument_table(shader: Shader, dispatch: Dispatch, sizes: Sequence[int],
                   addresses: Sequence[int]) -> tuple[bytes, list[int]]:
    """The descriptor sets and then the push constants, and the offset of each of those."""
    table = b""
    offsets: dict[int, int] = {}
    for place, size, address in zip(shader.bindings, sizes, addresses):
        texels = dispatch.texels.get(place)
        table += bytes(-len(table) % (alignment(texels) if place[0] in offsets else IMAGE_BYTES))
        offsets.setdefault(place[0], len(table))
        table += descriptor(shader.target, address, size, texels)
    return table + dispatch.push.ljust(PUSH_BYTES, b"\0"), [*offsets.values(), len(table)]


def run(shader: Shader, dispatch: Dispatch) -> Outcome:
    """The moves in front of ACO's code are taken off the profile."""
    given = (dispatch.buffers.get(place, bytes(4)) for place in shader.bindings)
    buffers = [data + bytes(-len(data) % 4) for data in given]  # RADV rounds a buffer's size up
    buffers += [shader.code.constants] if shader.code.constants else []
    sizes = tuple(map(len, buffers))
    addresses = addresses_of(sizes)
    table, offsets = argument_table(shader, dispatch, sizes, addresses)
    sgprs = dict(enumerate(user_sgprs(shader, dispatch, offsets)))
    if shader.code.constants:
        sgprs[CONSTANTS_SGPR + 1], sgprs[CONSTANTS_SGPR] = divmod(addresses[-1], 1 << 32)
    code = [*(f"s_mov_b32 s{number}, {value:#x}" for number, value in sgprs.items()),
            *(f".long {word:#x}" for word in shader.code.words)]
    outcome = run_code(shader, code, table, buffers, dispatch.groups, shader.bindings.index(dispatch.output),
                       dispatch.kind)
    profile, moves = outcome.profile, len(sgprs) * outcome.profile.waves
    return replace(outcome, profile=replace(profile, instructions=profile.instructions - moves,
                                            cycles=profile.cycles - moves))
