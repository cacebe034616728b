import itertools
import math
from unittest import mock

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.popper import by_definition, check_experiment
from support.streams import LENGTH, positions, streams, vc_finite_streams

import shatterkit as sk
from shatterkit.engines.driver import solve
from shatterkit.engines.streams import formulas
from shatterkit.engines.streams.frontiers import Maps
from shatterkit.engines.tasks import GrowthFormula
from shatterkit.hypotheses.stream import automaton

any_streams = streams | vc_finite_streams


def reachable_counts(closure, m):
    """The most traces on 0, ..., m points, by trying every gap before every point."""
    layer, best = {((closure.start, 1),)}, [1]
    for _ in range(m):
        seen, after = set(), set()
        while layer:
            seen.add(counts := layer.pop())
            skipped, picked = {}, {}
            for states, count in counts:
                zero, one, either = closure.images(states)
                skipped[either] = skipped.get(either, 0) + count
                for target in filter(None, (zero, one)):
                    picked[target] = picked.get(target, 0) + count
            after.add(tuple(sorted(picked.items())))
            layer |= {tuple(sorted(skipped.items()))} - seen
        layer = after
        best.append(max(sum(count for _, count in counts) for counts in layer))
    return best


@given(any_streams, positions)
def test_samples_agree_with_the_expression(pieces, points):
    stream, expected = sk.stream(pieces.text), pieces.traces(points)
    assert set(sk.traces(stream, points)) == expected
    assert sk.count_traces(stream, points) == len(expected)
    verdict = sk.shatters(stream, points)
    assert verdict == (len(expected) == 2 ** len(points))
    assert verdict or tuple(sign == "+" for sign in verdict.evidence["missing"]) not in expected


@given(any_streams, positions, st.randoms())
def test_a_member_is_in_the_stream_and_fits(pieces, points, random):
    stream, labels = sk.stream(pieces.text), random.choice(sorted(pieces.traces(points)))
    member = sk.stream(sk.is_consistent(stream, points, labels).evidence["member"])
    assert automaton(member & stream).edges
    assert sk.traces(member, points) == [labels]


@given(vc_finite_streams)
def test_dimension_and_growth_agree_with_an_unpruned_search(pieces):
    stream, m = sk.stream(pieces.text), 4
    expected = reachable_counts(stream.closure, m)
    with mock.patch.object(formulas, "_WORK_FOR_A_FORMULA", 0):  # so that the search answers
        assert [sk.growth(stream, size).value for size in range(m + 1)] == expected
    dimension = sk.vc_dimension(stream)
    assert min(dimension.value, m) == max(i for i in range(m + 1) if expected[i] == 2**i)
    assert sk.shatters(stream, dimension.evidence.lower["points"])
    assert sk.popper_dimension(stream) <= dimension.value + 1
    assert sk.is_hereditarily_falsifiable(stream)


@given(vc_finite_streams)
def test_a_proved_form_holds_beyond_the_values_that_suggested_it(pieces):
    stream = sk.stream(pieces.text)
    with mock.patch.object(formulas, "_WORK_FOR_A_FORMULA", 60_000):
        form = solve(stream, GrowthFormula()).value
    assume(form is not None)
    maps = Maps(stream.closure)
    frontier = maps.no_points
    for m in range(40):
        assert form.at(m) == max(vector[1] for vector in frontier)
        frontier = maps.extended(frontier)


@given(streams, st.sampled_from(["all", "odd", "1(011)^w"]))
def test_infinite_dimension_comes_with_a_subsample(pieces, where):
    stream = sk.restrict(sk.stream(pieces.text), where)
    verdict = sk.is_hereditarily_falsifiable(stream)
    assert verdict == sk.is_nip(stream) == (sk.vc_dimension(stream) < math.inf)
    if not verdict:
        part = sk.restrict(stream, verdict.evidence["subsample"])
        assert sk.is_dense(part) and not sk.is_always_falsifiable(part)
        assert sk.surprise(stream, sk.unsurprising_sample(stream, 12)) == 0


@given(any_streams, st.sampled_from(["odd", "even", "x > 2", "1(011)^w", slice(2, None, 3)]))
def test_restriction_keeps_the_traces(pieces, where):
    part = sk.restrict(sk.stream(pieces.text), where)
    points = [point for point in range(LENGTH) if point in part.positions]
    assert set(sk.traces(part, points)) == pieces.traces(points)


@given(any_streams, st.dictionaries(st.integers(0, 5), st.booleans(), max_size=3))
def test_popper_dimension(pieces, observed):
    stream = sk.stream(pieces.text)
    found = sk.popper_dimension(stream, observed)
    members = [[letter == "1" for letter in word] for word in pieces.beginnings]
    early = by_definition(members, observed, range(LENGTH))
    assert found <= early
    assert found == early or max(found.experiment) >= LENGTH
    check_experiment(stream, observed, found)


