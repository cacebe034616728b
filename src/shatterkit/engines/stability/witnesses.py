"""Tasks that ask for a witness of a given size."""

from dataclasses import dataclass

from shatterkit.engines.tasks import Construction


@dataclass(frozen=True)
class ShatteredSet(Construction):
    """A shattered Sample of this size."""

    title = "shattered set"
    remembered = False
    size: int


@dataclass(frozen=True)
class Ladder(Construction):
    """A Sample and a list of members, of which the j-th has the i-th point exactly when i <= j."""

    title = "ladder"
    remembered = False
    length: int
