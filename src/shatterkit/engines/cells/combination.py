"""The traces of a formula whose atoms fall into blocks that are chosen independently."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from shatterkit.core import limits
from shatterkit.core.errors import GiveUp
from shatterkit.core.jobs import checkpoint
from shatterkit.core.memo import remembered
from shatterkit.logic import syntax as s
from shatterkit.logic.evaluation import truth_table
from shatterkit.logic.orders import linked

# For each block: its atoms, and the tuples of truth masks that they can have together.
Choices = Sequence[tuple[Sequence[s.Formula], Sequence[tuple[int, ...]]]]

_OPERATORS: dict[type, Callable[[int, int], int]] = {
    s.And: operator.and_,
    s.Or: operator.or_,
    s.Xor: operator.xor,
}


def check_room(count: int, size: int) -> None:
    """Give up if this many traces on this many points would not fit the memory allowed."""
    if count * (size // 7 + 120) > limits.TRACE_BYTES:
        raise GiveUp("the traces would not fit in memory")


@remembered(4096)
def _atoms(node: s.Formula) -> list[s.Formula]:
    return s.atoms(node)


class Combination:
    """Parts that share no block are combined pairwise; a shared block is fixed in every way.

    A result is a set of masks or, if ``explained``, maps each to its (block, choice) pairs.
    """

    def __init__(
        self, choices: Choices, fixed: Mapping[s.Formula, int], size: int, explained: bool = False
    ) -> None:
        self.choices, self.size, self.explained = choices, size, explained
        self.full = (1 << size) - 1
        self.masks = dict(fixed)
        self.block_of = {atom: i for i, (atoms, _) in enumerate(choices) for atom in atoms}
        self.remembered: dict[tuple[s.Formula, tuple[int | None, ...]], Any] = {}

    def open_blocks(self, node: s.Formula) -> list[int]:
        return [self.block_of[atom] for atom in _atoms(node) if atom not in self.masks]

    def value(self, node: s.Formula) -> int:
        return int(truth_table(node, self.masks.__getitem__, self.full) & self.full)

    def traces(self, node: s.Formula) -> Any:
        blocks = self.open_blocks(node)
        if not blocks:
            return {self.value(node): ()} if self.explained else {self.value(node)}
        key = node, tuple(map(self.masks.get, _atoms(node)))
        if key in self.remembered:
            return self.remembered[key]
        groups = [[node]]
        if isinstance(node, s.Connective) and len(set(blocks)) > 1:
            groups = linked(node.operands, self.open_blocks)
        if len(groups) > 1:
            found = self.combined(type(node), groups)
        else:
            found = self.by_cases(node, max(blocks, key=blocks.count), len(set(blocks)) == 1)
        if not any(key[1]):  # only parts that do not depend on a fixed block come back often
            self.remembered[key] = found
        return found

    def by_cases(self, node: s.Formula, block: int, last: bool) -> Any:
        atoms, choices = self.choices[block]
        found: Any = {} if self.explained else set()
        for choice in choices:
            checkpoint()
            self.masks.update(zip(atoms, choice, strict=True))
            if self.explained:
                rest = {self.value(node): ()} if last else self.traces(node)
                for mask, why in rest.items():
                    found.setdefault(mask, (*why, (block, choice)))
            elif last:
                found.add(self.value(node))
            else:
                found |= self.traces(node)
                check_room(len(found), self.size)
        for atom in atoms:
            del self.masks[atom]
        return found

    def combined(self, kind: Any, groups: list[list[s.Formula]]) -> Any:
        join, absorbing = _OPERATORS[kind], {s.And: 0, s.Or: self.full}.get(kind)
        parts = [group[0] if len(group) == 1 else kind(tuple(group)) for group in groups]
        parts.sort(key=lambda part: bool(self.open_blocks(part)))
        found = self.traces(parts[0])
        for part in parts[1:]:
            if len(found) == 1 and absorbing in found:
                break
            few, many = sorted((found, self.traces(part)), key=len)
            found = {} if self.explained else set()
            for mask in few:
                checkpoint()
                if self.explained:
                    why = few[mask]
                    for other, more in many.items():
                        if (joined := join(mask, other)) not in found:
                            found[joined] = why + more
                elif kind is s.And:
                    found |= {mask & other for other in many}
                else:
                    found |= {join(mask, other) for other in many}
                check_room(len(found), self.size)
                if len(found) > self.full:
                    break
        return found