@given(vc_finite_streams, st.lists(st.booleans(), min_size=2, max_size=2))
def test_a_far_observation_acts_like_a_nearer_one_of_the_same_residue(pieces, labels):
    stream, answers = sk.stream(pieces.text), []
    for far in (120, 120 * 10**12):
        observed = dict(zip([far, 2 * far + 1], labels, strict=True))
        answers.append(found := sk.popper_dimension(stream, observed))
        check_experiment(stream, observed, found)
    assert answers[0] == answers[1]


def test_an_experiment_may_have_to_lie_before_the_observations():
    stream = sk.stream("(00|1.).^w|0*110(0|1)^w") & sk.stream("(0|1)*1.^w")
    late = {10**9: True}
    check_experiment(stream, late, sk.popper_dimension(stream, late))
    found = sk.popper_dimension(sk.stream("0.^w"), late)
    assert (found.value, found.experiment) == (1, [0])


@given(streams)
def test_always_falsifiable_by_its_evidence(pieces):
    stream = sk.stream(pieces.text)
    verdict = sk.is_always_falsifiable(stream)
    if verdict:
        word = verdict.evidence["word"]
        assert not any(word in beginning for beginning in pieces.beginnings)
    else:
        observed = dict(zip(verdict.evidence["points"], verdict.evidence["labeling"], strict=True))
        assert sk.popper_dimension(stream, observed) == math.inf


@given(streams, streams, positions)
def test_surprise_of_complements_and_unions(first, second, points):
    left, right = sk.stream(first.text), sk.stream(second.text)
    other = sk.surprise(sk.complement(left), points).value
    assert sk.co_surprise(left, points) == other
    assert sk.surprise(left, points).value + other <= 1
    assert sk.is_co_dense(left) == sk.is_dense(sk.complement(left))
    measures = [sk.semi_measure(h, points).value for h in (left, right, left | right)]
    shared = first.traces(points) & second.traces(points)
    assert (measures[0] + measures[1] - measures[2]) * 2 ** len(points) == len(shared)


@pytest.mark.parametrize(
    ("text", "dimension", "density", "stable", "growth"),
    [
        ("1^w", 0, 0, True, "1"),
        ("0*1^w", 1, 1, False, "m + 1"),
        ("0*10^w", 1, 1, True, "m + 1"),
        ("0*1*0^w", 2, 2, False, "m(m+1)/2 + 1"),
        ("0*110^w", 2, 1, True, "[3*m/2 + 1 if m mod 2 = 0, 3*m/2 + 1/2 if m mod 2 = 1]"),
        ("(01)*1(01)^w", 1, 1, False, "m + 1"),
        ("...0^w", 3, 0, True, "8"),
        (".*0^w", math.inf, math.inf, False, "2^m"),
    ],
)
def test_classification(text, dimension, density, stable, growth):
    stream = sk.stream(text)
    function = sk.growth_function(stream)
    assert (sk.vc_dimension(stream), sk.vc_density(stream)) == (dimension, density)
    assert (sk.is_stable(stream), function.proved, function.form.text) == (stable, True, growth)
    for m in range(7):
        assert function.upper_bound.subs(sk.m, m) >= sk.growth(stream, m).value
        assert m < function.valid_from or function.expr.subs(sk.m, m) == sk.growth(stream, m).value


def test_the_empty_stream():
    empty = sk.stream("0^w") & sk.stream("1^w")
    assert (sk.vc_dimension(empty), sk.growth(empty, 3), sk.popper_dimension(empty)) == (-1, 0, 0)
    assert sk.is_always_falsifiable(empty) and sk.is_co_dense(empty)
    assert sk.surprise(empty, []) == 1 == sk.co_surprise(sk.complement(empty), [4])
    assert not sk.shatters(empty, [])


def test_intersection_is_of_worlds_and_not_of_traces():
    assert sk.vc_dimension(sk.stream(".*0^w") & sk.stream(".*1^w")) == -1


def test_long_expressions_and_far_positions():
    assert sk.vc_dimension(sk.stream(".{1500}0^w")) == 1500
    assert sk.is_dense(sk.stream(".*1.{40}0^w"))
    assert sk.count_traces(sk.stream("(00.)^w"), [10**30, 10**30 + 1, 5]) == 4


def test_pointwise_unions():
    two_ones = sk.unions(sk.stream("0*10^w"), 2)
    expected = {t for t in itertools.product([False, True], repeat=4) if sum(t) <= 2}
    assert set(sk.traces(two_ones, range(4))) == expected
