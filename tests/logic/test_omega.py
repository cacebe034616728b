import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.streams import LENGTH, lassos, streams

import shatterkit as sk
from shatterkit.hypotheses.stream import automaton


def has(stream, prefix, cycle):
    return bool(automaton(stream & sk.stream(f"{prefix}({cycle})^w")).edges)


@given(streams)
def test_beginnings_are_those_of_the_expression(pieces):
    found = sk.stream(pieces.text).traces(range(LENGTH))
    assert {format(mask, f"0{LENGTH}b")[::-1] for mask in found} == pieces.beginnings


@given(streams, streams, st.lists(lassos, min_size=4, max_size=4))
def test_boolean_operations_agree_on_periodic_sequences(first, second, words):
    left, right = sk.stream(first.text), sk.stream(second.text)
    for word in words:
        a, b = first.accepts(*word), second.accepts(*word)
        assert has(left, *word) == a
        assert has(sk.complement(left), *word) == (not a)
        assert has(left | right, *word) == (a or b)
        assert has(left & sk.complement(right), *word) == (a and not b)
        assert has(sk.complement(left | right), *word) == (not (a or b))
        flipped = [part.translate({48: 49, 49: 48}) for part in word]
        assert has(sk.complement(sk.negation(left)), *flipped) == (not a)


@given(streams)
def test_a_stream_and_its_complement_share_nothing_and_miss_nothing(pieces):
    stream = sk.stream(pieces.text)
    assert not automaton(stream & sk.complement(stream)).edges
    both = sk.unions(stream | sk.complement(stream), 1)  # so that it is complemented as a whole
    if len(automaton(both).edges) <= 8:
        assert not automaton(sk.complement(both)).edges


def test_restriction_keeps_what_holds_in_the_limit():
    finitely_many = sk.restrict(sk.stream("(..)*(10)^w"), "odd")
    zeros_for_ever = sk.restrict(sk.stream(".*0^w"), "odd")
    assert sk.vc_dimension(finitely_many & sk.complement(zeros_for_ever)) == -1
    assert sk.vc_dimension(zeros_for_ever & sk.complement(finitely_many)) == -1


@pytest.mark.parametrize("text", ["(0 .)^ω", "(0.)ω", r"(0.)^{\omega}", "0(.0)^w", "((0.){1,2})^w"])
def test_spellings(text):
    assert sk.count_traces(sk.stream(text), range(6)) == 8


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "expected 0, 1"),
        ("01", "end every alternative"),
        ("0^w|1", "another does not"),
        ("0^w1", "nothing can follow"),
        ("(0^w)*", "cannot be repeated"),
        ("0^w^w", "cannot be repeated"),
        ("(0*)^w", "cannot be empty"),
        ("(0|1?)^w", "cannot be empty"),
        ("0{0}^w", "cannot be empty"),
        ("0{3,2}1^w", "3 is more than 2"),
        ("0{a}1^w", "write a count"),
        ("0^2", "only power"),
        ("2^w", "expected 0, 1"),
        ("(0^w", r"expected \)"),
        ("0^w)", "never opened"),
        ("(0{999}){999}1^w", "limit of 20,000 letters"),
        pytest.param("(" * 5000 + "0" + ")" * 5000 + "^w", "nesting", id="brackets"),
        pytest.param("0" + "+" * 5000 + "^w", "nesting", id="repetitions"),
        (5, "is text"),
    ],
)
def test_bad_expressions(text, complaint):
    with pytest.raises(sk.InputError, match=complaint):
        sk.stream(text)
