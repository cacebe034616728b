"""Traces of candidate points during a search: from cells where they apply, and else from z3."""

import itertools
import math
from collections.abc import Collection, Iterable
from typing import Any

from shatterkit.check.problems.labelings import Labeler
from shatterkit.core import limits
from shatterkit.core.errors import GiveUp
from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample
from shatterkit.engines import findings
from shatterkit.engines.cells.traces import cell_traces
from shatterkit.hypotheses.numeric import NumericForm


class Candidate:
    """Points that a search proposes. ``seconds`` limits each call to z3."""

    def __init__(self, form: NumericForm, sample: Sample, seconds: float = math.inf) -> None:
        self.form, self.sample, self.seconds = form, sample, seconds
        self._members: dict[int, Any] = {}
        self.listed: Collection[int] | None
        try:
            self.listed = cell_traces(form, sample)
        except GiveUp:
            self.listed = None

    def missing(self, most: int, first: Iterable[int] = ()) -> list[int]:
        """Up to ``most`` labelings that the points lack; none if they are shattered."""
        size = len(self.sample)
        order = itertools.chain(first, findings.hardest_first(size))
        if self.listed is not None:
            lacking = min(most, (1 << size) - len(self.listed))
            found: dict[int, None] = {}
            while len(found) < lacking:
                if (mask := next(order)) not in self.listed:
                    found[mask] = None
            return list(found)
        labeler = Labeler(self.form, self.sample)
        for mask in order:
            if mask not in self._members:
                if not labeler.realizes(mask, self.seconds):
                    return [mask]
                self._members[mask] = labeler.member if size <= limits.WITNESSED_POINTS else None
        return []

    def traces(self) -> Collection[int]:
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
