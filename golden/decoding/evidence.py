"""Finds the heads that a digest holds, and then the edges among them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from thinwire.golden.codes.packed import Counts
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.decoding.probes import LIKELY, SURE, Part, Probes, contrast, surprise
from thinwire.golden.decoding.vocabulary import Vocabulary
from thinwire.golden.encodings.digest import Weight, places, plan_chunk
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.structures import Head, Link, Role

Key = TypeVar("Key")

_MOST_LOSS = 0.25
"""Beyond this, too many false edges would pass. A budgeted digest looks like one that has lost ones."""
_GUESSES, _ROUNDS_OF_GUESSES = 3, 3
_SURE_PART = 14
"""The surprise that makes an edge or a mark sure. Far fewer are weighed than a vocabulary has symbols."""


class Evidence:
    """What a vector has been found to contain. Chunks overlap, so `links` may hold false edges too."""

    def __init__(self, probes: Probes, vocabulary: Vocabulary) -> None:
        self.probes, self._vocabulary = probes, vocabulary
        self.symbols: list[str] = []
        """Those that are sure."""
        self.heads: list[Head] = [None]
        self.links: dict[Link, Part] = {}
        self._ones: dict[Link, int] = {}
        self._atoms: list[Part] = []
        self._tried: set[tuple[Head, Role]] = set()
        self._find_heads()

    def _find_heads(self) -> None:
        probes, m = self.probes, self.probes.space.m
        least, density = Weight.ASIDE.ones(m), probes.density
        # What an aside's atom overlaps at worst: its own ones, and half of chance on the rest.
        bar = least + (m - least) * density / 2

        def too_few(_: Role, overlap: int) -> bool:
            return overlap < bar and surprise(overlap, m, density) < LIKELY

        if surprise(least, least, density) < LIKELY:
            return
        hits = self._vocabulary.best(probes.vector, too_few)
        overlaps = {name: ones for name, ones in hits if isinstance(name, str) and not too_few(name, ones)}
        names = list(overlaps)[: probes.afford(len(overlaps))]
        cores = probes.parts(names, lambda plan, name: plan.symbol(name, least))
        for name, core in cores.items():
            if max(surprise(len(core.present), least, density), surprise(overlaps[name], m, density)) >= SURE:
                self.symbols.append(name)
        if missing := sum(cores[name].missing for name in self.symbols):
            # A few atoms are a small sample, and too low an estimate would turn true parts away.
            probes.loss = (missing + 3) / (least * len(self.symbols))
        likely = sorted({*self.symbols, *(name for name, core in cores.items() if not core.missing)})
        whole = probes.contained(likely, lambda plan, name: plan.symbol(name, m), m)
        self._atoms = [whole.get(name, cores[name]) for name in likely]
        self.heads += likely

    def rounds(self) -> Iterator[None]:
        """Look for edges, and pause whenever no role stands out among the ones that are still unexplained.

        Each pause is a chance to assemble. After it come a few guesses, for roles that left a faint trace.
        """
        guesses, news = 0, True
        pairs: list[tuple[Head, Role]]
        while self.probes.work and self.probes.loss <= _MOST_LOSS:
            following = [(parent, role + 1) for parent, role, _ in self.links if isinstance(role, int)]
            if not (pairs := [pair for pair in dict.fromkeys(following) if pair not in self._tried]):
                roles, faint = self._roles()
                if not roles:
                    if news:
                        yield
                    if guesses == _ROUNDS_OF_GUESSES:
                        return
                    roles, guesses, news = faint[:_GUESSES], guesses + 1, False
                pairs = [(head, role) for role in roles for head in self.heads]
            news |= self._try(pairs)

    def _roles(self) -> tuple[list[Role], list[Role]]:
        """The untried roles that stand out, and those that come next."""
        probes, space = self.probes, self.probes.space
        rest = Vectors.of(space, probes.bits & (self.cover(self.links.values()) == 0))
        density, shifts = int(rest.ones) / space.n, places(space)

        def untried(role: Role) -> bool:
            return any((head, role) not in self._tried for head in self.heads)

        def is_faint(role: Role, overlap: int) -> bool:
            return untried(role) and surprise(overlap, space.m, density) < LIKELY

        rest = probes.target.shift(rest, -shifts.role - shifts.chunk)
        hits = [hit for hit in self._vocabulary.best(rest, is_faint) if hit[1] and untried(hit[0])]
        clear = [role for role, overlap in hits if not is_faint(role, overlap)]
        # Later positions are cheaper to find from the first, since few parents have them.
        early = [role for role in clear if not isinstance(role, int) or role == 1]
        return early or clear, [role for role, _ in hits]

    def _try(self, pairs: Iterable[tuple[Head, Role]]) -> bool:
        """Test every child of these parents and roles: as a slight edge, which heavier ones contain."""
        pairs = [pair for pair in pairs if pair not in self._tried]
        self._tried.update(pairs)
        every = ((parent, role, child) for parent, role in pairs for child in self.heads)
        links, before = list(islice(every, self.probes.work)), len(self.links)
        for weight in Weight.SLIGHT, Weight.ARGUMENT, Weight.FIELD:
            ones = weight.ones(self.probes.space.m)
            found = self.probes.contained(links, partial(_placed_chunk, ones=ones), ones)
            self.links.update(found)
            self._ones.update(dict.fromkeys(found, ones))
            links = [link for link in found if weight is Weight.SLIGHT or link[0] is None]
        return len(self.links) > before

    def cover(self, parts: Iterable[Part]) -> Counts:
        """For each place, how many of the atoms and of these parts have a one there."""
        ones = [np.zeros(0, np.int64), *(part.present for part in (*self._atoms, *parts))]
        return np.bincount(np.concatenate(ones), minlength=self.probes.space.n)

    def needed(self) -> dict[Link, Part]:
        """Edges that suffice to explain the vector.

        A false edge lives on the ones of true ones, so edges are dismissed from the least convincing up.
        """
        cover, needed = self.cover(self.links.values()), dict(self.links)
        for link, part in sorted(needed.items(), key=lambda pair: len(pair[1].present) - 4 * pair[1].missing):
            if alone(part, cover) < 2 + part.missing:
                cover[needed.pop(link).present] -= 1
        return needed

    def sure(self, parts: Mapping[Key, Part], cover: Counts) -> list[Key]:
        """Those of a cover's parts that have more ones of their own than chance explains."""
        free = cover == 0
        density = (np.count_nonzero(self.probes.bits & free) + 1) / (np.count_nonzero(free) + 2)
        own = {key: alone(part, cover) for key, part in parts.items()}
        return [
            key for key in own if surprise(own[key], own[key] + parts[key].missing, density) >= _SURE_PART
        ]

    def bound(self, links: Sequence[Link], cover: Counts) -> list[Link]:
        """Those of a cover's edges whose parent is sure.

        A false edge can live on a true one of the same role and child that was never found. The ones that
        its parent should have thinned away are then as common in the vector as those that it should keep.
        """
        orphans = self.probes.parts(
            links, lambda plan, link: _placed_chunk(plan, link, self._ones[link], orphan=True)
        )

        def is_bound(part: Part, orphan: Part) -> bool:
            spared = np.count_nonzero(cover[orphan.present] == 0)
            thinned = int(spared), orphan.missing - part.missing
            return contrast((alone(part, cover), part.missing), thinned) >= _SURE_PART

        return [link for link in links if is_bound(self.links[link], orphans[link])]


def alone(part: Part, cover: Counts) -> int:
    """The ones of a part that nothing else in the cover has."""
    return int(np.count_nonzero(cover[part.present] == 1))


def _placed_chunk(plan: Plan, link: Link, ones: int, *, orphan: bool = False) -> int:
    return plan.superpose([plan_chunk(plan, link, ones, orphan=orphan)], [places(plan.space).chunk])
