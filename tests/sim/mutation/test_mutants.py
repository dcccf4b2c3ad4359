from itertools import product

from amaranth import Module
from amaranth.lib import wiring

from thinwire.sim.mutation.equivalence import is_equivalent
from thinwire.sim.mutation.mutants import SELECT, mutate
from thinwire.sim.simulation import Simulation


class Absorbing(wiring.Component):
    """`a & b` adds nothing to `a`, so some of its faults change nothing."""

    def __init__(self):
        super().__init__({"a": wiring.In(2), "b": wiring.In(2), "y": wiring.Out(2)})

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.y.eq(self.a | self.a & self.b)
        return m


def test_a_fault_is_proved_equivalent_only_if_no_input_shows_it(tmp_path):
    mutants = mutate(Absorbing(), tmp_path, count=30, seed=0, resets=False)

    def harmless(fault):
        with Simulation(mutants.design) as sim:
            sim[SELECT], results = fault, []
            for sim["a"], sim["b"] in product(range(4), repeat=2):
                sim.tick(2)
                results.append(sim["y"] == sim["a"])
        return all(results)

    assert harmless(0)
    kinds = {harmless(number): fault for number, fault in enumerate(mutants.faults, 1)}
    assert {kind: is_equivalent(tmp_path, fault) for kind, fault in kinds.items()} == {
        True: True,
        False: False,
    }
