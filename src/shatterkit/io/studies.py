"""Tables of studies, each with its successes and trials."""

import os
import re
from dataclasses import dataclass
from decimal import Decimal

from shatterkit.core.errors import InputError, excerpt, printable
from shatterkit.io.columns import Columns, columns_of
from shatterkit.io.tables import read_table

_SUCCESSES = {"successes", "success", "hits", "k", "correct", "heads", "events", "wins"}
_TRIALS = {"trials", "n", "total", "size", "attempts", "flips", "tosses"}
_FAILURES = {"failures", "failure", "misses", "incorrect", "wrong", "tails", "losses"}
_NAMES = {"study", "name", "experiment", "id"}
_COUNT = re.compile(r"[0-9]{1,18}(\.0{1,2})?|[1-9][0-9]{0,2}([,' \xa0\u202f][0-9]{3}){1,5}")
_POWER = re.compile(r"([1-9])(?:\.([0-9]+))?[eE]\+?([0-9]{1,2})")
_RATIO = re.compile(r"([^/]+)/([^/]+)")


@dataclass(frozen=True)
class Study:
    name: str
    successes: int
    trials: int


def parse_study(text: str, name: str) -> Study:
    """A study typed as ``828/1560``."""
    if not (ratio := _RATIO.fullmatch(text)):
        raise InputError(f"expected successes/trials, such as 60/100, not {excerpt(text)}")
    return _study(name, _count(ratio[1]), _count(ratio[2]))


def read_studies(
    path: str | os.PathLike[str], successes: str | None = None, trials: str | None = None
) -> list[Study]:
    """The studies of a table with successes, and trials or failures. A total row is passed over.

    The columns are found by name. Without known names, two columns of counts are the successes
    and the trials, in that order.
    """
    given = {name.lower() for name in (successes, trials) if name}
    found = read_table(path, names=_SUCCESSES | _TRIALS | _FAILURES | _NAMES | given)
    if not found.rows:
        raise InputError(f"{printable(str(path))} has no rows of data")
    table = columns_of(found)
    hits = _named(table, _SUCCESSES) if successes is None else table.index(successes)
    total = _named(table, _TRIALS) if trials is None else table.index(trials)
    misses = _named(table, _FAILURES)
    second = misses if total is None else total
    if hits is None or second is None:
        hits, second = _by_position(table, hits, second)
    if hits == second and not _RATIO.fullmatch(table.cells[hits][0]):
        raise InputError("successes and trials need a column each")
    unused = [column for column in range(len(table.names)) if column not in (hits, second, misses)]
    titled = _named(table, _NAMES)
    titled = 0 if titled is None and 0 in unused else titled
    studies = []
    for row, line in enumerate(table.lines):
        name = (titled is not None and table.cells[titled][row]) or str(row + 1)
        try:
            if hits == second:
                studies.append(parse_study(table.cells[hits][row], name))
            else:
                k, n = _count(table.cells[hits][row]), _count(table.cells[second][row])
                studies.append(_study(name, k, n + k * (total is None and misses is not None)))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    return _without_total(studies, table.lines[-1])


def _named(table: Columns, names: set[str]) -> int | None:
    """The column that has one of these names, or else one of them among its words."""
    found = [i for i, name in enumerate(table.names) if name.lower() in names]
    words = [set(re.findall(r"[a-z]{2,}", name.lower())) for name in table.names]
    found = found or [
        i
        for i, own in enumerate(words)
        if own & names and (names is _SUCCESSES or not own & _SUCCESSES) and _holds_counts(table, i)
    ]
    if len(found) > 1 and names is not _NAMES:
        both = " and ".join(excerpt(table.names[i]) for i in found[:2])
        raise InputError(f"{both} could be the same count; choose with --successes and --trials")
    return found[0] if found else None


def _holds_counts(table: Columns, column: int) -> bool:
    return any(_COUNT.fullmatch(cell) or _POWER.fullmatch(cell) for cell in table.cells[column])


def _by_position(table: Columns, first: int | None, second: int | None) -> tuple[int, int]:
    columns = [i for i, name in enumerate(table.names) if name.lower() not in _NAMES]
    ratios = [i for i in columns if re.fullmatch(r"[0-9, ]+/[0-9, ]+", table.cells[i][0])]
    counts = [i for i in columns if _holds_counts(table, i)]
    if len(ratios) == 1 and len(counts) < 2:
        return ratios[0], ratios[0]
    if len(counts) == 3 and table.cells[counts[0]] in (
        tuple(map(str, range(start, start + len(table.lines)))) for start in (0, 1)
    ):
        counts = counts[1:] if len(table.lines) > 2 else counts
    if len(counts) != 2 or {first, second} - {None, *counts}:
        raise InputError(
            "cannot tell which columns hold the successes and the trials; head them so, or name"
            " them with --successes and --trials"
        )
    if first == counts[1] or second == counts[0]:
        counts.reverse()
    return counts[0], counts[1]


def _count(cell: str) -> int:
    text = cell.strip()
    if (power := _POWER.fullmatch(text)) and len(power[2] or "") in (0, int(power[3])):
        return int(Decimal(text))  # with fewer digits, a spreadsheet may have rounded it
    if not _COUNT.fullmatch(text):
        hint = "; write it without a point" * bool(re.fullmatch(r"[0-9]+(\.[0-9]{3})+", text))
        raise InputError(f"{excerpt(cell)} is not a count{hint}")
    return int(re.sub(r"\..*|[^0-9]", "", text))


def _study(name: str, successes: int, trials: int) -> Study:
    if successes > trials:
        raise InputError(f"{successes} successes are more than the {trials} trials")
    return Study(name, successes, trials)


def _without_total(studies: list[Study], line: int) -> list[Study]:
    *rest, last = studies
    if not rest or not re.fullmatch(r"(grand )?(totals?|sum|all|overall):?", last.name.lower()):
        return studies
    if (last.successes, last.trials) != (
        sum(study.successes for study in rest),
        sum(study.trials for study in rest),
    ):
        raise InputError(f"line {line}: the row {excerpt(last.name)} is not the sum of the others")
    return rest
