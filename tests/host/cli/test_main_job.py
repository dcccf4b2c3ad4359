import json
from pathlib import Path

import numpy as np
import pytest

from thinwire.driver.chip import Chip

TABLE = "sentence\tform\nAda ran\trun(agent=Ada)\nBo ran\trun(agent=Bo)\nShe saw\tsee(agent=Ada, theme=Bo)\n"


@pytest.mark.parametrize("scheme", ["digest", "nested"])
def test_index_and_search_agree_on_both_targets(thinwire, scheme):
    Path("forms.tsv").write_text(TABLE)
    printed = []
    for target in "golden", "sim":
        thinwire(
            "index",
            "forms.tsv",
            "--column",
            "form",
            "--on",
            target,
            "--scheme",
            scheme,
            "-o",
            f"{target}.npz",
        )
        printed.append(
            thinwire("search", f"{target}.npz", "run(agent=Bo)", "--on", target, "-k", 2, "--json")
        )
    assert printed[0] == printed[1]
    assert [hit["text"] for hit in json.loads(printed[0])[0]["hits"]] == ["run(agent=Bo)", "run(agent=Ada)"]
    assert np.array_equal(np.load("golden.npz")["vectors"], np.load("sim.npz")["vectors"])
    assert json.loads(thinwire("info", "sim.npz", "--json"))["scheme"] == scheme


def test_the_demo_shows_hits_cycles_and_agreement(thinwire):
    shown = thinwire("demo")
    assert " 1.000 " in shown
    assert "compute cycles" in shown
    assert "agrees with the golden model" in shown


def test_the_demo_fails_if_the_chip_is_wrong(thinwire, monkeypatch):
    evaluate = Chip.evaluate
    monkeypatch.setattr(Chip, "evaluate", lambda *arguments: evaluate(*arguments) | np.uint64(1))
    assert "disagrees" in thinwire("demo", fails=True)


def test_compare_and_info(thinwire, target):
    assert thinwire("compare", "f(a)", "f( a )", "--on", target) == "1.000\n"
    assert abs(float(thinwire("compare", "f(a)", "g(r=b)", "--on", target))) < 0.1
    facts = json.loads(thinwire("info", "--on", target, "--n", 4099, "--json"))
    assert (facts["build"], facts["n"]) == (target, 4099)
    assert facts["max_n"] >= 131_072


def test_a_users_text_cannot_drive_the_terminal(thinwire):
    Path("odd.txt").write_text('f("\x1b[2J")\n')
    thinwire("index", "odd.txt", "-o", "odd.npz")
    assert "\x1b" not in thinwire("search", "odd.npz", "f")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("index bad.txt -o out.npz", "bad.txt, line 2, column"),
        ("index missing.txt -o out.npz", "missing.txt"),
        ("index good.txt -o good.txt", "one of the input files"),
        ("index good.txt -o nowhere/out.npz", "no folder nowhere"),
        ("index good.txt -o out.npz --n 50", "must be at most 25"),
        ("index good.txt -o out.npz --n 200000 --on sim", "too large"),
        ("index good.txt -o out.npz --on sim:none", "icebreaker"),
        ("index good.txt", "required"),
        ("search good.txt f(a)", "not an index"),
        ("compare f(a b", "line 1, column"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_errors_are_one_line_and_nothing_is_lost(thinwire, arguments, cause):
    Path("good.txt").write_text("f(a)\n")
    Path("bad.txt").write_text("f(a)\ng(b))\n")
    assert cause in thinwire(*arguments.split(), fails=True)
    assert not Path("out.npz").exists()
    assert Path("good.txt").read_text() == "f(a)\n"
