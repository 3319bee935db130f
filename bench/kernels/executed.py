"""Executed cost, ours over ACO's: the tables and the goals of `bench/run executed`."""
import collections
import math
from dataclasses import dataclass
from typing import Optional, Sequence

import plot
from corpus import Failure, Goal, geometric_mean

from . import aco
from .cases import ALL, SMALL
from .emulate import Profile
from .launch import cases_matching
from .versus_aco import Comparison, Setting, WrongValues, compare_all

FIGURES = {"work": "work", "VALU": "vector_alu", "VMEM": "vector_memory", "LDS": "lds", "trips": "trips",
           "cycles": "cycles"}
COLUMN = 7


@dataclass(frozen=True)
class Headline:
    figure: str
    what: str
    must: float
    aim: float
    ticks: Sequence[float]  # of its panel in the plot
    is_of_worst_launch: bool = False  # and not the geometric mean


NARROW_SCALE, WIDE_SCALE = (0.25, 0.5, 0.7, 1, 1.5, 2), (0.1, 0.25, 0.5, 1, 2, 4)
HEADLINES = [
    Headline("work", "executed work", 0.80, 0.70, NARROW_SCALE),
    Headline("VMEM", "executed vector memory instructions", 0.97, 0.90, NARROW_SCALE),
    Headline("trips", "memory trips", 0.90, 0.75, WIDE_SCALE),
    Headline("cycles", "estimated cycles", 1.10, 1.00, NARROW_SCALE, is_of_worst_launch=True),
]
WAVE64_ALLOWANCE = 0.05
SMALL_SHADER_BOUNDS = {"trips": 1.0, "work": 1.1}


@dataclass(frozen=True)
class Counts:
    """One figure of one launch."""
    ours: int
    theirs: int
    waves: int

    @property
    def is_one_sided(self) -> bool:
        return bool(self.ours) != bool(self.theirs)

    @property
    def ratio(self) -> Optional[float]:
        """None if both counts are 0. If just one is, each gets one more for every wave. That keeps a mean
        finite, and still moves it towards the side that has none."""
        if self.is_one_sided:
            return (self.ours + self.waves) / (self.theirs + self.waves)
        return self.ours / self.theirs if self.theirs else None

    def __str__(self) -> str:
        if self.is_one_sided:
            return f"{self.ours}/{self.theirs}"
        return f"{self.ratio:.2f}" if self.ours else "-"


def counts_of(comparison: Comparison, figure: str, by_default: bool = False) -> Counts:
    ours: Profile = comparison.default if by_default and comparison.default else comparison.ours
    return Counts(getattr(ours, FIGURES[figure]), getattr(comparison.theirs, FIGURES[figure]), ours.waves)


def ratios_of(comparisons: Sequence[Comparison], figure: str, by_default: bool = False) -> list[float]:
    ratios = (counts_of(comparison, figure, by_default).ratio for comparison in comparisons)
    return [ratio for ratio in ratios if ratio is not None]


def has_default(comparisons: Sequence[Comparison]) -> bool:
    return any(comparison.default for comparison in comparisons)


def is_small(comparison: Comparison) -> bool:
    return comparison.case in SMALL


def print_table(title: str, comparisons: Sequence[Comparison], with_means: bool = False) -> None:
    if not comparisons:
        return
    width = max(len(title), *(len(comparison.case.name) for comparison in comparisons))
    columns = [(figure, False) for figure in FIGURES]
    if has_default(comparisons):
        columns += [(headline.figure, True) for headline in HEADLINES]
        print(f"\n{'':{width + (COLUMN + 1) * len(FIGURES)}} | by default", end="")

    def print_line(label: str, cells: Sequence[str]) -> None:
        padded = [f"{cell:>{COLUMN}}" for cell in cells]
        beside = padded[len(FIGURES):]
        print(f"{label:{width}}", *padded[:len(FIGURES)], *(["|", *beside] if beside else []))

    print()
    print_line(title, [figure for figure, _ in columns])
    for comparison in comparisons:
        print_line(comparison.case.name, [str(counts_of(comparison, *column)) for column in columns])
    if with_means:
        means = (geometric_mean(ratios_of(comparisons, *column)) for column in columns)
        print_line("geometric mean", ["-" if math.isnan(mean) else f"{mean:.2f}" for mean in means])


def print_remarks(comparisons: Sequence[Comparison]) -> None:
    for comparison in comparisons:
        for figure in FIGURES:
            assumed, default = counts_of(comparison, figure), counts_of(comparison, figure, True)
            if assumed.is_one_sided or default.is_one_sided:
                print(f"0 on one side only: {figure} of {comparison.case.name}, "
                      f"{assumed if assumed.is_one_sided else f'{default} by default'}")
    rules = collections.Counter(rule for comparison in comparisons for rule in comparison.stricter_rules)
    for rule, count in sorted(rules.items()):
        print(f"ACO's code does not follow our stricter rule ({rule}) in {count} of the launches")


def headline_of(comparisons: Sequence[Comparison], headline: Headline, by_default: bool = False) -> float:
    ratios = ratios_of(comparisons, headline.figure, by_default) or [1.0]
    return max(ratios) if headline.is_of_worst_launch else geometric_mean(ratios)


