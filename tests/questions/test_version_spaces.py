import json
import random

import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st
from support.examples import (
    DAYS,
    MOVIE,
    MOVIES,
    WEATHER,
    all_extensions,
    attribute_lists,
    concepts,
    domain_of,
    extension,
)

import shatterkit as sk


def written(boundary):
    return [" ".join(map(str, member)) for member in boundary]


def fitting(members, examples):
    return {m for m in members if all((point in m) == label for point, label in examples)}


def test_the_movie_example_step_by_step():
    steps = sk.version_space(sk.conjunctions(MOVIE), MOVIES).steps
    assert [(step.size, written(step.specific), written(step.general)) for step in steps] == [
        (46, ["null null null"], ["? ? ?"]),
        (8, ["Action Dark Fast"], ["? ? ?"]),
        (7, ["Action Dark Fast"], ["Action ? ?", "? Dark ?", "? ? Fast"]),
        (3, ["? Dark Fast"], ["? Dark ?", "? ? Fast"]),
        (2, ["? Dark Fast"], ["? ? Fast"]),
        (1, ["? Dark Fast"], ["? Dark Fast"]),
    ]


def test_the_movie_class():
    movies, points = sk.conjunctions(MOVIE), [point for point, _ in MOVIES]
    assert (movies.domain_size, sk.vc_dimension(movies), sk.count_traces(movies, points)) == (
        16,
        3,
        13,
    )
    assert str(sk.surprise(movies, points).value) == "19/32"
    space = sk.version_space(movies, MOVIES[1:2])
    assert space.size == 38
    assert written(space.general) == [
        "Action ? ?",
        "Drama ? ?",
        "Sci-Fi ? ?",
        "? Dark ?",
        "? ? Fast",
    ]


def test_the_unbiased_learner_splits_evenly_on_every_unseen_point():
    space = sk.version_space(sk.power_set(domain_of(MOVIE)), MOVIES)
    unseen = set(domain_of(MOVIE)) - set(dict(MOVIES))
    assert (space.size, len(unseen)) == (2048, 11)
    assert {(space.votes(p), str(space.predict(p))) for p in unseen} == {
        ((1024, 1024), "undetermined")
    }
    assert space.specific == {frozenset(point for point, label in MOVIES if label)}
    assert sk.version_space(sk.power_set(range(200)), [(0, True)]).size == 2**199


def test_enjoy_sport():
    space = sk.version_space(sk.conjunctions(WEATHER), DAYS)
    assert [step.size for step in space.steps] == [973, 64, 32, 28, 6]
    assert space.specific == {("sunny", "warm", sk.ANY, "strong", sk.ANY, sk.ANY)}
    assert written(space.general) == ["sunny ? ? ? ? ?", "? warm ? ? ? ?"]
    days = {
        "sunny warm normal strong cool change": (6, "yes"),
        "rainy cold normal weak warm same": (0, "no"),
        "sunny warm normal weak warm same": (3, "undetermined"),
        "sunny cold normal strong warm same": (2, "undetermined"),
    }
    assert {d: (space.votes(d.split()).yes, space.predict(d.split())) for d in days} == days
    lattice = space.lattice()
    assert (len(lattice), lattice.number_of_edges()) == (6, 7)
    assert sorted(level for _, level in lattice.nodes(data="level")) == [0, 1, 1, 1, 2, 2]


