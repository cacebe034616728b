"""A rectangular table, column by column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from shatterkit.core.errors import InputError, excerpt
from shatterkit.core.samples import value_text
from shatterkit.io.tables import Row, Table


def column_named(names: Sequence[str], name: str) -> int | None:
    """The column with this name. Letter case matters only where it tells two apart."""
    found = [i for i, cell in enumerate(names) if cell == name]
    found = found or [i for i, cell in enumerate(names) if cell.lower() == name.lower()]
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {excerpt(name)}")
    return found[0] if found else None


@dataclass(frozen=True)
class Columns:
    """Each column's name, which may be empty, and cells; and the line of each row."""

    names: list[str]
    cells: list[tuple[str, ...]]
    lines: list[int]
    titles: tuple[Row, ...]

    def title(self, column: int) -> str:
        return self.names[column] or f"column {column + 1}"

    def find(self, name: str) -> int | None:
        return column_named(list(map(self.title, range(len(self.names)))), name)

    def index(self, name: str) -> int:
        """The column with this name, or with this number, counted from 1."""
        numbers = {str(i + 1): i for i in range(len(self.names))}
        found = self.find(name.strip())
        if found is None and name.strip() not in numbers:
            titles = value_text(list(map(self.title, numbers.values())))
            raise InputError(f"no column is named {excerpt(name)}; the table has {titles}")
        return numbers[name.strip()] if found is None else found

    def filled(self, column: int) -> tuple[str, ...]:
        """The cells of a column, none of which may be empty."""
        if "" in self.cells[column]:
            line = self.lines[self.cells[column].index("")]
            raise InputError(f"line {line}: the cell for {excerpt(self.title(column))} is empty")
        return self.cells[column]


def columns_of(table: Table) -> Columns:
    """The columns that hold anything. A header that is a cell short leaves the first unnamed."""
    names = list(table.header or ())
    usual = Counter(len(row.cells) for row in table.rows).most_common(1)[0][0]
    if len(names) == usual - 1 and names:
        names.insert(0, "")
    width = len(names) or usual
    for line, cells in table.rows:
        if len(cells) > width:
            raise InputError(f"line {line}: expected {width} cells, found {len(cells)}")
    padded = (cells + ("",) * (width - len(cells)) for _, cells in table.rows)
    named = zip(names or [""] * width, zip(*padded, strict=True), strict=True)
    kept = [(name, cells) for name, cells in named if any(cells)]
    lines = [row.line for row in table.rows]
    return Columns([name for name, _ in kept], [cells for _, cells in kept], lines, table.titles)
