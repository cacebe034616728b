"""Classes as 0/1 tables, as Matrix Market files, and with one set a line."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from shatterkit.core import limits
from shatterkit.core.errors import InputError, excerpt
from shatterkit.core.samples import label_of
from shatterkit.hypotheses.finite import ListedClass
from shatterkit.hypotheses.named_points import NamedPoints
from shatterkit.io.names import doubts, is_number, leading_prose, point_name, skipped
from shatterkit.io.tables import Row, parse_table
from shatterkit.questions.finite_classes import from_matrix, set_system

_ROW_NAMES = ("", "#", "id", "index", "name", "row", "unnamed: 0")
_MOST_ROWS_ABOVE = 10
_EMPTY_SET = re.compile(r"^[ \t]*(\{[ \t]*\}|\[[ \t]*\]|\([ \t]*\)|set\(\))[ \t,;]*$", re.MULTILINE)
_BRACKETED = re.compile(r"^[ \t]*[{\[(](.*)[}\])][ \t,;]*$", re.MULTILINE)


def _label(cell: str) -> bool | None:
    try:
        return label_of(point_name(cell))
    except InputError:
        return None


def _counts_up(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def _are_names(cells: Sequence[str]) -> bool:
    """Whether the cells name rows or columns. Letters such as y and n can be names or labels."""
    labels = [cell for cell in cells if _label(cell) is not None]
    return len(labels) < len(cells) and (_counts_up(cells) or not any(map(is_number, labels)))


def _split_rows(text: str) -> tuple[list[Row], list[Row]]:
    """The rows of titles and names, and the rows of labels below them."""
    rows = parse_table(text, header=False, ragged=True).rows
    if rows and len(rows[-1].cells) == 1 and re.fullmatch("[01]{2,}", rows[-1].cells[0]):
        rows = [Row(n, tuple(c[0]) if len(c) == 1 and c[0].isdigit() else c) for n, c in rows]
    start = 0
    while start < min(len(rows) - 1, _MOST_ROWS_ABOVE):
        cells = rows[start].cells
        numbered = _counts_up(cells) and len(cells) > 2 and rows[start + 1].cells[0] in "01"
        if not (numbered or not cells[0] or _are_names(cells[1:] or cells)):
            break
        start += 1
    return rows[:start], rows[start:]


def matrix_width(text: str) -> int:
    """The cells in a row, if most rows at the top are labels after perhaps a name; otherwise 0."""
    top = text[: text.find("\n", 20_000) + 1 or None]
    rows = _split_rows(top)[1]
    least = 1 if rows and len(rows[-1].cells) > 2 else 0
    labels = [None not in map(_label, set(row.cells[least:]) - {""}) for row in rows]
    return len(rows[-1].cells) if 4 * sum(labels) > 3 * len(labels) else 0


def parse_matrix(text: str) -> tuple[ListedClass, list[str]]:
    """A row for each member. A header names the points, and a first column the members."""
    above, rows = _split_rows(text)
    if not rows:
        raise InputError("there are no rows")
    width = len(rows[0].cells)
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(f"line {line}: expected {width} cells, found {len(cells)}")
    first_column = [row.cells[0] for row in rows]
    header = above[-1].cells if above and len(above[-1].cells) in (width, width - 1) else ()
    named = width > 1 and (
        _are_names(first_column) or (len(header) == width and header[0].lower() in _ROW_NAMES)
    )
    if named and not _are_names(first_column) and len(set(first_column)) < len(rows):
        raise InputError(f"line {above[-1].line}: the first column has no name, and holds labels")
    if len(header) < width - named or (len(header) == 1 and " " in header[0]):
        header = ()
    if above and not header and len(above[-1].cells) > 1 and _resembles_header(above[-1], width):
        raise InputError(f"line {above[-1].line}: the header does not have {width} cells")
    family = from_matrix(_cells(rows, int(named)))
    if header:
        points = NamedPoints.of(map(point_name, header[len(header) - width + named :]))
        family = replace(family, domain=points)
    if named and len(set(first_column)) == len(rows):
        family = replace(family, member_names=NamedPoints(tuple(map(point_name, first_column))))
    notes = skipped(above[: len(above) - bool(header)])
    notes.append(f"line {above[-1].line} names the points" if header else "points count from 0")
    return family, notes + ["the first column names the members"] * named


def _resembles_header(row: Row, width: int) -> bool:
    """Whether a row is too like a header, in its length and its single words, to be a title."""
    return abs(len(row.cells) - width) <= 2 and not any(" " in cell for cell in row.cells)


def _cells(rows: Sequence[Row], start: int) -> Any:
    labels = {cell: _label(cell) for cell in set().union(*(row.cells[start:] for row in rows))}
    wrong = {cell for cell, label in labels.items() if label is None}
    if any(cell.startswith("0") for cell in labels):
        wrong |= {cell for cell in labels if re.match("[-−]1", cell)}
    for line, cells in rows if wrong else ():
        if found := [cell for cell in cells[start:] if cell in wrong]:
            raise InputError(f"line {line}: expected 0 or 1, not {excerpt(found[0])}")
    data = b"".join([bytes(map(labels.__getitem__, row.cells[start:])) for row in rows])  # type: ignore[arg-type]
    return np.frombuffer(data, bool).reshape(len(rows), -1)


def parse_market(text: str) -> tuple[Any, bool]:
    """The sparse array of a Matrix Market file, and whether the file calls it symmetric."""
    import scipy.io
    from scipy.sparse import csr_array

    data = text.lstrip().encode() + b"\n"
    try:
        height, width, entries, _, _, symmetry = scipy.io.mminfo(io.BytesIO(data))
        if max(height, width) > limits.SAMPLE_POINTS:
            raise ValueError(f"it is past the limit of {limits.SAMPLE_POINTS:,} rows or columns")
        if entries > len(data):
            raise ValueError(f"it is too short for the {entries:,} entries that it declares")
        matrix = csr_array(scipy.io.mmread(io.BytesIO(data)))
    except (ValueError, OverflowError, RuntimeError) as error:
        raise InputError(f"cannot read it as Matrix Market: {error}") from None
    matrix.eliminate_zeros()
    return matrix, symmetry != "general"


def parse_sets(text: str) -> tuple[ListedClass, list[str]]:
    """One set a line, in brackets or not. The empty set is written {}."""
    bare = _BRACKETED.sub(r"\1", _EMPTY_SET.sub("∅", text))
    rows = parse_table(bare, header=False, ragged=True).rows
    start = leading_prose(rows)
    if not rows:
        raise InputError("there are no sets")
    for line, cells in rows[start:]:
        for cell in cells:
            if len(words := re.split(r"[\s,;]+", cell)) > 1 and all(map(is_number, words)):
                raise InputError(f"line {line}: separate {excerpt(cell)} as on the other lines")
    sets = [
        [point_name(cell) for cell in cells if cell not in ("", "∅", "{}")]
        for _, cells in rows[start:]
    ]
    notes = skipped(rows[:start])
    if "\n\n" in text.strip():
        notes.append("blank lines were skipped; write {} for the empty set")
    family = set_system(sets)
    return family, notes + doubts(family.domain.names)
