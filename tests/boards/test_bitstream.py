import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.boards.standin import echo_board
from tests.sim.designs import collect
from thinwire.boards import bitstream, catalogue
from thinwire.cli import main
from thinwire.golden.errors import ToolError
from thinwire.sim.pipes import UartPipe

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "icesugar.py")
# What each family's bitstream must hold near its start.
PREAMBLES = {".bin": b"\x7e\xaa\x99\x7e", ".bit": b"\xff\xff\xbd\xb3", ".fs": b"1010010111000011"}


@pytest.mark.parametrize("name", [*catalogue.names(), EXAMPLE], ids=lambda name: Path(name).stem)
def test_every_board_builds(name, tmp_path):
    board, folder, steps = echo_board(name), tmp_path / "a folder", []
    report = bitstream.build(board, folder, starting=steps.append)
    path = bitstream.path_in(folder, board)
    assert PREAMBLES[path.suffix] in path.read_bytes()[:1000]
    assert tuple(steps) == bitstream.STEPS
    assert report.sprams == 4 or report.block_rams == 1

    margin = 1.2 if name == "tang-nano-9k" else 1
    bitstream.check(board, replace(report, fmax=board.frequency * margin))
    with pytest.raises(ToolError, match="timing failed"):
        bitstream.check(board, replace(report, fmax=board.frequency * margin * 0.99))
    with pytest.raises(ToolError, match="hold time"):
        bitstream.check(board, replace(report, missed_holds=("a.D",)))
    if name == "ulx3s-12f":
        assert (folder / "top.config").read_text().count("PULLMODE UP") == 2
        with pytest.raises(ToolError, match="12,001 LUT4"):
            bitstream.check(board, replace(report, luts=12_001))


def test_a_build_repeats_and_a_slow_one_leaves_no_bitstream(tmp_path):
    board = echo_board("icebreaker")
    for folder in "ab":
        bitstream.build(board, tmp_path / folder)
    first, second = (bitstream.path_in(tmp_path / folder, board) for folder in "ab")
    assert first.read_bytes() == second.read_bytes()
    with pytest.raises(ToolError, match="timing failed"):
        bitstream.build(replace(board, clock=200e6), tmp_path / "a")
    assert not list(first.parent.glob("*.bin"))


@pytest.mark.parametrize("skew, heard", [(0.98, True), (1, True), (1.02, True), (0.7, False)])
def test_a_boards_uart_hears_a_host_near_its_rate(skew, heard):
    board = echo_board("ulx3s-12f")
    pipe = UartPipe(board.system(), clock=board.frequency, baud=round(board.baud * skew))
    echoed = b""
    for byte in b"\x00\xff\x55thin":
        pipe.write(bytes([byte]))
        echoed += collect(pipe, 1)
    assert (echoed == b"\x00\xff\x55thin") == heard


def test_the_command_lists_and_builds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["build", "--list", "--json"]) == 0
    listed = [board["board"] for board in json.loads(capsys.readouterr().out)]
    assert listed == ["icebreaker", "tang-nano-9k", "ulx3s-12f", "ulx3s-85f"]
    Path("mine.py").write_text("from tests.boards.standin import *\nBOARD = echo_board('icebreaker')")
    assert main(["build", "mine.py", "--baud", "9600", "--mhz", "24", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["baud"], report["clock"]) == (9600, 24_000_000)
    assert Path(report["bitstream"]).samefile("build/mine/thinwire.bin")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["build", "breadboard"], "unknown board"),
        (["build", "absent.py"], "cannot load"),
        (["build", "empty.py"], "must set BOARD"),
        (["build", "ulx3s-85f", "--baud", "4000000"], "bridge stops at"),
        (["build", "icebreaker", "--baud", "0"], "not 0"),
        (["build", "icebreaker", "--mhz", "1"], "cannot make 1 MHz"),
        (["flash", "icebreaker"], "first run thinwire build icebreaker"),
    ],
)
def test_a_bad_request_gets_one_line_and_writes_nothing(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("empty.py").touch()
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not Path("build").exists()


def test_flash_calls_the_loader(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("OPENFPGALOADER", raising=False)
    built = tmp_path / "build/ulx3s-85f/thinwire.bit"
    built.parent.mkdir(parents=True)
    built.touch()
    assert main(["flash", "ulx3s-85f"]) == 1
    assert "install openfpgaloader" in capfd.readouterr().err

    loader = tmp_path / "openFPGALoader"
    loader.write_text('#!/bin/sh\necho "$@"\ntest $# = 3')
    loader.chmod(0o755)
    assert main(["flash", "ulx3s-85f"]) == 0
    assert capfd.readouterr().out == f"--board ulx3s {built}\n"
    assert main(["flash", "ulx3s-85f", "--persist"]) == 1
    out, err = capfd.readouterr()
    assert out == f"--board ulx3s --write-flash {built}\n" and "status 1" in err
