"""Panels as a picture. This is the only module that needs Matplotlib."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from thinwire.paper.results import Panel


def draw(panels: Sequence[Panel], path: Path) -> None:
    columns = 2 if len(panels) == 4 else len(panels)
    rows = len(panels) // columns
    figure = Figure(
        figsize=(max(5.0 * columns, 8.0) if columns < 3 else 13.0, 4.0 * rows), layout="constrained"
    )
    labels = list(dict.fromkeys(series.label for panel in panels for series in panel.series))
    colours = {label: f"C{number}" for number, label in enumerate(labels)}
    legend: dict[str, Artist] = {}
    for axes, panel in zip(figure.subplots(rows, columns, squeeze=False).flat, panels, strict=True):
        _panel(axes, panel, colours)
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            legend.setdefault(label, handle)
    figure.legend(handles=list(legend.values()), loc="outside lower center", ncols=6, frameon=False)
    figure.savefig(path, dpi=80, metadata={"Software": None})


def _panel(axes: Axes, panel: Panel, colours: dict[str, str]) -> None:
    width = 0.8 / len(panel.series)
    for number, series in enumerate(panel.series):
        look: dict[str, Any] = {"label": series.label, "color": colours[series.label]}
        if series.style == "bar":
            axes.bar(
                [x - 0.4 + (number + 0.5) * width for x in range(len(series.x))], series.y, width, **look
            )
            axes.set_xticks(range(len(series.x)), [fill(name, 10) for name in series.x])
        else:
            axes.plot(series.x, series.y, series.style, fillstyle="none", linewidth=1.2, **look)
            if isinstance(series.x[0], int):
                axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=panel.x, ylabel=panel.y)
    axes.set_title(panel.title, fontsize="medium")
    if panel.log:
        axes.set_yscale("log")
    axes.set_axisbelow(True)
    axes.grid(alpha=0.3)
