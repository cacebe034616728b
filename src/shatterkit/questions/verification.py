"""Rechecks saved answers: from their evidence where that is short, and else by recomputing."""

import enum
import inspect
import json
import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shatterkit.check.claims import Claim, Rejected, has_checker, require
from shatterkit.core import worker
from shatterkit.core.answers import Answer, Verdict
from shatterkit.core.deadline import Deadline
from shatterkit.core.discovery import modules
from shatterkit.core.errors import GiveUp, InputError, Undecided, excerpt, printable
from shatterkit.core.evidence import Evidence
from shatterkit.core.growth import AllLabelings, GrowthFunction, PolynomialForm
from shatterkit.core.limits import DEFAULT_TIMEOUT
from shatterkit.core.memo import clear_cache
from shatterkit.core.numbers import bound_from_json, counted, number_text, whole_number
from shatterkit.core.samples import labels_of, mask_of_signs
from shatterkit.engines import tasks
from shatterkit.engines.driver import solve
from shatterkit.hypotheses.base import Hypothesis, hypothesis_from_json
from shatterkit.questions import saving
from shatterkit.questions.analysis import Report
from shatterkit.questions.asking import QUESTIONS
from shatterkit.questions.growth import proved_growth

# Saved answers are untrusted, and these are how a malformed one shows.
_DAMAGE = (KeyError, TypeError, AttributeError, IndexError, ValueError)


class Outcome(enum.Enum):
    CONFIRMED = "confirmed"
    WRONG = "wrong"
    UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True)
class Check:
    """One claim of a saved answer, and what became of it."""

    claim: str
    outcome: Outcome
    how: str


def verify(answer: Any, *, timeout: float = DEFAULT_TIMEOUT) -> Verdict:
    """Whether a saved answer is right. It takes an answer, its JSON object, or a file of that.

    ``evidence["checks"]`` says for each claim what was done. Earlier answers are forgotten first.

    >>> import shatterkit as sk
    >>> saved = sk.to_json(sk.vc_dimension(sk.hypothesis("x > y")))
    >>> sk.verify(saved).value
    True
    >>> saved["hypothesis"]["formula"] = "phi(x; y) := x > x"
    >>> sk.verify(saved).value
    False
    """
    deadline, saved = Deadline(timeout), _read(answer)
    hypothesis = hypothesis_from_json(saved.get("hypothesis"))
    entries = {
        key: entry
        for key, entry in saved.items()
        if key != "hypothesis" and isinstance(entry, dict) and {"question", "evidence"} & set(entry)
    }
    if not entries:
        raise InputError("the file holds no answer to check")
    list(modules(__package__))  # importing a question registers it
    clear_cache()
    checks = [
        check
        for key, entry in entries.items()
        for check in _Entry(hypothesis, key, entry, deadline).checks()
    ]
    for outcome, value in ((Outcome.WRONG, False), (Outcome.UNCONFIRMED, None)):
        if failed := [
            f"{check.claim}: {check.how}" for check in checks if check.outcome is outcome
        ]:
            return Verdict(value, Evidence("checks", "; ".join(failed), {"checks": checks}))
    evidence = Evidence("checks", f"confirmed {counted(len(checks), 'claim')}", {"checks": checks})
    return Verdict(True, evidence, assumptions=hypothesis.assumptions)


def _read(answer: Any) -> Mapping[str, Any]:
    if isinstance(answer, Answer | Report):
        return saving.to_json(answer)
    if isinstance(answer, str | os.PathLike):
        try:
            answer = json.loads(Path(answer).read_bytes())
        except OSError as error:
            raise InputError(f"cannot read {excerpt(str(answer), 200)}: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{excerpt(str(answer), 200)} is not JSON: {error}") from None
    if not isinstance(answer, Mapping) or answer.get("format") not in (
        saving.FORMAT,
        saving.SWEEP_FORMAT,
    ):
        raise InputError("this is not a saved answer; make one with --json or sk.to_json")
    if answer.get("version") != saving.VERSION:
        raise InputError(
            f"the answer has format version {excerpt(answer.get('version'))}, and this release"
            f" reads version {saving.VERSION}"
        )
    return answer


