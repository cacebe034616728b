import itertools

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterkit as sk


def order(size):
    return nx.transitive_closure_dag(nx.path_graph(size, nx.DiGraph))


def preserves(first, second, pairs):
    return all(
        (a == c) == (b == d) and first.has_edge(a, c) == second.has_edge(b, d)
        for (a, b), (c, d) in itertools.product(pairs, repeat=2)
    )


def duplicator_wins(first, second, rounds, pairs=()):
    if not preserves(first, second, pairs) or not rounds:
        return preserves(first, second, pairs)
    wins = {
        pair
        for pair in itertools.product(first, second)
        if duplicator_wins(first, second, rounds - 1, (*pairs, pair))
    }
    return {a for a, _ in wins} == set(first) and {b for _, b in wins} == set(second)


@st.composite
def graph_pairs(draw):
    """A graph, and one that is like it enough for the game to last."""
    size, kind = draw(st.integers(0, 4)), draw(st.sampled_from([nx.Graph, nx.DiGraph]))
    first = nx.empty_graph(size, kind)
    first.add_edges_from(
        e for e in itertools.product(first, repeat=2) if draw(st.integers(0, 3)) == 0
    )
    second = nx.relabel_nodes(first, dict(enumerate(draw(st.permutations(range(size))))))
    for graph in (
        [first] * draw(st.integers(0, 1)) + [second] * draw(st.integers(0, 2)) if size else []
    ):
        twin, new = draw(st.integers(0, size - 1)), len(graph)
        graph.add_node(new)
        copies = [[new if v == twin else v for v in edge] for edge in graph.edges if twin in edge]
        graph.add_edges_from(copies + [(twin, new)] * draw(st.integers(0, 1)))
    return first, second


@given(graph_pairs(), st.integers(1, 3))
def test_against_the_rules_of_the_game(graphs, rounds):
    verdict = sk.back_and_forth(*graphs, rounds)
    assert verdict == duplicator_wins(*graphs, rounds)
    if not verdict:
        assert duplicator_wins(*graphs, len(verdict.play) - 1)
        *answered, last = verdict.play
        pairs = [(m.vertex, m.reply) if m.graph == 1 else (m.reply, m.vertex) for m in answered]
        assert preserves(*graphs, pairs) and last.reply is None
        for reply in graphs[2 - last.graph]:
            pair = (last.vertex, reply) if last.graph == 1 else (reply, last.vertex)
            assert not preserves(*graphs, [*pairs, pair])


@pytest.mark.parametrize(
    ("first", "second", "rounds", "expected"),
    [
        (7, 9, 3, True),
        (6, 9, 3, False),
        (15, 20, 4, True),
        (14, 20, 4, False),
        (0, 3, 0, True),
        (5, 6, 99, False),
    ],
)
def test_linear_orders(first, second, rounds, expected):
    assert sk.back_and_forth(order(first), order(second), rounds) == expected


def test_cycles_and_isomorphic_graphs():
    triangles = nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))
    assert sk.back_and_forth(nx.cycle_graph(6), triangles, 2)
    assert len(sk.back_and_forth(nx.cycle_graph(6), triangles, 10).play) == 3
    assert sk.back_and_forth(nx.petersen_graph(), nx.kneser_graph(5, 2), 10)


def test_the_two_sorts_are_respected():
    wide, tall = nx.complete_bipartite_graph(1, 2), nx.complete_bipartite_graph(2, 1)
    assert not sk.back_and_forth(wide, tall, 2)
    assert sk.back_and_forth(wide, tall, 2, sorts=False)
    rays, leftward = (sk.observation_graph(sk.hypothesis(t), range(3)) for t in ("x > y", "x < y"))
    assert sk.back_and_forth(rays, leftward, 3)
    with pytest.raises(sk.InputError, match="no sort"):
        sk.back_and_forth(wide, nx.path_graph(3), 2, sorts=True)


def test_bad_input_and_no_time():
    assert not sk.back_and_forth(order(7), order(9), 3, timeout=0).decided
    for arguments in ((order(2), [1], 1), (order(2), order(2), -1)):
        with pytest.raises(sk.InputError):
            sk.back_and_forth(*arguments)
