"""Eliminates an integer variable from a linear formula by Cooper's method."""

import math
from collections.abc import Iterator

from shatterkit.core.errors import GiveUp
from shatterkit.logic import syntax as s
from shatterkit.logic.normal import all_of, divisible, rewrite, sign
from shatterkit.logic.polynomial import Polynomial

_LONGEST_PERIOD = 1_000


def cases(name: str, body: s.Formula) -> Iterator[s.Formula]:
    """Formulas without ``name`` whose disjunction says that some integer satisfies the body."""
    # Each atom reads slope * name + rest.
    linear: dict[s.Formula, tuple[int, Polynomial]] = {}
    for atom in s.atoms(body):
        if name in atom.variables:
            if not isinstance(atom, s.Sign | s.Divisible):
                raise GiveUp("an atom has no polynomial form")
            rest, leading, *higher = atom.polynomial.coefficients(name)
            if higher or leading.variables:
                raise GiveUp("the formula is not linear")
            linear[atom] = int(leading.constant_term), rest

    def at(numerator: Polynomial, denominator: int, far_left: bool = False) -> s.Formula:
        """The body at numerator/denominator, or far to the left in the same residue class."""

        def leaf(atom: s.Sign | s.Divisible) -> s.Formula:
            if atom not in linear:
                return atom
            slope, rest = linear[atom]
            value = numerator * slope + rest * denominator
            if isinstance(atom, s.Divisible):
                return divisible(value, atom.modulus * denominator)
            return sign(Polynomial.constant(-slope) if far_left else value, atom.signs)

        return all_of([divisible(numerator, denominator), rewrite(body, leaf)])

    def root(atom: s.Formula) -> tuple[Polynomial, int]:
        slope, rest = linear[atom]
        return -rest if slope > 0 else rest, abs(slope)

    for part in body.operands if isinstance(body, s.And) else (body,):
        if isinstance(part, s.Sign) and part.signs == s.EQ:
            yield at(*root(part))
            return
    period = math.lcm(*(atom.modulus for atom in linear if isinstance(atom, s.Divisible)))
    if period * max(abs(slope) for slope, _ in linear.values()) > _LONGEST_PERIOD:
        raise GiveUp("the period is too long")
    for residue in range(period):
        yield at(Polynomial.constant(residue), 1, far_left=True)
    # A least solution in its residue class lies within one period after an atom turns true.
    monotone = not any(isinstance(node, s.Xor) for node in s.walk(body))
    for atom, (slope, _) in linear.items():
        if isinstance(atom, s.Sign):
            rising = atom.signs if slope > 0 else s.mirrored(atom.signs)
            if monotone and rising in (s.LT, s.LE):
                continue
            numerator, denominator = root(atom)
            first = 1 if monotone and not rising & s.EQ else 0
            last = period * denominator - (monotone and rising == s.GE)
            for offset in range(first, 1 if monotone and rising == s.EQ else last + 1):
                yield at(numerator + offset, denominator)
