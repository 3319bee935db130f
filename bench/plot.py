"""Ratios to ACO's figures as an SVG picture that reads in light and dark.

Each panel shows one figure. In it, each series is a row of dots sorted by ratio, on a logarithmic scale.
"""
import html
import math
from dataclasses import dataclass
from typing import Mapping, Sequence

WIDTH, PANEL_HEIGHT = 760, 250
HEADING, FOOTER = 28, 24  # above and below all panels
LEFT, RIGHT, TOP, BOTTOM = 44, 14, 30, 10  # the margins of a panel
COLOURS = ("#2a7de1", "#e8710a", "#1e9e6a", "#b04fc4")
RADII = (3, 1.8, 1.4, 1)  # a later series is smaller, so that it does not hide one with the same ratios
GREY = "#808890"


@dataclass(frozen=True)
class Panel:
    title: str
    ticks: Sequence[float]  # rising. A ratio beyond the first or the last is drawn hollow, on that edge
    series: Mapping[str, Mapping[str, float]]  # by target, and then by shader or launch


def label(x: float, y: float, text: str, anchor: str = "start", colour: str = GREY) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{html.escape(text)}</text>'


def draw_panel(panel: Panel, left: float, top: float, width: float) -> list[str]:
    lowest, highest = panel.ticks[0], panel.ticks[-1]
    start, length = left + LEFT, width - LEFT - RIGHT

    def height_of(ratio: float) -> float:
        share = math.log(min(max(ratio, lowest), highest) / lowest) / math.log(highest / lowest)
        return top + PANEL_HEIGHT - BOTTOM - share * (PANEL_HEIGHT - TOP - BOTTOM)

    parts = [label(start, top + TOP - 10, panel.title)]
    for tick in panel.ticks:
        y, opacity = height_of(tick), 1 if tick == 1 else 0.25
        parts += [f'<path d="M{start:.0f} {y:.0f}h{length:.0f}" stroke="{GREY}" stroke-opacity="{opacity}"/>',
                  label(start - 8, y + 4, f"{tick:g}", "end")]
    for colour, radius, ratios in zip(COLOURS, RADII, panel.series.values()):
        for rank, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: item[1])):
            x = start + (rank + 0.5) * length / len(ratios)
            paint = f'fill="{colour}"' if lowest <= ratio <= highest else f'fill="none" stroke="{colour}"'
            parts.append(f'<circle cx="{x:.1f}" cy="{height_of(ratio):.1f}" r="{radius}" {paint}>'
                         f'<title>{html.escape(name)}: {ratio:.2f}</title></circle>')
    return parts


def render(title: str, dots: str, panels: Sequence[Panel]) -> str:
    """`dots` says what a dot stands for. All panels have the same series."""
    columns = min(len(panels), 2)
    height = HEADING + math.ceil(len(panels) / columns) * PANEL_HEIGHT + FOOTER
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
             'font-family="sans-serif" font-size="13">',
             label(LEFT, 18, f"{title}, wavecc / ACO (lower is better)"),
             label(LEFT, height - 6, f"A dot for each {dots}, sorted. A hollow dot is off the scale.")]
    right = WIDTH - RIGHT
    for colour, name in reversed(list(zip(COLOURS, panels[0].series))):
        parts.append(label(right, 18, f"\u25cf {name}", "end", colour))
        right -= 7 * len(name) + 26
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        parts += draw_panel(panel, column * WIDTH / columns, HEADING + row * PANEL_HEIGHT, WIDTH / columns)
    return "\n".join(parts + ["</svg>\n"])
