import json
import shlex
from pathlib import Path

import pytest

from thinwire.cli import main
from thinwire.verify import session

EXAMPLES = Path(__file__).parents[3] / "examples"
THINNER = ["thinner", "--n", "100", "--width", "16", "--shifts", "3,17,99"]
RIGHT = ["--verilog", str(EXAMPLES / "thinner.v"), "--top", "thinner"]


@pytest.fixture
def verify(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: (main(["verify", *words]), "".join(capsys.readouterr()))


def test_a_target_passes_and_says_what_was_not_hit(verify):
    status, text = verify("--quick")
    assert status == 0 and "PASS" in text and "not hit  the target's largest n" in text


def test_a_targets_mismatch_has_a_replay_and_a_waveform(verify, monkeypatch):
    shift = session.WatchedModel.shift
    monkeypatch.setattr(session.WatchedModel, "shift", lambda self, z, by: shift(self, z, by + (by == 256)))
    status, text = verify("--json", "--seed", "3", "--case", "shift/1021/*")
    mismatch = json.loads(text)["mismatch"]
    assert status == 1 and mismatch["what"].endswith(", 256)") and mismatch["fails_alone"]
    assert b"$enddefinitions" in Path(mismatch["waveform"]).read_bytes()
    status, text = verify(*shlex.split(mismatch["replay"])[2:])
    assert status == 1 and "after 0 good cases" in text and mismatch["difference"] in text


def test_the_right_example_passes(verify):
    status, text = verify(*THINNER, *RIGHT, "--json")
    facts = json.loads(text)
    assert status == 0 and facts["cases"] > 100
    assert [name for name, count in facts["situations"].items() if not count] == [
        "a packet of the wrong length"
    ]


def test_the_wrong_example_fails_and_so_does_its_replay(verify):
    wrong = ["--verilog", str(EXAMPLES / "thinner_wrong.v"), "--top", "thinner_wrong"]
    status, text = verify(*THINNER, *wrong, "--json")
    mismatch = json.loads(text)["mismatch"]
    # Only these read the ring's bit 100.
    assert status == 1 and any(
        f"(bit {100 - r} of the packet)" in mismatch["difference"] for r in (3, 17, 99)
    )
    assert b"m_axis_tdata" in Path(mismatch["waveform"]).read_bytes()
    assert verify(*shlex.split(mismatch["replay"])[2:])[0] == 1


def test_a_reset_while_a_short_packet_is_filled_does_not_blank_the_next_word(verify):
    assert verify("thinner", "--n", "100", "--width", "16", "--shifts", "3,5,7,17,70")[0] == 0


def test_our_own_popcount_meets_every_situation(verify):
    status, text = verify("popcount", "--n", "61", "--width", "16")
    assert status == 0 and "not hit" not in text


@pytest.mark.parametrize(
    "words, cause",
    [
        (["--on", "golden"], "agree with itself"),
        (["--netlist"], "simulated board"),
        (["--on", "sim:ulx3s-12f", "--netlist"], "iCE40"),
        (["--n", "100"], "no core was named"),
        (RIGHT, "name the core"),
        ([*THINNER, "--top", "thinner"], "go together"),
        ([*THINNER, "--on", "sim:icebreaker"], "always simulated"),
        ([*THINNER, "--case", "first"], "one round"),
        ([*THINNER, *RIGHT, "--width", "8"], "8-bit input s_axis_tdata"),
    ],
)
def test_refusals(verify, words, cause):
    status, text = verify(*words)
    assert status == 1 and cause in text and text.count("\n") == 1
