import re
import shlex
import shutil
import subprocess
from functools import cache

import numpy as np
import pytest

from thinwire.boards import tools
from thinwire.cli import main
from thinwire.cli.export import yosys
from thinwire.golden.errors import InputError
from thinwire.hdl.cores.catalogue import CORES, OPTIONS, choose, defaults
from thinwire.hdl.export.header import header, module_name
from thinwire.hdl.export.testbench import to_testbench
from thinwire.hdl.export.verilog import to_verilog

SMALL = {
    "thinner": {"n": 200, "width": 16, "mode": "additive", "shifts": [3, 17, 199]},
    "engine": {"n": 100, "width": 16, "levels": 2},
    "popcount": {"n": 50, "width": 12},
    "overlap": {"n": 50, "width": 16},
    "search": {"n": 40, "width": 8, "lane": 4, "items": 5, "k": 2},
    "accelerator": {"n": 100, "width": 16, "items": 16},
}


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


@cache
def verilog(core):
    return to_verilog(choose(core, **SMALL[core]), yosys)


def write(folder, core, change=str):
    (folder / "core.v").write_text(change(verilog(core)))
    (folder / "tb.v").write_text(to_testbench(choose(core, **SMALL[core])))


def run(folder, *commands):
    for command in commands:
        done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True, timeout=300)
        if done.returncode:
            break
    return done.returncode, done.stdout + done.stderr


def test_every_option_of_every_core_is_described():
    assert {option for core in CORES for option in defaults(core)} == set(OPTIONS)


@needs("iverilog")
@pytest.mark.parametrize("core", CORES)
def test_the_testbench_passes_in_icarus_beside_another_export(core, tmp_path):
    write(tmp_path, core)
    (tmp_path / "other.v").write_text(verilog("popcount" if core == "thinner" else "thinner"))
    status, output = run(tmp_path, "iverilog -g2005 -o run core.v other.v tb.v", "vvp run")
    assert (status, output[:4]) == (0, "PASS")


@needs("iverilog")
@pytest.mark.parametrize("port", ["m_axis_tvalid", "m_axis_tlast", "s_axis_tready"])
def test_the_testbench_fails_a_broken_core(port, tmp_path):
    def broken(text):
        text = re.sub(
            rf"^(?!module|//).*\b{port}\b.*", lambda line: line[0].replace(port, "inner"), text, flags=re.M
        )
        assert text.count("output inner;") == 1
        return text.replace("output inner;", f"output {port}; assign {port} = m_axis_tready | inner;")

    write(tmp_path, "thinner", broken)
    status, output = run(tmp_path, "iverilog -o run core.v tb.v", "vvp run")
    assert status and "FAIL" in output


@needs("verilator")
def test_the_testbench_passes_in_verilator(tmp_path):
    write(tmp_path, "thinner")
    build = "verilator --binary -CFLAGS -O0 -MAKEFLAGS OPT_FAST= -MAKEFLAGS OPT_GLOBAL= -o run core.v tb.v"
    status, output = run(tmp_path, build, "obj_dir/run")
    assert (status, output[:4]) == (0, "PASS")


@needs("verilator")
@pytest.mark.parametrize("core", CORES)
def test_verilator_has_no_warning(core, tmp_path):
    write(tmp_path, core)
    status, output = run(tmp_path, "verilator --lint-only --timing core.v tb.v")
    assert status == 0, output


def test_synthesizes_for_another_vendor(tmp_path):
    write(tmp_path, "thinner")
    script = "read_verilog core.v; synth_xilinx; check -assert; select -assert-min 16 t:FDRE"
    tools.run("yosys", [*tools.packaged("yosys"), "-q", "-p", script], tmp_path)


@pytest.mark.parametrize("core", CORES)
def test_one_module_with_only_a_rising_clock(core):
    assert re.findall(r"^module (\w+)", verilog(core), re.MULTILINE) == [f"thinwire_{core}"]
    assert set(re.findall(r"always @(\(.*?\)|\S+)", verilog(core))) == {"(posedge clk)"}


def test_the_headers_command_gives_the_same_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, *arguments = shlex.split(re.search(r"thinwire export .*", verilog("thinner"))[0])
    assert main([*arguments, "--testbench"]) == 0
    assert (tmp_path / "thinwire_thinner.v").read_text() == verilog("thinner")
    assert "module thinwire_thinner_tb;" in (tmp_path / "thinwire_thinner_tb.v").read_text()


def test_the_headers_python_gives_the_same_bits():
    text = header(choose("thinner", n=5000, label=3, k=700), "top")
    assert max(map(len, text.splitlines())) < 1100
    code = re.sub(r"^//   ", "", re.search(r"Python:\n(.*?)//\n", text, re.DOTALL)[1], flags=re.MULTILINE)
    names = {"z": np.random.default_rng(0).random(5000) < 0.002}
    exec(code.replace("dev.thin", "result = dev.thin"), names)
    assert names["result"] == names["dev"].thin(names["z"], label=3, k=700)


@pytest.mark.parametrize("name", ["", "1a", "a b", "top\n", "a*/b", "a;shell", "é", "x" * 129, "clk", 3])
def test_a_name_must_be_a_plain_identifier(name):
    with pytest.raises(InputError, match=r"^name must"):
        module_name(choose("popcount"), name)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("export popcount -o x.v --n 4 --name logic", "name must not be a reserved word"),
        ("export popcount -o x.v --shifts 3", "shifts is not an option of popcount"),
        ("export thinner -o x.v --n 10 --shifts 10", "shifts (for n=10) must be at most 9"),
        ("export engine -o x.v --width 48", "width must be a power of two"),
        ("export overlap -o x.v --testbench x.v", "the testbench needs a file of its own"),
        ("build --core overlap --width 0", "width must be at least 1"),
        ("build --core overlap --baud 9600", "--baud is an option of a board"),
        ("build icebreaker --width 8", "--width is an option of a core"),
    ],
)
def test_senseless_options_are_refused_by_name(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 1
    assert capsys.readouterr().err.startswith(f"thinwire: {cause}")
    assert not list(tmp_path.iterdir())


def test_unreadable_shifts_say_what_is_expected(capsys):
    with pytest.raises(SystemExit):
        main(["export", "thinner", "-o", "x.v", "--shifts", "3;17"])
    assert "expected whole numbers and commas" in capsys.readouterr().err
