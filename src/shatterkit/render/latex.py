"""Answers as LaTeX that compiles as pasted, with amsmath and amssymb."""

from collections.abc import Mapping, Sequence

from shatterkit.core.answers import Answer
from shatterkit.core.latex import latex_text
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.render.titles import assumptions, rows


def answers_latex(hypothesis: Hypothesis, answers: Mapping[str, Answer]) -> str:
    """A statement of the hypothesis, and a table of the answers."""
    body = [[latex_text(row.title), f"${row.latex}$"] for row in rows(answers)]
    lines = [
        r"% needs \usepackage{amsmath,amssymb}",
        f"For ${hypothesis.latex}$:",
        r"\begin{center}",
        table_latex(None, body),
        r"\end{center}",
        *(f"This assumes {latex_text(assumption)}." for assumption in assumptions(answers)),
    ]
    return "\n".join(lines)


def table_latex(header: Sequence[str] | None, body: Sequence[Sequence[str]]) -> str:
    """A tabular of cells that are LaTeX already; see ``latex_text``."""
    columns = len(header if header is not None else body[0])
    lines = [rf"\begin{{tabular}}{{{'l' * columns}}}", r"\hline"]
    if header is not None:
        lines += [" & ".join(header) + r" \\", r"\hline"]
    lines += [" & ".join(row) + r" \\[2pt]" for row in body]
    return "\n".join([*lines, r"\hline", r"\end{tabular}"])
