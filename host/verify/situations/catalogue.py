"""Every situation, as a report names it."""

from enum import Enum


class Situation(Enum):
    SMALL_N = "n within one word"
    WHOLE_N = "n of whole words"
    RAGGED_N = "n with a part-filled last word"
    LARGEST_N = "the target's largest n"
    EMPTY = "an empty vector"
    FULL = "a full vector"
    LONG_GAP = "a gap of 253, and one of 254 or more"
    DENSE = "a vector sent as plain bits"
    PIECES = "a vector read in pieces"
    ATOM = "an atom drawn on the chip"
    LAST_SLOT = "the last slot"
    WORD_SHIFT = "a shift by whole words"
    SEAM = "a shift past the last word's bits"
    NO_SHIFTS = "K = 0"
    NARROW = "K above 1 at stride 2"
    WIDE = "K above 1 at stride 16"
    POWER = "K a power of two, 64 or more"
    BEYOND = "K beyond 346"
    LAPS = "shifts in several runs"
    ADDITIVE = "additive thinning"
    SUBTRACTIVE = "subtractive thinning"
    HETERO = "hetero-thinning"
    UNCHANGED = "a vector sparse enough to pass"
    TRIMMED = "a trimming pass"
    LAST_PASS = "success on the last pass"
    SPENT = "all passes spent in vain"
    CAPPED = "K capped by the label's run"
    FALLBACK = "additive falling back to subtractive"
    BISECTION = "Figure 4B's bisection"
    HOPELESS = "a thinning that cannot be met"
    DEEP = "a plan 40 steps deep"
    BROAD = "a superposition of 100"
    TIE = "tied ranks"
    NEGATIVE = "a negative rank"
    MANY_HITS = "more than 16 hits"
    FULL_MEMORY = "a full item memory"
    PAGES = "a search in pages"
    INVALID = "an invalid instruction"


def those(**conditions: object) -> set[Situation]:
    """The situations, named by keyword, whose conditions hold."""
    return {Situation[name] for name, holds in conditions.items() if holds}
