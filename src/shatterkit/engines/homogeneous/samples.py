"""Labelings of the points of a given configuration, by SAT."""

from dataclasses import replace
from typing import Any

from shatterkit.check.problems.extensions import Extensions
from shatterkit.core import limits
from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample, mask_of
from shatterkit.engines import findings, tasks
from shatterkit.engines.engine import Board, Findings, at_least, constructed, decided, exactly
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.homogeneous import RelationalForm, relational_form


def realize(family: Definable, task: tasks.Realize, board: Board) -> Findings:
    extensions = Extensions(relational_form(family), task.sample, eager=20_000)
    if extensions.realizes(mask_of(task.labels)):
        yield findings.realized(extensions.member)
    else:
        yield findings.refuted(task.sample, task.labels)


def missing_or_evidence(form: RelationalForm, sample: Sample) -> int | Evidence:
    """A labeling that no member gives, or else the evidence that the sample is shattered."""
    extensions, members = Extensions(form, sample), {}
    for mask in findings.hardest_first(len(sample)):
        if not extensions.realizes(mask):
            return mask
        if len(sample) <= limits.WITNESSED_POINTS:
            members[mask] = extensions.member
    evidence = findings.shattered(sample, members or None)
    return replace(evidence, kind="shattered-configuration") if members else evidence


def shatters(family: Definable, task: tasks.Shatters, board: Board) -> Findings:
    found = missing_or_evidence(relational_form(family), task.sample)
    yield findings.missing(task.sample, found) if isinstance(found, int) else decided(True, found)


def traces(family: Definable, task: tasks.Traces, board: Board) -> Findings:
    extensions = Extensions(relational_form(family), task.sample)
    found: dict[int, Any] = {}
    while (mask := extensions.another()) is not None:
        found[mask] = extensions.member if task.members else None
    yield constructed(found, findings.LISTED)


def count_traces(family: Definable, task: tasks.CountTraces, board: Board) -> Findings:
    listed, count = iter(Extensions(relational_form(family), task.sample).another, None), 0
    for count, _ in enumerate(listed, 1):
        if count % 64 == 0:
            yield at_least(count - 1, Evidence("enumeration", "that many traces were listed"))
    yield exactly(count, findings.LISTED)
