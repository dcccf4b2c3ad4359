"""`make installs`: the product as committed, with unpinned dependencies. It needs an index, and Icarus."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
URL = ROOT.as_uri().replace("file://", "git+file://localhost")  # Older pips want a host.
FACTS = "loves(John, Mary)\nloves(Mary, John)\nknows(Sam, loves(John, Mary))\n"


class User:
    """A new environment, a cache and a working folder, all with spaces in their names."""

    def __init__(self, folder):
        self.folder, self.bin = folder / "my work", folder / "my environment" / "bin"
        self.folder.mkdir()
        subprocess.run([sys.executable, "-m", "venv", self.bin.parent], check=True)
        self.environment = {name: value for name, value in os.environ.items() if name != "CXX"}
        self.environment["THINWIRE_CACHE"] = str(folder / "my cache")

    def run(self, program, *arguments, status=0):
        done = subprocess.run(
            [self.bin / program, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    def does_the_main_job(self):
        (self.folder / "my facts.txt").write_text(FACTS)
        found = []
        for target in "golden", "sim":
            self.run("thinwire", "index", "my facts.txt", "-o", f"on {target}.npz", "--on", target)
            found.append(
                self.run("thinwire", "search", f"on {target}.npz", "loves(Mary, Sam)", "--on", target)
            )
        assert found[0] == found[1]
        assert found[0].splitlines()[0].endswith("loves(Mary, John)")
        assert json.loads(self.run("thinwire", "demo", "--json"))["agrees"]


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def test_from_a_git_url_with_the_boards_extra(user):
    user.run("pip", "install", f"thinwire[boards] @ {URL}")
    user.does_the_main_job()
    built = json.loads(user.run("thinwire", "build", "ulx3s-12f", "--json"))
    assert b"\xff\xff\xbd\xb3" in (user.folder / built["bitstream"]).read_bytes()[:200]


def test_from_a_wheel_with_no_compiler_on_the_system(user):
    user.run("pip", "wheel", "--no-deps", URL)
    (wheel,) = user.folder.glob("*.whl")
    user.run("pip", "install", wheel)
    user.environment["PATH"] = str(user.bin)
    user.run(*shlex.split(user.run("thinwire", "demo", status=1).partition("or run ")[2]))
    user.does_the_main_job()
    user.run("thinwire", "export", "thinner", "--k", "34", "-o", "my core.v", "--testbench")
    subprocess.run(["iverilog", "-o", "run", "my core_tb.v", "my core.v"], cwd=user.folder, check=True)
    assert subprocess.check_output(["vvp", "run"], cwd=user.folder).startswith(b"PASS")

    user.run("pip", "install", "mypy")
    typed = "import thinwire as tw; x: int = tw.connect().atoms('a').space"
    checked = subprocess.run(
        [user.bin / "mypy", "-c", typed], cwd=user.folder, capture_output=True, text=True
    )
    assert 'expression has type "Space"' in checked.stdout
