"""shatterkit theories"""

from typing import Any

import click

from shatterkit.cli.output import format_options, print_json
from shatterkit.core.errors import printable
from shatterkit.core.latex import latex_text
from shatterkit.hypotheses.special import special_families
from shatterkit.questions.building import example
from shatterkit.render.latex import table_latex
from shatterkit.render.text import print_table
from shatterkit.structures.base import Structure
from shatterkit.structures.loading import built_in_structures, load_structure

_WORDS = {True: "yes", False: "no", None: "?"}


@click.command("theories")
@click.argument("name", metavar="[STRUCTURE]", required=False)
@format_options
def command(name: str | None, style: str) -> None:
    """List the structures, or show one with its example hypotheses."""
    structures = built_in_structures() if name is None else [load_structure(name)]
    specials = special_families() if name is None else {}
    if style == "json":
        classes = {entry: family.description for entry, family in specials.items()}
        print_json(
            {"theories": [_entry(structure) for structure in structures], "classes": classes}
        )
        return
    if name is None:
        header = ["structure", "NIP", "stable", "what it is"]
        body = [
            [s.name, _WORDS[s.classification.nip], _WORDS[s.classification.stable], s.description]
            for s in structures
        ]
    else:
        header = ["example", "what it is", "formula"]
        body = [
            [_call(entry, details["sizes"]), details["description"], details["formula"]]
            for entry, details in _entry(structures[0])["examples"].items()
        ]
    if style == "latex":
        click.echo(table_latex(header, [[*map(latex_text, row)] for row in body]))
    elif name is None:
        print_table(header, body)
        click.echo()
        classes_body = [[_call(entry, f.sizes), f.description] for entry, f in specials.items()]
        print_table(["class without a formula", "what it is"], classes_body)
        click.echo("\n`shatterkit theories STRUCTURE` shows a structure's examples.")
    else:
        structure, theory = structures[0], structures[0].classification
        click.secho(printable(f"{structure.name}: {structure.description}"), bold=True)
        click.echo(
            printable(f"{theory.statement} ({theory.reference})\n" if theory.statement else "")
        )
        for call, description, formula in body:
            click.echo(f"{click.style(printable(call), bold=True)}: {printable(description)}")
            click.echo(f"    {printable(formula)}")


def _call(name: str, sizes: Any) -> str:
    return f"{name}({', '.join(f'{k}={v}' for k, v in sizes.items())})" if sizes else name


def _entry(structure: Structure) -> dict[str, Any]:
    examples = {
        name: {
            "description": entry.description,
            "sizes": dict(entry.sizes),
            "formula": example(structure, name, {}).definition,
        }
        for name, entry in structure.examples.items()
    }
    about = {"name": structure.name, "description": structure.description}
    return {**about, **vars(structure.classification), "examples": examples}
