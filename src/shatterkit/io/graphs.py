"""Graphs in graph6, sparse6 and GraphML."""

import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

import numpy as np

from shatterkit.core.errors import InputError, excerpt
from shatterkit.io.names import point_name
from shatterkit.structures.graphs import Edges

GRAPH6 = re.compile(r"(?:>>(?:graph|sparse)6<<)?(:?[?-~]*)")


def graph6_stream(lines: Iterable[str]) -> Iterator[tuple[str, Edges]]:
    """Each line of graph6 or sparse6 with its graph, which ``neighborhoods`` and ``over=`` take.

    >>> [(code, graph.name) for code, graph in graph6_stream(["Bw\\r\\n", "", "Ch"])]
    [('Bw', 'a graph on 3 vertices'), ('Ch', 'a graph on 4 vertices')]
    """
    import networkx

    for number, line in enumerate(lines, 1):
        match = GRAPH6.fullmatch(line.strip().removeprefix("\ufeff"))
        if match is None:
            raise InputError(f"line {number}: {excerpt(line.strip())} is not graph6")
        if not (code := match[1]):
            continue
        if code.startswith(":~~"):
            raise InputError(f"line {number}: sparse6 is limited to 258,047 vertices")
        decode = networkx.from_sparse6_bytes if code[0] == ":" else networkx.from_graph6_bytes
        try:
            graph = decode(code.encode())
        except (networkx.NetworkXError, IndexError, ValueError):
            raise InputError(
                f"line {number}: {excerpt(code)} has the wrong length for graph6"
            ) from None
        yield code, Edges.of(graph)


def parse_graph6(text: str) -> Edges:
    """The one graph of a file."""
    graphs = graph6_stream(text.split("\n"))
    first = next(graphs, None)
    if first is None:
        raise InputError("there is no graph")
    if next(graphs, None):
        raise InputError("there are several graphs; `shatterkit sweep` takes a stream of them")
    return first[1]


def parse_graphml(text: str) -> Edges:
    """The one graph of a file. It is directed if any edge is; the others then go both ways."""
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"this is not well-formed XML: {error}") from None
    graphs = root.findall(".//{*}graph")
    if len(graphs) != 1:
        raise InputError(f"expected one GraphML graph, but there are {len(graphs)}")
    graph = graphs[0]
    if graph.find("{*}hyperedge") is not None:
        raise InputError("hyperedges are not read; write one set a line instead")
    ids = dict.fromkeys(node.get("id", "") for node in graph.iterfind("{*}node"))
    if "" in ids:
        raise InputError("a node has no id")
    position = {name: index for index, name in enumerate(ids)}
    default = "true" if graph.get("edgedefault") == "directed" else "false"
    arcs = []
    for edge in graph.iterfind("{*}edge"):
        ends = edge.get("source", ""), edge.get("target", "")
        for end in ends:
            if end not in position:
                raise InputError(f"an edge ends at {excerpt(end)}, which is not declared as a node")
        arcs.append(
            (*map(position.__getitem__, ends), edge.get("directed", default) in ("true", "1"))
        )
    table = np.array(arcs, np.int32).reshape(-1, 3)
    if directed := bool(table[:, 2].any()):
        table = np.vstack([table, table[table[:, 2] == 0][:, [1, 0, 2]]])
    return Edges(tuple(map(point_name, ids)), table[:, 0], table[:, 1], directed)
