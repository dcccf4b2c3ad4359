import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.sim.designs import Echo
from thinwire.golden.errors import ToolError
from thinwire.sim.compiler import cache, cxx, sources
from thinwire.sim.design import Design
from thinwire.sim.simulation import Recipe, Simulation


def test_an_entry_is_compiled_once_and_never_used_damaged(tmp_path, monkeypatch):
    folder = tmp_path / "a cache"
    monkeypatch.setenv("THINWIRE_CACHE", str(folder))
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    described = []
    recipe = Recipe("echo", lambda: described.append(1) or Design.of(Echo()))
    with ThreadPoolExecutor() as pool:
        assert all(simulation.one_pass for simulation in pool.map(Simulation, [recipe] * 3))
    assert len(described) == 1

    (entry,) = folder.glob("simulators/*.so")
    whole = entry.read_bytes()
    entry.unlink()
    entry.write_bytes(whole[: len(whole) // 2])
    monkeypatch.setattr(cache, "compile_design", lambda design, waveform: whole)
    Simulation(recipe).tick()
    assert (len(described), entry.read_bytes()) == (2, whole)

    monkeypatch.setattr(cache, "version", lambda package: "another")
    Simulation(recipe)
    assert len(described) == 3


def test_the_entries_used_longest_ago_are_evicted(tmp_path):
    for age in range(5):
        (tmp_path / f"{age}.so").write_bytes(bytes(100))
        os.utime(tmp_path / f"{age}.so", (1000 - age, 1000 - age))
    cache.evict(tmp_path, 350)
    assert sorted(entry.stem for entry in tmp_path.iterdir()) == ["0", "1", "2"]


def test_imports_are_found_in_every_form():
    source = (
        "from thinwire.a import (\n  b,  # why (so)\n  c as d,\n)\n"
        "def f():\n    from ..e import g\n    import thinwire.h.i as j\n"
    )
    found = set(sources.imports(source, "thinwire.x.y"))
    assert found >= {"thinwire.a", "thinwire.a.b", "thinwire.a.c", "thinwire.x.e.g", "thinwire.h.i"}


def test_the_key_covers_the_gateware_and_not_the_host():
    covered = sources.closure("thinwire.sim.gateware", "thinwire.boards.known.icebreaker")
    assert {"thinwire.hdl.link.uart", "thinwire.boards.gateware.spram", "thinwire.golden.errors"} <= set(
        covered
    )
    assert not [name for name in covered if name.startswith(("thinwire.cli", "thinwire.golden.structures"))]


def test_a_cached_simulator_starts_without_amaranth():
    code = (
        "import sys; from thinwire.sim.targets import open_sim; open_sim().close();"
        "print('amaranth' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_choice_of_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CXX", f"'{sys.executable}' --flag")
    assert cxx.find_compiler() == [sys.executable, "--flag"]
    monkeypatch.setenv("CXX", "absent")
    with pytest.raises(ToolError, match="CXX names absent"):
        cxx.find_compiler()
    monkeypatch.delenv("CXX")
    monkeypatch.setattr(cxx, "find_spec", lambda name: True)
    assert cxx.find_compiler()[-2:] == ["ziglang", "c++"]
    monkeypatch.setattr(cxx, "find_spec", lambda name: None)
    with pytest.raises(ToolError, match='pip install "ziglang'):
        cxx.find_compiler()


def test_a_designs_options_reach_the_compiler(tmp_path):
    (header := tmp_path / "a header.h").write_text("#error it was included\n")
    design = replace(Design.of(Echo()), cxx_options=("-include", str(header), "-Wfatal-errors"))
    with pytest.raises(ToolError, match="it was included"):
        Simulation(design)
