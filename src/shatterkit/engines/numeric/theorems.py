"""Answers that follow from theorems."""

from shatterkit.core.evidence import Evidence
from shatterkit.engines import tasks
from shatterkit.engines.engine import Board, Findings, decided
from shatterkit.hypotheses.definable import Definable


def nip(family: Definable, task: tasks.Nip, board: Board) -> Findings:
    theory = family.structure.classification
    if theory.nip:
        yield decided(
            True, Evidence("classification", theory.statement, {"reference": theory.reference})
        )
