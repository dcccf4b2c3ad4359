import pytest

from bench.harness import sections, survival


def test_only_a_sections_own_region_is_replaced():
    page = sections.replaced(sections.replaced("# Title\n", "a", "one"), "b", r"two \1")
    assert sections.replaced(page, "a", "three") == page.replace("one", "three")


def test_a_table_rounds_rates_but_not_counts():
    assert sections.table(["x", "y", "z"], [[12_345, 0.12345, 987.6]]).endswith("| 12,345 | 0.123 | 988 |")


def netlist(inputs, output):
    gate = {"connections": {"A": inputs, "Z": [4]}, "port_directions": {"A": "input", "Z": "output"}}
    ports = {"i": {"direction": "input", "bits": [2, 3]}, "o": {"direction": "output", "bits": [output]}}
    return {"cells": {"gate": gate}, "ports": ports}


def test_logic_that_synthesis_dropped_is_noticed():
    survival.check_module(netlist([2, 3], 4), 2, 1)
    for broken in netlist([2, "0"], 4), netlist([2, 3], "0"):
        with pytest.raises(RuntimeError, match="synthesis kept"):
            survival.check_module(broken, 2, 1)
