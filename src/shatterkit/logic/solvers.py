"""The only module that calls z3. Use it in a worker only: z3 overruns, and is not thread-safe.

A check says yes or no, or raises :class:`GiveUp`. It pauses with its job when the slice is over.
"""

import functools
import math
import re
import time
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import z3

from shatterkit.core.errors import GiveUp, OutOfTime
from shatterkit.core.jobs import checkpoint, slice_left
from shatterkit.core.numbers import Algebraic, Value, tidy
from shatterkit.logic.cnf import Cnf
from shatterkit.logic.domains import Domain
from shatterkit.logic.smtlib import sort_of

_LONGEST_MILLISECONDS = 2**31 - 1
_TRUE_VARIABLE = re.compile(r"k!([0-9]+) \(\) Bool\s+true")


class _Solver:
    def __init__(self, solver: Any) -> None:
        self._z3 = solver
        self._context = solver.ctx.ref()
        self._model: Any = None
        self._booleans: dict[int | str, Any] = {}

    def _boolean(self, name: int | str, value: bool = True) -> Any:
        if name not in self._booleans:
            variable = z3.Bool(name)
            self._booleans[name] = (z3.Not(variable), variable)
        return self._booleans[name][value]

    def _check(self, assumptions: Sequence[Any], seconds: float) -> bool:
        array = (z3.Ast * len(assumptions))(*[assumption.ast for assumption in assumptions])
        self._model = None
        while seconds > 0:
            checkpoint()
            milliseconds = int(min(min(slice_left(), seconds) * 1000 + 5, _LONGEST_MILLISECONDS))
            # Set on the context: setting it on a solver upsets that solver's heuristics.
            z3.Z3_update_param_value(self._context, "timeout", str(milliseconds))
            started = time.monotonic()
            try:
                result = z3.Z3_solver_check_assumptions(
                    self._context, self._z3.solver, len(array), array
                )
            except z3.Z3Exception:
                result = z3.Z3_L_UNDEF
            finally:
                z3.Z3_update_param_value(self._context, "timeout", str(_LONGEST_MILLISECONDS))
            if result != z3.Z3_L_UNDEF:
                return bool(result == z3.Z3_L_TRUE)
            spent = time.monotonic() - started
            if spent * 1000 < 0.9 * milliseconds:
                raise GiveUp(f"z3 answered unknown ({self._z3.reason_unknown()})")
            seconds -= spent
        raise OutOfTime("z3 did not answer in time")

    def _current_model(self) -> Any:
        if self._model is None:
            self._model = self._z3.model()
        return self._model

    def _is_true(self, name: int | str) -> bool:
        value = self._current_model().eval(self._boolean(name), model_completion=True)
        return bool(z3.Z3_get_bool_value(self._context, value.ast) == z3.Z3_L_TRUE)


class SatSolver(_Solver):
    """Solves a :class:`Cnf` incrementally, as it grows."""

    def __init__(self, cnf: Cnf) -> None:
        super().__init__(z3.SolverFor("QF_FD"))
        self.cnf = cnf
        self._sent = 0

    def check(self, assumptions: Iterable[int] = (), seconds: float = math.inf) -> bool:
        """Whether the clauses and these literals can all hold."""
        if self._sent < len(self.cnf.lines):
            self._z3.from_string(self.cnf.dimacs(self._sent))
            self._sent = len(self.cnf.lines)
        return self._check([self._boolean(abs(a), a > 0) for a in assumptions], seconds)

    def value(self, literal: int) -> bool:
        """The literal's value in the model of the last check."""
        return self._is_true(abs(literal)) == (literal > 0)

    def true_variables(self) -> list[int]:
        """The variables that are true in that model. Quicker than ``value`` for most of them."""
        return sorted(map(int, _TRUE_VARIABLE.findall(self._current_model().sexpr())))


class SmtSolver(_Solver):
    """Solves SMT-LIB assertions about numbers of one domain, incrementally."""

    def __init__(self, domain: Domain, *, linear: bool, quantified: bool = False) -> None:
        self._fresh: Callable[[], Any] = z3.Solver if quantified else z3.SimpleSolver
        if domain.dense and not linear:
            nlsat = z3.Tactic("qfnra-nlsat").solver
            self._fresh = functools.partial(z3.SolverFor, "NRA") if quantified else nlsat
        super().__init__(self._fresh())
        self._domain = domain
        self._restarts = quantified or (domain.dense and not linear)
        self._numbers: dict[str, Any] = {}

    def load(self, commands: str) -> None:
        """Add declarations and assertions."""
        self._z3.from_string(commands)

    def declare(self, names: Iterable[str], sort: str | None = None) -> None:
        self.load("".join(f"(declare-const {n} {sort or sort_of(self._domain)})" for n in names))

    def require(self, *formulas: str) -> None:
        self.load("".join(f"(assert {formula})" for formula in formulas))

    def check(
        self, assumptions: Iterable[tuple[str, bool]] = (), seconds: float = math.inf
    ) -> bool:
        """Whether the assertions can hold with these Boolean constants set."""
        literals = [self._boolean(name, value) for name, value in assumptions]
        if not self._restarts:
            return self._check(literals, seconds)
        # The complete procedures for these fragments run only on a fresh solver.
        incremental = self._z3
        self._z3 = self._fresh()
        try:
            self._z3.add(incremental.assertions(), *literals)
            if satisfiable := self._check([], seconds):
                self._current_model()
            return satisfiable
        finally:
            self._z3 = incremental

    def is_true(self, name: str) -> bool:
        """A Boolean constant's value in the model of the last check."""
        return self._is_true(name)

    def values(self, names: Iterable[str]) -> tuple[Value, ...]:
        """Exact values in the model of the last check."""
        return tuple(self._value(name) for name in names)

    def _value(self, name: str) -> Value:
        if name not in self._numbers:
            self._numbers[name] = z3.Real(name) if self._domain.dense else z3.Int(name)
        value = self._current_model().eval(self._numbers[name], model_completion=True)
        if isinstance(value, z3.AlgebraicNumRef):
            coefficients = tuple(int(Decimal(c.as_string())) for c in value.poly())
            return Algebraic(coefficients, value.index())
        if not isinstance(value, z3.IntNumRef | z3.RatNumRef):
            raise GiveUp("z3 gave no exact value")
        numerator, _, denominator = value.as_string().partition("/")
        return tidy(Fraction(int(Decimal(numerator)), int(Decimal(denominator or 1))))
