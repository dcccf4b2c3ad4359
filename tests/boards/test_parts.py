import re
import subprocess

import pytest

from thinwire.boards import tools
from thinwire.boards.parts import PARTS
from thinwire.golden.errors import InputError


@pytest.mark.parametrize("reference, wanted", [(12, 30), (12, 31), (12, 48), (25, 40), (100, 33)])
def test_the_ice40_pll_is_set_as_icepll_sets_it(reference, wanted):
    setting = PARTS["up5k"].nearest_pll(reference * 1e6, wanted * 1e6)
    text = subprocess.check_output(
        [*tools.packaged("icepll"), "-i", str(reference), "-o", str(wanted)], text=True
    )
    assert setting.parameters == {
        name: int(n) for name, n in re.findall(r"(DIV.|FILTER_RANGE): +(\d+)", text)
    }
    achieved = float(re.search(r"([\d.]+) MHz \(achieved", text)[1])
    assert setting.frequency / 1e6 == pytest.approx(achieved, abs=1e-3)


@pytest.mark.parametrize("wanted", [27, 40.5, 54, 63])
def test_the_gowin_pll_keeps_to_its_data_sheet(wanted):
    frequency, p = PARTS["gw1nr-9"].nearest_pll(27e6, wanted * 1e6)
    assert frequency / 1e6 == pytest.approx(wanted) == 27 * (p["FBDIV_SEL"] + 1) / (p["IDIV_SEL"] + 1)
    assert 400 <= wanted * p["ODIV_SEL"] <= 1200 and 27 / (p["IDIV_SEL"] + 1) >= 3


@pytest.mark.parametrize("wanted", [50, 75, 90, 112.5])
def test_the_ecp5_pll_keeps_to_its_data_sheet(wanted):
    frequency, p = PARTS["ecp5-85f"].nearest_pll(25e6, wanted * 1e6)
    vco = 25 / p["CLKI_DIV"] * p["CLKOP_DIV"]
    assert frequency / 1e6 == pytest.approx(wanted) == vco / p["CLKOS_DIV"]
    assert 400 <= vco <= 800 and 25 / p["CLKI_DIV"] >= 10


@pytest.mark.parametrize("wanted", [0, -30e6, 1e6, 1e9, float("nan"), float("inf")])
def test_a_clock_out_of_reach_is_refused(wanted):
    with pytest.raises(InputError, match="cannot make"):
        PARTS["up5k"].nearest_pll(12e6, wanted)
