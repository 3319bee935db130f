"""Runs ggml's kernels from the corpus on the emulator, and compares their results with a reference."""
import math
from typing import Sequence

from corpus import Failure, Goal

from .cases import GGML
from .emulate import Outcome
from .launch import Case, Launch, cases_matching, largest, run


def reference_of(launch: Launch) -> Sequence[float]:
    if launch.expected is None:
        raise Failure("the launch has no reference")
    return launch.expected


def worst_error(outcome: Outcome, expected: Sequence[float]) -> float:
    """As a share of the largest expected value."""
    errors = [abs(value - wanted) for value, wanted in zip(outcome.values, expected)]
    return math.nan if any(map(math.isnan, errors)) else max(errors) / largest(expected)


def agrees(case: Case, target: str, options: Sequence[str], width: int) -> bool:
    row = case.row()
    launch = case.launch(row)
    outcome, expected = run(row, launch, target, options), reference_of(launch)
    profile = outcome.profile
    print(f"{case.name:{width}} {profile.instructions:9} {profile.work:9} {profile.cycles:10} "
          f"{profile.alu_stalls / profile.cycles_alone:4.0%} "
          f"{profile.memory_stalls / profile.cycles_alone:6.0%} "
          f"{worst_error(outcome, expected):7.1e}")
    problems = [problem for problem in (launch.wrong_values(outcome, expected), outcome.reports) if problem]
    if problems:
        raise Failure("\n".join(problems))
    return True


def catches_fault(case: Case, target: str, options: Sequence[str], width: int) -> bool:
    row = case.row()
    launch = case.launch(row)
    outcome = run(row, launch, target, [f"-D{launch.fault}", *options])
    found = launch.wrong_values(outcome, reference_of(launch))
    print(f"{case.name:{width}} {found or 'NOT CAUGHT'}")
    return bool(found)


def measure(patterns: Sequence[str], target: str, options: Sequence[str], planted: bool) -> list[Goal]:
    """With `planted`, each shader is made slightly wrong, and must then disagree."""
    cases = cases_matching(GGML, patterns)
    width = max(len(case.name) for case in cases)
    columns = "" if planted else "  executed      work     cycles  ALU memory   error"
    print(f"\n{' '.join(['ggml on', target, *options]):{width}}{columns}")
    check = catches_fault if planted else agrees
    passed = 0
    for case in cases:
        try:
            passed += check(case, target, options, width)
        except Failure as failure:
            print(f"FAILED {case.name}: {failure}")
    what = "planted faults that are caught" if planted else "ggml launches that agree with their reference"
    return [Goal(f"{target}: {what}", passed, len(cases), more_is_better=True)]
