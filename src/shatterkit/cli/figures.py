"""The option --figure."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from shatterkit.cli.output import write_file
from shatterkit.core.errors import InputError

_FORMATS = ("svg", "pdf", "png")
_TIKZ = ("tex", "tikz")


def figure_option(what: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(
        "--figure",
        type=click.Path(path_type=Path),
        help=f"Draw {what}, in an SVG, PDF or PNG file.",
    )


def save_figure(path: Path | None, name: str, *arguments: Any) -> None:
    """Draw the figure ``sk.plot.<name>`` in the format that the file's name asks for."""
    if path is None:
        return
    suffix = path.suffix.lower().removeprefix(".")
    if suffix in _TIKZ and name == "shattering":
        from shatterkit.render.tikz import tikz

        write_file(path, tikz(*arguments))
    elif suffix in _FORMATS:
        import shatterkit.render.plot as plot

        write_file(path, plot.figure_bytes(getattr(plot, name)(*arguments), suffix))
    else:
        raise InputError(
            "the name of a figure must end in .svg, .pdf or .png, or .tex for a witness"
        )
