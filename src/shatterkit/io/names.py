"""What the readers of classes and graphs share: names of points, and rows that are not data."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from shatterkit.core.errors import excerpt
from shatterkit.io.tables import Row

INTEGER = r"(?:-?[1-9][0-9]{0,17}|0)"
_INTEGER = re.compile(INTEGER)
_AS_FLOAT = re.compile(rf"{INTEGER}\.0+|-?[0-9](\.[0-9]{{1,20}})?[eE]\+(0?[0-9]|1[0-7])")
_NUMBER = re.compile(r"[-+−]?[0-9.,]*[0-9][.,]?([eE][-+]?[0-9]+)?")


def point_name(cell: str) -> Any:
    """An integer if the cell is one as programs write them, so that 1 and 01 stay two points."""
    if _INTEGER.fullmatch(cell):
        return int(cell)
    if _AS_FLOAT.fullmatch(cell) and (number := Fraction(cell)).denominator == 1:
        return int(number)
    return unicodedata.normalize("NFC", cell)


def doubts(names: Sequence[Any]) -> list[str]:
    """Notes on names that may be slips: a few words among numbers, or two spellings of one name."""
    words = [name for name in names if isinstance(name, str)]
    if 0 < 2 * len(words) < len(names):
        return [f"most names are integers, but {excerpt(words[0])} was taken as a name too"]
    spellings: dict[str, str] = {}
    for word in words:
        first = spellings.setdefault(
            unicodedata.normalize("NFKC", word).casefold().strip("."), word
        )
        if first != word:
            return [f"{excerpt(first)} and {excerpt(word)} were taken as two names"]
    return []


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def leading_prose(rows: Sequence[Row]) -> int:
    """The number of rows at the top that begin with words, if only numbers begin those below."""

    def numbers(row: Row) -> list[bool]:
        return [is_number(cell) for cell in row.cells[:2] if cell not in ("", "∅")]

    count = next((index for index, row in enumerate(rows) if any(numbers(row))), 0)
    count = next((index for index in range(count) if rows[index].cells == ("∅",)), count)
    few = count <= max(2, min(10, len(rows) - count))
    return count if count and few and all(all(numbers(row)) for row in rows[count:]) else 0


def skipped(rows: Sequence[Row]) -> list[str]:
    """A note for each row that was taken for a title or a header."""
    return [f"skipped line {row.line}, {excerpt(' '.join(row.cells).strip(), 40)}" for row in rows]
