import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import finite

import shatterkit as sk

HEADS, RAYS = sk.stream("1^w"), sk.hypothesis("x > y")
INTERVALS = sk.hypothesis("phi(x; a, b) := a < x < b")


@pytest.mark.parametrize(
    ("family", "epsilon", "size", "traces"),
    [
        (HEADS, 0.05, 5, 1),
        (HEADS, 0.01, 7, 1),
        (HEADS, "1/32", 6, 1),
        (RAYS, 0.05, 8, 9),
        (RAYS, 0.01, 11, 12),
        (INTERVALS, 0.05, 11, 67),
        (INTERVALS, 0.01, 14, 106),
    ],
)
def test_least_sample_sizes(family, epsilon, size, traces):
    assert sk.severe_sample_size(family, epsilon) == size
    passed = sk.severe_test(family, range(size), [True] * size, epsilon)
    assert passed and passed.surprise == 1 - Fraction(traces, 2**size) and passed.co_surprise == 0
    failed = sk.severe_test(family, range(size - 1), [True] * (size - 1), epsilon)
    assert [bool(condition) for condition in failed.conditions] == [True, False, True]
    assert (passed.status, failed.status) == ("severely passed", "not yet severe")


@pytest.mark.parametrize(
    ("d", "sizes"), [*enumerate([(5, 7), (8, 11), (11, 14), (13, 17), (16, 19), (18, 22)])]
)
def test_sample_sizes_where_sauer_shelah_is_tight(d, sizes):
    at_most_d_ones = sk.stream(f"(0*1){{0,{d}}}0^w")
    assert tuple(sk.severe_sample_size(at_most_d_ones, e).value for e in (0.05, 0.01)) == sizes


def test_the_third_condition_matters_above_one_half():
    verdict = sk.severe_test(sk.stream("(0|10).^w"), [0, 1], [0, 0], 0.9)
    assert [bool(condition) for condition in verdict.conditions] == [True, True, False]


@given(
    finite.mask_lists(5), st.lists(st.booleans(), max_size=5), st.sampled_from([0.1, 0.5, 0.8, 2])
)
def test_against_the_definition(drawn, labels, epsilon):
    size, masks = drawn
    labels, family = labels[:size], finite.in_every_form(size, masks)[0]
    points, others = range(len(labels)), set(range(1 << size)).difference(masks)
    own, rest = (
        1 - Fraction(len(finite.traces(m, points)), 2 ** len(labels)) for m in (masks, others)
    )
    fits = tuple(labels) in finite.traces(masks, points)
    verdict = sk.severe_test(family, points, labels, epsilon)
    assert verdict == (fits and own > 1 - Fraction(str(epsilon)) and own > rest)
    assert not (verdict and sk.severe_test(sk.complement(family), points, labels, epsilon))
    if not fits:
        needed = verdict.evidence["indices"]
        for dropped in [None, *needed]:
            part = [i for i in needed if i != dropped]
            assert (tuple(labels[i] for i in part) in finite.traces(masks, part)) == (
                dropped is not None
            )


def test_a_refuting_set_is_minimal_where_the_solver_gives_none():
    points = [(i, (7 * i) % 11) for i in range(11)]
    labels = [i in (0, 10, 3) for i in range(11)]
    family = sk.family("rectangles")
    needed = sk.is_consistent(family, points, labels).evidence["indices"]
    for dropped in [None, *needed]:
        part = [i for i in needed if i != dropped]
        fits = sk.is_consistent(family, [points[i] for i in part], [labels[i] for i in part])
        assert fits == (dropped is not None)


def test_a_selector_step_by_step():
    chooser = sk.selector(INTERVALS)
    first = chooser.propose()
    assert len(first) == 3 and chooser.propose() == first
    with pytest.raises(sk.InputError, match="3 points were proposed, but 1"):
        chooser.observe([True])
    assert not chooser.observe(dict(zip(first, [False, True, False], strict=True)))
    (second,) = chooser.propose()
    (outcome,) = sk.popper_dimension(INTERVALS, dict(chooser.record)).refuting_outcomes()
    assert chooser.observe(outcome) and chooser.refuted and chooser.propose() == []
    assert chooser.record.experiments == [first, [second]]
    with pytest.raises(sk.InputError, match="nothing to observe"):
        chooser.observe([])


