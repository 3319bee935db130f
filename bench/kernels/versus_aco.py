"""Runs our code and ACO's on the same emulator, in the same launches, and checks what both write.

executed.py makes tables and goals of the profiles.
"""
import concurrent.futures
import functools
import os
import re
from dataclasses import dataclass
from typing import Optional, Sequence

from corpus import Failure, Row, assumed_and_default

from . import aco
from .emulate import Outcome, Profile
from .launch import Case, Launch, run

# ACO's code runs on GPUs, yet draws these reports, as docs/hardware.md explains. Each pattern matches the
# start of a message.
STRICTER_RULES = {
    "VALUReadSGPR": r"VALUReadSGPR",
    "VALUMaskWrite": r"VALUMaskWrite",
    "UserSGPRInit16": r"UserSGPRInit16",
    "order of loads": r"v\d+ is overwritten before a wait for loadcnt.*\n.*\b(buffer|global)_load_",
}


@dataclass(frozen=True)
class Setting:
    target: str
    wave_size: int

    def __str__(self) -> str:
        return self.target if self.wave_size == 32 else f"{self.target} wave64"

    def options(self) -> list[str]:
        return ["-mwavefrontsize64"] if self.wave_size == 64 else []


@dataclass(frozen=True)
class Comparison:
    """The profiles of a launch in which both compilers' code was right."""
    case: Case
    ours: Profile  # under the assumptions that RADV makes, or those that the user has named
    default: Optional[Profile]  # ours under no assumption; None if the user has named some
    theirs: Profile
    stricter_rules: set[str]  # those that ACO's code does not follow


Answer = tuple[Setting, Case, Comparison | Failure]


class WrongValues(Failure):
    """Our code ran to its end, and wrote something other than the judge did."""


def rules_broken(reports: str) -> set[str]:
    """A report that is not on the list stands as its message."""
    return {next((rule for rule, pattern in STRICTER_RULES.items() if re.match(pattern, report)),
                 report.partition("\n")[0])
            for report in reports.split("error: ")[1:]}


def compare(case: Case, row: Row, launch: Launch, theirs: Outcome, target: str,
            options: Sequence[str]) -> Comparison:
    expected, broken = launch.expected_from(theirs), rules_broken(theirs.reports)
    if problem := launch.wrong_values(theirs, expected) or min(broken - set(STRICTER_RULES), default=""):
        raise Failure(f"ACO's code: {problem}")

    def profile_under(chosen: Sequence[str]) -> Profile:
        ours = run(row, launch, target, chosen)
        whose = " ".join(["our code", *(option for option in chosen if option.startswith("--assume="))])
        if problem := launch.wrong_values(ours, expected):
            raise WrongValues(f"{whose}: {problem}")
        if ours.reports:
            raise Failure(f"{whose}: {ours.reports}")
        return ours.profile

    assumed, default = assumed_and_default(options)
    return Comparison(case, profile_under(assumed), None if default is None else profile_under(default),
                      theirs.profile, broken)


def compare_row(cases: Sequence[Case], settings: Sequence[Setting], options: Sequence[str],
                planted: bool) -> list[Answer]:
    """The cases share a row. So glslc runs once, RADV once in each setting, and each reference once."""
    for setting in settings:
        aco.require_radv(setting.target)
    row = cases[0].row()
    module = functools.cache(lambda: aco.spirv_of(row))

    @functools.cache
    def shader(setting: Setting, more_spec: str) -> aco.Shader:
        spec = ",".join(filter(None, [row.spec, more_spec]))
        return aco.compile_module(module(), spec, setting.target, setting.wave_size)

    answers: list[Answer] = []
    for case in cases:
        launch = case.launch(row)
        fault = [f"-D{launch.fault}"] if planted else []
        for setting in settings:
            try:
                theirs = aco.run(shader(setting, launch.wave64_spec if setting.wave_size == 64 else ""),
                                 launch.dispatch())
                answers.append((setting, case, compare(case, row, launch, theirs, setting.target,
                                                       [*setting.options(), *fault, *options])))
            except Failure as failure:
                answers.append((setting, case, failure))
    return answers


def compare_all(cases: Sequence[Case], settings: Sequence[Setting], options: Sequence[str],
                planted: bool = False) -> list[Answer]:
    """Takes the rows on all cores. With `planted`, our side gets each launch's fault."""
    by_row: dict[str, list[Case]] = {}
    for case in cases:
        by_row.setdefault(case.row_name, []).append(case)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        answers = pool.map(lambda some: compare_row(some, settings, options, planted), by_row.values())
        return [answer for of_row in answers for answer in of_row]
