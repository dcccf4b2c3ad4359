"""The real driver and the real accelerator, on a bad day."""

import re

import numpy as np
import pytest

import thinwire as tw
from bench.link_faults import FAULTS, Case, run_case
from thinwire.golden.machine import frames, isa
from thinwire.link import rates


@pytest.mark.parametrize("name", FAULTS)
def test_a_sample_of_the_benchmarks_cases(name):
    for seed in [2] if FAULTS[name].needs_uart else [1, 2, 3]:
        assert run_case(name, seed).seconds < 1


def stored(case):
    """A device, and a search whose items it has left on the chip."""
    device = case.connect()
    bits = np.random.default_rng(0).random((9, case.space.n)) < 0.05
    index, expected = device.index(bits), tw.connect("golden", case.space).index(bits).search(bits[:2], 9)

    def is_right():
        return index.search(bits[:2], 9) == expected

    assert is_right()
    return device, is_right


def test_items_are_sent_once():
    device, search = stored(Case("", None))
    first = device.stats.bytes_sent
    assert search()
    assert device.stats.bytes_sent - first < first / 2


@pytest.mark.parametrize("count", range(1, 260, 13))
def test_an_interrupt_does_not_hide_a_reset(count):
    def interrupt():
        raise KeyboardInterrupt

    _, search = stored(case := Case("", None))
    case.rig.power_cycle()
    case.rig.after(count, interrupt)
    with pytest.raises(KeyboardInterrupt):
        search()
    assert search()


@pytest.mark.parametrize("count", range(1, 260, 26))
def test_a_reset_in_mid_search(count):
    _, search = stored(case := Case("", None))
    case.rig.after(count, case.rig.power_cycle)
    assert search() and not case.rig.armed


def test_a_board_that_keeps_resetting_is_an_error_and_then_works():
    def keep_resetting():
        case.rig.power_cycle()
        case.rig.after(200, keep_resetting)

    _, search = stored(case := Case("", None))
    keep_resetting()
    with pytest.raises(tw.TargetError, match="was reset"):
        search()
    case.rig.after(0, lambda: None)
    assert search()


def test_a_board_that_is_plugged_in_again_serves_the_same_device():
    _, search = stored(case := Case("", None))
    case.rig.unplug()
    with pytest.raises(tw.TargetError, match="does not answer"):
        search()
    case.rig.power_cycle()
    assert search()


def test_another_hosts_items_are_not_taken_for_ours():
    _, search = stored(case := Case("", None))
    other = case.connect(space=tw.Space(300, 9))
    other.index(["a", "b"]).search("a")
    case.pause(3_000_000)
    assert search()


def altered(change):
    def rewrite(frame):
        if frame.header & frames.CONTROL or len(frame.payload) == 1:
            return frame
        return frame._replace(payload=change(frame.payload[:-1]) + frame.payload[-1:])

    return rewrite


CHANGES = {
    "missing": lambda body: b"",
    "short": lambda body: body[:-1],
    "long": lambda body: body + b"\0",
    "twice": lambda body: body * 2,
}
CALLS = {
    "encode": lambda device: device.encode(["f(a)", "g"]),
    "overlap": lambda device: device.overlap(*np.ones((2, 2, device.space.n))),
    "search": lambda device: device.index(np.eye(device.space.n)[:3]).search(np.eye(device.space.n)[0]),
    "stats": lambda device: device.stats,
}
MALFORMED = {
    **{f"{call}, {change}": (call, CHANGES[change]) for call in CALLS for change in CHANGES},
    "one vector for two": ("encode", lambda body: body[: body.index(isa.END_OF_GAPS) + 1]),
    "no such form": ("encode", lambda body: b"\2" + body[1:]),
    "a one past n": ("encode", lambda body: bytes([isa.AS_GAPS, *[isa.SKIP] * 9]) + body[1:]),
    "a hit that is no item": ("search", lambda body: b"\3" + body[1:]),
}


@pytest.mark.parametrize(("call", "change"), MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_reply_is_an_error(call, change):
    device, search = stored(case := Case("", None))
    case.rig.rewrite = altered(change)
    with pytest.raises(tw.TargetError, match="does not fit the request"):
        CALLS[call](device)
    case.rig.rewrite = None
    assert search()


@pytest.mark.parametrize(
    "rewrite",
    [
        altered(lambda body: bytes(len(body))),
        lambda frame: frame._replace(payload=frame.payload[:-2] + b"\3\1"),
    ],
    ids=["limits of zero", "a buffer of eight bytes"],
)
def test_an_absurd_build_is_an_error(rewrite):
    case = Case("", None)
    case.rig.rewrite = rewrite
    with pytest.raises(tw.TargetError, match="does not fit the request"):
        case.connect()


@pytest.mark.parametrize("name", ["gloden", "icebreaker", "golden:x", "", "ttyUSB0"])
def test_an_unknown_target_names_the_known_ones(name):
    with pytest.raises(tw.TargetError, match=r"unknown target .* golden, sim, sim:BOARD, a serial port"):
        tw.connect(name)


@pytest.fixture
def port(monkeypatch):
    """Every serial port leads to the pins of a board that is built for 3 Mbaud."""
    rig = Case("", "icebreaker").rig
    monkeypatch.setattr(rates, "SerialPipe", lambda name, baud: rig.set_baud(baud) and rig)
    monkeypatch.setattr(rates, "_WAIT", 0.005)


def test_a_boards_rate_is_found(port, monkeypatch):
    monkeypatch.setattr(rates, "DEFAULT_BAUD", 115_200)
    monkeypatch.setattr(rates, "RATES", (115_200, 6_000_000, 3_000_000, 1_000_000))
    with tw.connect("COM3") as device:
        assert device.info["baud"] == 3_000_000
        assert device.atoms("a") == tw.connect().atoms("a")


def test_a_wrong_rate_names_the_fix(port):
    with pytest.raises(tw.TargetError, match=r"at 6000000 baud.*--baud"):
        tw.connect("COM3", baud=6_000_000)


@pytest.mark.parametrize(("density", "queries", "k"), [(0.1, 1, 1), (0.05, 60, 1), (0.01, 6, 20)])
def test_the_notice_before_paging_is_about_right(connect, caplog, density, queries, k):
    device = connect("sim:icebreaker", n=1000, m=10)
    bits = np.random.default_rng(0).random((2 * device.info["items"], 1000)) < density
    start = device.stats.seconds
    device.index(bits).search(bits[:queries], k)
    (notice,) = caplog.messages
    estimate = float(re.search(r"about (\S+) s at 3,000,000 baud", notice)[1])
    assert estimate == pytest.approx(device.stats.seconds - start, rel=0.25)