@given(concepts())
def test_conjunctions_agree_with_brute_force(concept):
    attributes, examples = concept
    members = all_extensions(attributes)
    space, alive = (
        sk.version_space(sk.conjunctions(attributes), examples),
        fitting(members, examples),
    )

    def extensions(found):
        assert len({extension(m, attributes) for m in found}) == len(found)
        return {extension(member, attributes) for member in found}

    assert (space.size, space.empty, extensions(space.members)) == (len(alive), not alive, alive)
    assert extensions(space.specific) == {m for m in alive if not any(o < m for o in alive)}
    assert extensions(space.general) == {m for m in alive if not any(o > m for o in alive)}
    assert space.general_size == len(space.general)
    covers = {(a, b) for a in alive for b in alive if a < b and not any(a < c < b for c in alive)}
    assert {tuple(extension(m, attributes) for m in e) for e in space.lattice().edges} == covers
    for point in domain_of(attributes)[:12]:
        yes = sum(point in member for member in alive)
        assert space.votes(point) == (yes, len(alive) - yes)
        if alive:
            assert space.predict(point).outcome == {len(alive): True, 0: False}.get(yes)
    if not alive:
        conflict = [examples[row] for row in space.conflict]
        assert not fitting(members, conflict)
        assert all(fitting(members, conflict[:i] + conflict[i + 1 :]) for i in range(len(conflict)))


@given(concepts())
def test_predictions_are_the_deductions_from_the_bias(concept):
    attributes, examples = concept
    demands = [z3.Int(name) for name in attributes]  # the position of a value, or -1 for any

    def target(point):
        pairs = zip(demands, attributes.values(), point, strict=True)
        tests = [z3.Or(d == -1, d == values.index(cell)) for d, values, cell in pairs]
        return z3.And(z3.Not(z3.Bool("null")), *tests)

    solver = z3.Solver()
    for demand, values in zip(demands, attributes.values(), strict=True):
        solver.add(demand >= -1, demand < len(values))
    solver.add([target(point) == bool(label) for point, label in examples])
    space = sk.version_space(sk.conjunctions(attributes), examples)
    assert space.empty == (solver.check() == z3.unsat)
    for point in [] if space.empty else domain_of(attributes)[-6:]:
        assert (space.predict(point) == "no") == (solver.check(target(point)) == z3.unsat)
        assert (space.predict(point) == "yes") == (solver.check(z3.Not(target(point))) == z3.unsat)


@given(
    st.sets(st.frozensets(st.integers(0, 3))),
    st.lists(st.tuples(st.integers(0, 3), st.booleans()), max_size=3),
    st.booleans(),
)
def test_finite_classes_agree_with_brute_force(sets, examples, complemented):
    family = sk.set_system(sets, domain=range(4))
    if complemented:
        everything = {frozenset(i for i in range(4) if mask >> i & 1) for mask in range(16)}
        family, sets = sk.complement(family), everything - sets
    space, alive = sk.version_space(family, examples), fitting(sets, examples)
    assert (space.size, space.empty, set(space.members)) == (len(alive), not alive, alive)
    assert space.specific == {m for m in alive if not any(o < m for o in alive)}
    assert space.general == {m for m in alive if not any(o > m for o in alive)}
    for point in range(4):
        yes = sum(point in member for member in alive)
        assert space.votes(point) == (yes, len(alive) - yes)
        if alive:
            assert space.predict(point).outcome == {len(alive): True, 0: False}.get(yes)


@given(attribute_lists(most=3))
def test_the_class_of_conjunctions_agrees_with_its_list_of_members(attributes):
    family, domain = sk.conjunctions(attributes), domain_of(attributes)
    listed = sk.set_system(all_extensions(attributes), domain=domain)
    assert family.size == listed.size == family.listed().size
    for ask in (sk.vc_dimension, sk.ladder_index, sk.littlestone_dimension):
        assert ask(family).value == ask(listed).value
    assert sk.growth(family, 3).value == sk.growth(listed, 3).value
    assert sk.traces(family, domain[::2]) == sk.traces(listed, domain[::2])
    graph = sk.observation_graph(family, domain)
    for world, member in graph.nodes(data="parameters"):
        if member is not None:
            assert {domain[i] for _, i in graph[world]} == extension(member, attributes)


