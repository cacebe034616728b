"""The VC dimension of a listed class: in Python while that is quick, and then compiled."""

import math
import time
from collections.abc import Sequence

from shatterkit.core.evidence import Evidence
from shatterkit.core.jobs import checkpoint
from shatterkit.core.samples import Sample
from shatterkit.engines import tasks
from shatterkit.engines.engine import Board, Finding, Findings, at_least, at_most
from shatterkit.engines.finite.columns import columns_of
from shatterkit.engines.finite.samples import shattered
from shatterkit.hypotheses.finite import ListedClass


class _TooSlow(Exception):
    pass


def none_shattered(size: int) -> Finding:
    summary = f"an exhaustive search shatters no {size} points"
    return at_most(size - 1, Evidence("search", summary if size > 1 else "there is one member"))


def vc_dimension(family: ListedClass, task: tasks.VcDimension, board: Board) -> Findings:
    if not family.table.height:
        yield at_most(-1, Evidence("empty", "the class is empty"))
        return
    yield at_least(0, shattered(family, Sample()))
    yield from _in_python(family, board, math.inf)


def _in_python(family: ListedClass, board: Board, seconds: float) -> Findings:
    columns, end = columns_of(family.table, 1), time.monotonic() + seconds
    most = family.size.bit_length() - 1
    summary = f"{family.size} members are too few to shatter {most + 1} points"
    yield at_most(most, Evidence("counting", summary))
    for size in range(int(board.lower) + 1, most + 1):
        try:
            found = _extend([columns.everyone], list(columns.points), size, end)
        except _TooSlow:
            return
        if found is None:
            yield none_shattered(size)
            return
        yield at_least(
            size, shattered(family, Sample(sorted(map(columns.points.__getitem__, found))))
        )


def _extend(cells: list[int], candidates: Sequence[int], more: int, end: float) -> list[int] | None:
    """``more`` of the candidate columns that together split each cell in every way."""
    checkpoint()
    if time.monotonic() > end:
        raise _TooSlow
    need = 1 << more - 1
    for cell in sorted(cells, key=int.bit_count):
        most = cell.bit_count() - need
        candidates = [c for c in candidates if need <= (c & cell).bit_count() <= most]
        if len(candidates) < more:
            return None
    if more == 1:
        return [candidates[0]]
    for index in range(more - 1, len(candidates)):
        column = candidates[index]
        halves = [half for cell in cells for half in (cell & column, cell & ~column)]
        if found := _extend(halves, candidates[:index], more - 1, end):
            return [*found, column]
    return None
