"""``sk.m``, in a module of its own because it needs sympy."""

from shatterkit.core.growth import symbol_m

m = symbol_m()
