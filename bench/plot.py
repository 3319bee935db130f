"""The ratio of work instructions to ACO's, by shader, as an SVG picture that reads in light and dark."""
import html
import math
from typing import Mapping, Sequence

from quality import Score

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 760, 340, 48, 16, 36, 36
LOWEST, HIGHEST = 0.25, 2.0
TICKS = (0.25, 0.5, 0.7, 1.0, 1.5, 2.0)
COLOURS = ("#2a7de1", "#e8710a")
GREY = "#808890"


def height_of(ratio: float) -> float:
    share = math.log(min(max(ratio, LOWEST), HIGHEST) / LOWEST) / math.log(HIGHEST / LOWEST)
    return HEIGHT - BOTTOM - share * (HEIGHT - TOP - BOTTOM)


def label(x: float, y: float, text: str, anchor: str = "start", colour: str = GREY) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{html.escape(text)}</text>'


def render(series: Mapping[str, Sequence[Score]]) -> str:
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
             'font-family="sans-serif" font-size="13">',
             label(LEFT, 18, "Work instructions, wavecc / ACO (lower is better)"),
             label((LEFT + WIDTH) / 2, HEIGHT - 12, "the shaders of the corpus, sorted by ratio", "middle")]
    for tick in TICKS:
        y, opacity = height_of(tick), 1 if tick == 1 else 0.25
        parts += [f'<path d="M{LEFT} {y:.0f}H{WIDTH - RIGHT}" stroke="{GREY}" opacity="{opacity}"/>',
                  label(LEFT - 8, y + 4, f"{tick:g}", "end")]
    for index, (colour, (target, scores)) in enumerate(zip(COLOURS, series.items())):
        parts.append(label(WIDTH - RIGHT - 80 * index, 18, f"\u25cf {target}", "end", colour))
        for rank, score in enumerate(sorted(scores, key=lambda score: score.ratio)):
            x = LEFT + (rank + 0.5) * (WIDTH - LEFT - RIGHT) / len(scores)
            parts.append(f'<circle cx="{x:.1f}" cy="{height_of(score.ratio):.1f}" r="2" fill="{colour}">'
                         f'<title>{html.escape(score.name)}: {score.ratio:.2f}</title></circle>')
    return "\n".join(parts + ["</svg>\n"])
