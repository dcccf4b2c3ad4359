import random
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "classify.py")


@pytest.fixture
def accuracy(tmp_path, monkeypatch, capsys):
    """Runs the example on rows of three random bits, labelled by a rule."""

    def run(rule, *options):
        rng, path = random.Random(0), tmp_path / "rows.csv"
        rows = [[rng.randrange(2) for _ in range(3)] for _ in range(100)]
        path.write_text("kind,a,b,c\n" + "".join("k{},{},{},{}\n".format(rule(*row), *row) for row in rows))
        monkeypatch.setattr(sys, "argv", [EXAMPLE, str(path), "--label", "kind", *options])
        runpy.run_path(EXAMPLE, run_name="__main__")
        return float(capsys.readouterr().out.removeprefix("held-out accuracy: ").rstrip("%\n"))

    return run


def test_several_prototypes_learn_what_one_cannot(accuracy):
    assert accuracy(lambda a, b, c: a ^ b) == 100
    assert accuracy(lambda a, b, c: a ^ b, "--prototypes", "1", "--on", "golden") < 80


def test_the_label_is_not_encoded(accuracy):
    coin = random.Random(1)
    assert accuracy(lambda *_: coin.randrange(2), "--on", "golden") < 80
