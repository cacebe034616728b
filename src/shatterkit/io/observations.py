"""Tables of points, with or without the labels that were observed at them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from shatterkit.core.errors import InputError, excerpt, printable
from shatterkit.core.numbers import counted
from shatterkit.core.samples import Sample, label_of
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.io.columns import column_named
from shatterkit.io.points import arity_of
from shatterkit.io.tables import Row, Table, read_table

# In order of preference.
_LABEL_NAMES = ("label", "labels", "class", "target", "outcome", "result", "observed", "y")
_POINT_NAMES = ("point", "points", "position", "x")
_ROW_NAMES = ("", "#", "id", "index", "row", "no", "no.", "nr", "unnamed: 0")


@dataclass(frozen=True)
class Observations:
    """Distinct points and their labels, with the line of each and the point as written there."""

    sample: Sample
    labels: tuple[bool, ...]
    lines: tuple[int, ...]
    written: Sequence[Any]


def read_unlabeled(path: str | os.PathLike[str], hypothesis: Hypothesis) -> list[Any]:
    """The points of a table with one point a row. A column of labels is passed over."""
    table = _read(path, hypothesis)
    columns = list(range(_width(table)))
    if len(columns) > arity_of(hypothesis):
        label = _named_label(table, hypothesis)
        columns = [column for column in columns if column != label]
    return _points(table.rows, _point_columns(table, columns, hypothesis, labeled=False))


def read_observations(
    path: str | os.PathLike[str],
    hypothesis: Hypothesis,
    *,
    label_column: str | None = None,
    merge_repeats: bool = False,
) -> Observations:
    """A table with a point and its label in each row.

    The label is in the column with a name such as ``label``, or else in the last. For a class of
    sequences, a lone column of labels stands for the first positions.
    """
    table = _read(path, hypothesis, label_column)
    width, label = _width(table), _label_column(table, hypothesis, label_column)
    positions = getattr(hypothesis, "positions", None)
    if width == 1 and positions is not None:
        points = positions.first(len(table.rows))
    else:
        others = [column for column in range(width) if column != label]
        points = _points(table.rows, _point_columns(table, others, hypothesis, labeled=True))
    labels = _labels(table.rows, label)
    lines = tuple([row.line for row in table.rows])
    try:
        return Observations(hypothesis.sample(points), labels, lines, points)
    except InputError:
        return _row_by_row(hypothesis, points, labels, lines, merge_repeats)


def _variables(hypothesis: Hypothesis) -> list[str]:
    return list(getattr(hypothesis, "x", ()))


def _read(path: str | os.PathLike[str], hypothesis: Hypothesis, label: str | None = None) -> Table:
    names = [*_LABEL_NAMES, *_POINT_NAMES, *_ROW_NAMES, *_variables(hypothesis), label or ""]
    table = read_table(path, names={name.lower() for name in names})
    if not table.rows:
        raise InputError(f"{printable(str(path))} has no rows of data")
    width, longest = _width(table), max([len(row.cells) for row in table.rows])
    if longest > width:
        raise _uneven(next(row for row in table.rows if len(row.cells) > width), width)
    return replace(table, header=table.header[:longest]) if table.header else table


def _uneven(row: Row, width: int) -> InputError:
    return InputError(f"line {row.line}: expected {width} cells, found {len(row.cells)}")


def _column(rows: Sequence[Row], column: int) -> list[str]:
    try:
        return [row.cells[column] for row in rows]
    except IndexError:
        raise _uneven(next(row for row in rows if len(row.cells) <= column), column + 1) from None


def _width(table: Table) -> int:
    return max(len(table.header or ()), len(table.rows[0].cells))


def _names(table: Table) -> list[str]:
    """The header. One that is a cell short leaves the first column unnamed."""
    header = list(table.header or ())
    return [""] * (_width(table) - len(header)) + header if header else []


def _named_label(table: Table, hypothesis: Hypothesis) -> int | None:
    taken = {name.lower() for name in _variables(hypothesis)}
    if arity_of(hypothesis) > 1:
        taken.add("y")  # the second coordinate, whatever the formula calls it
    found = (column_named(_names(table), name) for name in _LABEL_NAMES if name not in taken)
    return next((column for column in found if column is not None), None)


def _label_column(table: Table, hypothesis: Hypothesis, name: str | None) -> int:
    if name is not None:
        column = column_named(_names(table), name)
        if column is None:
            raise InputError(f"no column is named {excerpt(name)}")
        return column
    if (column := _named_label(table, hypothesis)) is not None:
        return column
    coordinates = {
        column_named(_names(table), name) for name in _variables(hypothesis) or _POINT_NAMES
    }
    last = _width(table) - 1
    return next((column for column in range(last, -1, -1) if column not in coordinates), last)


def _point_columns(
    table: Table, columns: list[int], hypothesis: Hypothesis, labeled: bool
) -> list[int]:
    arity, variables = arity_of(hypothesis), _variables(hypothesis)
    for names in [variables, *([name] for name in _POINT_NAMES)]:
        named = [
            column for name in names if (column := column_named(_names(table), name)) in columns
        ]
        if len(named) == arity:
            return [column for column in named if column is not None]
    if table.header and len(columns) > arity:
        columns = [c for c in columns if _names(table)[c].lower() not in _ROW_NAMES]
    if len(columns) != arity:
        wanted = f"{counted(arity, 'column')} for the point" + " and a label" * labeled
        hint = f"; name the point's columns {', '.join(variables or ['position'])} in a header"
        width = _width(table)
        raise InputError(
            f"expected {wanted}, but the table has {width}" + hint * (width > arity + 1)
        )
    return columns


def _points(rows: Sequence[Row], columns: Sequence[int]) -> list[Any]:
    cells = [_column(rows, column) for column in columns]
    return cells[0] if len(columns) == 1 else list(zip(*cells, strict=True))


def _labels(rows: Sequence[Row], column: int) -> tuple[bool, ...]:
    cells, meaning = _column(rows, column), {}
    for cell in dict.fromkeys(cells):
        try:
            meaning[cell] = label_of(cell)
        except InputError as error:
            raise InputError(f"line {rows[cells.index(cell)].line}: {error}") from None
    return tuple(map(meaning.__getitem__, cells))


def _row_by_row(
    hypothesis: Hypothesis,
    points: Sequence[Any],
    labels: Sequence[bool],
    lines: Sequence[int],
    merge_repeats: bool,
) -> Observations:
    """The slow reading, which names the line of a bad point and can merge repeated ones."""
    first: dict[Any, int] = {}
    for index, (point, line) in enumerate(zip(points, lines, strict=True)):
        try:
            (plain,) = hypothesis.present(hypothesis.sample([point]))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        earlier = first.setdefault(plain, index)
        if earlier != index and not (merge_repeats and labels[earlier] == labels[index]):
            repeat = f"line {line}: point {excerpt(point)} repeats line {lines[earlier]}"
            if labels[earlier] != labels[index]:
                raise InputError(f"{repeat} with the other label, which no world allows")
            raise InputError(f"{repeat}; --merge-repeats counts it once")
    kept = list(first.values())
    written, seen = [points[i] for i in kept], tuple(labels[i] for i in kept)
    return Observations(hypothesis.sample(written), seen, tuple(lines[i] for i in kept), written)
