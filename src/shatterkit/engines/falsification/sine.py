"""Sine waves are VC-infinite, and yet always falsifiable."""

from shatterkit.core.evidence import Evidence
from shatterkit.engines.engine import Board, Findings, decided
from shatterkit.engines.tasks import Task
from shatterkit.hypotheses.special.sine import Sine


def always_falsifiable(family: Sine, task: Task, board: Board) -> Findings:
    summary = "some x and -x are always left to observe, and sin(w*x) is not negative at both"
    yield decided(True, Evidence("own-theorem", summary))


def hereditarily_falsifiable(family: Sine, task: Task, board: Board) -> Findings:
    summary = "the labels at 1, 2, 4, 8, … are the binary digits of w/pi, so any are possible"
    yield decided(False, Evidence("own-theorem", summary))
