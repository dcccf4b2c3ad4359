"""A self-checking Verilog testbench for an exported core."""

from importlib.resources import files

from jinja2 import Template

from thinwire.hdl.cores.catalogue import Choice
from thinwire.hdl.export.axi import field_widths
from thinwire.hdl.export.header import module_name

PATIENCE = 200_000
"""The clocks without a transfer after which a core counts as stuck."""


def to_testbench(choice: Choice, name: str | None = None, *, seed: int = 0, packets: int = 16) -> str:
    """The module `NAME_tb`, which holds the module `name` against golden vectors under random stalls."""
    name, core, traffic = (
        module_name(choice, name),
        choice.build(),
        choice.traffic(seed=seed, packets=packets),
    )
    template = files(__package__).joinpath("testbench.v.jinja").read_text(encoding="utf-8")
    text: str = Template(template, trim_blocks=True, keep_trailing_newline=True).render(
        name=name,
        seed=seed % 2**31,
        patience=PATIENCE,
        fields={"s": field_widths(core.i), "m": field_widths(core.o)},
        words={"given": traffic.given, "expected": traffic.expected},
    )
    return text
