"""Compile time and memory, beside glslc and Mesa's RADV in the same run. Each time is the best of several."""
import json
import os
import statistics
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Sequence

from corpus import BUILD, GLSLC, WAVECC, Failure, Goal, Row, geometric_mean, output_of, peers

TARGET = "gfx1100"  # the newest that Debian 12's RADV knows
RUNS = 5
MEASURE = str(BUILD / "bench" / "measure")
RADV_STATS = str(BUILD / "bench" / "radv-stats")
DEBIAN_RADV = "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json"
RADV = {"RADV_FORCE_FAMILY": TARGET, "VK_ICD_FILENAMES": os.environ.get("VK_ICD_FILENAMES", DEBIAN_RADV)}


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float


@dataclass(frozen=True)
class Times:
    name: str
    library: float
    from_spirv: float
    process: Cost
    glslc: float
    radv: float


def process_cost(command: Sequence[str], runs: int = RUNS) -> Cost:
    milliseconds, kibibytes = output_of([MEASURE, "process", str(runs), *command]).split()
    return Cost(float(milliseconds), int(kibibytes) / 1024)


def library_milliseconds(arguments: Sequence[str], runs: int = RUNS) -> float:
    return float(output_of([MEASURE, "library", str(runs), *arguments]).split()[0])


def first_compile_processor_milliseconds(arguments: Sequence[str]) -> float:
    return float(output_of([MEASURE, "library", "1", *arguments]).split()[1])


def radv_stats(row: Row, spirv: str, *options: str) -> list[str]:
    return output_of([RADV_STATS, *row.spec_arguments(), *options, spirv], **RADV).split()


def aco_listing(row: Row) -> str:
    with tempfile.TemporaryDirectory() as folder:
        output_of([GLSLC, *row.glslc_arguments(), "-o", f"{folder}/spirv"])
        radv_stats(row, f"{folder}/spirv", "--runs", "1", "--asm", f"{folder}/listing")
        return Path(folder, "listing").read_text()


def time_row(row: Row, folder: str) -> Times:
    glslc = process_cost([GLSLC, *row.glslc_arguments(), "-o", f"{folder}/spirv"], runs=2)
    radv = float(radv_stats(row, f"{folder}/spirv", "--runs", str(RUNS))[-1])
    process = process_cost([WAVECC, *row.arguments(TARGET), "-o", f"{folder}/object"])
    module = replace(row, folder=Path(folder), path="spirv", flags=[])
    return Times(row.name, library_milliseconds(row.arguments(TARGET)),
                 library_milliseconds(module.arguments(TARGET)), process, glslc.milliseconds, radv)


def print_times(times: Sequence[Times], shown: int) -> None:
    print(f"\n{'The slowest rows against RADV, in ms':48} ratio  library   SPIR-V  process     RADV"
          "    glslc   MiB")
    for row in sorted(times, key=lambda row: -row.library / row.radv)[:shown]:
        print(f"{row.name:48} {row.library / row.radv:5.2f} {row.library:8.2f} {row.from_spirv:8.2f} "
              f"{row.process.milliseconds:8.2f} {row.radv:8.2f} {row.glslc:8.2f} "
              f"{row.process.mebibytes:5.1f}")
    medians = (statistics.median(column) for column in zip(
        *((row.library, row.from_spirv, row.process.milliseconds, row.radv, row.glslc) for row in times)))
    print(f"{f'(the median of {len(times)} rows)':54}", *(f"{median:8.2f}" for median in medians))


def measure(chosen: Sequence[Row], shown: int) -> list[Goal]:
    aco = peers(TARGET)
    wanted = [row for row in chosen if aco[row.name].has_real_workgroup and aco[row.name].is_timed]
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for row in wanted:
            try:
                times.append(time_row(row, folder))
            except Failure as failure:
                print(f"NOT TIMED {row.name}: {failure}")
    goals = [Goal("rows that could not be timed", len(wanted) - len(times), 0, 0)]
    if not times:
        return goals

    print_times(times, shown)
    from_glsl = geometric_mean(row.library / row.radv for row in times)
    from_spirv = geometric_mean(row.from_spirv / row.radv for row in times)
    speedup = geometric_mean((row.glslc + row.radv) / row.process.milliseconds for row in times)
    memory = max(row.process.mebibytes for row in times)
    goals += [Goal("library call on GLSL / RADV's pipeline creation, geometric mean", from_glsl, 0.22, 0.15),
              Goal("library call on SPIR-V / RADV's, geometric mean", from_spirv, 0.22, 0.15),
              Goal("glslc plus pipeline creation / our process, geometric mean", speedup, 30, 50, True),
              Goal("peak memory on the largest row, in MiB", memory, 64, 16)]
    shares = [row.process.milliseconds / row.glslc for row in times if row.name.startswith("ggml_dequant_")]
    if shares:
        goals.append(Goal("our process / glslc, median dequantization row", statistics.median(shares), 0.1))
    return goals


def manifest_entry(row: Row) -> dict[str, object]:
    defines = dict(flag[2:].partition("=")[::2] for flag in row.flags if flag.startswith("-D"))
    spec = dict(pair.split("=") for pair in row.spec.split(",")) if row.spec else {}
    return {"name": row.name, "path": str(row.folder / row.path), "defines": defines, "spec": spec,
            "include": [flag[2:] for flag in row.flags if flag.startswith("-I")]}


def measure_stats(chosen: Sequence[Row]) -> list[Goal]:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as manifest:
        json.dump({"version": 1, "shaders": [manifest_entry(row) for row in chosen]}, manifest)
        manifest.flush()
        start = time.monotonic()
        output_of([WAVECC, "stats", "-j2", "--manifest", manifest.name])
        seconds = time.monotonic() - start
    return [Goal(f"seconds for `wavecc stats` on {len(chosen)} rows, two threads", seconds, 5)]