class _Entry:
    """One saved answer."""

    def __init__(self, hypothesis: Hypothesis, key: str, saved: Any, deadline: Deadline) -> None:
        self.hypothesis, self.saved, self.deadline = hypothesis, saved, deadline
        self.key = printable(str(key))[:60]
        self._recomputed: Any = None
        try:
            self.question = saved["question"]
            self.arguments = saving.arguments_from_json(saved["arguments"], hypothesis)
            self.signature = inspect.signature(QUESTIONS[self.question])
            self.signature.bind(hypothesis, **self.arguments, timeout=0)
        except _DAMAGE as error:
            raise InputError(
                f"the saved question {self.key} is damaged: {excerpt(error)}"
            ) from None

    def checks(self) -> Iterator[Check]:
        kind = self.signature.return_annotation
        name = kind if isinstance(kind, str) else getattr(kind, "__name__", "")
        sides = {"GrowthFunction": ["formula"], "Verdict": ["value"]}.get(name, ["lower", "upper"])
        for side in sides:
            claim = self.key
            try:
                claim = self.describe(side)
                yield Check(claim, Outcome.CONFIRMED, self.check(side))
            except Rejected as complaint:
                yield Check(claim, Outcome.WRONG, str(complaint))
            except (GiveUp, Undecided) as reason:
                yield Check(claim, Outcome.UNCONFIRMED, str(reason))
            except _DAMAGE as error:
                cause = str(error) if isinstance(error, InputError) else excerpt(error)
                yield Check(claim, Outcome.WRONG, f"the saved answer is damaged: {cause}")

    def describe(self, side: str) -> str:
        if side == "value":
            return (
                f"{self.key}: { {True: 'yes', False: 'no', None: 'undecided'}[self.saved[side]] }"
            )
        if side == "formula":
            return f"{self.key}: closed form and bound"
        bound = number_text(bound_from_json(self.saved[side]))
        return f"{self.key} {'>=' if side == 'lower' else '<='} {bound}"

    def check(self, side: str) -> str:
        saved = self.saved
        require(self.key.startswith(saving.key_of(self.question)), "it answers another question")
        assumed = set(saved["assumptions"])
        require(assumed >= set(self.hypothesis.assumptions), "an assumption is left out")
        if side == "formula":
            return self.growth_function()
        if side == "value":
            if saved["value"] is None:
                return "it claims nothing"
            evidence, value = saved["evidence"], saved["value"]
            require(isinstance(value, bool), "the value is not true, false or null")
            side = "yes" if value else "no"
        else:
            evidence, value = saved["evidence"][side], bound_from_json(saved[side])
            lower, upper = bound_from_json(saved["lower"]), bound_from_json(saved["upper"])
            require(lower <= upper, "the bounds cross")
            require(saved["exact"] is (lower == upper), "'exact' does not match the bounds")
            if side == "upper" and value == math.inf:
                return "it claims nothing"
        data = saving.with_samples(evidence, self.hypothesis)
        claim = Claim(
            self.hypothesis, self.question, self.arguments, side, value, evidence["kind"], data
        )
        return self.from_evidence(claim) or self.from_points(claim) or self.recompute(claim)

    def from_evidence(self, claim: Claim) -> str | None:
        if not has_checker(claim):
            return None
        seconds = self.deadline.remaining
        how: str | None = worker.run("shatterkit.check.claims:recheck", claim, seconds=seconds)
        return how

    def from_points(self, claim: Claim) -> str | None:
        """A witness without members: put its points to the engines."""
        sample, seconds = claim.data.get("points"), self.deadline.remaining
        if sample is None or claim.value == math.inf:
            return None
        match claim.question, claim.side:
            case "vc_dimension", "lower":
                require(len(sample) >= claim.value, f"only {len(sample)} points are given")
                shattered = solve(self.hypothesis, tasks.Shatters(sample), seconds).verdict
                require(shattered, "the points are not shattered")
                return f"recomputed that the {len(sample)} points are shattered"
            case "growth", "lower":
                require(len(sample) <= claim.arguments["m"], "the sample has too many points")
                count = solve(self.hypothesis, tasks.CountTraces(sample), seconds).quantity
                require(
                    count.lower >= claim.value or count >= claim.value,
                    "the sample has fewer traces",
                )
                return "recounted the traces on the sample"
            case "shatters", "no":
                require(sample == claim.arguments["points"], "the evidence is about other points")
                labels = labels_of(mask_of_signs(claim.data["missing"], len(sample)), len(sample))
                found = solve(self.hypothesis, tasks.Realize(sample, labels), seconds).verdict
                require(not found, "a member gives the missing labeling")
                return "recomputed that no member gives the missing labeling"
        return None

    def recompute(self, claim: Claim) -> str:
        ask = QUESTIONS[self.question]
        seconds = 0.5
        while True:  # a bound may be confirmed long before the question is settled
            if self._recomputed is not None and _confirms(self._recomputed, claim):
                return "recomputed the answer from the hypothesis"
            if self.deadline.expired or seconds > 1e6:
                raise Undecided("recomputing it did not finish")
            allowed = min(seconds, self.deadline.remaining)
            self._recomputed = ask(self.hypothesis, **self.arguments, timeout=allowed)
            seconds *= 8

    def growth_function(self) -> str:
        saved, evidence = self.saved, self.saved["evidence"]
        if saved["proved"] is not False:
            found = proved_growth(self.hypothesis, self.deadline.remaining)
            if not found.proved:
                require(self.deadline.expired, "no method proves a closed form for this hypothesis")
                raise Undecided("recomputing it did not finish")
            expected = saving.growth_json(found)
            require(all(saved[k] == v for k, v in expected.items()), f"it is {found.headline}")
            return "derived the closed form again from the hypothesis"
        dimension = evidence.get("dimension", math.inf)
        if dimension != math.inf:
            require(whole_number(dimension, "dimension", -1) < 10_000, "the dimension is absurd")
        bound = AllLabelings() if dimension == math.inf else PolynomialForm.sauer(dimension)
        values = evidence.get("values", [])
        form = None
        if saved["expr"] is not None:
            require(len(values) < 100, "there are too many values")
            form = PolynomialForm.through(values, whole_number(evidence["degree"], "degree") % 100)
        expected = saving.growth_json(GrowthFunction(form, False, bound, Evidence("", "")))
        require(all(saved[k] == v for k, v in expected.items()), "it does not match its evidence")
        known = solve(
            self.hypothesis,
            tasks.VcDimension(),
            self.deadline.remaining,
            lambda k: k.upper <= dimension,
        )
        require(known.lower <= dimension, f"the VC dimension is at least {known.lower}")
        if known.upper > dimension:
            raise Undecided("recomputing the VC dimension did not finish")
        for m, value in enumerate(values):
            count = solve(self.hypothesis, tasks.Growth(m), self.deadline.remaining).quantity
            require(count == value, f"the growth at {m} is {count.headline}")
        return "recomputed the dimension behind the bound" + " and the fitted values" * bool(values)


def _confirms(answer: Any, claim: Claim) -> bool:
    """Whether a fresh answer proves the claim. Raises Rejected if it disproves it."""
    complaint = f"recomputing gives {answer.headline}"
    if isinstance(answer, Verdict):
        require(answer.outcome in (None, claim.value), complaint)
        return answer.decided
    if claim.side == "lower":
        require(answer.upper >= claim.value, complaint)
        return bool(answer.lower >= claim.value)
    require(answer.lower <= claim.value, complaint)
    return bool(answer.upper <= claim.value)
