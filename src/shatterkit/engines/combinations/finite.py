"""A combination on finitely many points is a finite class, made from its parts' members."""

from dataclasses import replace

from shatterkit.core.errors import GiveUp, InputError
from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample
from shatterkit.engines import tasks
from shatterkit.engines.driver import follow
from shatterkit.engines.engine import Board, Finding, Findings
from shatterkit.engines.falsification.finite import listed_on_domain
from shatterkit.engines.falsification.points import has_finite_domain, whole_domain
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.hypotheses.combinations import Combination, Complement, Union
from shatterkit.hypotheses.finite import from_masks


def domain_size(combination: Combination, task: tasks.DomainSize, board: Board) -> Findings:
    for known in follow(combination.leaf, task):
        yield Finding(known.lower, None, known.lower_evidence)
        yield Finding(None, known.upper, known.upper_evidence)


def _as_finite(hypothesis: Hypothesis, domain: Sample) -> Hypothesis:
    """The class on the points 0, 1, ..., which stand for those of the domain."""
    if not isinstance(hypothesis, Combination):
        own, listed = listed_on_domain(hypothesis)
        index = {point: i for i, point in enumerate(own)}
        masks = listed.on([index[point] for point in domain]).masks()
        return from_masks(masks, range(len(domain)))
    parts = [_as_finite(part, domain) for part in hypothesis.parts]
    try:
        if isinstance(hypothesis, Complement):
            return parts[0].complement()
        return parts[0] | parts[1] if isinstance(hypothesis, Union) else parts[0] & parts[1]
    except InputError as error:
        raise GiveUp(str(error)) from None


def on_the_listed_class(combination: Combination, task: tasks.Task, board: Board) -> Findings:
    if not has_finite_domain(combination):
        return
    domain = whole_domain(combination)
    if isinstance(task, tasks.Realize | tasks.Traces):
        index = {point: i for i, point in enumerate(domain)}
        task = replace(task, sample=Sample(index[point] for point in task.sample))

    def translated(evidence: Evidence) -> Evidence:
        data = {key: evidence.data[key] for key in ("labeling",) if key in evidence}
        if "points" in evidence:
            data["points"] = Sample(domain[i] for i in evidence.data["points"])
        return Evidence("listed-class", evidence.template, data)

    for known in follow(_as_finite(combination, domain), task):
        if known.lower > board.lower:
            yield Finding(known.lower, None, translated(known.lower_evidence), known.value)
        if known.upper < board.upper:
            yield Finding(None, known.upper, translated(known.upper_evidence))
