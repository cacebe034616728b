"""Random finite classes, and their answers by brute force on plain sets of bit masks."""

import functools
import itertools

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import csr_array

from shatterkit.hypotheses.finite import ListedClass, from_masks
from shatterkit.hypotheses.incidence import Sparse


@st.composite
def mask_lists(draw, most_points=6):
    """A number of points, and members on them that may repeat."""
    size = draw(st.integers(0, most_points))
    members = draw(st.integers(0, min(3 << size, 40)))
    masks = st.integers(0, (1 << size) - 1)
    return size, draw(st.lists(masks, min_size=members, max_size=members))


def in_every_form(size, masks):
    """The class with a packed table, with a sparse one of its ones, and with one of its zeros."""
    packed = from_masks(masks, range(size), range(len(masks)))
    cells = packed.table.cells().astype(bool)
    tables = [Sparse(csr_array(cells)), Sparse(csr_array(np.logical_not(cells)), flipped=True)]
    return [packed, *(ListedClass(packed.domain, t, packed.member_names) for t in tables)]


def traces(masks, points):
    return {tuple(bool(mask >> point & 1) for point in points) for mask in masks}


def samples(size):
    return [s for m in range(size + 1) for s in itertools.combinations(range(size), m)]


def shattered_sets(size, masks):
    return [s for s in samples(size) if len(traces(masks, s)) == 1 << len(s)]


def vc_dimension(size, masks):
    return max(map(len, shattered_sets(size, masks)), default=-1)


def growth(size, masks, m):
    return max(len(traces(masks, s)) for s in samples(size) if len(s) <= m)


def littlestone_dimension(size, masks):
    @functools.cache
    def depth(members):
        sides = (frozenset(m for m in members if m >> point & 1) for point in range(size))
        splits = [(side, members - side) for side in sides if side and side != members]
        return max((1 + min(map(depth, split)) for split in splits), default=0)

    return depth(frozenset(masks)) if masks else -1


def ladder_index(size, masks):
    def is_ladder(points):
        rungs = {tuple(i <= j for i in range(len(points))) for j in range(len(points))}
        return rungs <= traces(masks, points)

    lengths = range(size + 1)
    return max(n for n in lengths if any(map(is_ladder, itertools.permutations(range(size), n))))
