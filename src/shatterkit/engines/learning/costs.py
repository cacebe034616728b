"""What the engines for the fewest errors share."""

from collections.abc import Sequence
from typing import Any

from shatterkit.core.errors import GiveUp
from shatterkit.core.evidence import Evidence
from shatterkit.core.numbers import Extended
from shatterkit.core.samples import mask_of
from shatterkit.engines import tasks
from shatterkit.engines.driver import solve
from shatterkit.engines.engine import Finding, at_least, at_most
from shatterkit.engines.learning import FewestErrors
from shatterkit.hypotheses.base import Hypothesis


class Costs:
    """Sums the costs of a set of points, one binary digit of the costs at a time."""

    def __init__(self, task: FewestErrors) -> None:
        self.labeling = mask_of(task.labels)
        self._planes = [
            mask_of(bool(cost >> digit & 1) for cost in task.costs)
            for digit in range(max(task.costs, default=0).bit_length())
        ]
        self.of = int.bit_count if set(task.costs) == {1} else self._weighted

    def _weighted(self, mask: int, /) -> int:
        return sum((mask & plane).bit_count() << digit for digit, plane in enumerate(self._planes))

    def errors(self, trace: int) -> int:
        return self.of(trace ^ self.labeling)


def attained(errors: int, member: Any) -> Finding:
    return at_most(errors, Evidence("best-member", "a member attains it", {"member": member}))


def unbeaten(errors: Extended, method: str) -> Finding:
    return at_least(errors, Evidence("fewest", f"{method} finds none better"))


def attained_by_trace(
    hypothesis: Hypothesis, task: FewestErrors, errors: int, labels: Sequence[bool]
) -> Finding:
    """Like `attained`, for a member that is known by its trace."""
    if not task.witnessed:
        return attained(errors, None)
    known = solve(hypothesis, tasks.Realize(task.sample, tuple(labels)))
    if not known.outcome:
        raise GiveUp("no member was found for the best trace")
    return attained(errors, known.evidence.data.get("member"))
