"""Deterministic automata with partial transitions: subset construction and minimization."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from shatterkit.core.errors import GiveUp
from shatterkit.core.jobs import checkpoint

_MOST_STATES = 200_000


@dataclass(frozen=True)
class Dfa:
    """State 0 is the start. Every state leads to acceptance, so the empty language has none."""

    moves: list[dict[Any, int]]
    accepting: set[int]


def minimal_dfa(
    starts: Iterable[Hashable],
    moves: Callable[[Any], Iterable[tuple[Any, Hashable]]],
    accepts: Callable[[Any], bool],
) -> Dfa:
    """The minimal automaton for a nondeterministic one, in which the letter ``None`` is silent."""
    known: dict[Hashable, dict[Any, list[Hashable]]] = {}

    def outgoing(state: Hashable) -> dict[Any, list[Hashable]]:
        if state not in known:
            known[state] = {}
            for letter, target in moves(state):
                known[state].setdefault(letter, []).append(target)
        return known[state]

    def closed(states: Iterable[Hashable]) -> frozenset[Hashable]:
        reached = set(states)
        stack = list(reached)
        while stack:
            for target in outgoing(stack.pop()).get(None, ()):
                if target not in reached:
                    reached.add(target)
                    stack.append(target)
        return frozenset(reached)

    subsets = [closed(starts)]
    numbers = {subsets[0]: 0}
    table: list[dict[Any, int]] = []
    for subset in subsets:
        checkpoint()
        if len(subsets) > _MOST_STATES:
            raise GiveUp("the automaton is too large")
        targets: dict[Any, list[Hashable]] = {}
        for state in subset:
            for letter, successors in known[state].items():
                targets.setdefault(letter, []).extend(successors)
        targets.pop(None, None)
        table.append({})
        for letter, successors in targets.items():
            if (target := closed(successors)) not in numbers:
                numbers[target] = len(subsets)
                subsets.append(target)
            table[-1][letter] = numbers[target]
    return _minimized(table, {i for i, subset in enumerate(subsets) if any(map(accepts, subset))})


def _minimized(table: list[dict[Any, int]], accepting: set[int]) -> Dfa:
    """Hopcroft's refinement, on the states from which acceptance is possible."""
    incoming: list[list[tuple[Any, int]]] = [[] for _ in table]
    for state, row in enumerate(table):
        for letter, target in row.items():
            incoming[target].append((letter, state))
    useful, stack = set(accepting), list(accepting)
    while stack:
        fresh = {source for _, source in incoming[stack.pop()]} - useful
        useful |= fresh
        stack.extend(fresh)
    if 0 not in useful:
        return Dfa([], set())
    blocks = [block for block in (set(accepting), useful - accepting) if block]
    block_of = {state: number for number, block in enumerate(blocks) for state in block}
    waiting = list(range(len(blocks)))
    while waiting:
        checkpoint()
        sources: dict[Any, list[int]] = {}
        for target in blocks[waiting.pop()]:
            for letter, source in incoming[target]:
                sources.setdefault(letter, []).append(source)
        for states in sources.values():
            parts: dict[int, set[int]] = {}
            for state in states:
                parts.setdefault(block_of[state], set()).add(state)
            for number, part in parts.items():
                if len(part) < len(blocks[number]):
                    blocks[number] -= part
                    if len(part) > len(blocks[number]):
                        blocks[number], part = part, blocks[number]
                    block_of.update(dict.fromkeys(part, len(blocks)))
                    waiting.append(len(blocks))
                    blocks.append(part)
    leaders = sorted(min(block) for block in blocks)
    renumbered = {block_of[leader]: index for index, leader in enumerate(leaders)}
    moves = [
        {letter: renumbered[block_of[t]] for letter, t in table[leader].items() if t in useful}
        for leader in leaders
    ]
    return Dfa(moves, {renumbered[block_of[state]] for state in accepting})
