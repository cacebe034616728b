"""A claim from a saved answer, and the table of checkers for its evidence.

Each module of this package may have ``CHECKERS``, which maps ``(question, side, evidence kind)``
to a function of a :class:`Claim`. The side is ``lower`` or ``upper`` for a quantity, and ``yes``
or ``no`` for a verdict. A checker says in a phrase what it did, or raises :class:`Rejected`.
Checkers run in the worker.
"""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from shatterkit.core.discovery import modules
from shatterkit.core.errors import InputError, ShatterkitError, excerpt
from shatterkit.core.numbers import Extended


class Rejected(ShatterkitError):
    """The evidence does not prove the claim."""


@dataclass(frozen=True)
class Claim:
    """One bound or verdict. ``data`` is untrusted JSON, except that its points are samples."""

    hypothesis: Any
    question: str
    arguments: Mapping[str, Any]
    side: str
    value: Extended
    kind: str
    data: Mapping[str, Any]


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


@functools.cache
def _checkers() -> dict[tuple[str, str, str], Callable[[Claim], str | None]]:
    tables = (getattr(module, "CHECKERS", {}) for module in modules("shatterkit.check"))
    return {key: checker for table in tables for key, checker in table.items()}


def has_checker(claim: Claim) -> bool:
    return (claim.question, claim.side, claim.kind) in _checkers()


def recheck(claim: Claim) -> str | None:
    """What was done to confirm the claim, or ``None`` if it has to be recomputed instead."""
    try:
        return _checkers()[claim.question, claim.side, claim.kind](claim)
    except InputError as error:
        raise Rejected(f"the evidence is damaged: {error}") from None
    except (KeyError, TypeError, AttributeError, IndexError, ValueError) as error:
        raise Rejected(f"the evidence is damaged: {excerpt(error)}") from None
