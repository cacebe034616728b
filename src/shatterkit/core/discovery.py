"""Finds the modules of a package, so that adding one needs no edit elsewhere."""

import importlib
import pkgutil
from collections.abc import Iterator
from types import ModuleType


def module_names(package: str, *, packages_only: bool = False) -> list[str]:
    """The names of the modules directly inside ``package``."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return [module.name for module in found if module.ispkg or not packages_only]


def modules(package: str, *, packages_only: bool = False) -> Iterator[ModuleType]:
    """Import the modules directly inside ``package``."""
    for name in module_names(package, packages_only=packages_only):
        yield importlib.import_module(f"{package}.{name}")
