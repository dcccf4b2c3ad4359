import json

import pytest
from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from thinwire.boards.flow import MISSED_HOLD, measure
from thinwire.cli import main
from thinwire.golden.errors import ToolError


class Wide(wiring.Component):
    """More ports than any part has pins, and exactly one LUT and one flip-flop to each output bit."""

    a: In(200)
    b: In(200)
    o: Out(200)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.o.eq(self.a ^ self.b)
        return m


@pytest.mark.parametrize("part", ["ecp5-12f", "up5k", "gw1nr-9"])
def test_a_report_counts_the_core_and_not_its_harness(part, tmp_path):
    report = measure(Wide(), part, frequency=2e9, folder=tmp_path)
    assert report.flip_flops == 200
    assert 200 <= report.luts <= 205
    assert (report.block_rams, report.dsps, report.missed_holds) == (0, 0, ())
    assert 30e6 < report.fmax < 2e9


def test_build_reports_a_core_with_the_users_parameters(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    options = "--core thinner --n 200 --width 40 --shifts 3,5,7,9,11,13 --part ecp5-12f --json"
    assert main(["build", *options.split()]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["width"], report["shifts"]) == (40, [3, 5, 7, 9, 11, 13])
    assert 80 < report["luts"] < 300
    assert report["fmax"] > 100e6


def test_the_users_own_tool_wins(tmp_path, monkeypatch):
    monkeypatch.setenv("YOSYS", "my-own-yosys")
    with pytest.raises(ToolError, match="cannot run yosys as my-own-yosys"):
        measure(Wide(), folder=tmp_path)


def test_only_negative_slack_is_a_missed_hold():
    log = "Info:       hold -0.16  1.07 Source ram.ADB12\nInfo:       hold  0.00 -0.06 Source late.I0\n"
    assert MISSED_HOLD.findall(log) == ["late.I0"]
