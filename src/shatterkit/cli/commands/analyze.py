"""shatterkit analyze"""

from pathlib import Path

import click

from shatterkit.cli.hypotheses import hypothesis_argument
from shatterkit.cli.output import format_options, show, timeout_option, working, write_file
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.questions.analysis import analyze


@click.command("analyze")
@hypothesis_argument
@click.option("--epsilon", default="0.05", show_default=True, help="The level of a severe test.")
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    is_flag=False,
    flag_value="report.html",
    metavar="[FILE]",
    help="Also write one self-contained page, with figures.  [default: report.html]",
)
@timeout_option(10.0)
@format_options
def command(
    hypothesis: Hypothesis, epsilon: str, html: Path | None, timeout: float, style: str
) -> None:
    """The main report: dimension, NIP, growth, surprise and falsifiability, with reasons."""
    with working():
        report = analyze(hypothesis, epsilon, timeout=timeout)
    show(hypothesis, report, style)
    if html is not None:
        from shatterkit.render.html import html_report

        write_file(html, html_report(report))
        click.echo(f"wrote {html}", err=True)
