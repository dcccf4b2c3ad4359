"""docs/instructions.md against the definitions."""

from pathlib import Path

import pytest

from thinwire.golden.machine import isa

PAGE = (Path(__file__).parents[3] / "docs" / "instructions.md").read_text(encoding="utf-8")


def table(*headings):
    lines = PAGE[PAGE.index(f"| {' | '.join(headings)} |") :].split("\n\n")[0].splitlines()
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines[2:]]


def described(layout):
    fields = (f"{name} {bits}" for name, bits in layout.widths.items() if name != "opcode")
    return [str(layout.size), ", ".join(fields)]


def test_the_instructions():
    assert [row[:4] for row in table("Opcode", "Name")] == [
        [str(opcode.value), opcode.name, *described(isa.INSTRUCTIONS[opcode])] for opcode in isa.Opcode
    ]


def test_the_records():
    layouts = {name.removesuffix("_REPLY"): it for name, it in vars(isa).items() if name.endswith("_REPLY")}
    assert table("Record", "Bytes") == [[name, *described(layout)] for name, layout in layouts.items()]


@pytest.mark.parametrize(
    ("heading", "enum"), [("Value", isa.Combine), ("Number", isa.Register), ("Value", isa.Status)]
)
def test_the_numbered_names(heading, enum):
    assert [row[:2] for row in table(heading, enum.__name__)] == [[str(it.value), it.name] for it in enum]
