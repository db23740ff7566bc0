"""Draws the charts of docs/performance.md."""

from pathlib import Path
from typing import Any

from matplotlib import rc_context  # type: ignore[import-not-found, unused-ignore]
from matplotlib.figure import Figure  # type: ignore[import-not-found, unused-ignore]
from results import Key, Results
from tables import number

OURS, THEIRS = "#d9531e", "#9aa3ad"
# With a fixed salt and no date, the same results give the same file.
STYLE: Any = {"svg.hashsalt": "spindrift", "svg.fonttype": "none", "font.size": 10}


def draw_bars(file: Path, panels: dict[str, dict[str, float]]) -> None:
    """Each panel has a title, and milliseconds by name, with Spindrift's first."""
    with rc_context(STYLE):
        figure = Figure(figsize=(9, 1.7), layout="constrained")
        for axes, (title, bars) in zip(figure.subplots(1, len(panels)), panels.items()):
            colors = [OURS] + [THEIRS] * (len(bars) - 1)
            drawn = axes.barh(list(bars), list(bars.values()), color=colors)
            axes.bar_label(
                drawn, [f"{number(ms)} ms" for ms in bars.values()], padding=4
            )
            axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
            axes.set(xticks=[], xlim=(0, 1.3 * max(bars.values())), frame_on=False)
            axes.tick_params(left=False)
            axes.invert_yaxis()
        figure.savefig(file, metadata={"Date": None, "Creator": None})


def draw_charts(folder: Path, gpu: Results, cpu: Results) -> None:
    def frames(results: Results, heading: str, *names: str) -> dict[str, float]:
        return {
            name: results[Key(heading, f"{name}, frame")].value
            for name in ("Spindrift", *names)
        }

    draw_bars(
        folder / "fountain.svg",
        {
            "A frame of 16M particles on an H100": frames(
                gpu, "The fountain at 16M", "Thrust", "index lists"
            ),
            "A frame of 1M particles on two CPU cores": frames(
                cpu, "Beside Warp at 1M", "plain C++", "Warp"
            ),
        },
    )
