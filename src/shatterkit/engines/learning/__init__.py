"""Empirical risk minimization: the member that gets the fewest labels wrong."""

import math
from dataclasses import dataclass
from typing import Any

from shatterkit.core.numbers import Extended
from shatterkit.core.samples import Sample
from shatterkit.engines.engine import Engine, always
from shatterkit.engines.tasks import Task
from shatterkit.hypotheses.numeric import is_numeric, is_on_a_line
from shatterkit.hypotheses.stream import Stream


@dataclass(frozen=True)
class FewestErrors(Task):
    """The least total cost of the points that a member mislabels; infinite for the empty class.

    If ``witnessed``, evidence for an upper bound has the ``member``.
    """

    title = "training errors"
    remembered = False
    sample: Sample
    labels: tuple[bool, ...]
    costs: tuple[int, ...]
    witnessed: bool = True

    @property
    def limits(self) -> tuple[Extended, Extended]:
        return 0, math.inf


def _stream(hypothesis: object) -> bool:
    return isinstance(hypothesis, Stream)


def _engine(target: str, applies: Any, cost: int, share: float, local: bool = True) -> Engine:
    return Engine(f"learning.{target}", FewestErrors, applies, cost, local=local, share=share)


ENGINES = [
    _engine("line:over_order", is_on_a_line, 5, share=50),
    _engine("line:in_stream", _stream, 5, share=50),
    _engine("ranges:fewest_errors", is_numeric, 10, share=8),
    _engine("general:by_conflicts", always, 15, share=0.5),
    _engine("general:by_listing", always, 20, share=4),
    _engine("solver:fewest_errors", is_numeric, 30, share=1, local=False),
]
