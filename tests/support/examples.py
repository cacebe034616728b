"""The textbook tables of concept learning, and conjunctions by brute force."""

import itertools
import runpy
from pathlib import Path

from hypothesis import strategies as st

import shatterkit as sk
from shatterkit.hypotheses.conjunctions import NULL

MOVIE = {
    "genre": ["Action", "Comedy", "Drama", "Sci-Fi"],
    "tone": ["Light", "Dark"],
    "pace": ["Fast", "Slow"],
}
MOVIES = [
    (("Action", "Dark", "Fast"), True),
    (("Comedy", "Light", "Slow"), False),
    (("Sci-Fi", "Dark", "Fast"), True),
    (("Action", "Dark", "Slow"), False),
    (("Comedy", "Light", "Fast"), False),
]
WEATHER = {
    "sky": ["sunny", "cloudy", "rainy"],
    "air": ["warm", "cold"],
    "humidity": ["normal", "high"],
    "wind": ["strong", "weak"],
    "water": ["warm", "cool"],
    "forecast": ["same", "change"],
}
DAYS = [
    (("sunny", "warm", "normal", "strong", "warm", "same"), True),
    (("sunny", "warm", "high", "strong", "warm", "same"), True),
    (("rainy", "cold", "high", "strong", "warm", "change"), False),
    (("sunny", "warm", "high", "strong", "cool", "change"), True),
]


def script(name):
    """The names that a script in docs/examples defines."""
    return runpy.run_path(str(Path(__file__).parents[2] / "docs" / "examples" / name))


def domain_of(attributes):
    return list(itertools.product(*attributes.values()))


def extension(member, attributes):
    """The points that a conjunction accepts."""
    return frozenset(
        point
        for point in domain_of(attributes)
        if all(cell is sk.ANY or cell == value for cell, value in zip(member, point, strict=True))
    )


def all_extensions(attributes):
    members = itertools.product(*([*values, sk.ANY, NULL] for values in attributes.values()))
    return {extension(member, attributes) for member in members}


@st.composite
def attribute_lists(draw, most=4):
    sizes = draw(st.lists(st.sampled_from([2, 2, 3, 1]), min_size=1, max_size=most))
    return {f"a{i}": list("uvw"[:size]) for i, size in enumerate(sizes)}


@st.composite
def concepts(draw):
    """Attributes, and examples that are mostly negative, so that some conjunction often fits."""
    attributes = draw(attribute_lists())
    example = st.tuples(st.sampled_from(domain_of(attributes)), st.sampled_from([0, 0, 0, 1]))
    return attributes, draw(st.lists(example, max_size=7))
