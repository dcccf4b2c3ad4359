"""Word width, dilator reach, pipelining and the kind of memory change no bit."""

from contextlib import closing

import numpy as np
import pytest

import thinwire as tw
from thinwire.driver.chip import Chip
from thinwire.golden.machine.compiler import set_up
from thinwire.golden.machine.isa import Opcode, Register, Status
from thinwire.golden.machine.job import read_vectors
from thinwire.golden.machine.pool import Pool
from thinwire.golden.thinning.requests import MODES, STOPS, ToOnes, request
from thinwire.hdl.accelerator import Accelerator, Config
from thinwire.link import Link
from thinwire.sim.design import Design
from thinwire.sim.pipes import StreamPipe

SMALL = {"name": "test", "max_n": 1100, "items": 32}
CONFIGS = {
    "narrow, no dilator": Config(
        **SMALL, width=16, lane=16, words=2600, levels=0, depth=1, mirrored=False, hits=2
    ),
    "wide, mirrored": Config(
        **SMALL, width=128, lane=8, words=176, levels=8, workers=2, depth=2, serial=True, far=True
    ),
}


def outcome(device, call):
    try:
        return call(device)
    except tw.ThinningError:
        return "cannot thin"


@pytest.mark.parametrize("config", CONFIGS.values(), ids=CONFIGS)
def test_every_geometry_gives_the_models_bits(config):
    design, rng = Design.of(Accelerator(config, clock=1e8)), np.random.default_rng(0)
    for n in 64, 127, 1024, 1025:
        space = tw.Space(n, n // 40 + 3)
        z = rng.random((40, n)) < np.geomspace(0.02, 0.4, 40)[:, None]
        calls = [
            *(lambda dev, by=by, z=z: dev.shift(~z[:2], by) for by in (0, 1, 15, 16, 17, 127, 128, n - 1)),
            *(
                lambda dev, k=k, z=z: dev.thin(z[:2], label=k + 1, k=k)
                for k in (1, 2, 3, 34, 35, n // 2, n // 2 + 1)
            ),
            lambda dev, z=z: dev.thin(z[::3]),
            lambda dev, z=z: dev.thin(z[::3], mode="additive", label=2),
            lambda dev, z=z: dev.thin(z[:20:3], mode="additive", stop="count", context=z[9]),
            lambda dev, z=z: dev.overlap(z, z[-1]).tolist(),
            lambda dev, z=z: dev.index(z).search(z[::13], k=3),
            lambda dev: dev.encode(["f(a, r=g(b), {c, a})"], "nested"),
            lambda dev: dev.index(["f(a, b)", "g(a)", "f(b, a)"]).search(["f(b, a)", "g"]),
        ]
        with tw.Device("sim", space, Chip(Link(StreamPipe(design)), space)) as chip:
            for number, call in enumerate(calls):
                assert outcome(chip, call) == outcome(tw.connect("golden", space), call), (n, number)


@pytest.mark.parametrize("n", [100, 1100])
def test_overlapping_thinnings_keep_their_order(n):
    """Two workers run thinnings side by side. With few slots, many must wait for each other."""
    space, rng, slots = tw.Space(n, 8), np.random.default_rng(n), 6
    model, schedule = tw.connect("golden", space), space.schedule
    design = Design.of(Accelerator(CONFIGS["wide, mirrored"], clock=1e8))
    with closing(Link(StreamPipe(design))) as link:
        pool = Pool(CONFIGS["wide, mirrored"].limits(1e8), n)
        outcomes = set()
        for _ in range(60):
            job, vectors = (
                set_up(pool, schedule),
                list(
                    model.vectors(
                        rng.random((slots, n)) < rng.choice([0.2, 0.3, 1], (slots, 1), p=[0.5, 0.45, 0.05])
                    )
                ),
            )
            for slot, vector in enumerate(vectors):
                job.emit(Opcode.OPEN, slot=slot)
                job.send(vector.words)
            asked = ToOnes("subtractive", 1, n // 8)
            for register in Register.TARGET, Register.MOST, Register.LEAST:
                job.set(register, getattr(asked, register.name.lower().replace("target", "ones")))
            failed = False
            for slot, a, b, label, kind in rng.integers([0, 0, 0, 1, 0], slots, (5, 5)).tolist():
                b = a if b == slot or kind < 2 else b
                additive, by_count = kind % 2, kind > 3
                options = {"mode": MODES[1 - additive], "stop": STOPS[by_count], "ones": asked.ones}
                job.set(Register.MOST, request(space, **options).most)
                offset = schedule.run(label, 1).offset - schedule.margin
                flags = {"wide": 1 - label % 2, "additive": additive, "by_count": by_count}
                job.emit(Opcode.THIN, slot=slot, a=a, b=b, offset=offset, **flags)
                try:
                    context = None if a == b else vectors[b]
                    vectors[slot] = model.thin(vectors[a], label=label, context=context, **options)
                except tw.ThinningError:
                    failed = True
            for slot in range(slots):
                job.get(slot)
            (replies,) = link.exchange([job.programs])
            assert {reply[-1] for reply in replies} - {Status.OK} == (
                {Status.CANNOT_THIN} if failed else set()
            )
            outcomes.add(failed)
            if failed:
                continue
            found = read_vectors(pool, b"".join(reply[:-1] for reply in replies), slots)
            assert tw.Vectors(space, found) == model.vectors(vectors)
    assert outcomes == {False, True}
