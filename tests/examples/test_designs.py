import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import thinwire as tw
from thinwire.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
TESTBENCH = """
module tb;
  reg clk = 0;
  reg [999:0] z = 1000'h%x;
  integer sent = 0;
  wire ready, valid, last;
  wire [63:0] word;
  top top(.sys_clk(clk), .sys_rst(1'b0), .sink_valid(sent < 125), .sink_ready(ready), .sink_first(1'b0),
    .sink_last(sent == 124), .sink_payload_data(z[8 * sent +: 8]), .source_valid(valid), .source_ready(1'b1),
    .source_last(last), .source_payload_data(word));
  initial repeat (1000) #1 clk = !clk;
  always @(posedge clk) begin
    if (ready && sent < 125) sent <= sent + 1;
    if (valid) $display("%%h", word);
  end
endmodule
"""


def test_the_amaranth_design_agrees_with_the_model(capsys):
    runpy.run_path(str(EXAMPLES / "amaranth_design.py"))
    assert capsys.readouterr().out.endswith("as in the golden model\n")


@pytest.mark.skipif(not shutil.which("iverilog"), reason="iverilog is not installed")
def test_the_litex_design_thins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = EXAMPLES / "litex_design.py"
    assert main(shlex.split(example.read_text().splitlines()[2])[1:]) == 0
    Path("design.v").write_bytes(subprocess.check_output([sys.executable, example]))
    dev = tw.connect("golden", tw.Space(1000, 20))
    z = dev.atoms("a")
    Path("tb.v").write_text(TESTBENCH % int.from_bytes(z.to_bytes(), "little"))
    subprocess.run(["iverilog", "-o", "run", "tb.v", "design.v", "thinwire_thinner.v"], check=True)
    words = subprocess.check_output(["vvp", "run"], text=True).split()
    assert [int(word, 16) for word in words] == dev.thin(z, label=1, k=34).words.tolist()
