"""Gives engines their turns, in this process or in a worker."""

import contextlib
import itertools
import math
from collections.abc import Generator
from types import TracebackType
from typing import Any

from shatterkit.core import memo, worker
from shatterkit.core.errors import GiveUp
from shatterkit.core.jobs import Job, Status
from shatterkit.engines.engine import Board, Engine, Finding
from shatterkit.engines.tasks import Task
from shatterkit.hypotheses.base import Hypothesis

_CLEANUP_SECONDS = 0.1
_numbers = itertools.count()
# The engines that are paused in this process.
_paused: dict[Any, tuple[Job, Board]] = {}


class Turns:
    """The engines at work on one task. Leaving the ``with`` block stops them all."""

    def __init__(self, hypothesis: Hypothesis, task: Task) -> None:
        self._hypothesis, self._task = hypothesis, task
        self._worker: worker.Worker | None = None
        self._here: dict[Engine, Any] = {}
        self._there: dict[Engine, Any] = {}

    def take(
        self, engine: Engine, board: Board, seconds: float, patience: float
    ) -> Finding | Status:
        """Run the engine until its next finding. One that overruns ``patience`` starts again."""
        here = engine.local or worker.in_worker()
        if not here and (self._worker is None or not self._worker.alive):
            self._worker = worker.acquire()
            self._there.clear()
        started = self._here if here else self._there
        setup = None if engine in started else (engine.target, self._hypothesis, self._task)
        key = started.setdefault(engine, (here, next(_numbers)))
        try:
            if here:  # in a worker z3 may be running, so the job must really pause
                return step(
                    key, setup, board, seconds, math.inf if worker.in_worker() else patience
                )
            assert self._worker is not None
            arguments = (memo.generation(), key, setup, board, seconds)
            result: Finding | Status = self._worker.call(
                f"{__name__}:remote_step", *arguments, seconds=patience
            )
            return result
        except worker.Overran:
            return Status.PAUSED
        except (GiveUp, MemoryError):
            return Status.FINISHED

    def __enter__(self) -> "Turns":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        stop(list(self._here.values()))
        if self._worker is not None:
            if self._worker.alive:
                with contextlib.suppress(GiveUp):
                    keys = list(self._there.values())
                    self._worker.call(f"{__name__}:stop", keys, seconds=_CLEANUP_SECONDS)
            worker.release(self._worker)


def step(key: Any, setup: Any, board: Board, seconds: float, patience: float) -> Finding | Status:
    if setup is not None:
        target, hypothesis, task = setup
        own = Board(board.lower, board.upper)

        def start() -> Generator[Finding, None, None]:
            yield from worker.resolve(f"shatterkit.engines.{target}")(hypothesis, task, own)

        _paused[key] = Job(start), own
    job, own = _paused[key]
    own.lower, own.upper = board.lower, board.upper
    result: Finding | Status = job.step(seconds, patience)
    return result


def remote_step(generation: int, key: Any, setup: Any, board: Board, seconds: float) -> Any:
    memo.catch_up(generation)
    return step(key, setup, board, seconds, math.inf)


def stop(keys: list[Any]) -> None:
    for key in keys:
        if paused := _paused.pop(key, None):
            paused[0].cancel(wait=worker.in_worker())
