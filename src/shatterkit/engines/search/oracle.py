"""Traces of candidate points during a search: from cells where they apply, and else from z3."""

import contextlib
import itertools
import math
from collections.abc import Collection
from typing import Any

from shatterkit.check.problems.labelings import Labeler
from shatterkit.check.theorems import decisive_labelings
from shatterkit.core import limits
from shatterkit.core.errors import GiveUp
from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample
from shatterkit.engines import findings
from shatterkit.engines.cells.traces import cell_traces
from shatterkit.engines.numeric.solver import first_missing
from shatterkit.hypotheses.numeric import NumericForm

_LABELINGS_COMPARED = 500


def most_missing(traces: Collection[int], size: int) -> int | None:
    """A labeling that is no trace and has few traces for neighbors: requiring it teaches most."""
    lacking = (mask for mask in findings.hardest_first(size) if mask not in traces)
    some = itertools.islice(lacking, min(_LABELINGS_COMPARED, (1 << size) - len(traces)))
    return min(some, key=lambda m: sum([m ^ 1 << i in traces for i in range(size)]), default=None)


class Candidate:
    """Points that a search proposes. ``seconds`` limits each call to z3."""

    def __init__(self, form: NumericForm, sample: Sample, seconds: float = math.inf) -> None:
        self.form, self.sample, self.seconds = form, sample, seconds
        self._members: dict[int, Any] = {}
        self.listed: Collection[int] | None = None
        large = len(sample) > limits.WITNESSED_POINTS
        self._decisive = decisive_labelings(form, len(sample)) if large else None
        if self._decisive is None:
            self._list()

    def _list(self) -> None:
        with contextlib.suppress(GiveUp):
            self.listed = cell_traces(self.form, self.sample)

    def missing(self) -> int | None:
        """A labeling that the points lack, or ``None`` if they are shattered."""
        if self.listed is not None:
            return most_missing(self.listed, len(self.sample))
        mask, self._members = first_missing(self.form, self.sample, self.seconds)
        return mask

    def is_shattered(self) -> bool:
        if self.listed is not None:
            return len(self.listed) == 1 << len(self.sample)
        return self.missing() is None

    def traces(self) -> Collection[int]:
        if self.listed is None and self._decisive:
            self._list()
        if self.listed is None:
            labeler = Labeler(self.form, self.sample)
            self.listed = set(iter(lambda: labeler.another(self.seconds), None))
        return self.listed

    def shattered(self) -> Evidence:
        """The evidence, once nothing is missing."""
        if self._members or len(self.sample) > limits.WITNESSED_POINTS:
            return findings.shattered(self.sample, self._members)
        return findings.shattered(self.sample, cell_traces(self.form, self.sample, members=True))

    def best_sample(self) -> Evidence:
        points = Sample(dict.fromkeys(self.sample))
        return Evidence("best-sample", "{points} has that many traces", {"points": points})
