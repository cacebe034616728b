"""How every command is told its hypothesis."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from shatterkit.core.errors import InputError, excerpt
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.questions import building
from shatterkit.structures.loading import load_structure

_CATALOG_NAME = re.compile(r"\s*([A-Za-z][A-Za-z0-9_-]+)\s*(?:\(([^;()<>]*=[^;()<>]*)\))?\s*")


def hypothesis_argument(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds HYPOTHESIS and the options that go with it. The command gets ``hypothesis``."""

    @click.argument("text", metavar="HYPOTHESIS")
    @click.option("--over", help="The structure, or a theory file.  [default: (Q,<)]")
    @click.option("--stream", is_flag=True, help="Read HYPOTHESIS as a stream, such as (0.)^w.")
    @click.option("--restrict", "where", metavar="FORMULA", help="Keep only these points.")
    @click.option("--dual", is_flag=True, help="Exchange points and parameters.")
    @functools.wraps(command)
    def wrapper(
        text: str, over: str | None, stream: bool, where: str | None, dual: bool, **options: Any
    ) -> Any:
        hypothesis = read_hypothesis(text, over, stream)
        if where is not None:
            hypothesis = hypothesis.restrict(where)
        return command(hypothesis=hypothesis.dual() if dual else hypothesis, **options)

    return wrapper


def read_hypothesis(text: str, over: str | None = None, stream: bool = False) -> Hypothesis:
    """A formula, a stream, or a catalog entry such as ``intervals(k=3)``."""
    if stream or re.fullmatch(r"[01.()|*+?{},\d\s^wω]*(\^\s*[wω]|ω)[01.()|*+?{},\d\s^wω]*", text):
        from shatterkit.questions.sequences import stream as make_stream

        return make_stream(text)
    entry = _CATALOG_NAME.fullmatch(text)
    if entry is None or entry[1] in ("true", "false", "not"):
        return building.hypothesis(text, over or "(Q,<)")
    sizes = dict(map(_size, entry[2].split(","))) if entry[2] else {}
    if over is None:
        return building.family(entry[1], **sizes)
    structure = load_structure(over)
    if entry[1] in structure.examples:
        return building.example(structure, entry[1], sizes)
    definition = getattr(building.family(entry[1], **sizes), "definition", None)
    if definition is None:
        raise InputError(f"{entry[1]} is not a formula, so it takes no --over")
    return building.hypothesis(definition, over)


def _size(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"expected a size such as k=3, not {excerpt(text)}")
    return name, int(value) if re.fullmatch("[0-9]{1,9}", value) else value
