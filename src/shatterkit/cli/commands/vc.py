"""shatterkit vc"""

from pathlib import Path

import click

from shatterkit.cli.figures import figure_option, save_figure
from shatterkit.cli.hypotheses import hypothesis_argument
from shatterkit.cli.output import finish, format_options, timeout_option, working, write_file
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.questions.dimensions import vc_dimension


@click.command("vc")
@hypothesis_argument
@click.option(
    "--export",
    type=click.Path(path_type=Path),
    help="Write the SMT-LIB or DIMACS problem that proves the upper bound.",
)
@figure_option("a largest shattered set with each labeling")
@timeout_option()
@format_options
def command(
    hypothesis: Hypothesis, export: Path | None, figure: Path | None, timeout: float, style: str
) -> None:
    """The VC dimension, with a shattered set and why no larger one exists."""
    with working():
        dimension = vc_dimension(hypothesis, timeout=timeout)
    try:
        finish(hypothesis, {"vc_dimension": dimension}, style)
    finally:
        save_figure(figure, "shattering", hypothesis)
        if export is not None:
            from shatterkit.questions.exporting import export_problem

            write_file(export, export_problem(dimension))
