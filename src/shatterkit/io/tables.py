"""Tables as people and spreadsheets save them. Every reader of delimited text starts here."""

import csv
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from shatterkit.core.errors import InputError, excerpt, printable

# In order of preference: "1,5;2,5" has two cells. A space stands for any run of blanks.
_SEPARATORS = "\t;,| "
_LINES_EXAMINED = 200
# "#,name" heads a column of row numbers, and "#REF!" is a spreadsheet's broken cell.
_COMMENT = re.compile(r"""\s*"?(#(?!"?[,;\t]\S|N/A|[A-Z/0]+[!?])|%|//)""")
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*')
_NUMBER = re.compile(r"[-+−]?([0-9][0-9.,/]*|\.[0-9]+)([eE][-+]?[0-9]+)?|-?sqrt\([0-9]+\)")
_DECIMAL_COMMA = re.compile(r"[-+−]?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?")
_GROUPED_DIGITS = re.compile(r"[-+−]?[1-9][0-9]{0,2}(,[0-9]{3})+")
_TRUTH_VALUES = frozenset({"yes", "no", "true", "false", "+", "-"})


class Row(NamedTuple):
    """The cells of one record, without surrounding blanks, and the line on which it starts."""

    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """The header, if there is one, the records, and the title rows that stood above them."""

    header: tuple[str, ...] | None
    rows: list[Row]
    titles: tuple[Row, ...] = ()


def read_table(
    path: str | os.PathLike[str],
    *,
    header: bool | None = None,
    names: Collection[str] = (),
    ragged: bool = False,
) -> Table:
    """Read a UTF-8 file whose cells are separated by commas, semicolons, tabs, bars or blanks.

    Empty rows, comment lines, title rows and empty cells at the end of a row are dropped, so
    rows may differ in length. Decimal commas become points, unless they could group thousands.

    ``header`` says whether the first row names the columns. Left open, it does if it is unlike
    the rows below it, or consists of ``names``, given in lower case. With ``ragged``, short rows
    at the top are data, not titles.
    """
    return parse_table(read_text(path), header=header, names=names, ragged=ragged)


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a UTF-8 file."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{printable(str(path))} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {printable(str(path))}: {error.strerror}") from None


def parse_table(
    text: str, *, header: bool | None = None, names: Collection[str] = (), ragged: bool = False
) -> Table:
    """`read_table` for text that is already in memory.

    >>> table = parse_table("Trial 3\\nx;label\\n0,5;yes\\n\\n2;no\\n")
    >>> table.header, table.rows
    (('x', 'label'), [Row(line=3, cells=('0.5', 'yes')), Row(line=5, cells=('2', 'no'))])
    """
    if "\0" in text:
        raise InputError("the table is not UTF-8 text; save it as UTF-8")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if declared := _DECLARED_SEPARATOR.fullmatch(lines[0]):
        lines[0] = ""
    separator = declared[1] if declared else _separator(lines)
    rows = list(_records(lines, separator))
    if "," in text and (separator != "," or '"' in text):
        rows = _with_decimal_points(rows)
    start = 0 if ragged else _count_titles(rows, header, names)
    titles, rows = tuple(rows[:start]), rows[start:]
    if rows and (_is_header(rows, names) if header is None else header):
        return Table(_header(rows, lines[rows[0].line - 1], separator), rows[1:], titles)
    return Table(None, rows, titles)


def _header(rows: Sequence[Row], line: str, separator: str) -> tuple[str, ...]:
    """The first row, with the empty names at its end that stand above data."""
    cells, line = rows[0].cells, line.rstrip(" ")
    widest = max(len(row.cells) for row in rows[:_LINES_EXAMINED])
    unnamed = len(line) - len(line.rstrip(separator))
    return cells + ("",) * min(unnamed, widest - len(cells))


