"""Runs Yosys, nextpnr and the packers, from their PyPI packages unless the user names another build."""

import os
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from thinwire.golden.errors import ToolError, installing


def cache_folder() -> Path:
    """The folder that outlives a run: `THINWIRE_CACHE`, or else the user's cache folder."""
    folder = Path(os.environ.get("THINWIRE_CACHE") or user_cache_path("thinwire", appauthor=False))
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


@cache
def packaged(tool: str) -> tuple[str, ...]:
    """The command that runs `tool` from this Python's packages, whether or not they are on PATH."""
    scripts = entry_points(group="console_scripts")
    script = next((scripts[name] for name in (f"yowasp-{tool}", tool) if name in scripts.names), None)
    if script is None:
        raise ToolError(f"{tool} is not installed: {installing('boards')}")
    code = f"import sys; from {script.module} import {script.attr} as main; sys.exit(main())"
    command = (sys.executable, "-P", "-c", code)
    if script.name != tool:
        # YoWASP translates a tool on its first run, and two first runs at once overwrite each other's work.
        with FileLock(cache_folder() / f"{tool}.lock"):
            subprocess.run([*command, "--version"], capture_output=True, stdin=subprocess.DEVNULL)
    return command


def override(tool: str) -> str | None:
    """The user's own build of `tool`, named as for Amaranth by a variable like `YOSYS` or `NEXTPNR_ECP5`."""
    own = os.environ.get(tool.upper().replace("-", "_"))
    return os.path.abspath(own) if own and os.path.dirname(own) else own


def find(tool: str) -> tuple[str, ...]:
    """The command for `tool`: the user's own, or else the packaged one."""
    return (own,) if (own := override(tool)) else packaged(tool)


def run(name: str, command: Sequence[str], folder: Path) -> None:
    """Run `command` in `folder`, with its output in NAME.log there, and raise its first error if it fails.

    Name files relative to `folder`: YoWASP hides the system's temporary folder from absolute paths.
    """
    log = folder / f"{name}.log"
    with log.open("wb") as output:
        try:
            done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        except OSError as error:
            raise ToolError(f"cannot run {name} as {command[0]}: {error.strerror}") from None
    if done.returncode:
        lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
        causes = [line for line in lines if "error:" in line.lower()] or lines[-1:]
        raise ToolError(f"{name} failed: {causes[0].strip() if causes else f'status {done.returncode}'}")