def headline_goals(setting: Setting, real: Sequence[Comparison],
                   in_wave32: Sequence[Comparison]) -> list[Goal]:
    """Where wave32 was measured too, its figures set the bounds of wave64."""
    goals = []
    for headline in HEADLINES:
        what = f"{setting}: {headline.what}{', worst launch' if headline.is_of_worst_launch else ''}"
        must = headline.must
        if setting.wave_size == 64:
            must = (headline_of(in_wave32, headline) if in_wave32 else must) + WAVE64_ALLOWANCE
        goals.append(Goal(what, headline_of(real, headline), must, headline.aim,
                          by_default=headline_of(real, headline, True) if has_default(real) else None))
    return goals


def small_shader_goals(setting: Setting, small: Sequence[Comparison]) -> list[Goal]:
    def count_over(figure: str, bound: float, by_default: bool) -> int:
        return sum(ratio > bound for ratio in ratios_of(small, figure, by_default))

    return [Goal(f"{setting}: small shaders with over {bound:g} times ACO's {figure}",
                 count_over(figure, bound, False), 0, 0,
                 by_default=count_over(figure, bound, True) if has_default(small) else None)
            for figure, bound in SMALL_SHADER_BOUNDS.items()]


def measure(patterns: Sequence[str], settings: Sequence[Setting], options: Sequence[str],
            shown: int) -> tuple[list[Goal], dict[Setting, list[Comparison]]]:
    """Also returns the launches of real shaders. A target's wave32 must come before its wave64."""
    cases = cases_matching(ALL, patterns)
    answers = compare_all(cases, settings, options)
    goals: list[Goal] = []
    real: dict[Setting, list[Comparison]] = {}
    for setting in settings:
        right = [answer for where, _, answer in answers
                 if where == setting and isinstance(answer, Comparison)]
        real[setting] = [comparison for comparison in right if not is_small(comparison)]
        small = list(filter(is_small, right))
        print_table(f"{setting}: executed, ours / ACO's", real[setting], with_means=True)
        if 0 < shown < len(real[setting]):
            worst = sorted(real[setting], key=lambda comparison: -ratios_of([comparison], "cycles")[0])
            print_table(f"{setting}: the worst launches, by cycles", worst[:shown])
        print_table(f"{setting}: small shaders", small)
        print_remarks(right)
        for where, case, answer in answers:
            if where == setting and isinstance(answer, Failure):
                print(f"FAILED {case.name}: {answer}")

        goals.append(Goal(f"{setting}: launches in which our code and ACO's are right", len(right),
                          len(cases), more_is_better=True))
        if real[setting]:
            goals += headline_goals(setting, real[setting], real.get(Setting(setting.target, 32), []))
        if small and setting.wave_size == 32:
            goals += small_shader_goals(setting, small)
    return goals, real


def executes_less(row_name: str, by_default: bool, setting: Setting, options: Sequence[str],
                  known: dict[Setting, list[Comparison]]) -> bool:
    """Whether the row has launches, and our code does less work than ACO's in every one.

    Launches that `known` lacks are run, and added to it.
    """
    cases = [case for case in ALL if case.row_name == row_name]
    comparisons = known.setdefault(setting, [])
    missing = [case for case in cases if all(comparison.case is not case for comparison in comparisons)]
    if missing and not aco.has_radv():
        print(f"{row_name} is not launched, since {aco.NO_RADV}")
        return False
    for _, case, answer in compare_all(missing, [setting], options):
        if isinstance(answer, Failure):
            print(f"FAILED {case.name}: {answer}")
            return False
        comparisons.append(answer)
    of_row = [comparison for comparison in comparisons if comparison.case in cases]
    ratios = ratios_of(of_row, "work", by_default)
    return bool(ratios) and max(ratios) < 1


def picture(real: dict[Setting, list[Comparison]]) -> str:
    def ratios_by_name(comparisons: Sequence[Comparison], figure: str) -> dict[str, float]:
        return {comparison.case.name: ratio for comparison in comparisons
                for ratio in ratios_of([comparison], figure)}

    wave_size = min(setting.wave_size for setting in real)  # dots of both sizes would hide each other
    drawn = {str(setting): launches for setting, launches in real.items() if setting.wave_size == wave_size}
    panels = [plot.Panel(headline.what, headline.ticks,
                         {name: ratios_by_name(some, headline.figure) for name, some in drawn.items()})
              for headline in HEADLINES]
    return plot.render("Executed cost", "launch", panels)


def plant_faults(patterns: Sequence[str], settings: Sequence[Setting], options: Sequence[str]) -> list[Goal]:
    """Makes our side of each launch slightly wrong. Only a difference in the values counts as a catch."""
    answers = compare_all(cases_matching(ALL, patterns), settings, options, planted=True)
    for setting, case, answer in answers:
        verdict = "caught" if isinstance(answer, WrongValues) else "NOT CAUGHT"
        print(f"{setting}: {case.name}: {verdict}{f': {answer}' if isinstance(answer, Failure) else ''}")
    caught = sum(isinstance(answer, WrongValues) for _, _, answer in answers)
    return [Goal("planted faults that are caught", caught, len(answers), more_is_better=True)]
