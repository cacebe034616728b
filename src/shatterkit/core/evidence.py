"""Why an answer holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from shatterkit.core.samples import Sample, value_text


@dataclass(frozen=True, repr=False)
class Evidence:
    """One reason: a sentence for people, and the data from which it can be rechecked.

    ``kind`` selects the checker that ``verify`` runs; a kind without one is recomputed.
    ``data`` is plain, and a key that ends in ``points`` holds a :class:`Sample`.
    ``evidence[key]`` reads the data, with points as the user would write them.
    ``{points}`` in ``template`` stands for those points.
    """

    kind: str
    template: str
    data: Mapping[str, Any] = field(default_factory=dict)
    present: Callable[[Sample], Any] = field(default=list, compare=False)

    def __getitem__(self, key: str) -> Any:
        value = self.data[key]
        return self.present(value) if isinstance(value, Sample) else value

    def __contains__(self, key: str) -> bool:
        return key in self.data

    @property
    def summary(self) -> str:
        """The reason in one sentence."""
        if "{points}" not in self.template or "points" not in self.data:
            return self.template
        return self.template.replace("{points}", value_text(self["points"]))

    def presented(self, present: Callable[[Sample], Any]) -> "Evidence":
        """The same evidence, showing its points through ``present``."""
        return replace(self, present=present)

    def __repr__(self) -> str:
        return self.summary


@dataclass(frozen=True, repr=False)
class BoundsEvidence:
    """The reasons for the two bounds of a quantity."""

    lower: Evidence
    upper: Evidence

    def presented(self, present: Callable[[Sample], Any]) -> "BoundsEvidence":
        """The same evidence, showing its points through ``present``."""
        return BoundsEvidence(self.lower.presented(present), self.upper.presented(present))

    @property
    def reasons(self) -> list[str]:
        """The distinct sentences that say something, lower bound first."""
        sides = [side for side in (self.lower, self.upper) if side.kind != TRIVIAL.kind]
        return list(dict.fromkeys(side.summary for side in sides))

    def __repr__(self) -> str:
        return "; ".join(self.reasons) or TRIVIAL.summary


TRIVIAL = Evidence("trivial", "nothing is proved beyond the definition")
