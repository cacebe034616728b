"""Reads a finite class or a graph from a file, and says what was read."""

import contextlib
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from shatterkit.core.errors import InputError, excerpt, printable
from shatterkit.core.numbers import counted
from shatterkit.hypotheses.finite import ListedClass
from shatterkit.hypotheses.incidence import Sparse
from shatterkit.hypotheses.named_points import NamedPoints
from shatterkit.io import graphs, matrices
from shatterkit.io.edge_lists import MOST_UNNAMED_COLUMNS, parse_edges
from shatterkit.io.tables import parse_table, read_text
from shatterkit.questions.finite_classes import from_matrix, neighborhoods
from shatterkit.structures.graphs import Edges

FORMATS = ("edges", "matrix", "sets", "graph6", "graphml", "mtx")
_SUFFIXES = {
    **dict.fromkeys([".edges", ".edgelist", ".el", ".col", ".dimacs"], "edges"),
    **dict.fromkeys([".g6", ".graph6", ".s6", ".sparse6"], "graph6"),
    ".graphml": "graphml",
    ".mtx": "mtx",
    ".sets": "sets",
}
_CHOOSE = "choose closed or open neighborhoods (--closed or --open), since the answers differ"


@dataclass(frozen=True)
class _Source:
    text: str
    format: str | None  # None for a table, whose meaning is still open

    @staticmethod
    def of(path: str | os.PathLike[str], format: str | None) -> "_Source":
        if format not in (None, *FORMATS):
            raise InputError(
                f"the format must be one of {', '.join(FORMATS)}, not {excerpt(format)}"
            )
        text = read_text(path)
        start = text[:200].lstrip().lower()
        if format is None:
            openings = {
                "%%matrixmarket": "mtx",
                ">>": "graph6",
                "<?xml": "graphml",
                "<graphml": "graphml",
            }
            known = (name for opening, name in openings.items() if start.startswith(opening))
            format = next(known, _SUFFIXES.get(Path(path).suffix.lower()))
        return _Source(text, format)

    @property
    def is_market(self) -> bool:
        return self.format == "mtx" or self.text[:200].lstrip().lower().startswith("%%matrixmarket")


def read_graph(
    path: str | os.PathLike[str], *, format: str | None = None, directed: bool = False
) -> tuple[Edges, str]:
    """The graph in a file, and a line that says what was read. ``directed`` is for edge lists."""
    source = _Source.of(path, format)
    try:
        graph, notes = _graph(source, directed)
    except InputError as error:
        raise InputError(f"{printable(str(path))}: {error}") from None
    return graph, "; ".join([_described(graph), *notes])


def read_class(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    closed: bool | None = None,
    directed: bool = False,
) -> tuple[ListedClass, str]:
    """The class in a file, and a line that says what was read.

    With ``closed`` true or false the file is a graph, and the class is its neighborhoods.
    """
    if closed is not None:
        graph, summary = read_graph(path, format=format, directed=directed)
        return neighborhoods(graph, closed=closed), summary
    source = _Source.of(path, format)
    try:
        if directed:
            raise InputError(_CHOOSE)
        family, kind, notes = _class(source)
    except InputError as error:
        raise InputError(f"{printable(str(path))}: {error}") from None
    members = f"{counted(family.table.height, kind)} ({family.size:,} distinct)"
    return family, "; ".join([f"{members} on {counted(len(family.domain), 'point')}", *notes])


def _class(source: _Source) -> tuple[ListedClass, str, list[str]]:
    text, format = source.text, source.format
    if source.is_market:
        matrix, symmetric = matrices.parse_market(text)
        if symmetric and format != "matrix":
            raise InputError(f"this is a graph: {_CHOOSE}; or take its rows with --format matrix")
        rows, columns = (NamedPoints(range(1, size + 1)) for size in matrix.shape)
        family = replace(from_matrix(matrix), domain=columns, member_names=rows)
        return family, "row", ["points count from 1"]
    if format == "matrix" or (format is None and matrices.matrix_width(text)):
        family, notes = matrices.parse_matrix(text)
        return family, "row", notes
    if format not in (None, "sets"):
        raise InputError(f"this is a graph: {_CHOOSE}")
    if format is None and _looks_like_pairs(text):
        raise InputError(
            f"if this is an edge list, {_CHOOSE}; otherwise give --format sets or --format matrix"
        )
    family, notes = matrices.parse_sets(text)
    return family, "set", notes


def _looks_like_pairs(text: str) -> bool:
    """Whether nearly all rows at the top have one length, as edges and matrices do."""
    top = text[: text.find("\n", 20_000) + 1 or None]
    if re.search(r"^[ \t]*[{\[]", top, re.MULTILINE):
        return False
    widths = [len(row.cells) for row in parse_table(top, header=False, ragged=True).rows]
    below = widths[min(len(widths) // 3, 10) :]
    return bool(below) and 10 * below.count(below[-1]) > 9 * len(below)


def _graph(source: _Source, directed: bool) -> tuple[Edges, list[str]]:
    text, format = source.text, source.format
    if source.is_market:
        matrix = matrices.parse_market(text)[0]
        notes = ["weights were ignored"] * bool((matrix.data != 1).any())
        return _adjacency(matrix.astype(bool), range(1, matrix.shape[1] + 1)), notes
    if format == "sets":
        raise InputError("a list of sets is not a graph, so it takes neither --closed nor --open")
    if format == "graphml":
        return graphs.parse_graphml(text), []
    if format == "graph6" or (format is None and re.match(r"\s*:?[?-~]+\s*\Z", text)):
        return graphs.parse_graph6(text), []
    width = matrices.matrix_width(text) if format is None else 0
    if format == "matrix" or width > MOST_UNNAMED_COLUMNS:
        return _from_table(text)
    if width > 2:  # a few weighted edges can look like a matrix, but seldom like a square one
        with contextlib.suppress(InputError):
            return _from_table(text)
    return parse_edges(text, directed)


def _from_table(text: str) -> tuple[Edges, list[str]]:
    family, notes = matrices.parse_matrix(text)
    table, rows, columns = family.table, family.member_names, family.domain
    assert rows is not None
    if not isinstance(rows.names, range) and set(rows.names) == set(columns.names):
        table = table.select([rows.positions[name] for name in columns.names])
    matrix = table.matrix if isinstance(table, Sparse) else table.packed().cells()
    return _adjacency(matrix, columns.names), ["it is an adjacency matrix", *notes]


def _adjacency(matrix: Any, vertices: Any) -> Edges:
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError("the matrix is not square, so it is not the adjacency matrix of a graph")
    sources, targets = (ends.astype(np.int32) for ends in matrix.nonzero())
    directed = bool((matrix != matrix.T).sum())
    once = slice(None) if directed else sources <= targets
    return Edges(vertices, sources[once], targets[once], directed)


def _described(graph: Edges) -> str:
    edges, loops = graph.counts()
    parts = [f"{graph.name} with {counted(edges, 'edge')} and {counted(loops, 'loop')}"]
    if not graph.directed:
        parts[0] = parts[0].replace("a graph", "an undirected graph")
    if repeats := len(graph.sources) - edges - loops:
        parts.append(f"merged {counted(repeats, 'repeated edge')}")
    return "; ".join(parts)
