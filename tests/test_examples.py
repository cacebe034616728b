"""Runs the notebook and the research scripts that no other test runs."""

import json
import runpy
from pathlib import Path

import shatterkit as sk

DOCS = Path(__file__).parents[1] / "docs"


def script(name):
    return runpy.run_path(str(DOCS / "examples" / name))


def test_boxes_and_trees(capsys):
    script("boxes_and_trees.py")["main"](60, 1)
    assert capsys.readouterr().out.splitlines()[1].split() == ["1", "3", "3"]


def test_census(capsys):
    script("nip_census.py")["main"]("set", "random-graph")
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert rows[1] == ["set", "12", "0", "0"] and rows[2][2] == "0" and int(rows[2][3]) > 0


def test_each_cell_of_the_notebook_displays_richly():
    names = {}
    cells = json.loads((DOCS / "examples" / "tour.ipynb").read_text())["cells"]
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        *statements, last = cell["source"]
        exec("".join(statements), names)
        shown = eval(last, names)
        methods = (f"_repr_{kind}_" for kind in ("latex", "markdown", "png"))
        assert any(getattr(shown, method)() for method in methods if hasattr(shown, method))


def test_the_api_reference_lists_every_public_name():
    reference = (DOCS / "api.md").read_text(encoding="utf-8")
    assert [name for name in sk.__all__ if f"`{name}" not in reference] == []
    assert all(getattr(sk, name) is not None for name in sk.__all__)