def test_a_huge_class_of_conjunctions_is_never_listed():
    family = sk.conjunctions({f"a{i}": range(5) for i in range(40)})
    dimension = sk.vc_dimension(family)
    assert (dimension.value, family.size) == (40, 6**40 + 1)
    assert sk.shatters(family, dimension.evidence.lower["points"][:6])
    ladder = sk.ladder(family, 41)
    points, members = ladder.points, ladder.members
    fits = [
        [all(c in (sk.ANY, v) for c, v in zip(m, p, strict=True)) for m in members] for p in points
    ]
    assert fits == [[i <= j for j in range(41)] for i in range(41)]
    with pytest.raises(sk.InputError, match="too many to list"):
        sk.dual(family)


def test_answers_about_conjunctions_can_be_verified():
    saved = json.loads(json.dumps(sk.to_json(sk.vc_dimension(sk.conjunctions(MOVIE)))))
    assert sk.verify(saved)
    del saved["hypothesis"]["attributes"][2][1][1]
    assert not sk.verify(saved)


def test_an_exponential_boundary_is_counted_and_not_listed():
    pairs, order = 40, random.Random(0).sample(range(80), 80)
    negatives = [([int(i // 2 == pair) for i in order], False) for pair in range(pairs)]
    family = sk.conjunctions({f"a{i}": [0, 1] for i in order})
    space = sk.version_space(family, [([0] * 80, True), *negatives])
    assert (space.size, space.general_size) == (3**pairs, 2**pairs)
    with pytest.raises(sk.InputError, match="1099511627776 members"):
        _ = space.general


def test_undetermined_is_never_read_as_no():
    prediction = sk.version_space(sk.family("rays"), {0: False, 10: True}).predict(5)
    assert prediction == "undetermined" and prediction != "no" and not prediction.decided
    assert prediction.evidence["accepting"]["a"] < 5 <= prediction.evidence["rejecting"]["a"]
    with pytest.raises(sk.Undecided, match="undetermined"):
        bool(prediction)
    with pytest.raises(sk.Undecided):
        _ = prediction == False  # noqa: E712


def test_a_time_out_is_not_undetermined():
    with pytest.raises(sk.Undecided):
        sk.version_space(sk.family("discs"), [((0, 0), True)], timeout=0).predict((1, 1))


def test_an_empty_version_space_names_the_rows():
    family = sk.conjunctions({"first": ["a", "b"], "second": ["a", "b"]})
    space = sk.version_space(family, [(("a", "a"), "+"), (("a", "a"), "-")])
    assert (space.size, space.conflict, space.general) == (0, (0, 1), set())
    space = sk.version_space(sk.family("intervals"), [0, 1, "1/1", 2, 3, 4], [0, 1, 1, 0, 0, 1])
    assert space.conflict in {(1, 3, 5), (1, 4, 5)}
    with pytest.raises(sk.InputError, match="no member fits"):
        space.predict(7)


def test_other_kinds_of_hypothesis():
    stream = sk.version_space(sk.stream("0*1^w"), [(3, True)])
    assert [stream.predict(position) for position in (2, 9)] == ["undetermined", "yes"]
    with pytest.raises(sk.InputError, match="finite domain"):
        _ = stream.size
    rays = sk.version_space(sk.restrict(sk.family("rays"), [1, 2, 3]), [(1, False)])
    assert (rays.members, rays.votes(3)) == ([set(), {3}, {2, 3}], (2, 1))
    classes = sk.hypothesis("E(x, y)", over="equivalence")
    a, b, c = classes.present(classes.sample("a b c : E(a, b)"))
    space = sk.version_space(classes, [(a, True)])
    assert (space.predict(b), space.predict(c)) == ("yes", "no")


@pytest.mark.parametrize(
    ("examples", "complaint"),
    [
        ([("Action", "Dark", "Fast")], "a pair"),
        ([(("Action", "Dim", "Fast"), True)], "'tone' has the values"),
        ([(("Action", "Dark"), True)], "3 coordinates"),
        ([(("Action", "Dark", "Fast"), "maybe")], "not a label"),
    ],
)
def test_bad_examples(examples, complaint):
    with pytest.raises(sk.InputError, match=complaint):
        sk.version_space(sk.conjunctions(MOVIE), examples)
