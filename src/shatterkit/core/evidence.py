"""Why an answer holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from shatterkit.core.samples import Sample, value_text


class Presenter(Protocol):
    """What evidence needs of its hypothesis."""

    def present(self, sample: Sample) -> Any: ...

    def present_member(self, witness: Any) -> Any: ...


@dataclass(frozen=True, repr=False)
class Evidence:
    """One reason: a sentence for people, and the data from which it can be rechecked.

    ``kind`` selects the checker that ``verify`` runs; a kind without one is recomputed.
    ``data`` is plain, and a key that ends in ``points`` holds a :class:`Sample`.
    ``evidence[key]`` reads the data, with points and members as the user would write them.
    ``{points}`` in ``template`` stands for those points.
    """

    kind: str
    template: str
    data: Mapping[str, Any] = field(default_factory=dict)
    presenter: Presenter | None = field(default=None, compare=False)

    def __getitem__(self, key: str) -> Any:
        value = self.data[key]
        if self.presenter is None:
            return list(value) if isinstance(value, Sample) else value
        if isinstance(value, Sample):
            return self.presenter.present(value)
        if key == "member" and value is not None:
            return self.presenter.present_member(value)
        if key == "members" and isinstance(value, Mapping):
            return {signs: self.presenter.present_member(m) for signs, m in value.items()}
        if key == "members" and isinstance(value, list):
            return list(map(self.presenter.present_member, value))
        return value

    def __contains__(self, key: str) -> bool:
        return key in self.data

    @property
    def summary(self) -> str:
        """The reason in one sentence."""
        if "{points}" not in self.template or "points" not in self.data:
            return self.template
        return self.template.replace("{points}", value_text(self["points"]))

    def presented(self, presenter: Presenter) -> "Evidence":
        """The same evidence, showing points and members as this hypothesis does."""
        return replace(self, presenter=presenter)

    def __repr__(self) -> str:
        return self.summary


@dataclass(frozen=True, repr=False)
class BoundsEvidence:
    """The reasons for the two bounds of a quantity."""

    lower: Evidence
    upper: Evidence

    def presented(self, presenter: Presenter) -> "BoundsEvidence":
        """The same evidence, showing points and members as this hypothesis does."""
        return BoundsEvidence(self.lower.presented(presenter), self.upper.presented(presenter))

    @property
    def reasons(self) -> list[str]:
        """The distinct sentences that say something, lower bound first."""
        sides = [side for side in (self.lower, self.upper) if side.kind != TRIVIAL.kind]
        return list(dict.fromkeys(side.summary for side in sides))

    def __repr__(self) -> str:
        return "; ".join(self.reasons) or TRIVIAL.summary


TRIVIAL = Evidence("trivial", "nothing is proved beyond the definition")
