"""Building finite classes, and the operations on them."""

import functools
import itertools
import json
import operator
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from support import finite as brute

import shatterkit as sk
from shatterkit.hypotheses import incidence
from shatterkit.hypotheses.base import hypothesis_from_json
from shatterkit.hypotheses.finite import from_masks


def members(family):
    return {frozenset(family.points_of(mask)) for mask in family.masks()}


def forms(size, masks):
    lacking = sorted(set(range(1 << size)) - set(masks))
    return [*brute.in_every_form(size, masks), from_masks(lacking, range(size)).complement()]


@given(brute.mask_lists(most_points=4), st.data())
def test_operations(case, data):
    size, masks = case
    sets, domain = members(from_masks(masks, range(size))), frozenset(range(size))
    other_masks = data.draw(st.lists(st.integers(0, (1 << size) - 1), max_size=12))
    order, k = data.draw(st.permutations(range(size))), data.draw(st.integers(1, 3))
    everything = members(sk.power_set(range(size)))
    with pytest.MonkeyPatch.context() as patch:
        if data.draw(st.booleans()):
            patch.setattr(incidence, "_packs_well", lambda *sizes: False)
        for family in forms(size, masks):
            assert family.size == len(sets) and members(family) == sets
            assert members(sk.negation(family)) == {domain - member for member in sets}
            assert members(sk.complement(family)) == everything - sets
            assert members(sk.restrict(family, order[1:])) == {m - set(order[:1]) for m in sets}
            for operation, join in ((sk.unions, operator.or_), (sk.intersections, operator.and_)):
                choices = itertools.combinations_with_replacement(sets, k)
                assert members(operation(family, k)) == {functools.reduce(join, c) for c in choices}
            for other in forms(size, other_masks):
                other = sk.restrict(other, order)
                assert members(family | other) == sets | members(other)
                assert members(family & other) == sets & members(other)
            assert sk.dual(family).size == len({tuple(p in m for m in sets) for p in domain})
            saved = json.loads(json.dumps(family.to_json()))
            assert members(hypothesis_from_json(saved)) == sets
            assert pickle.loads(pickle.dumps(family)) == family


def test_matrices_of_every_kind():
    rows = [[0, 0, 1], [0, 1, 1], [0, 1, 1]]
    array = np.array(rows)
    given_as = [rows, array.astype(bool), 2.0 * array - 1, np.asfortranarray(array)]
    given_as += [scipy.sparse.coo_matrix(array), scipy.sparse.csc_array(array), pd.DataFrame(rows)]
    for matrix in given_as:
        assert members(sk.from_matrix(matrix)) == {frozenset({2}), frozenset({1, 2})}
    frame = sk.from_matrix(pd.DataFrame(rows, index=[*"fgh"], columns=[*"abc"]))
    assert sk.shatters(frame, ["b"]).evidence["members"] == {"-": "f", "+": "g"}
    assert sk.vc_dimension(sk.from_matrix([])) == -1
    assert sk.vc_dimension(sk.from_matrix(np.zeros((2, 0)))) == 0


def test_a_class_keeps_no_link_to_its_input():
    matrix = scipy.sparse.eye_array(3000, dtype=bool, format="csr")
    family = sk.from_matrix(matrix)
    matrix.indices[:] = 0
    assert family.size == 3000


def test_neighborhoods():
    graph = nx.MultiGraph([("a", "b"), ("a", "b"), ("b", "b")])
    graph.add_node("c")
    assert members(sk.neighborhoods(graph, closed=True)) == {*map(frozenset, ["ab", "c"])}
    assert members(sk.neighborhoods(graph, closed=False)) == {*map(frozenset, ["b", "a", ""])}
    arcs = sk.neighborhoods(nx.DiGraph([("a", "b")]), closed=False)
    assert members(arcs) == {frozenset("b"), frozenset()}
    with pytest.raises(TypeError):
        sk.neighborhoods(graph)


def test_the_observation_graph_goes_both_ways():
    family = sk.set_system([[], ["a"], ["a", ("b", 1)]], ["a", ("b", 1), "c"])
    again = sk.from_bipartite(sk.observation_graph(family, family.domain.names))
    assert members(again) == members(family) and again.domain == family.domain
    assert members(sk.from_bipartite(nx.path_graph(3), [0, 2])) == {frozenset({0, 2})}


def test_a_finite_class_combines_with_conjunctions():
    rules = sk.conjunctions({"size": ["small", "large"]})
    both = sk.set_system([[("small",), ("large",)]])
    assert (both & rules).size == 1 and (both | rules).size == 4


def test_points_may_be_respelled():
    family = sk.set_system([[0.1], [Fraction(1, 3), (1, 2)], [np.int64(7)]])
    assert family.present(family.sample(["1/10", "1/3", ["1", "2"], "7"])) == [
        *(0.1, Fraction(1, 3), (1, 2), 7)
    ]
    assert sk.shatters(sk.dual(family), [{0.1}])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sk.set_system(["ab"]), "must be a set"),
        (lambda: sk.set_system([[1]], [2]), "point 1: it is not in the domain"),
        (lambda: sk.set_system([[1]], [1, 1.0]), "repeats"),
        (lambda: sk.set_system([[float("nan")]]), "cannot be a point"),
        (lambda: sk.from_matrix([[0, 2]]), "2 in row 0, column 1"),
        (lambda: sk.from_matrix([[0, -1, 1]]), "-1 in row 0"),
        (lambda: sk.from_matrix([["0", "1"]]), "row 0, column 0"),
        (lambda: sk.from_matrix([[0, 1], [1]]), "differ in length"),
        (lambda: sk.from_matrix([0, 1]), "rows and columns"),
        (lambda: sk.from_matrix(pd.DataFrame([[1, None]], dtype="Int64")), "missing|column 1"),
        (lambda: sk.from_matrix(scipy.sparse.csr_array([[0, 0], [0, 0.5]])), "0.5 in row 1"),
        (lambda: sk.neighborhoods([(0, 1)], closed=True), "networkx"),
        (lambda: sk.neighborhoods(nx.Graph(), closed="no"), "True or False"),
        (lambda: sk.from_bipartite(nx.path_graph(2)), "bipartite=0"),
        (lambda: sk.from_bipartite(nx.path_graph(3), [0]), "one side"),
        (lambda: sk.power_set([1]) | sk.power_set([2]), "domains differ"),
        (lambda: sk.restrict(sk.power_set([1]), "x > 0"), "no formula"),
        (lambda: hypothesis_from_json({"kind": "finite", "points": [1], "ones": [[1]]}), "outside"),
        (lambda: hypothesis_from_json({"kind": "finite", "points": [1], "rows": ["2"]}), "digits"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(sk.InputError, match=message):
        build()
