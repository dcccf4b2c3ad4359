"""Runs a script in the packaged Yosys, whose version the simulator's C++ runtime and cell models match."""

from pathlib import Path

from thinwire.boards import tools


def run(script: str, folder: Path, name: str = "yosys") -> None:
    """Run `script` in `folder`, as NAME.ys. It must name its files relative to `folder`."""
    (folder / f"{name}.ys").write_text(script, encoding="utf-8")
    tools.run(name, [*tools.packaged("yosys"), "-q", f"{name}.ys"], folder)
