"""Tables of examples, with a column for each attribute and one for the label."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from shatterkit.core.errors import InputError, excerpt, printable
from shatterkit.core.samples import label_of, value_text
from shatterkit.io.columns import Columns, columns_of
from shatterkit.io.tables import parse_table, read_text

_LABEL_NAMES = ("label", "class", "target")
_ROW_NAMES = {"", "id", "index", "row", "no", "nr", "slno", "sno", "serial", "example", "unnamed0"}
_NUMBERED = re.compile(r"([^0-9]*)([0-9]{1,9})")
_SHORTEST_NUMBERING = 5


@dataclass(frozen=True)
class Concept:
    """The examples of a file, the line of each, and notes on how it was understood."""

    attributes: dict[str, list[str]]
    points: list[tuple[str, ...]]
    labels: list[bool]
    lines: list[int]
    label: str
    positive: str | None
    notes: list[str]


def read_concept(
    path: str | os.PathLike[str],
    *,
    label: str | None = None,
    positive: str | None = None,
    attributes: Sequence[str] = (),
    ignore: Sequence[str] = (),
    header: bool | None = None,
    variables: Sequence[str] = (),
) -> Concept:
    """Read examples. Columns go by name or by number; ``positive`` is the label that means yes.

    Unless they are given, the label is the column so named or else the last or first, and the
    attributes are all the others but a row number. ``variables`` are the coordinates that a
    formula expects.
    """
    table = _table(path, header)
    labeled = _label_column(table, positive) if label is None else table.index(label)
    notes = [f"passed over the title on line {row.line}" for row in table.titles]
    if not attributes and variables and all(table.find(name) is not None for name in variables):
        attributes = variables
    chosen = [table.index(name) for name in attributes]
    if not chosen:
        dropped = {labeled, *map(table.index, ignore)}
        chosen = [column for column in range(len(table.names)) if column not in dropped]
        for column in chosen[:]:
            if len(chosen) > max(len(variables), 1) and _numbers_rows(table, column):
                chosen.remove(column)
                notes.append(f"{table.title(column)} numbers the rows, and is not an attribute")
    names = [table.title(column) for column in chosen]
    if not chosen or labeled in chosen:
        raise InputError("the table needs a column for an attribute, and another for the label")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two attributes are named {excerpt(repeated[0])}")
    if variables and len(chosen) != len(variables):
        raise InputError(
            f"the class has the coordinates {', '.join(variables)}, but the table has"
            f" {value_text(names)}; choose with --attributes"
        )
    cells = [_respelled(table, column, notes) for column in chosen]
    labels = _labels(table, labeled, positive)
    return Concept(
        {name: list(dict.fromkeys(column)) for name, column in zip(names, cells, strict=True)},
        list(zip(*cells, strict=True)),
        labels,
        table.lines,
        table.title(labeled),
        next((cell for cell, yes in zip(table.cells[labeled], labels, strict=True) if yes), None),
        notes,
    )


def _table(path: str | os.PathLike[str], header: bool | None) -> Columns:
    text = read_text(path)
    table = parse_table(text, header=header)
    if header is None and table.header is None and len(table.rows) > 1:
        first, *rest = (row.cells for row in table.rows)
        recurs = any(a == b for row in rest for a, b in zip(first, row, strict=False))
        if not recurs and not _is_label(first[-1]) and not _is_label(first[0]):
            table = parse_table(text, header=True)
    if not table.rows:
        raise InputError(f"{printable(str(path))} has no rows of data")
    return columns_of(table)


def _is_label(cell: str) -> bool:
    try:
        label_of(cell)
    except InputError:
        return False
    return True


def _label_column(table: Columns, positive: str | None) -> int:
    for name in _LABEL_NAMES:
        if (column := table.find(name)) is not None:
            return column
    ends = [len(table.names) - 1, 0]
    cells = table.cells[-1]
    remarks = len(set(cells)) == 1 and not _is_label(cells[0]) and positive is None
    if len(table.names) > 2 and (remarks or _numbers_rows(table, ends[0])):
        ends[0] -= 1
    counts = {column: Counter(cell.lower() for cell in table.cells[column]) for column in ends}
    last = counts[ends[0]]
    if positive is not None:
        ends = [column for column in ends if positive.strip().lower() in counts[column]] or ends[:1]
    elif 2 * sum(count for cell, count in last.items() if _is_label(cell)) > last.total():
        return ends[0]
    column = next((column for column in ends if len(counts[column]) <= 2), None)
    if column is None and positive is None:
        raise InputError("cannot tell which column holds the label; name it with --label")
    return ends[0] if column is None else column


def _labels(table: Columns, column: int, positive: str | None) -> list[bool]:
    cells, name = table.filled(column), excerpt(table.title(column))
    values = list(dict.fromkeys(cell.lower() for cell in cells))
    if positive is not None:
        wanted = positive.strip().lower()
        if wanted not in values:
            raise InputError(f"{name} has {value_text(values)}, but no {excerpt(positive)}")
        return [cell.lower() == wanted for cell in cells]
    if strange := [value for value in values if not _is_label(value)]:
        line = table.lines[[cell.lower() for cell in cells].index(strange[0])]
        raise InputError(
            f"line {line}: the label {name} is {excerpt(strange[0])}, not yes or no; say which of"
            f" {value_text(values)} is positive with --positive, or choose a column with --label"
        )
    meaning = {cell: label_of(cell) for cell in set(cells)}
    if {"0", "-1"} <= set(values):
        raise InputError(f"{name} has both 0 and -1; say which label is positive with --positive")
    return [meaning[cell] for cell in cells]


def _numbers_rows(table: Columns, column: int) -> bool:
    cells = table.cells[column]
    if len(set(cells)) < len(cells):
        return False
    name = re.sub(r"[\W_]", "", table.names[column].lower())
    if any(table.names) and name in _ROW_NAMES and (name or not column):
        return True
    found = [_NUMBERED.fullmatch(cell) for cell in cells]
    steps = {match and (match[1], int(match[2]) - row) for row, match in enumerate(found)}
    long_enough = len(cells) >= (_SHORTEST_NUMBERING if name else 3)
    step = steps.pop()
    return long_enough and not steps and step is not None and step[1] in (0, 1)


def _plain(cell: str) -> str:
    """The value without letter case or a full stop, which short codes such as Aa keep."""
    cell = unicodedata.normalize("NFKC", cell)
    return " ".join(cell.lower().removesuffix(".").split()) if len(cell) > 2 else cell


def _respelled(table: Columns, column: int, notes: list[str]) -> Sequence[str]:
    """The cells, with each value as it is first spelled."""
    cells, name = table.filled(column), table.title(column)
    first: dict[str, str] = {}
    spelling = {cell: first.setdefault(_plain(cell), cell) for cell in dict.fromkeys(cells)}
    if "?" in spelling:
        notes.append(f'"?" in {name} is read as a value like any other')
    changed = [cell for cell, word in spelling.items() if cell != word]
    if changed:
        notes.append(f"in {name}, {changed[0]} is read as {spelling[changed[0]]}")
    return [spelling[cell] for cell in cells] if changed else cells
