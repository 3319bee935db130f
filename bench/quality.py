"""The code: does every row compile, and how does it compare with ACO's?"""
import json
import os
import sys
from dataclasses import dataclass
from typing import Callable, Mapping, Optional, Sequence

import plot
from corpus import (BENCH, BUILD, WAVECC, Failure, Goal, Peer, Row, assumed_and_default, attempt_all,
                    geometric_mean, output_of, peers)

LOWEST_RATIO = 0.7  # a count far below ACO's more likely means a loop left rolled than better code
SMALL_SHADER = 30  # in ACO's instructions; below it, one instruction sways the ratio
WORST_RATIO, WORST_RATIO_AIM = 1.3, 1.1
NO_IMAGES = "has no image"

# Takes a row's name, and whether it is compiled without assumptions. Says whether launches show that it
# executes less work than ACO's code, which excuses a long listing.
ExecutesLess = Callable[[str, bool], bool]


@dataclass(frozen=True)
class Score:
    name: str
    work: int
    waves: int
    vgprs: int
    uses_scratch: bool
    milliseconds: float
    peer: Peer

    @property
    def ratio(self) -> float:
        return self.work / self.peer.work


def statistics_of(row: Row, target: str, options: Sequence[str]) -> dict[str, int]:
    """Empty for a row that needs images on a target that has none."""
    try:
        report = output_of([WAVECC, "stats", "--json", "--verify", *row.arguments(target, options)])
    except Failure as failure:
        if NO_IMAGES in str(failure):
            return {}
        raise
    return dict(json.loads(report)["shaders"][0])


def print_scores(heading: str, scores: Sequence[Score]) -> None:
    if scores:
        print(f"\n{heading:48} ratio   work    ACO  waves ACO  VGPRs      ms")
    for score in scores:
        print(f"{score.name:48} {score.ratio:5.2f} {score.work:6} {score.peer.work:6} {score.waves:6} "
              f"{score.peer.waves:3} {score.vgprs:6} {score.milliseconds:7.2f}"
              f"{'  scratch' if score.uses_scratch else ''}")


def worst_ratio(scores: Sequence[Score], is_excused: Callable[[str], bool]) -> float:
    """The scores are sorted from the worst. One that is within the aim needs no excuse."""
    return next((score.ratio for score in scores if score.peer.work >= SMALL_SHADER and
                 (score.ratio <= WORST_RATIO_AIM or not is_excused(score.name))), 0)


def goals_of(target: str, assumed: Sequence[Score], default: Optional[Sequence[Score]],
             executes_less: ExecutesLess) -> list[Goal]:
    def figures_of(scores: Sequence[Score], by_default: bool) -> list[float]:
        return [geometric_mean(max(score.ratio, LOWEST_RATIO) for score in scores),
                worst_ratio(scores, lambda name: executes_less(name, by_default)),
                100 * sum(score.waves >= score.peer.waves for score in scores) / len(scores),
                sum(score.uses_scratch and not score.peer.uses_scratch for score in scores)]

    bounds = [("static work on the corpus", 0.89, 0.80, False),
              ("worst static row, unless it is shown to execute less", WORST_RATIO, WORST_RATIO_AIM, False),
              ("% of rows with at least ACO's waves per SIMD", 99, 100, True),
              ("rows with scratch or VGPR spills where ACO has none", 0, 0, False)]
    beside: list[Optional[float]] = [*figures_of(default, True)] if default else [None] * len(bounds)
    return [Goal(f"{target}: {what}", figure, must, aim, more_is_better, by_default)
            for (what, must, aim, more_is_better), figure, by_default
            in zip(bounds, figures_of(assumed, False), beside)]


def scores_of(chosen: Sequence[Row], target: str, options: Sequence[str]) -> tuple[list[Score], int]:
    """Sorted from the worst. Also returns how many rows do not compile."""
    answers = attempt_all(lambda row: statistics_of(row, target, options), chosen)
    compiled = {name: figures for name, figures in answers.items() if figures}
    refused = f", {len(answers) - len(compiled)} need images" if len(compiled) < len(answers) else ""
    print(" ".join([target, *options]) +
          f": {len(compiled)} of {len(chosen)} rows compile under --verify{refused}")

    aco = peers(target)
    scores = [Score(name, figures["work_instructions"], figures["waves_per_simd"], figures["vgprs"],
                    figures["scratch_bytes"] + figures["vgpr_spills"] > 0, figures["compile_ms"], aco[name])
              for name, figures in compiled.items() if name in aco and aco[name].has_real_workgroup]
    return sorted(scores, key=lambda score: -score.ratio), len(chosen) - len(answers)


def measure(chosen: Sequence[Row], target: str, options: Sequence[str], shown: int,
            executes_less: ExecutesLess) -> tuple[list[Goal], list[Score]]:
    assumed_options, default_options = assumed_and_default(options)
    scores, failed = scores_of(chosen, target, assumed_options)
    default, failed_by_default = None, 0
    if default_options is not None:
        default, failed_by_default = scores_of(chosen, target, default_options)
    long = [score for score in scores if score.ratio > WORST_RATIO_AIM and score.peer.work >= SMALL_SHADER]
    excused = [score for score in long if executes_less(score.name, False)]
    print_scores(f"The worst rows on {target}", [score for score in scores if score not in excused][:shown])
    print_scores("Longer than ACO's, but shown to execute less", excused)
    print_scores("Fewer waves than ACO, or scratch where it has none",
                 [score for score in scores
                  if score.waves < score.peer.waves or score.uses_scratch > score.peer.uses_scratch])
    goals = [Goal(f"{target}: rows that do not compile", max(failed, failed_by_default), 0, 0)]
    return goals + (goals_of(target, scores, default, executes_less) if scores else []), scores


def picture(scores: Mapping[str, Sequence[Score]]) -> str:
    """The scores are by target."""
    series = {target: {score.name: score.ratio for score in some} for target, some in scores.items()}
    return plot.render("Code size", "shader of the corpus",
                       [plot.Panel("work instructions", (0.25, 0.5, 0.7, 1, 1.5, 2), series)])


def round_trip(chosen: Sequence[Row], target: str, options: Sequence[str]) -> list[Goal]:
    """Has LLVM's tools vouch for each row's object and listing."""
    tool = str(BENCH.parent / "tests" / "tools" / "round-trip")
    llvm = os.environ.get("LLVM_BIN") or "/usr/lib/llvm-22/bin"
    path = os.pathsep.join([str(BUILD), llvm, os.environ["PATH"]])

    def check(row: Row) -> None:
        if statistics_of(row, target, options):
            output_of([sys.executable, tool, *row.arguments(target, options)], PATH=path)

    failed = len(chosen) - len(attempt_all(check, chosen))
    return [Goal(f"{target}: rows on which LLVM's tools disagree", failed, 0, 0)]


def same_as(chosen: Sequence[Row], target: str, options: Sequence[str], other: str) -> list[Goal]:
    def check(row: Row) -> None:
        arguments = [*row.arguments(target, options), "-mfmt=num", "-o", "-"]
        if not statistics_of(row, target, options):
            return
        if output_of([WAVECC, *arguments]) != output_of([other, *arguments]):
            raise Failure("the objects differ")

    failed = len(chosen) - len(attempt_all(check, chosen))
    return [Goal(f"{target}: rows on which the builds differ", failed, 0, 0)]
