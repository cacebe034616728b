"""Users' theory files, in the format that docs/theories.md describes."""

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from shatterkit.core import worker
from shatterkit.core.errors import GiveUp, InputError, excerpt
from shatterkit.structures.homogeneous.axioms import Theory
from shatterkit.structures.homogeneous.structure import (
    LARGEST_BASE,
    HomogeneousStructure,
    from_table,
)

VERSION = 1
_MOST_BYTES = 1_000_000
_CHECK_SECONDS = 120.0

# The keys of each table, with their types. A table with any keys has its values' layout at "*".
_EXAMPLE = {"formula": str, "description": str, "sizes": {"*": int}}
_LAYOUT = {
    "version": int,
    "kind": str,
    "name": str,
    "description": str,
    "rank": int,
    "aliases": [str],
    "axioms": [str],
    "relations": {"*": int},
    "examples": {"*": _EXAMPLE},
    "classification": {"nip": bool, "stable": bool, "statement": str, "reference": str},
}
_TYPE_NAMES = {int: "a whole number", str: "text in quotes", bool: "true or false"}


def read_theory(path: Path) -> HomogeneousStructure:
    """The structure that a file describes."""
    try:
        with path.open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise InputError(f"it is past the limit of {_MOST_BYTES:,} bytes")
        return users_theory({"name": path.stem, **tomllib.loads(content.decode("utf-8-sig"))})
    except OSError as error:
        raise InputError(f"cannot read {excerpt(str(path), 200)}: {error.strerror}") from None
    except InputError as error:
        problem = str(error)
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text; save it as UTF-8"
    except (ValueError, RecursionError) as error:
        problem = f"it is not valid TOML: {error}"
    raise InputError(f"theory file {excerpt(str(path), 200)}: {problem}")


def users_theory(table: Mapping[str, Any]) -> HomogeneousStructure:
    """The structure of an untrusted table, once its axioms are known to have an infinite limit."""
    if "version" not in table:
        raise InputError(f"it must start with the line: version = {VERSION}")
    if type(table["version"]) is int and table["version"] != VERSION:
        version = excerpt(table["version"])
        raise InputError(f"it has version {version}, and this release reads version {VERSION}")
    _check_layout(table, _LAYOUT, "")
    if not table.get("name", "").strip():
        raise InputError("its name is empty")
    if table.get("kind", "homogeneous") != "homogeneous":
        raise InputError('kind must be "homogeneous"')
    for name, example in table.get("examples", {}).items():
        if "formula" not in example:
            raise InputError(f"the example {excerpt(name)} has no formula")
    # What the file says of NIP and stability is not kept, so that no answer can rest on it.
    said = table.get("classification", {})
    words = {key: said[key] for key in ("statement", "reference") if key in said}
    structure = from_table({**table, "classification": words}, built_in=False)
    try:
        problem = _obstacle(structure.theory)
    except GiveUp:
        problem = f"amalgamation could not be checked within the limit of {_CHECK_SECONDS:g} s"
    if problem:
        raise InputError(problem)
    return structure


@functools.lru_cache(maxsize=32)
def _obstacle(theory: Theory) -> Any:
    target = "shatterkit.structures.homogeneous.amalgamation:obstacle"
    largest_base = LARGEST_BASE if theory.arity > 2 else None
    return worker.run(target, theory, largest_base, seconds=_CHECK_SECONDS)


def _check_layout(value: Any, layout: Any, place: str) -> None:
    if isinstance(layout, type):
        if type(value) is not layout:
            hint = "; put it above the first [table]" if isinstance(value, list) else ""
            raise InputError(f"{place} must be {_TYPE_NAMES[layout]}, not {excerpt(value)}{hint}")
    elif isinstance(layout, list):
        if not isinstance(value, list):
            raise InputError(f"{place} must be a list in square brackets, not {excerpt(value)}")
        for item in value:
            _check_layout(item, layout[0], f"each entry of {place}")
    elif not isinstance(value, Mapping):
        raise InputError(f"{place} must be a table, not {excerpt(value)}")
    else:
        for key, item in value.items():
            path = f"{place}.{excerpt(key)[1:-1]}".lstrip(".")
            if key not in layout and "*" not in layout:
                raise InputError(f"unknown key {path}; the keys there are {', '.join(layout)}")
            _check_layout(item, layout.get(key, layout.get("*")), path)
