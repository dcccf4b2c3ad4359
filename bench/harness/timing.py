"""Timing on this CPU."""

import platform
import time
from collections.abc import Callable
from timeit import Timer
from typing import Any


def seconds(work: Callable[[], object], *, repeats: int = 7) -> float:
    """The best time of one call, in CPU seconds, so that other work on the machine counts for little."""
    timer = Timer(work, timer=time.process_time)
    calls = max(1, round(0.05 / max(timer.timeit(3) / 3, 1e-6)))
    return min(timer.repeat(repeats, calls)) / calls


def once(work: Callable[[], Any]) -> tuple[float, Any]:
    """The CPU seconds of one call, and its result."""
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def machine() -> str:
    return f"{platform.machine()}, {platform.system()}, Python {platform.python_version()}"
