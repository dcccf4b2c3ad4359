import random

from thinwire.golden.machine.frames import HELLO, Decoder, Frame

AWKWARD = bytes([0xD5, 0xD6, 0xD7, 0xF5, 0xF6, 0xF7, 0, 255])


def test_the_wire_format_is_pinned():
    # 0xCBF43926 is CRC-32's published check value, for the digits 1 to 9.
    assert Frame(ord("1"), b"23456789").encode() == b"123456789\x26\x39\xf4\xcb\xd5"
    assert Frame(HELLO, b"\xd5\xd6\xd7\xf5").encode().startswith(b"\x80\xd6\xf5\xd6\xf6\xd6\xf7\xf5")


def test_frames_survive_any_cutting_and_keep_alives():
    rng = random.Random(0)
    sent = [Frame(rng.randrange(256), bytes(rng.choices(AWKWARD, k=rng.randint(1, 20)))) for _ in range(500)]
    wire, decoder, got = b"".join(frame.encode() for frame in sent), Decoder(), []
    while wire:
        cut = rng.randrange(40)
        got += decoder.feed(wire[:cut] + b"\xd7" * rng.randrange(2))
        wire = wire[cut:]
    assert got == sent


def test_no_flipped_bit_passes():
    wire = Frame(5, AWKWARD).encode()
    for bit in range(8 * len(wire)):
        damaged = (int.from_bytes(wire) ^ 1 << bit).to_bytes(len(wire))
        assert set(Decoder().feed(damaged + b"\xd5")) <= {None, Frame(5, AWKWARD)}


def test_a_frame_needs_a_payload():
    assert Decoder().feed(bytes(4) + b"\xd5" + Frame(1, b"").encode()) == [None, None]
