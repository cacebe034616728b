"""shatterkit nip"""

import click

from shatterkit.cli.hypotheses import hypothesis_argument
from shatterkit.cli.output import finish, format_options, timeout_option, working
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.questions.dimensions import is_nip


@click.command("nip")
@hypothesis_argument
@timeout_option()
@format_options
def command(hypothesis: Hypothesis, timeout: float, style: str) -> None:
    """Whether the formula is NIP."""
    with working():
        verdict = is_nip(hypothesis, timeout=timeout)
    finish(hypothesis, {"nip": verdict}, style)
