"""Edge lists. A long one with integer vertices is read by numpy, and any other as a table."""

import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from shatterkit.core.errors import InputError, excerpt
from shatterkit.io.names import INTEGER, doubts, is_number, leading_prose, point_name, skipped
from shatterkit.io.tables import Row, parse_table
from shatterkit.structures.graphs import Edges

_SOURCES = r"source|src|from|start|tail|origin|u|(node|vertex|id|v|user)(1|a)"
_TARGETS = r"target|tgt|dst|dest|destination|to|end|head|v|(node|vertex|id|v|user)(2|b)"
_ROW_NUMBERS = ("", "#", "id", "index", "unnamed: 0")
_ATTRIBUTES = re.compile(r"[ \t]+(\{.*\}|#[ \t].*)[ \t]*$", re.MULTILINE)
_DIMACS = re.compile(r"^p +(?:edges?|col|sp|tw|td) +([0-9]{1,8}) +[0-9]+ *$", re.MULTILINE)
_FIRST_EDGE = re.compile(
    rf"^ *{INTEGER}([ \t]+|[,;] *){INTEGER}((?:\1[-+.0-9eE]+)*)[ \t]*$", re.MULTILINE
)
_TABLE_CHARACTERS = 20_000
MOST_UNNAMED_COLUMNS = 4  # the two ends, a weight and a time


def parse_edges(text: str, directed: bool) -> tuple[Edges, list[str]]:
    """The edges, and notes on what was passed over."""
    if dimacs := _DIMACS.search(text, 0, _TABLE_CHARACTERS):
        return _dimacs(text, int(dimacs[1]), directed), []
    if "{" in text or "# " in text[_TABLE_CHARACTERS:] or len(text) <= _TABLE_CHARACTERS:
        text = _ATTRIBUTES.sub("", text)
    ends, notes = _in_bulk(text) or _by_rows(text)
    if isinstance(ends, list):
        known: dict[Any, int] = {}
        position = {c: known.setdefault(point_name(c), len(known)) for c in dict.fromkeys(ends)}
        names = list(known)
        ends = np.fromiter(map(position.__getitem__, ends), np.int32, len(ends)).reshape(-1, 2)
        if any(isinstance(name, str) for name in names):
            return Edges(tuple(names), ends[:, 0], ends[:, 1], directed), notes + doubts(names)
        ends = np.array(names, np.int64)[ends]
    vertices, ends = _numbered(ends)
    return Edges(vertices, ends[:, 0], ends[:, 1], directed), notes


def _numbered(ends: Any) -> tuple[Sequence[int], Any]:
    """The integers that occur, in order, and the array with their positions instead."""
    if ends.min() < 0 or ends.max() > 4 * ends.size:
        names, positions = np.unique(ends, return_inverse=True)
        return names.tolist(), positions.reshape(-1, 2).astype(np.int32)
    present = np.zeros(ends.max() + 1, bool)
    present[ends] = True
    return np.flatnonzero(present).tolist(), (present.cumsum(dtype=np.int32) - 1)[ends]


def _in_bulk(text: str) -> tuple[Any, list[str]] | None:
    """The ends, if all lines from the first edge on are alike and the top reads so as a table."""
    first = _FIRST_EDGE.search(text, 0, _TABLE_CHARACTERS)
    cut = text.find("\n", _TABLE_CHARACTERS)
    if first is None or cut < 0:
        return None
    mark = first[1].strip()
    gap, extras = (
        rf"{mark} *+" if mark else r"[ \t]++",
        len(first[2].replace(mark or " ", " ").split()),
    )
    line = rf" *+{INTEGER}{gap}{INTEGER}(?:{gap}[-+.0-9eE]++){{{extras}}}[ \t]*+"
    if not re.compile(rf"(?:{line}(?:\n++|\Z))*+").fullmatch(text, first.start()):
        return None
    top, notes = _by_rows(text[:cut])
    body = io.BytesIO(text[first.start() :].encode())
    ends = np.loadtxt(body, np.int64, delimiter=mark or None, usecols=(0, 1), ndmin=2)
    lines = len([line for line in text[first.start() : cut].split("\n") if line])
    return (ends, notes) if top == [*map(str, ends[:lines].ravel().tolist())] else None


def _named_columns(row: Row) -> tuple[int, int] | None:
    cells = [re.sub(r"[\W_]|(?<=.)(node|vertex|id)", "", cell.lower()) for cell in row.cells]
    source, target = (
        [index for index, cell in enumerate(cells) if re.fullmatch(names, cell)]
        for names in (_SOURCES, _TARGETS)
    )
    return (source[0], target[0]) if source and target else None


def _heading(rows: list[Row]) -> tuple[int, tuple[int, int]]:
    """The number of rows above the edges, and the columns of the two ends."""
    for index, row in enumerate(rows[:10]):
        if (columns := _named_columns(row)) and (index == 0 or len(rows[0].cells) != 2):
            names = {row.cells[column] for column in columns}
            if all(names.isdisjoint(later.cells) for later in rows[index + 1 :]):
                return index + 1, columns
    if count := leading_prose(rows):
        header = rows[count - 1].cells
        numbered = len(header) > 2 and header[0].lower() in _ROW_NUMBERS
        return count, (1, 2) if numbered else (0, 1)
    titles = (len(row.cells) == 1 and " " in row.cells[0] for row in rows[:10])
    return next((index for index, title in enumerate(titles) if not title), 0), (0, 1)


def _by_rows(text: str) -> tuple[list[str], list[str]]:
    rows = parse_table(text, header=False, ragged=True).rows
    start, (source, target) = _heading(rows)
    above, rows = rows[:start], rows[start:]
    if not rows:
        raise InputError("there are no edges")
    width, least = len(rows[0].cells), max(source, target) + 1
    headed = bool(above) and len(above[-1].cells) >= max(width, least)
    ends: list[str] = []
    for line, cells in rows:
        if len(cells) < least or not (cells[source] and cells[target]):
            raise InputError(f"line {line}: an edge needs two vertices, not {_quoted(cells)}")
        if headed:
            fits = len(cells) <= len(above[-1].cells)
        else:
            fits = len(cells) == width <= MOST_UNNAMED_COLUMNS and all(map(is_number, cells[2:]))
        if not fits or (" " in cells[source] and all(map(is_number, cells[source].split()))):
            raise InputError(
                f"line {line}: expected two vertices and perhaps a weight, alike on every line,"
                f" not {_quoted(cells)}"
            )
        ends += cells[source], cells[target]
    notes = skipped(above) + ["columns beside the two vertices were ignored"] * (width > 2)
    if not above and not is_number(ends[0]) and ends.count(ends[0]) + ends.count(ends[1]) == 2:
        notes.append(f"line {rows[0].line} was read as an edge; if it is a header, start it with #")
    return ends, notes


def _quoted(cells: Sequence[str]) -> str:
    return excerpt(" ".join(cells))


def _dimacs(text: str, size: int, directed: bool) -> Edges:
    pairs = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and line[0] not in "cpn":
            edge = re.match(r"(?:[ea] +)?([0-9]{1,8}) +([0-9]{1,8})(?!\S)", line)
            if edge is None or not all(1 <= int(end) <= size for end in edge.groups()):
                raise InputError(f"line {number}: {excerpt(line)} is not an edge on 1..{size}")
            pairs.append((int(edge[1]) - 1, int(edge[2]) - 1))
    ends = np.array(pairs, np.int32).reshape(-1, 2)
    return Edges(range(1, size + 1), ends[:, 0], ends[:, 1], directed)