@pytest.mark.parametrize(
    ("family", "world", "refuted", "rounds"),
    [
        (RAYS, lambda x: x > 0.5, False, 6),
        (HEADS, lambda x: x != 3, True, 4),
        (sk.stream("0.^w"), lambda x: False, False, 1),
        (sk.family("limiting_frequency"), lambda x: True, False, 0),
        (sk.family("blocks"), lambda x: False, False, 6),
        (sk.set_system([{"a"}, {"b"}, {"c"}]), lambda x: False, True, 2),
        (sk.hypothesis("E(x, y)", over="triangle-free"), lambda x: False, False, 6),
    ],
    ids=lambda value: "" if callable(value) else str(value),
)
def test_a_selector_against_a_world(family, world, refuted, rounds):
    record = sk.selector(family).run(world, rounds=6)
    assert (record.refuted, len(record.experiments)) == (refuted, rounds)
    assert sk.is_consistent(family, record.points, record.labels) != refuted


@pytest.mark.parametrize(
    "unpacked",
    [
        lambda r: (r,),
        lambda r: (r, r.labels),
        lambda r: (r.points, r.labels),
        lambda r: (list(r.points), list(r.labels)),
        lambda r: zip(*r, strict=True),
        lambda r: (dict(r).keys(), dict(r).values()),
        lambda r: ((point for point, _ in r), [True] * len(r)),
        lambda r: (sorted(r.points)[:-1], [True] * (len(r) - 1)),
        lambda r: (np.array(r.points), r.labels),
    ],
)
def test_a_selectors_record_is_refused(unpacked):
    for family in (RAYS, HEADS):
        record = sk.selector(family).run(lambda x: True, rounds=3)
        with pytest.raises(sk.InputError, match="chosen after seeing labels"):
            sk.severe_test(family, *unpacked(record), epsilon=0.05)


def test_the_same_points_fixed_in_advance_are_taken():
    record = sk.selector(HEADS).run(lambda x: True, rounds=5)
    assert record.points == [0, 1, 2, 3, 4]
    assert sk.severe_test(HEADS, iter(range(5)), np.ones(5, bool), 0.05)


@pytest.mark.parametrize(
    ("labels", "epsilon"), [([1], 0.05), ([1, 2], 0.05), ([1, 1], 0), ([1, 1], "x")]
)
def test_bad_input(labels, epsilon):
    with pytest.raises(sk.InputError):
        sk.severe_test(RAYS, [0, 1], labels, epsilon)


EVEN = sk.stream("(0.)^w")
SAVED = {
    "popper": (
        lambda: sk.popper_dimension(INTERVALS, {0: True}),
        "formula",
        "x; a, b, c : x > a xor x > b xor x > c",
    ),
    "refuted": (lambda: sk.severe_test(RAYS, [0, 1, 2], [0, 1, 0], 0.1), "formula", "x = y"),
    "passed": (lambda: sk.severe_test(HEADS, range(5), [1] * 5, 0.05), "expression", "1*0^w"),
    "consistent": (lambda: sk.is_consistent(EVEN, [0, 1], [1, 1]), "expression", "(.1)^w"),
    "always": (lambda: sk.is_always_falsifiable(EVEN), "expression", "0.^w"),
    "safe": (lambda: sk.is_always_falsifiable(sk.stream("0.^w")), "expression", "0^w"),
    "subsample": (lambda: sk.is_hereditarily_falsifiable(EVEN), "expression", "0*1^w"),
    "infinite": (lambda: sk.vc_dimension(EVEN), "expression", "0*1^w"),
    "dimension": (lambda: sk.vc_dimension(sk.stream("0*110^w")), "expression", "0*10^w"),
    "growth": (lambda: sk.growth_function(sk.stream("0*110^w")), "expression", "0*1*0^w"),
    "dense": (lambda: sk.is_dense(EVEN), "expression", ".^w"),
    "within": (lambda: sk.co_surprise(EVEN, [0], within=sk.stream("0.^w")), "expression", "0.^w"),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_answers_verify_only_for_their_hypothesis(name):
    ask, key, other = SAVED[name]
    saved = json.loads(json.dumps(sk.to_json(ask())))
    assert sk.verify(saved)
    saved["hypothesis"][key] = other
    assert not sk.verify(saved)


def test_changed_evidence_is_rejected():
    saved = sk.to_json(sk.popper_dimension(INTERVALS, {0: True}))
    saved["popper_dimension"]["evidence"]["upper"]["labeling"] = "++"
    assert not sk.verify(saved)
    saved = sk.to_json(sk.severe_test(RAYS, [0, 1, 2], [0, 1, 0], 0.1))
    saved["severe_test"]["arguments"]["labels"] = [False, True, True]
    assert not sk.verify(saved)
