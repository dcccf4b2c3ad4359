"""What an experiment gives: tables, plots, and checks against the paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cell = str | int | float


@dataclass(frozen=True)
class Check:
    claim: str
    paper: str
    measured: str
    tolerance: str
    passed: bool


def near(claim: str, paper: float, measured: SupportsFloat, within: SupportsFloat) -> Check:
    value, within = float(measured), float(within)
    return Check(claim, f"{paper:.4g}", f"{value:.4g}", f"within {within:.2g}", abs(value - paper) <= within)


def at_least(claim: str, paper: str, measured: SupportsFloat, least: SupportsFloat) -> Check:
    value, least = float(measured), float(least)
    return Check(claim, paper, f"{value:.4g}", f"at least {least:.3g}", value >= least)


def at_most(claim: str, paper: str, measured: SupportsFloat, most: SupportsFloat) -> Check:
    value, most = float(measured), float(most)
    return Check(claim, paper, f"{value:.4g}", f"at most {most:.3g}", value <= most)


def sampling_error(runs: ArrayLike) -> NDArray[np.float64]:
    """Three standard errors of the mean over the first axis, by which tolerances widen for few runs."""
    values = np.asarray(runs, np.float64)
    return np.asarray(3 * values.std(axis=0, ddof=1) / np.sqrt(len(values)))


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Series:
    """Series with the same label share a colour and a legend entry."""

    label: str
    x: Sequence[Any]
    y: Sequence[float]
    style: str = "o-"
    """A Matplotlib format, or "bar"."""


@dataclass(frozen=True)
class Panel:
    title: str
    x: str
    y: str
    series: Sequence[Series]
    log: bool = False


@dataclass(frozen=True)
class Result:
    title: str
    method: str
    tables: Sequence[Table]
    checks: Sequence[Check]
    panels: Sequence[Panel] = ()