def _separator(lines: Sequence[str]) -> str:
    """The first separator that splits most lines, or failing that the one that splits most."""
    sample = []
    for line in lines:
        if line.strip() and not _COMMENT.match(line):
            sample.append(re.sub(r'"[^"]*"', "q", line).strip(" "))
            if len(sample) == _LINES_EXAMINED:
                break
    split = {mark: sum(mark in line for line in sample) for mark in _SEPARATORS}
    if split["\t"] and not any(split[mark] for mark in ";,|"):
        unsplit = [line for line in sample if "\t" not in line]
        if any(" " in line and _NUMBER.match(line) for line in unsplit):
            return " "  # tabs and spaces, mixed
    for mark in _SEPARATORS:
        if 2 * split[mark] > len(sample) and (mark != " " or split[mark] == len(sample)):
            return mark
    # The last line is never a title, so only a mark that it lacks can be a title's punctuation.
    for mark in _SEPARATORS:
        if sample and (mark in sample[-1] or 2 * split[mark] > len(sample)):
            return mark
    return next((mark for mark in _SEPARATORS if any(mark in line for line in sample[1:])), "\t")


def _records(lines: Sequence[str], separator: str) -> Iterator[Row]:
    start = 0  # the line of the record being read, or 0 between records

    def content() -> Iterator[str]:
        nonlocal start
        for number, line in enumerate(lines, 1):
            if not start:
                if not line or _COMMENT.match(line):
                    continue
                start = number
            yield (line.replace("\t", " ").strip() if separator == " " else line) + "\n"
        if start:
            raise InputError(f"line {start}: a quotation mark is never closed")

    try:
        for record in csv.reader(content(), delimiter=separator, skipinitialspace=True):
            cells = tuple(map(str.strip, record))
            end = len(cells)
            while end and not cells[end - 1]:
                end -= 1
            if end:
                yield Row(start, cells[:end])
            start = 0
    except csv.Error as error:
        raise InputError(f"line {start}: {error}, in {excerpt(lines[start - 1])}") from None


def _with_decimal_points(rows: list[Row]) -> list[Row]:
    """Rewrite 0,5 as 0.5, provided that some comma in the table cannot be grouping thousands."""
    found = {c for row in rows for c in row.cells if "," in c and _DECIMAL_COMMA.fullmatch(c)}
    if all(_GROUPED_DIGITS.fullmatch(cell) for cell in found):
        return rows
    return [
        Row(line, tuple([c.replace(",", ".") if c in found else c for c in cells]))
        for line, cells in rows
    ]


def _count_titles(rows: Sequence[Row], header: bool | None, names: Collection[str]) -> int:
    """The number of rows of prose above the table proper."""
    examined = rows[:_LINES_EXAMINED]
    if len(examined) < 2:
        return 0
    width = Counter(len(row.cells) for row in reversed(examined)).most_common(1)[0][0]
    count = 0
    while count < len(examined) - 1 and not _is_value(examined[count].cells[0]):
        cells, below = examined[count].cells, examined[count + 1 :]
        if len(cells) >= width and not _heads_numbers(below):
            break
        if 1 < len(cells) == width - 1 and not _is_header(below, names):
            break  # a header that leaves the column of row names unnamed
        count += 1
    prose = all(" " in row.cells[0] for row in examined[:count])
    rest = examined[count:]
    numeric = all(map(_is_value, rest[0].cells))
    return count if header or prose or numeric or _is_header(rest, names) else 0


def _is_value(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None or cell.lower() in _TRUTH_VALUES


def _heads_numbers(rows: Sequence[Row]) -> bool:
    """Whether some column holds numbers or truth values in every row but the first."""
    first, below = rows[0].cells, rows[1:_LINES_EXAMINED]
    for column, name in enumerate(first):
        cells = [row.cells[column] for row in below if column < len(row.cells)]
        if name and not _is_value(name) and cells and all(map(_is_value, cells)):
            return True
    return False


def _is_header(rows: Sequence[Row], names: Collection[str]) -> bool:
    first = rows[0].cells
    if all(cell.lower() in names for cell in first if cell):
        return True
    if any(map(_is_value, first)):
        return False
    if _heads_numbers(rows):
        return True
    # Among words, a header is a row that never recurs above a column whose few values do.
    columns = [
        [row.cells[column] for row in rows[1:] if column < len(row.cells)]
        for column in range(len(first))
    ]
    values = set().union(*columns)
    return (
        len(set(first)) == len(first)
        and values.isdisjoint(first)
        and any(len(column) >= 3 * len(set(column)) > 0 for column in columns)
    )
