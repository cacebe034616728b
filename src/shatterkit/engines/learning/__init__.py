"""Empirical risk minimization: the member that gets the fewest labels wrong."""

import math
from dataclasses import dataclass
from typing import Any

from shatterkit.core.numbers import Extended
from shatterkit.core.samples import Sample
from shatterkit.engines.engine import Engine
from shatterkit.engines.tasks import Task
from shatterkit.hypotheses.numeric import is_numeric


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


def _on_a_line(hypothesis: Any) -> bool:
    return is_numeric(hypothesis) and len(hypothesis.x) == 1


def _always(hypothesis: object) -> bool:
    return True


ENGINES = [
    Engine("learning.line:fewest_errors", FewestErrors, _on_a_line, 5, local=True, share=8),
    Engine("learning.ranges:fewest_errors", FewestErrors, is_numeric, 10, local=True, share=4),
    Engine("learning.general:by_listing", FewestErrors, _always, 20, local=True),
    Engine("learning.solver:fewest_errors", FewestErrors, is_numeric, 30),
    Engine("learning.general:by_conflicts", FewestErrors, _always, 40, local=True, share=0.3),
]
