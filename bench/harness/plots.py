"""The benchmark's pictures."""

from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

COLOURS = {
    "thinner": "C0",
    "scattered": "C2",
    "engine": "C1",
    "baseline": "C3",
    "golden model": "0.25",
    "np.roll": "0.6",
}
TITLES = {
    "scattered": "scattered",
    "baseline": "one pass per shift",
    "golden model": "golden model, CPU",
    "np.roll": "np.roll, CPU",
}


def thinning(cores: list[dict[str, Any]], peers: list[dict[str, Any]], k: int, path: Path) -> None:
    """Rate against area at one `k`, and against K for each design that was measured at several."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    by_area, by_k = figure.subplots(1, 2, sharey=True)
    series: dict[tuple[str, int], list[dict[str, Any]]] = {}
    for row in (*cores, *peers):
        if row["k"]:
            series.setdefault((row.get("core") or row["peer"], row.get("width", 0)), []).append(row)
    for order, ((name, width), rows) in enumerate(series.items()):
        label, colour = TITLES.get(name, name) + (f", {width:,} bits" if width else ""), COLOURS[name]
        (chosen,) = (row for row in rows if row["k"] == k)
        if width:
            by_area.plot(chosen["luts"], chosen["gbit_s"], "o", color=colour)
            place = (chosen["luts"], chosen["gbit_s"])
            above_or_below = (0, -14 if order % 2 else 7)
            by_area.annotate(
                label, place, above_or_below, textcoords="offset points", ha="center", color=colour
            )
        else:
            by_area.axhline(chosen["gbit_s"], color=colour, linestyle="--", linewidth=1)
            by_area.annotate(
                label,
                (0.99, chosen["gbit_s"]),
                (0, 3),
                ("axes fraction", "data"),
                "offset points",
                ha="right",
                color=colour,
            )
        style = "o-" if len(rows) > 1 and width else "s" if width else "--"
        by_k.plot(
            [row["k"] for row in rows], [row["gbit_s"] for row in rows], style, color=colour, label=label
        )
    by_area.set(xscale="log", yscale="log", xlabel="LUT4", ylabel="Gbit/s", title=f"Rate against area, K={k}")
    by_area.set_xlim(1000, 50_000)
    by_area.set_ylim(top=3 * by_area.get_ylim()[1])
    by_k.set(xscale="log", xlabel="K", title="Rate against K")
    for axis in by_area.xaxis, by_area.yaxis, by_k.xaxis:
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
        axis.set_minor_formatter("")
    figure.legend(loc="outside right center", frameon=False)
    with rc_context({"svg.hashsalt": "thinwire", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
