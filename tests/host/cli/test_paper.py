import json
import sys
from pathlib import Path

import pytest

from thinwire.driver import model
from thinwire.golden.encodings import evaluate
from thinwire.paper.catalogue import EXPERIMENTS

DISAGREEMENTS = ("BSC, role-filler", "tensor: share", "ranks in Plate's order", "CDT, full size")
"""Where results differ from the paper's, or can at the quick setting's size."""


def failures(output):
    checks = json.loads(output)["checks"]
    return [check["claim"] for each in checks.values() for check in each if not check["passed"]]


def test_the_quick_setting_writes_everything_and_agrees_with_the_paper(thinwire):
    output = thinwire("paper", "--quick", "--json", "-o", "out/paper")
    assert [claim for claim in failures(output) if not any(text in claim for text in DISAGREEMENTS)] == []
    folder = Path("out/paper")
    results = json.loads((folder / "results.json").read_text())["results"]
    assert list(results) == list(EXPERIMENTS) and all(result["checks"] for result in results.values())
    assert {path.stem for path in folder.glob("*.png")} == {x for x in results if results[x]["panels"]}
    assert len(list(folder.glob("*.csv"))) == sum(len(result["tables"]) for result in results.values())
    assert (folder / "report.md").read_text().count("**FAIL**") == len(failures(output)) > 0


def test_the_rtl_gives_the_golden_models_figures_by_itself(thinwire, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    options = [
        "paper",
        "--quick",
        "--runs",
        2,
        "--only",
        "table2",
        "section6",
        "figure7",
        "section8",
        "binding",
    ]
    thinwire(*options, "-o", "golden")
    monkeypatch.delattr(model.Model, "__init__")
    thinwire(*options, "-o", "sim", "--on", "sim")
    golden, sim = (json.loads(Path(name, "results.json").read_text()) for name in ("golden", "sim"))
    assert sim["results"] == golden["results"] and sim["cycles"] > 0


def test_a_thinning_that_ignores_its_context_fails_the_checks(thinwire, monkeypatch):
    right = evaluate.thin

    def blind(schedule, z, context, request):
        return right(schedule, z, z & 0 | 1 | 1 << 21, request)

    monkeypatch.setattr(evaluate, "thin", blind)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    failed = " ".join(failures(thinwire("paper", "--quick", "--json", "--only", "table3", "figure7")))
    assert "distance from the square" in failed and "leave density" in failed


def test_without_matplotlib_the_tables_are_written_and_the_extra_is_named(tmp_path, monkeypatch, capsys):
    from thinwire.cli import main

    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert main(["paper", "--quick", "--only", "figure1", "-o", str(tmp_path)]) == 0
    assert 'pip install "matplotlib' in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["figure1.csv", "report.md", "results.json"]


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--n", 500], "n must be"), (["--m", 9000], "m (for"), (["--runs", 1], "runs"), (["--only", "x"], "x")],
)
def test_bad_options_are_refused_before_anything_is_written(thinwire, options, message):
    assert message in thinwire("paper", *options, fails=True)
    assert not Path("paper").exists()
