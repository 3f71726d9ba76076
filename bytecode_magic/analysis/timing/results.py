"""Timings, and whether a difference between two of them means anything."""

import statistics
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...english import quoted

FEWEST_SAMPLES = 3
_SAMPLES_FOR_QUARTILES = 8
_LEAST_DIFFERENCE = 0.05
"""Two copies of one statement can differ steadily by a few per cent, from where they lie."""


class Timing(NamedTuple):
    """What one turn of the loop took, in nanoseconds, with the loop's own cost included."""

    label: str
    samples: tuple[float, ...]
    """Empty if the code failed."""
    error: str = ""
    """The text of the exception, if the code failed."""

    @property
    def median(self) -> float:
        return statistics.median(self.samples) if self.samples else 0.0

    @property
    def bounds(self) -> tuple[float, float]:
        """The range of the middle half of the samples, or of them all if there are few."""
        if len(self.samples) < _SAMPLES_FOR_QUARTILES:
            return min(self.samples, default=0.0), max(self.samples, default=0.0)
        low, _, high = statistics.quantiles(self.samples, n=4)
        return low, high


class TimingGroup(NamedTuple):
    title: str
    timings: tuple[Timing, ...]
    verdict: str
    note: str = ""
    """What was timed and what was left out. Only the last of several groups has one."""


def verdict(a: Timing, b: Timing) -> str:
    """One sentence that compares two timings."""
    if failed := [each for each in (a, b) if each.error]:
        return _failure(failed[0])
    fast, slow = sorted((a, b), key=lambda timing: timing.median)
    took = (
        f"{quoted(a.label)} took {duration(a.median)} and "
        f"{quoted(b.label)} took {duration(b.median)}"
    )
    if min(len(a.samples), len(b.samples)) < FEWEST_SAMPLES or fast.median <= 0:
        return f"{took}, but there are too few measurements to tell a difference from noise."
    if not is_faster(fast, slow):
        return f"{took}: the difference is within the noise."
    return (
        f"{quoted(fast.label)} is faster, at {duration(fast.median)}: "
        f"{quoted(slow.label)} takes {_times(slow, fast)} as long, {duration(slow.median)}."
    )


def ranking(timings: Sequence[Timing]) -> str:
    """Sentences that compare any number of timings."""
    ranked = sorted((each for each in timings if not each.error), key=lambda each: each.median)
    sentences = []
    if len(ranked) == 2:
        sentences.append(verdict(*ranked))
    elif len(ranked) > 2:
        first = ranked[0]
        sentences.append(f"Fastest first: {quoted(first.label)} takes {duration(first.median)}.")
        for fast, slow in pairwise(ranked):
            gap = (
                f"{_times(slow, fast)} as long as"
                if is_faster(fast, slow)
                else "within the noise of"
            )
            took = f"{quoted(slow.label)} takes {duration(slow.median)}"
            sentences.append(f"{took}, {gap} {quoted(fast.label)}.")
    return " ".join(sentences + [_failure(each) for each in timings if each.error])


def _failure(timing: Timing) -> str:
    return f"{quoted(timing.label)} could not be timed: it raised {quoted(timing.error)}."


def _times(slow: Timing, fast: Timing) -> str:
    ratio = slow.median / fast.median
    return f"{ratio:,.{2 if ratio < 1.5 else 1 if ratio < 20 else 0}f} times"


def is_faster(a: Timing, b: Timing) -> bool:
    """Whether `a` beats `b` by more than the noise."""
    if min(len(a.samples), len(b.samples)) < FEWEST_SAMPLES or a.median <= 0:
        return False
    return a.bounds[1] < b.bounds[0] and b.median >= a.median * (1 + _LEAST_DIFFERENCE)


def duration(nanoseconds: float) -> str:
    """A time, in the unit that suits it."""
    for unit, size in (("s", 1e9), ("ms", 1e6), ("µs", 1e3)):
        if nanoseconds >= size * 0.9995:
            return f"{nanoseconds / size:.{1 if nanoseconds >= 10 * size else 2}f} {unit}"
    return f"{nanoseconds:.1f} ns"
