"""What an engine is, and what it yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from shatterkit.core.evidence import Evidence
from shatterkit.core.numbers import Extended
from shatterkit.engines.tasks import Task


@dataclass(frozen=True)
class Finding:
    """One proved fact. Make it with one of the functions below."""

    lower: Extended | None
    upper: Extended | None
    evidence: Evidence
    value: Any = None


Findings: TypeAlias = Iterator[Finding]


def at_least(bound: Extended, evidence: Evidence) -> Finding:
    return Finding(bound, None, evidence)


def at_most(bound: Extended, evidence: Evidence) -> Finding:
    return Finding(None, bound, evidence)


def exactly(value: Extended, evidence: Evidence) -> Finding:
    return Finding(value, value, evidence)


def decided(answer: bool, evidence: Evidence) -> Finding:
    return exactly(int(answer), evidence)


def constructed(value: Any, evidence: Evidence) -> Finding:
    return Finding(1, 1, evidence, value)


@dataclass
class Board:
    """The bounds proved so far by all engines. They move whenever an engine yields or pauses."""

    lower: Extended
    upper: Extended


def always(hypothesis: object) -> bool:
    """For an engine that applies to every kind of hypothesis."""
    return True


@dataclass(frozen=True)
class Engine:
    """An algorithm for one task.

    ``target`` names a generator ``(hypothesis, task, board) -> Findings``, as ``"module:function"``
    below ``shatterkit.engines``. It calls ``checkpoint()`` in long loops, and simply ends (or
    raises ``GiveUp``) when it has nothing more to say. ``applies`` must be quick and import
    nothing heavy.
    """

    target: str
    task: type[Task]
    applies: Callable[[Any], bool]
    cost: int = 50  # cheaper engines go first
    local: bool = False  # runs in the caller's process: pure Python with checkpoints, and no z3
    fallback: bool = False  # starts only when the other engines have ended
    patient: bool = False  # may go long without a checkpoint, as when compiling
    share: float = 1.0  # the relative length of its turns
