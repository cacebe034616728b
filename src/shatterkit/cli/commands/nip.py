"""shatterkit nip"""

import sys
from collections.abc import Callable

import click

from shatterkit.cli.hypotheses import hypothesis_argument
from shatterkit.cli.output import UNSETTLED, finish, format_options, show, timeout_option, working
from shatterkit.core.answers import Answer
from shatterkit.core.deadline import Deadline
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.questions.dimensions import is_nip, is_stable, ladder_index, littlestone_dimension
from shatterkit.questions.saving import key_of


@click.command("nip")
@hypothesis_argument
@click.option("--dimensions", is_flag=True, help="Add the ladder index and Littlestone dimension.")
@timeout_option()
@format_options
def command(hypothesis: Hypothesis, dimensions: bool, timeout: float, style: str) -> None:
    """Whether the formula is NIP, and whether it is stable."""
    deadline, answers = Deadline(timeout), dict[str, Answer]()
    questions: list[Callable[..., Answer]] = [is_nip, is_stable]
    questions += [ladder_index, littlestone_dimension] * dimensions
    with working():
        for index, ask in enumerate(questions):
            share = deadline.remaining / (len(questions) - index)
            answers[key_of(ask.__name__)] = ask(hypothesis, timeout=share)
    if dimensions:
        finish(hypothesis, answers, style)
    else:  # the exit status is that of the command's own question
        show(hypothesis, answers, style)
        sys.exit(0 if answers["nip"].settled else UNSETTLED)
