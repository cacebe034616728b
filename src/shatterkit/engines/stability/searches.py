"""Ladders and mistake trees of a formula, found or refuted by a solver."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample
from shatterkit.engines import tasks
from shatterkit.engines.engine import Board, Findings, at_least, at_most, constructed, decided
from shatterkit.engines.stability.witnesses import Ladder
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import NumericForm, is_numeric, numeric_form
from shatterkit.logic.solvers import SmtSolver

_DEEPEST_TREE = 14


class _Numbers:
    """Unknown points and members of a numeric family."""

    def __init__(self, form: NumericForm) -> None:
        self._form, self._numbers = form, itertools.count()
        self._solver = SmtSolver(form.domain, linear=form.is_linear(), quantified=form.quantified)

    def _unknowns(self, like: Sequence[str]) -> list[str]:
        names = [f"v{next(self._numbers)}" for _ in like]
        self._solver.declare(names)
        return names

    def point(self, beside: Sequence[Any]) -> Any:
        names = self._unknowns(self._form.x)
        self._solver.require(self._form.smt_point_guard(names))
        return names

    def member(self, points: Sequence[Any], labels: Iterable[bool]) -> Any:
        form, names = self._form, self._unknowns(self._form.y)
        instances = zip((form.smt_formula(point, names) for point in points), labels, strict=True)
        self._solver.require(
            form.smt_parameter_guard(names), *(f if on else f"(not {f})" for f, on in instances)
        )
        return names

    def check(self) -> bool:
        return self._solver.check()

    def ladder(self, points: Sequence[Any], members: Sequence[Any]) -> tuple[Sample, list[Any]]:
        return Sample(map(self._solver.values, points)), [*map(self._solver.values, members)]

    def tree(self, summary: str, nodes: dict[str, Any], members: dict[str, Any]) -> Evidence:
        data = {
            key: {path: self._solver.values(names) for path, names in unknowns.items()}
            for key, unknowns in {"nodes": nodes, "members": members}.items()
        }
        return Evidence("formula-tree", summary, data)


class _Configurations:
    """The same over a homogeneous structure."""

    def __init__(self, family: Definable) -> None:
        from shatterkit.check.problems.extensions import Search
        from shatterkit.hypotheses.homogeneous import relational_form

        self._search = search = Search(relational_form(family))
        self.point, self.member, self.check = search.point, search.member, search.diagram.check

    def ladder(self, points: Sequence[Any], members: Sequence[Any]) -> tuple[Sample, list[Any]]:
        from shatterkit.check.problems.extensions import Extensions

        sample = self._search.sample(points)
        extensions = Extensions(self._search.form, sample)
        masks = ((2 << j) - 1 for j in range(len(points)))
        return sample, [extensions.member for mask in masks if extensions.realizes(mask)]

    def tree(self, summary: str, nodes: dict[str, Any], members: dict[str, Any]) -> Evidence:
        return Evidence("configuration-tree", summary)


def _problem(family: Definable) -> _Numbers | _Configurations:
    return _Numbers(numeric_form(family)) if is_numeric(family) else _Configurations(family)


def _ladder_of(family: Definable, length: int) -> tuple[Sample, list[Any]] | None:
    problem, points = _problem(family), list[Any]()
    for _ in range(length):
        points.append(problem.point(points))
    members = [problem.member(points, [i <= j for i in range(length)]) for j in range(length)]
    return problem.ladder(points, members) if problem.check() else None


def _no_ladder(length: int) -> Evidence:
    return Evidence(
        "no-ladder", f"the constraints of a ladder of length {length} are unsatisfiable"
    )


def ladder_index(family: Definable, task: tasks.LadderIndex, board: Board) -> Findings:
    while found := _ladder_of(family, length := int(board.lower) + 1):
        data = {"points": found[0], "members": found[1]}
        yield at_least(length, Evidence("formula-ladder", "there is a ladder on {points}", data))
    yield at_most(length - 1, _no_ladder(length))


def ladder(family: Definable, task: Ladder, board: Board) -> Findings:
    if found := _ladder_of(family, task.length):
        yield constructed(found, Evidence("formula-ladder", "a solver found a ladder"))
    else:
        yield decided(False, _no_ladder(task.length))


def littlestone(family: Definable, task: tasks.LittlestoneDimension, board: Board) -> Findings:
    while (depth := int(board.lower) + 1) <= _DEEPEST_TREE:
        problem, nodes, members = _problem(family), dict[str, Any](), dict[str, Any]()
        for number, branch in enumerate(map("".join, itertools.product("+-", repeat=depth)), 1):
            path: list[Any] = []
            for level in range(depth):
                if branch[:level] not in nodes:
                    nodes[branch[:level]] = problem.point(path)
                path.append(nodes[branch[:level]])
            members[branch] = problem.member(path, [sign == "+" for sign in branch])
            # Part of a tree is often refuted far sooner than the whole.
            if number.bit_count() == 1 and not problem.check():
                summary = f"the constraints of a tree of depth {depth} are unsatisfiable"
                yield at_most(depth - 1, Evidence("no-tree", summary))
                return
        summary = f"a member follows each branch of a tree of depth {depth}"
        yield at_least(depth, problem.tree(summary, nodes, members))
