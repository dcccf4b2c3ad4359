"""Fuzzes the frame parser and the frame sender, against a byte-by-byte statement of the format."""

import functools
import random
import zlib

import pytest

from thinwire.golden.machine.frames import Frame
from thinwire.hdl.link.framing import Deframer, Framer
from thinwire.sim.design import Design
from thinwire.sim.simulation import Simulation

BUFFER = 64
AWKWARD = [0xD5, 0xD6, 0xD7, 0xF5, 0xF6, 0xF7, 0, 255]


@functools.cache
def design(parser):
    return Design.of(Deframer(buffer=BUFFER) if parser else Framer())


def parse(wire):
    """The sound frames' contents, and the number of others."""
    sound, bad, content, escaped = [], 0, bytearray(), False
    for byte in wire:
        if byte == 0xD5:
            if len(content) > 5 and zlib.crc32(content[:-4]).to_bytes(4, "little") == content[-4:]:
                sound.append(bytes(content[:-4]))
            else:
                bad += bool(content)
            content.clear()
        elif byte != 0xD6:
            content.append(byte ^ 0x20 * escaped)
        escaped = byte == 0xD6
    return sound, bad


def content(rng, longest):
    size = rng.choice([1, 2, longest, rng.randint(1, longest)])
    return bytes(rng.choice([rng.randrange(256), rng.choice(AWKWARD)]) for _ in range(size))


def encode(data):
    return Frame(data[0], data[1:]).encode()


def fuzz(rng, longest):
    wire = bytearray()
    for _ in range(120):
        piece = bytearray(encode(content(rng, longest)))
        for _ in range(rng.choice([0, 0, 1, 3])):
            place = rng.randrange(len(piece) + 1)
            piece[place : place + rng.choice([0, 1, 99])] = content(rng, 6)[rng.randrange(2) :]
        wire += piece
    return bytes(wire)


def run_parser(wire, offer, take):
    got, packet, errors, sent, spare = [], bytearray(), 0, 0, BUFFER + 9
    with Simulation(design(parser=True)) as sim:
        while spare:
            spare -= sent == len(wire)
            sim["i__valid"] = valid = sent < len(wire) and offer()
            sim["i__payload"] = wire[sent] if valid else 0xD5
            sim["o__ready"] = ready = sent == len(wire) or take()
            sim.tick()
            sent += valid
            errors += sim["error"]
            if ready and sim["o__valid"]:
                last, byte = divmod(sim["o__payload"], 256)
                packet.append(byte)
                if last:
                    got.append(bytes(packet))
                    packet.clear()
    assert not packet
    return got, errors


@pytest.mark.parametrize("seed", range(12))
def test_the_parser_passes_exactly_the_sound_frames(seed):
    rng = random.Random(seed)
    wire = fuzz(rng, longest=12)
    assert run_parser(wire, lambda: seed % 2 or rng.random() < 0.6, lambda: True) == parse(wire)


@pytest.mark.parametrize("seed", range(12))
def test_an_overflow_drops_whole_frames(seed):
    rng = random.Random(seed)
    wire = fuzz(rng, longest=BUFFER + seed - 6)
    got, errors = run_parser(wire, lambda: True, lambda: rng.random() < 0.1)
    sound, bad = parse(wire)
    rest = iter(sound)
    assert all(frame in rest for frame in got)
    assert 0 < len(got) < len(sound)
    assert errors == bad + len(sound) - len(got)


def test_the_whole_buffer_can_be_used():
    too_long, longest = bytes(BUFFER + 1), bytes(range(BUFFER))
    assert run_parser(encode(too_long) + encode(longest), lambda: True, lambda: False) == ([longest], 1)


@pytest.mark.parametrize("seed", range(4))
def test_the_sender_frames_any_packet_under_stalls(seed):
    rng = random.Random(seed)
    packets = [content(rng, 9) for _ in range(150)]
    words = [byte | (place == len(data)) << 8 for data in packets for place, byte in enumerate(data, 1)]
    wire, valid = bytearray(), False
    with Simulation(design(parser=False)) as sim:
        sim["marks__payload"] = 0xD7
        for _ in range(20 * len(words)):
            sim["i__valid"] = valid = bool(words) and (valid or rng.random() < 0.6)
            sim["i__payload"] = words[0] if valid else rng.randrange(512)
            sim["marks__valid"] = rng.random() < 0.2
            sim["o__ready"] = ready = rng.random() < 0.6
            sim.tick()
            if valid and sim["i__ready"]:
                words, valid = words[1:], False
            if ready and sim["o__valid"]:
                wire.append(sim["o__payload"])
    assert 0xD7 in wire
    assert wire.replace(b"\xd7", b"") == b"".join(map(encode, packets))
