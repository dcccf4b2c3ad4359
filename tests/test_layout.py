import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "golden": {"golden"},
    "hdl": {"hdl", "golden"},
    "boards": {"boards", "hdl", "golden"},
    "sim": {"sim", "boards", "hdl", "golden"},
}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    own = [(path, name.split(".")) for path, name in imports(folder) if name.split(".")[0] == "thinwire"]
    assert own
    assert [(path, name) for path, name in own if not set(name[1:2]) & MAY_IMPORT[folder]] == []


def test_the_golden_model_needs_no_amaranth():
    assert [name for _, name in imports("golden") if name.startswith("amaranth")] == []


@pytest.mark.parametrize("arguments", [["--help"], ["compare", "f(a)", "f(b)"]])
def test_quick_commands_do_not_load_amaranth(arguments):
    script = (
        "import atexit, sys; from thinwire.cli import main;"
        "atexit.register(lambda: print('amaranth' in sys.modules)); main(sys.argv[1:])"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    assert result.stdout.endswith("\nFalse\n")
