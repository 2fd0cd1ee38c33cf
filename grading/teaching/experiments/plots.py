"""A comparison's line charts, as SVG."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from grading.teaching.experiments.comparison import Comparison
from grading.teaching.methods.catalogue import CS_ELM, PLAIN_ELM

WIDTH, HEIGHT = 760, 400
LEFT, RIGHT, TOP, BOTTOM = 80, 560, 50, 340
TICKS = 5
# Dashes as well as colours tell the lines apart.
PENS = (("#0072b2", "none"), ("#d55e00", "8 4"), ("#009e73", "2 3"), ("#555555", "10 3 2 3"))


def charts(comparison: Comparison) -> dict[str, str]:
    """Each chart under the name of its file."""
    tries = range(1, comparison.search_settings.budget + 1)
    sweep = comparison.sweep
    return {
        "convergence.svg": _chart(
            "Convergence: the least error so far, as a mean over the seeds",
            "hidden layers tried",
            tries,
            comparison.convergence,
        ),
        "hidden-size.svg": _chart(
            f"Hidden size, with the {sweep[0].activation} activation",
            "hidden nodes",
            [trial.hidden for trial in sweep],
            {CS_ELM: [t.cs_elm for t in sweep], PLAIN_ELM: [t.plain_elm for t in sweep]},
        ),
    }


def _chart(title: str, across: str, xs: Sequence[int], lines: Mapping[str, list[float]]) -> str:
    ys = np.array(list(lines.values()))
    x_ends, y_ends = (xs[0], xs[-1]), (ys.min(), ys.max())
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'font-family="sans-serif" font-size="13"><title>{escape(title)}</title>',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        _text(LEFT, TOP - 25, title, "start"),
        _text((LEFT + RIGHT) / 2, BOTTOM + 45, across),
        f'<g transform="rotate(-90)">{_text(-(TOP + BOTTOM) / 2, 18, "validation RMSE")}</g>',
    ]
    for value in np.linspace(*y_ends, TICKS):
        y = np.interp(value, y_ends, (BOTTOM, TOP))
        parts.append(f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="#dddddd"/>')
        parts.append(_text(LEFT - 8, y + 4, f"{value:.4g}", "end"))
    for value in np.linspace(*x_ends, TICKS).round():
        parts.append(_text(np.interp(value, x_ends, (LEFT, RIGHT)), BOTTOM + 22, f"{value:g}"))
    for at, (name, line) in enumerate(lines.items()):
        colour, dashes = PENS[at]
        pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        places = np.interp(xs, x_ends, (LEFT, RIGHT)), np.interp(line, y_ends, (BOTTOM, TOP))
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(*places, strict=True))
        parts.append(f'<polyline points="{points}" {pen}/>')
        parts.append(f'<path d="M{RIGHT + 15} {TOP + 22 * at}h36" {pen}/>')
        parts.append(_text(RIGHT + 58, TOP + 22 * at + 4, name, "start"))
    return "\n".join([*parts, "</svg>\n"])


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
